/* The rows at the selected point of the mapping. Only a window of them is held; moving past it reads again. */
#pragma once

#include "tui/workspace/designer.h"

/* What is previewed: the selected output or, when that has no rows to give, what feeds the node. NULL when neither. */
const mw_output *preview_output(designer *app);
/* Starts and collects the surveys that the view needs. */
void preview_update(designer *app);
/* The survey on screen, if it is of the place that is selected. */
const survey *preview_survey(designer *app);
size_t preview_row_count(designer *app);
/* NULL when the row is outside the window. */
const survey_row *preview_row(designer *app, size_t row);

/* Each reads until it finds its row, and moves the cursor there. */
bool preview_find(designer *app, const char *text);
void preview_go_to_row(designer *app);

/* A column's values and counts, from which groups can be made. */
void values_show(designer *app);
