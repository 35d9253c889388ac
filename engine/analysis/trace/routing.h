/* The near misses of a row at the conditions that pick a node's outputs. */
#pragma once

#include "engine/analysis/trace/near_miss.h"

/* The index of the first regular output that takes the row, or the number of outputs. */
size_t mw_first_taker(const mw_node *node, const mw_value *values);
/* False when another output has the row, so that this one's condition has no say. */
bool mw_is_offered_row(const mw_output *output, size_t first_taker);
/* For an output that is offered the row. `slots` is a copy of the row, with the conditions' results, that `eval` reads.
 * NULL when there is none. */
const mw_near_miss *mw_near_miss_at(mw_arena *arena, const mw_output *output, mw_value *slots, mw_eval *eval,
                                    const char *subject);
/* The nearest on a row's way to `output`, found with no run: `values` has one for each of its ports, and conditions
 * that read anything else are passed over. */
const mw_near_miss *mw_near_miss_before(mw_arena *arena, const mw_output *output, const mw_value *values,
                                        const char *subject);
