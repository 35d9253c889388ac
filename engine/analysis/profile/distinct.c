#include "engine/analysis/profile/distinct.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_SLOTS = 64, HASH_BITS = 64 };

/* The high bits decide this, and the low ones the slot. */
static bool is_kept(const mw_distinct *set, uint64_t hash)
{
    return !set->halvings || !(hash >> (HASH_BITS - set->halvings));
}

static void put(mw_distinct *set, uint64_t hash)
{
    size_t mask = set->slot_count - 1, at = hash & mask;
    while (set->slots[at] && set->slots[at] != hash)
        at = (at + 1) & mask;
    set->kept += !set->slots[at];
    set->slots[at] = hash;
}

static void make_room(mw_distinct *set)
{
    uint64_t *old = set->slots;
    size_t old_count = set->slot_count;
    if (old_count < set->most_slots)
        set->slot_count = old_count ? 2 * old_count : FIRST_SLOTS;
    else
        set->halvings++;
    set->slots = mw_calloc(set->slot_count, sizeof *set->slots);
    set->kept = 0;
    for (size_t i = 0; i < old_count; i++)
        if (old[i] && is_kept(set, old[i]))
            put(set, old[i]);
    free(old);
}

static void put_waiting(mw_distinct *set)
{
    if (set->waiting && is_kept(set, set->waiting))
        put(set, set->waiting);
    set->waiting = 0;
}

void mw_distinct_add(mw_distinct *set, uint64_t hash)
{
    if (!is_kept(set, hash))
        return;
    if (MW_UNLIKELY(set->kept >= set->slot_count / 4 * 3))
        make_room(set);
    put_waiting(set);
    set->waiting = hash ?: 1;
    __builtin_prefetch(&set->slots[hash & (set->slot_count - 1)]);
}

uint64_t mw_distinct_count(mw_distinct *set, double *error)
{
    put_waiting(set);
    *error = set->halvings ? 2 / sqrt((double)set->kept + 1) : 0;
    return (uint64_t)set->kept << set->halvings;
}

void mw_distinct_free(mw_distinct *set)
{
    free(set->slots);
    *set = (mw_distinct){.most_slots = set->most_slots};
}
