/* Rows that are a little unlike the invented ones. They show what reaching every branch does not: two ports that are
 * equal, a key that comes twice, a stray blank or another case. */
#pragma once

#include "engine/analysis/diff/invented/inputs.h"

/* A copy of the tables in which one source's rows are varied. `round` picks the source and the way, and the same round
 * always gives the same rows. There must be a source. */
mw_test_table *mw_varied_rows(mw_arena *arena, const mw_shared_sources *sources, const mw_test_table *tables,
                              size_t round);
