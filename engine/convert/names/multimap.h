/* Names to lists of things, in the order in which they were added. Letter case is ignored. */
#pragma once

#include "engine/base/name.h"

typedef MW_VEC(void *) mw_pointers;

/* A zeroed one is empty. It borrows the names. */
typedef struct mw_multimap {
    mw_name_index places;
    MW_VEC(mw_pointers) lists;
} mw_multimap;

void mw_multimap_add(mw_arena *arena, mw_multimap *map, const char *name, const void *thing);
mw_pointers mw_multimap_find(const mw_multimap *map, const char *name);
/* NULL when there is none. */
void *mw_multimap_first(const mw_multimap *map, const char *name);
