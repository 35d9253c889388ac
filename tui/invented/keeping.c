#include "tui/invented/keeping.h"

#include "engine/analysis/testing/keep_invented.h"
#include "tui/editor/test_name.h"
#include "tui/invented/following.h"
#include "tui/workspace/analysis.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "tui/workspace/unread_source.h"

typedef struct keeper {
    analysis analysis;
    mw_invented_keeping keeping;
} keeper;

static void keep(job *base)
{
    keeper *own = (keeper *)base;
    mw_error error;
    if (mw_keep_invented(&own->keeping, &error) == MW_FAILED)
        own->analysis.failure = mw_printf(&own->analysis.arena, "No test was kept: %s.", error.text);
    own->analysis.edited = own->keeping.result;
}

static bool reads_real_rows(const mw_plan *plan)
{
    MW_EACH (node, &plan->nodes)
        if (could_have_invented_rows(*node))
            return true;
    return false;
}

/* Rows that were made to match real ones hold some of their values, so the test gets others in their place. */
static mw_binding_list rows_to_keep(mw_arena *arena, const checked_plan *checked)
{
    mw_binding_list kept = {0};
    MW_EACH (source, &checked->invented->sources) {
        const mw_node *node = invented_node(source, checked->plan);
        const port_table *table = reads_real_rows(checked->plan) ? &source->by_hand : &source->shown;
        if (!node || !table->cells.rows.count)
            continue;
        port_table fitted = port_table_fit(arena, table, node, true);
        MW_PUSH(arena, &kept, {node->name, port_table_csv(arena, &fitted)});
    }
    return kept;
}

bool keeping_applies(designer *app)
{
    return !app->bindings->caller && plan_has_invented_rows(app->current->plan);
}

void keeping_invented_rows(designer *app)
{
    const char *help = reads_real_rows(app->current->plan)
                           ? "It keeps rows for every source, and what the targets get, in the mapping. Those marked * "
                             "in the sheet stay; the rest are invented afresh, with no real data."
                           : "It keeps these rows, more with odd values, and what the targets get, in "
                             "the mapping.";
    const char *name = test_name_ask(app, MW_INVENTED_TEST_NAME, help);
    if (!name || !following_await(app))
        return;
    keeper *own = analysis_new(app->current, sizeof *own, "Keeping the rows", keep);
    mw_arena *arena = &own->analysis.arena;
    own->keeping = (mw_invented_keeping){.arena = arena,
                                         .document = app->current->plan->document,
                                         .bindings = app->bindings,
                                         .name = mw_strdup(arena, name),
                                         .kept = rows_to_keep(arena, app->current),
                                         .run = own->analysis.options};
    if (analysis_await(app, &own->analysis)) {
        mw_buf remarks = {0};
        MW_EACH (sentence, &own->keeping.left_out)
            mw_buf_printf(&remarks, "%s%s", remarks.size ? "; " : " Note that ", *sentence);
        mw_buf_add_text(&remarks, remarks.size ? "." : "");
        edit_commit(app, mw_document_copy(own->analysis.edited), "keep the test \"%s\"", name);
        say(app, remarks.size ? WG_WARNING : WG_GOOD, "Kept a test with %s. T runs the tests.%s",
            plural_text(app, own->keeping.given_rows, "invented row"), mw_buf_text(&remarks));
        mw_buf_free(&remarks);
    }
    job_drop(&own->analysis.job);
}
