#include "tui/adding/feeder.h"

#include "engine/model/edit/edit.h"
#include "engine/model/plan/kind.h"
#include "tui/files/picker.h"
#include "tui/sources/inference.h"
#include "tui/sources/sources.h"
#include "tui/sources/tables.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

static const char new_file[] = "A new source: a file", new_table[] = "A new source: a table";

typedef MW_VEC(wg_choice) choices;

/* By node index. */
static const bool *nodes_from(designer *app, const mw_node *start)
{
    const mw_plan *plan = designer_plan(app);
    bool *is_reached = MW_NEW_ARRAY(&app->scratch, bool, plan->nodes.count);
    MW_EACH (node, &plan->nodes) {
        is_reached[(*node)->index] = *node == start;
        MW_EACH (input, &(*node)->inputs)
            MW_EACH (link, &(*input)->links)
                is_reached[(*node)->index] |= is_reached[(*link)->node->index];
    }
    return is_reached;
}

static void offer_outputs(designer *app, const feeder *asked, bool are_in_use, choices *list)
{
    const bool *is_after = nodes_from(app, asked->reader);
    MW_EACH (each, &designer_plan(app)->nodes) {
        const mw_node *node = *each;
        if (is_after[node->index] || node->owner || node->kind->role == MW_TARGET || node->kind->attach)
            continue;
        MW_EACH (output, &node->outputs) {
            const char *link = mw_output_link(&app->scratch, *output);
            if (((*output)->readers.count || (asked->beside && mw_name_equal(link, asked->beside))) == are_in_use)
                MW_PUSH(&app->scratch, list, {.label = link, .detail = node->location ?: node->kind->schema.label});
        }
    }
}

static bool add_file(designer *app, mw_document *copy, feeder *asked)
{
    const char *path = picker_choose(app, "File of the new source", mw_document_folder(&app->scratch, copy), NULL);
    const mw_element *source =
        path && picker_check(path, &asked->question) == MW_OK ? sources_infer(app, copy, path, &asked->question) : NULL;
    if (path && !source)
        say(app, WG_BAD, "%s", asked->question.text);
    asked->source = source ? source->id : 0;
    return source;
}

static bool add_table(designer *app, mw_document **copy, feeder *asked)
{
    mw_element *source = mw_edit_add_node(*copy, mw_kind_named("source"), NULL, NULL);
    if (!tables_ask(app, *copy, source))
        return false;
    asked->source = source->id;
    inference *reading = inference_start(app, INFER_PORTS, mw_document_copy(*copy), source->id);
    const char *title = scratch_text(app, "Reading the ports of %s", mw_name(source));
    bool is_done = wait_for(app, &reading->job, title, NULL, false) == WAIT_DONE;
    if (is_done && reading->status == MW_OK) {
        mw_document_release(*copy);
        *copy = mw_document_copy(reading->copy);
    } else if (is_done) {
        asked->question = reading->error;
    }
    job_drop(&reading->job);
    return is_done;
}

feeder_choice feeder_choose(designer *app, mw_document **copy, feeder *asked)
{
    choices list = {0};
    offer_outputs(app, asked, false, &list);
    MW_PUSH(&app->scratch, &list, {.label = new_file, .detail = "Pick it, and its ports are worked out."});
    MW_PUSH(&app->scratch, &list, {.label = new_table, .detail = "In SQLite, PostgreSQL or through ODBC."});
    offer_outputs(app, asked, true, &list);
    if (asked->other)
        MW_PUSH(&app->scratch, &list, {.label = asked->other, .style = WG_FAINT});
    wg_menu menu = {.title = asked->title, .help = asked->help, .choices = list.items, .count = list.count};
    if (!wg_choose(&menu))
        return FEEDER_CANCELLED;
    asked->link = list.items[menu.cursor].label;
    if (asked->link == asked->other)
        return FEEDER_OTHER;
    if (asked->link != new_file && asked->link != new_table)
        return FEEDER_CHOSEN;
    if (!(asked->link == new_file ? add_file(app, *copy, asked) : add_table(app, copy, asked)))
        return FEEDER_CANCELLED;
    asked->link = mw_strdup(&app->scratch, mw_name(mw_document_find(*copy, asked->source)));
    return FEEDER_CHOSEN;
}
