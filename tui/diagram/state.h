/* The diagram pane's state, for the files of this folder. */
#pragma once

#include "tui/diagram/layout/flow.h"
#include "tui/diagram/layout/moves.h"
#include "tui/workspace/pane.h"

/* What has been laid out of one plan. */
typedef struct plan_pictures {
    checked_plan *checked; /* retained; NULL before the first */
    mw_arena arena;
    graph nodes;
    node_room *rooms;
    picture wide, narrow, overview; /* each is empty until it is wanted */
    const picture *moves_for;       /* the flow that has `moves`, or NULL */
    const item_moves *moves;
} plan_pictures;

typedef struct diagram_pane {
    pane base; /* it wants the screen for the overview */
    plan_pictures pictures;
    int left, top;                     /* of the flow */
    int overview_column, overview_top; /* the first that are in view */
    bool on_group;                     /* the cursor is on the selected output rather than its node */
    bool zooms_flow;                   /* zoomed, it shows the flow even if that does not fit */
} diagram_pane;

static inline diagram_pane *diagram_of(const designer *app)
{
    return (diagram_pane *)app->panes[PANE_DIAGRAM];
}

extern const wg_action diagram_actions[];
