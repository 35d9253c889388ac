/* Small random mappings of numbers, made of every kind that runs, for property tests of analyses. */
#pragma once

#include "tests/support/documents.h"

/* Into the current folder. */
void every_kind_write_mapplets(void);
/* The XML of a valid one. Its sources s0 and s1 have the integers p, q and r, and its targets t0 and t1 get a, b and c.
 */
const char *every_kind_mapping(mw_arena *arena, uint64_t *seed);
/* All the XML that they are made from. */
const char *every_kind_pieces(void);
