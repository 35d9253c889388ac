/* Counts different hashes within a fixed size. Once that is full it keeps only one in two, then one in four and so on,
 * chosen by their own bits, and the count becomes an estimate. */
#pragma once

#include "engine/base/basics.h"

/* Set `most_slots` to a power of two, at least 64, and zero the rest. */
typedef struct mw_distinct {
    size_t most_slots;
    uint64_t *slots; /* 0 is free */
    size_t slot_count, kept;
    unsigned halvings;
    uint64_t waiting; /* a hash whose slot is on its way into the cache, or 0 */
} mw_distinct;

void mw_distinct_add(mw_distinct *set, uint64_t hash);
/* `error` is 0 for an exact count. Otherwise it is the share by which the estimate is off, at most, 19 times in 20. */
uint64_t mw_distinct_count(mw_distinct *set, double *error);
void mw_distinct_free(mw_distinct *set);
