#include "tui/workspace/unread_source.h"

#include "engine/analysis/invent/invent.h"
#include "engine/io/formats/database/database.h"
#include "engine/model/plan/outermost.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/identity.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/text.h"

/* Data that is out of reach may well be there for a run, and data that does not fit is as much an error then. */
static unread_source find_in_run(designer *app, const dry_run *run)
{
    const mw_report *report = run ? run->report : NULL;
    if (report && report->status == MW_FAILED && report->failed_node && report->failed_node->kind->role == MW_SOURCE) {
        const mw_db_endpoint *table = mw_db_endpoint_of(report->failed_node);
        if (table && table->address.unset && !report->failed_node->owner)
            return (unread_source){report->failed_node,
                                   scratch_text(app,
                                                "its connection %s is not set yet; F sets it, or lets a file stand in",
                                                mw_given(report->failed_node->element, "connection")),
                                   MW_WARNING};
        mw_error_code code = report->error.fault.code;
        bool is_out_of_reach =
            code == MW_CANNOT_OPEN || code == MW_SYSTEM_ERROR || mw_given(report->failed_node->element, "connection");
        return (unread_source){report->failed_node, report->error.text, is_out_of_reach ? MW_WARNING : MW_ERROR};
    }
    const mw_node *rejecter = report && !run->failure ? run->first_rejecter : NULL;
    if (!rejecter || rejecter->kind->role != MW_SOURCE || run->first_fault.code != MW_BAD_RECORD ||
        mw_report_rows(report, rejecter->outputs.items[0]))
        return (unread_source){0};
    return (unread_source){rejecter, scratch_text(app, "no row fits its ports: %s", run->first_reason), MW_ERROR};
}

unread_source unread_source_find(designer *app)
{
    const dry_run *whole = counts_whole(app);
    unread_source unread = find_in_run(app, counts_sample(app));
    if (!unread.node && whole && whole->checked == app->current)
        unread = find_in_run(app, whole);
    if (!unread.node || node_is_invented(unread.node) ||
        node_is_invented(mw_plan_node(designer_plan(app), unread.node->name)))
        return (unread_source){0};
    if (unread.node->owner) { /* it is in another file */
        unread.reason = scratch_text(app, "%s: %s", unread.node->name, unread.reason);
        unread.level = app->bindings->caller ? MW_WARNING : unread.level;
    }
    unread.node = mw_outermost_node(unread.node);
    const mw_element *then = unread.node->element, *now = mw_document_find(designer_plan(app)->document, then->id);
    return now && (now == then || sources_hash_settings(now) == sources_hash_settings(then)) ? unread
                                                                                             : (unread_source){0};
}

bool could_have_invented_rows(const mw_node *node)
{
    return source_can_be_referred_to(node) && !node_is_invented(node) && mw_can_invent_for(node);
}

bool invention_is_offered(designer *app)
{
    const mw_node *unread = unread_source_find(app).node;
    MW_EACH (each, &designer_plan(app)->nodes) {
        const mw_node *node = *each;
        if (app->bindings->caller || !could_have_invented_rows(node))
            continue;
        bool is_nowhere = !node->owner && !node->is_valid &&
                          (problem_at(designer_shown(app), node->element, "file") ||
                           problem_at(designer_shown(app), node->element, "connection"));
        if (is_nowhere || node_is_stream(node) ||
            (unread && unread->element->id == mw_outermost_node(node)->element->id))
            return true;
    }
    return false;
}
