/* Draws the overview, which goes on from column to column as a newspaper does. */
#pragma once

#include "tui/workspace/designer.h"

/* The lines in each column, on the whole screen. */
int overview_column_lines(designer *app);
/* Returns an arrow and a space for each side beyond which there is more. */
const char *overview_draw(designer *app, wg_rect area);
/* In one column and without a cursor, for the room that a zoomed flow leaves. */
void overview_draw_list(designer *app, wg_rect area);
