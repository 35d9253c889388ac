/* The diagram pane's state, for the files of this folder. */
#pragma once

#include "tui/workspace/pane.h"

typedef struct diagram_pane {
    pane base;
    int left, top;
    bool on_group; /* the cursor is on the selected output rather than its node */
} diagram_pane;

static inline diagram_pane *diagram_of(const designer *app)
{
    return (diagram_pane *)app->panes[PANE_DIAGRAM];
}

extern const wg_action diagram_actions[];
