/* A source with guessed types and rejected rows is read whole in the background, for types that fit every value. */
#include "tui/sources/widening.h"

#include "engine/io/endpoint/endpoint.h"
#include "engine/io/guess/port_type.h"
#include "tui/sources/guesses.h"
#include "tui/sources/inference.h"
#include "tui/sources/state.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/identity.h"
#include "tui/workspace/revisions.h"

static void apply(designer *app, const inference *done)
{
    const mw_element *before = mw_document_find(done->before, done->node);
    const mw_element *now = mw_document_find(designer_document(app), done->node);
    if (!now || sources_hash_settings(now) != sources_hash_settings(before)) {
        app->sources->widenings_tried.count--; /* the source was edited meanwhile, and an undo may bring it back */
        return;
    }
    mw_document *copy = edit_begin(app);
    mw_buf changes = {0};
    MW_EACH_CHILD (wide, mw_document_find(done->copy, done->node), "port") {
        const mw_element *old = mw_document_find(done->before, wide->id);
        mw_element *port = mw_document_find(copy, wide->id);
        if (!port || sources_hash_settings(old) == sources_hash_settings(wide))
            continue;
        mw_set(copy, port, "width", mw_given(wide, "width"));
        mw_set(copy, port, "align", mw_given(wide, "align"));
        const char *type = mw_describe_port_type(&app->scratch, wide);
        if (strcmp(type, mw_describe_port_type(&app->scratch, old)) == 0)
            continue;
        mw_copy_port_type(copy, port, wide);
        sources_forget_guess(app, port); /* the first rows alone would narrow it again */
        mw_buf_printf(&changes, "%s%s.%s to %s", changes.size ? ", " : "", mw_name(now), mw_name(port), type);
    }
    const char *text = mw_buf_finish(&changes, &app->scratch);
    if (edit_commit(app, copy, "widen %s", text))
        say(app, WG_WARNING, "Widened %s, so that later rows fit. u undoes it.", text);
}

/* A file that stands in for a table says nothing of the table. */
static bool may_widen(const mw_node *node)
{
    if (node->kind->role != MW_SOURCE || node->owner || !mw_endpoint_of(node) || mw_endpoint_of(node)->is_plain_csv)
        return false;
    MW_EACH_CHILD (port, node->element, "port")
        if (mw_has_guessed_type(port))
            return true;
    return false;
}

/* Each state of a source and its file is tried once, so that an undo lasts, and so do rejects that no type would mend.
 */
static void start_if_untried(designer *app, const mw_node *source)
{
    uint64_t state = sources_hash_state(source);
    MW_EACH (tried, &app->sources->widenings_tried)
        if (*tried == state)
            return;
    MW_PUSH(&app->arena, &app->sources->widenings_tried, state);
    app->sources->widening = inference_start(app, WIDEN_PORTS, edit_begin(app), source->element->id);
}

void widening_update(designer *app)
{
    if (plan_is_behind(app))
        return;
    if (app->sources->widening && app->sources->widening->job.done) {
        if (app->sources->widening->status == MW_OK)
            apply(app, app->sources->widening);
        job_drop(&app->sources->widening->job);
        app->sources->widening = NULL;
    }
    counts_update(app);
    const dry_run *best = counts_best(app);
    if (plan_is_behind(app) || !best || best->checked != app->current)
        return;
    MW_EACH (node, &designer_plan(app)->nodes) {
        const mw_node_counts *counts = counts_of_node(app, *node);
        if (!app->sources->widening && counts && counts->tally[MW_TALLY_REJECTED] && may_widen(*node))
            start_if_untried(app, *node);
    }
}
