/* Finds the commonest of any number of things within a fixed size. While they all fit, every count is exact. After that
 * the rarest make way, and one that comes back starts from nothing: its count is then a lower bound. */
#pragma once

#include "engine/analysis/profile/excerpt.h"

typedef struct mw_common {
    uint64_t hash, count;
    uint64_t unseen; /* the most times that it can have come before it was counted */
    mw_excerpt example;
} mw_common;

/* Set `capacity` to a power of two, from 4 to 16,384, and zero the rest. */
typedef struct mw_commonest {
    size_t capacity;
    mw_common *items;
    size_t count;
    uint16_t *index; /* 0, or an item from 1 */
    uint64_t floor;  /* nothing that is left out has come more often */
} mw_commonest;

/* The example is kept when the hash is new. */
void mw_commonest_add(mw_commonest *set, uint64_t hash, const mw_value *example);
/* Ends the adding. It keeps at most so many, commonest first, and only those that are commoner than all it forgot. */
void mw_commonest_finish(mw_commonest *set, size_t most);
void mw_commonest_free(mw_commonest *set);
