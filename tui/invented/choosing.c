#include "tui/invented/choosing.h"

#include "engine/analysis/display.h"
#include "tui/invented/following.h"
#include "tui/invented/remembered.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/stand_ins.h"
#include "tui/workspace/text.h"
#include "tui/workspace/unread_source.h"
#include "widgets/dialog.h"

void choosing_commit(designer *app, invented_rows *changed)
{
    invented_rows_release(app->invented);
    app->invented = changed;
    remembered_update(app);
    designer_revised(app);
}

void choosing_invent(designer *app, const mw_nodes *sources)
{
    invented_rows *rows = invented_rows_copy(app->invented);
    mw_strings names = {0};
    MW_EACH (node, sources) {
        if (!invented_rows_find(rows, *node))
            MW_PUSH(&rows->arena, &rows->sources, {.ref = source_ref_of(&rows->arena, *node)});
        invented_source *source = invented_rows_find(rows, *node);
        if (!source)
            continue;
        source->ref = source_ref_of(&rows->arena, *node);
        source->use = USE_INVENTED;
        MW_PUSH(&app->scratch, &names, source->ref.name);
    }
    say(app, WG_PLAIN, "The rows of %s are invented. N has more to do with them; V goes back.",
        mw_list_phrase(&app->scratch, &names));
    choosing_commit(app, rows);
    following_catch_up(app);
}

static void read_again_for_real(designer *app, const mw_node *source)
{
    invented_rows *rows = invented_rows_copy(app->invented);
    invented_rows_find(rows, source)->use = USE_REAL;
    say(app, WG_PLAIN, "The rows of %s are no longer invented.", source->name);
    choosing_commit(app, rows);
}

void choosing_ask(designer *app)
{
    mw_nodes sources = {0};
    MW_VEC(wg_choice) choices = {0};
    wg_menu menu = {.title = "Sources", .accept = "Switch", .help = "Invented rows are made to match the real ones."};
    MW_EACH (node, &app->current->plan->nodes) {
        if (!node_is_invented(*node) && !could_have_invented_rows(*node))
            continue;
        if ((*node)->element->id == app->node && !(*node)->owner)
            menu.cursor = sources.count;
        MW_PUSH(&app->scratch, &sources, *node);
        MW_PUSH(&app->scratch, &choices,
                {.label = (*node)->name, .note = node_is_invented(*node) ? "invented" : "read"});
    }
    menu.choices = choices.items;
    menu.count = choices.count;
    if (!sources.count || !wg_choose(&menu))
        return;
    if (node_is_invented(sources.items[menu.cursor]))
        read_again_for_real(app, sources.items[menu.cursor]);
    else
        choosing_invent(app, &(mw_nodes){.items = &sources.items[menu.cursor], .count = 1});
}

void choosing_stop_inventing(designer *app)
{
    invented_rows *rows = invented_rows_copy(app->invented);
    MW_EACH (source, &rows->sources)
        source->use = app->bindings->caller ? source->use : USE_REAL;
    choosing_commit(app, rows);
}

bool choosing_can_go_back(designer *app)
{
    return stand_ins_are_used(app) || (!app->bindings->caller && plan_has_invented_rows(app->current->plan));
}

void choosing_go_back(designer *app)
{
    say(app, WG_PLAIN, "The sources are read as the mapping %s.%s",
        stand_ins_given(app)->count ? "and --source say" : "says",
        designer_invented_rows(app) && !app->bindings->caller ? " N brings the invented rows back." : "");
    stand_ins_clear(app);
    choosing_stop_inventing(app);
}
