/* The old version's elements or columns that have no partner yet. Several may have one key; the earliest goes first. */
#pragma once

#include "engine/base/name.h"

/* Set `arena` and zero the rest. */
typedef struct mw_unpaired {
    mw_arena *arena;
    mw_name_index keys;
    MW_VEC(struct mw_unpaired_queue) queues;
} mw_unpaired;

/* Keys are borrowed, and compared as names are. */
void mw_unpaired_add(mw_unpaired *unpaired, const char *key, size_t position);
/* False, with `position` unchanged, when none with this key is left. */
bool mw_unpaired_take(mw_unpaired *unpaired, const char *key, size_t *position);
