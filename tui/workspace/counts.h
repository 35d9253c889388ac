/* Row counts: a sample's at once, then the whole input's from behind. */
#pragma once

#include "tui/workspace/designer.h"

/* Starts and collects the surveys that the plan on screen needs. */
void counts_update(designer *app);
/* Starts a survey, or lets it ride with the sample's count if that is due, so that a key costs one reading. Call
 * counts_update before touching the survey again, and after at most JOB_RIDERS_MAX of these. */
void counts_carry(designer *app, survey *rider);
void counts_drop(designer *app);

/* The best that is known, or NULL. */
const survey *counts_best(const designer *app);
/* NULL when the node was not reached. */
const mw_node_counts *counts_of_node(const designer *app, const mw_node *node);
bool counts_of_output(const designer *app, const mw_output *output, uint64_t *rows);
/* "" when it is not known. */
const char *counts_text(designer *app, const mw_output *output);
/* For the top line: which rows the counts come from. */
const char *counts_describe(designer *app);
