/* The rows at the selected point of the mapping. Only a window of them is held; moving past it reads again. */
#pragma once

#include "tui/workspace/designer.h"

/* What is previewed: the selected output or, when that has no rows to give, what feeds the node. NULL when neither. */
const mw_output *preview_output(designer *app);
/* Starts and collects the dry runs that the view needs. */
void preview_update(designer *app);
/* Cancels the reading, and says whether there was any. */
bool preview_stop(designer *app);
/* The rows on screen, if they are of the place that is selected. */
const dry_run *preview_window(designer *app);
size_t preview_row_count(designer *app);
/* NULL when the row is outside the window. */
const kept_row *preview_row(designer *app, size_t row);

/* The port of the cursor's column. What is previewed must have one. */
const mw_port *preview_port(designer *app);
/* For a key that was typed ahead of the rows: waits a little for them. */
void preview_await(designer *app);

/* Each reads until it finds its row, and moves the cursor there. */
bool preview_find(designer *app, const char *text);
void preview_go_to_row(designer *app);

/* The preview's window, if it holds the row under the cursor; otherwise NULL, after saying why. */
const dry_run *preview_window_at_cursor(designer *app);
