#include "tui/shell/panes.h"

#include "tui/diagram/diagram.h"
#include "tui/files/recovery.h"
#include "tui/invented/following.h"
#include "tui/invented/remembered.h"
#include "tui/preview/preview.h"
#include "tui/preview/rows.h"
#include "tui/shell/header.h"
#include "tui/shell/screen.h"
#include "tui/sources/doubts.h"
#include "tui/tabs/tabs.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/source_checks.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/unseen_values.h"

const pane_type *pane_of(pane_id id)
{
    static const pane_type *const types[PANE_COUNT] = {
        [PANE_DIAGRAM] = &diagram_pane_type, [PANE_TABS] = &tabs_pane_type, [PANE_PREVIEW] = &preview_pane_type};
    return types[id];
}

void panes_start(designer *app)
{
    for (pane_id id = 0; id < PANE_COUNT; id++)
        app->panes[id] = mw_alloc_zeroed(&app->arena, pane_of(id)->size);
}

void panes_free(designer *app)
{
    for (pane_id id = 0; id < PANE_COUNT; id++)
        if (pane_of(id)->release)
            pane_of(id)->release(app);
}

void select_start(designer *app)
{
    const mw_node *chosen = diagram_first_node(app);
    MW_EACH (node, &designer_plan(app)->nodes)
        if (chosen && !chosen->kind->has_default_group && (*node)->kind->has_default_group && !(*node)->owner)
            chosen = *node;
    app->node = UINT32_MAX;
    app->tab = MW_TAB_PORTS;
    select_node(app, chosen ? chosen->element->id : designer_document(app)->root->id);
    app->focus = app->tab == MW_TAB_GROUPS ? PANE_TABS : PANE_DIAGRAM;
}

static void keep_a_node_selected(designer *app)
{
    if (has_node(app) || app->node == designer_document(app)->root->id)
        return;
    pane_id focus = app->focus;
    select_start(app);
    app->focus = focus;
}

static void notify(designer *app, const notice *what)
{
    if (what->kind == NOTICE_EDITED) {
        recovery_update(app);
        path_put_out(app);
        following_note_edit(app);
    }
    if (what->kind == NOTICE_SAVED || what->kind == NOTICE_STAND_IN_CHOSEN)
        remembered_update(app);
    if (what->kind == NOTICE_NEW_PLAN) {
        doubts_update(app);
        keep_a_node_selected(app);
    }
    for (pane_id id = 0; id < PANE_COUNT; id++)
        pane_of(id)->on_notice(app, what);
}

static void update(designer *app)
{
    for (pane_id id = 0; id < PANE_COUNT; id++)
        if (pane_of(id)->update)
            pane_of(id)->update(app);
    following_update(app);
    counts_update(app);
    unseen_update(app);
    table_checks_update(app);
    source_checks_update(app);
}

static void draw_pane(designer *app, pane_id id, wg_rect box)
{
    pane_of(id)->draw(app, box, false);
}

static int lines_wanted(designer *app, pane_id id)
{
    return pane_of(id)->lines_wanted(app);
}

static mw_copied_list chosen_parts(designer *app)
{
    const pane_type *focused = pane_of(app->focus);
    return focused->chosen_parts ? focused->chosen_parts(app) : (mw_copied_list){0};
}

static bool is_zoomed(const designer *app)
{
    return app->screen->zoomed;
}

const shell_calls panes_shell_calls = {
    .notify = notify,
    .is_zoomed = is_zoomed,
    .port_under_cursor = tabs_port_under_cursor,
    .chosen_parts = chosen_parts,
    .previewed_rows = preview_window,
    .awaits_rows = following_is_behind,
    .update = update,
    .draw_header = header_draw,
    .draw_pane = draw_pane,
    .lines_wanted = lines_wanted,
};
