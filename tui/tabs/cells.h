/* What the cells of the tabs show. An element's form has those of the Properties tab. */
#pragma once

#include "tui/tabs/rows.h"
#include "widgets/grid.h"

typedef struct tab_view {
    designer *app;
    tab_rows rows;
    const wg_grid *grid; /* that is drawing them, or NULL */
} tab_view;

/* Each table borrows the view. */
wg_table tabs_table(tab_view *view);
wg_table tabs_property_table(tab_view *view);
/* The row's problem or, failing that, its help. NULL when it has neither. */
const char *tabs_explain_row(designer *app, const tab_row *row, wg_style *style);
