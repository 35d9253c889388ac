/* The tabs pane's state, for the files of this folder. */
#pragma once

#include "tui/workspace/pane.h"
#include "widgets/grid.h"

typedef struct tabs_pane {
    pane base;
    wg_grid grid;
    MW_VEC(uint64_t) marks; /* in the designer's arena */
} tabs_pane;

static inline tabs_pane *tabs_of(const designer *app)
{
    return (tabs_pane *)app->panes[PANE_TABS];
}

extern const wg_action tab_actions[];
