/* Which nodes some outputs depend on, so that a look at them opens no other source. Results are by node->index. */
#pragma once

#include "engine/model/plan/plan.h"

/* The nodes whose rows or values reach one of the outputs. */
bool *mw_find_feeders(mw_arena *arena, const mw_plan *plan, const mw_output *const *outputs, size_t count);
/* Those, and the nodes that can keep a row from getting there. A row that one step of a stream rejects reaches none of
 * the stream's consumers, so a lookup on another branch may be among them. */
bool *mw_find_deciders(mw_arena *arena, const mw_plan *plan, const mw_output *const *outputs, size_t count);
/* The nodes that need a source which is not `opened`. */
bool *mw_find_starved(mw_arena *arena, const mw_plan *plan, const bool *opened);
