/* Which nodes some outputs depend on, so that a look at them opens no other source. */
#pragma once

#include "engine/model/plan/plan.h"

/* By node->index: whether the node's rows or values reach one of the outputs. */
bool *mw_find_feeders(mw_arena *arena, const mw_plan *plan, const mw_output *const *outputs, size_t count);
/* By node->index: whether the node needs a source that is not among the `feeders`. */
bool *mw_find_starved(mw_arena *arena, const mw_plan *plan, const bool *feeders);
