/* The parameters that nobody has given a value, and that stand in the way of a goal. */
#pragma once

#include "engine/analysis/invent/attempt.h"

typedef struct mw_parameter_finder mw_parameter_finder;

/* It lives in `arena`. NULL when every parameter has a value. */
mw_parameter_finder *mw_parameter_finder_new(mw_arena *arena, const mw_inventor *inventor);
/* Of a goal that is not met: those that its own condition reads, or a condition on the way to it that no row has
 * passed, or an expression that failed for its rows. The names are the plan's. */
mw_strings mw_parameters_in_the_way(mw_parameter_finder *finder, size_t goal_index);
