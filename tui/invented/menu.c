#include "tui/invented/menu.h"

#include "tui/invented/branches.h"
#include "tui/invented/choosing.h"
#include "tui/invented/following.h"
#include "tui/invented/keeping.h"
#include "tui/invented/sheet.h"
#include "tui/invented/unreadable.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "tui/workspace/unread_source.h"
#include "widgets/dialog.h"

static mw_nodes sources_that(designer *app, bool (*test)(const mw_node *node))
{
    mw_nodes sources = {0};
    MW_EACH (node, &app->current->plan->nodes)
        if (test(*node))
            MW_PUSH(&app->scratch, &sources, *node);
    return sources;
}

static void invent_for_all(designer *app)
{
    mw_nodes sources = sources_that(app, could_have_invented_rows);
    choosing_invent(app, &sources);
}

/* The selected source comes first, and then one that does more than fill a table. */
static void change_rows(designer *app)
{
    if (!following_last(app) && !following_await(app))
        return;
    const mw_node *source = node_is_invented(selected_node(app)) ? selected_node(app) : NULL;
    mw_nodes main_sources = mw_main_sources(&app->scratch, app->current->plan);
    MW_EACH (node, &main_sources)
        source = !source && node_is_invented(*node) ? *node : source;
    sheet_open(app, source ?: sources_that(app, node_is_invented).items[0]);
}

static void offer_actions(designer *app)
{
    bool is_inventing = plan_has_invented_rows(app->current->plan);
    size_t others = sources_that(app, could_have_invented_rows).count;
    const struct {
        bool applies;
        wg_choice choice;
        void (*run)(designer *app);
    } all[] = {
        {is_inventing, {.label = "Change the rows"}, change_rows},
        {is_inventing, {.label = "List the branches not reached"}, branches_show},
        {is_inventing, {.label = "Keep them as a test", .note = "t"}, keeping_invented_rows},
        {choosing_can_go_back(app), {.label = "Go back to the real sources", .note = "V"}, choosing_go_back},
        {others, {.label = "Invent rows for every source"}, invent_for_all},
        {is_inventing || others, {.label = "Switch one source"}, choosing_ask},
    };
    wg_choice choices[MW_COUNT(all)];
    void (*runs[MW_COUNT(all)])(designer *);
    wg_menu menu = {.title = "Invented rows",
                    .help = is_inventing ? scratch_text(app, "%s.", branches_summary(app))
                                         : "They reach every branch, and no run ever uses them.",
                    .choices = choices};
    for (size_t i = 0; i < MW_COUNT(all); i++)
        if (all[i].applies) {
            runs[menu.count] = all[i].run;
            choices[menu.count++] = all[i].choice;
        }
    if (!menu.count)
        say(app, WG_WARNING, "Rows are invented for the ports of a source, and the mapping has none.");
    else if (wg_choose(&menu))
        runs[menu.cursor](app);
}

/* While the first count goes on, a server may be failing to answer. */
static bool may_have_unreadable_sources(designer *app)
{
    const dry_run *sample = counts_sample(app);
    bool is_counted = sample && sample->checked == app->current;
    return invention_is_offered(app) || (!is_counted && !plan_has_invented_rows(app->current->plan));
}

void invented_ask(designer *app)
{
    mw_nodes unreadable = {0};
    if (app->bindings->caller)
        say(app, WG_WARNING, "A mapplet gets invented rows from the mapping that uses it. b goes back there.");
    else if (may_have_unreadable_sources(app) && !unreadable_sources_find(app, &unreadable))
        say(app, WG_PLAIN, "Cancelled.");
    else if (unreadable.count)
        choosing_invent(app, &unreadable);
    else
        offer_actions(app);
}
