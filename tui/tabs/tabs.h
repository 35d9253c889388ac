/* Drawing rows of properties, for the Properties tab and for an element's form. */
#pragma once

#include "tui/tabs/rows.h"

typedef struct tab_view {
    designer *app;
    tab_rows rows;
} tab_view;

/* The table borrows the view. */
wg_table tabs_property_table(tab_view *view);
/* The row's problem or, failing that, its help. NULL when it has neither. */
const char *tabs_explain_row(designer *app, const tab_row *row, wg_style *style);
