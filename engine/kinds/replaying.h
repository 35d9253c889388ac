/* What each kind means for a replay, which sends a few rows without the others of their run. */
#pragma once

#include "engine/model/plan/plan.h"

/* Each reason follows the node's name, and is NULL where all is well. */

/* For rows that go to this input. */
const char *mw_why_input_needs_all_rows(const mw_input *input);
/* For a row that the node itself refused. */
const char *mw_why_refusal_is_partial(const mw_node *node);
/* For a step's node, or a consumer, whose numbers would be those of the first run again. */
const char *mw_why_numbers_repeat(const mw_node *node);

/* A row leaves by each output once at most, as it came. */
bool mw_passes_row_for_row(const mw_node *node);
