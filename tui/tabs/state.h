/* The tabs pane's state, for the files of this folder. */
#pragma once

#include "tui/tabs/rows.h"
#include "tui/workspace/pane.h"
#include "widgets/grid.h"

typedef struct tabs_pane {
    pane base;
    wg_grid grid;
    kept_rows kept;
    bool shows_unwritten;   /* of a target's ports */
    MW_VEC(uint64_t) marks; /* in order, and in the designer's arena */
} tabs_pane;

static inline tabs_pane *tabs_of(const designer *app)
{
    return (tabs_pane *)app->panes[PANE_TABS];
}

extern const wg_action tab_actions[];
