/* Gives out names that differ from each other, at the same cost however often one is wanted. */
#pragma once

#include "engine/base/name.h"

/* A zeroed one is empty. It borrows the names. */
typedef struct mw_unique_names {
    const char *separator; /* before a number, or NULL */
    mw_name_index places;
    MW_VEC(size_t) last_numbers; /* by place: the last that was tried after that name */
} mw_unique_names;

/* `wanted`, or `wanted` and the lowest number from 2 that makes it new. It is then taken. */
const char *mw_take_unique_name(mw_arena *arena, mw_unique_names *names, const char *wanted);
bool mw_is_name_taken(const mw_unique_names *names, const char *name);
