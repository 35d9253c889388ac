/* A target's Ports tab: a row for each column, with what feeds it. */
#pragma once

#include "tui/tabs/rows.h"
#include "widgets/grid.h"

/* Whether the tab on screen is that one. */
bool columns_are_shown(const designer *app);
/* The columns that it writes, those that only its table has, and then the ports that arrive and are not written. Those
 * hide behind one row unless it `is_unfolded`. */
tab_rows columns_rows(designer *app, const mw_node *target, bool is_unfolded);
/* NODE.PORT or NODE.GROUP.PORT for an input port, which may be NULL. NULL when it is not linked. */
const char *columns_feed_text(designer *app, const mw_port *input_port);

/* A long link is shortened to `width`. */
wg_cell columns_feed_cell(designer *app, const tab_row *row, int width);
/* Key and NOT NULL. */
wg_cell columns_rules_cell(designer *app, const tab_row *row);
const char *columns_explain(designer *app, const tab_row *row);
