/* The invented rows that a mapping's tests still lack. */
#pragma once

#include "engine/analysis/invent/invent.h"
#include "engine/analysis/test_table.h"

/* Cuts the tables, one for each of the invention's sources, down to the rows that reach what `known` has not. False
 * when they reach nothing new. */
bool mw_cut_to_further_rows(mw_arena *arena, const mw_invention *invention, const mw_coverage *known,
                            const atomic_bool *cancel, mw_test_table *tables);
