/* The preview pane's state, for the files of this folder. */
#pragma once

#include "tui/workspace/pane.h"
#include "widgets/grid.h"

/* See view.h. */
typedef struct row_view {
    wg_string filter, sort_port; /* empty for none */
    bool is_descending;
    dry_run *listed, *listing;
} row_view;

typedef struct preview_pane {
    pane base;
    dry_run *shown, *loading;
    row_view view;
    wg_grid grid, record;
    uint64_t place;        /* what is being previewed, as a hash; a change starts at the top again */
    size_t sought;         /* a search has found this many rows to exist */
    wg_string wanted_port; /* whose column is brought into view once the rows have it */
    bool rejects, by_record, stopped;
} preview_pane;

static inline preview_pane *preview_of(const designer *app)
{
    return (preview_pane *)app->panes[PANE_PREVIEW];
}
