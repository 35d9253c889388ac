#include "tui/invented/keeping.h"

#include "engine/analysis/testing/keep_invented.h"
#include "tui/editor/test_name.h"
#include "tui/invented/following.h"
#include "tui/workspace/analysis.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

enum { KEY_LEAVE_OUT = 'o', KEY_KEEP = 'K' };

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

static bool matches_real_rows(const checked_plan *checked, bool only_by_hand)
{
    MW_EACH (source, &checked->invented->sources)
        if (invented_node(source, checked->plan) && (only_by_hand ? &source->by_hand : &source->shown)->matches_real)
            return true;
    return false;
}

/* Rows that were made to match real ones hold some of their values, so the test gets others in their place. */
static mw_binding_list rows_to_keep(mw_arena *arena, const checked_plan *checked, bool allows_real_values)
{
    mw_binding_list kept = {0};
    MW_EACH (source, &checked->invented->sources) {
        const mw_node *node = invented_node(source, checked->plan);
        const port_table *table = source->shown.matches_real ? &source->by_hand : &source->shown;
        if (!node || !table->cells.rows.count || (table->matches_real && !allows_real_values))
            continue;
        port_table fitted = port_table_fit(arena, table, node, true);
        MW_PUSH(arena, &kept, {node->name, port_table_csv(arena, &fitted)});
    }
    return kept;
}

static wg_key ask_about_real_values(void)
{
    wg_page page = {0};
    wg_page_add(&page, WG_PLAIN,
                "The rows marked * were made to match real rows, and may hold values of theirs. Left out, they stay "
                "in the sheet, and the test gets others.\n");
    wg_key key = wg_ask("Real values in the test?", &page,
                        (wg_button[]){{"Leave them out", KEY_LEAVE_OUT}, {"Keep them", KEY_KEEP}, {0}});
    wg_page_free(&page);
    return key;
}

bool keeping_applies(designer *app)
{
    return !app->bindings->caller && plan_has_invented_rows(app->current->plan);
}

void keeping_invented_rows(designer *app)
{
    const char *help = matches_real_rows(app->current, false)
                           ? "These rows match real ones, so it invents others, for every source. It keeps those, and "
                             "what the targets get, in the mapping."
                           : "It keeps these rows, more with odd values, and what the targets get, in "
                             "the mapping.";
    const char *name = test_name_ask(app, MW_INVENTED_TEST_NAME, help);
    if (!name || !following_await(app))
        return;
    wg_key choice = matches_real_rows(app->current, true) ? ask_about_real_values() : KEY_LEAVE_OUT;
    if (choice != KEY_LEAVE_OUT && choice != KEY_KEEP)
        return;
    keeper *own = analysis_new(app->current, sizeof *own, "Keeping the rows", keep);
    mw_arena *arena = &own->analysis.arena;
    own->keeping = (mw_invented_keeping){.arena = arena,
                                         .document = app->current->plan->document,
                                         .bindings = app->bindings,
                                         .name = mw_strdup(arena, name),
                                         .kept = rows_to_keep(arena, app->current, choice == KEY_KEEP),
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
