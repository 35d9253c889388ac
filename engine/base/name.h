/* Names of nodes, groups, ports and parameters: a letter of any script or _, then letters, digits and _ $ # @.
 * Letter case is ignored. */
#pragma once

#include "engine/base/arena.h"

bool mw_name_starts_with(int32_t character);
bool mw_name_continues_with(int32_t character);
bool mw_name_is_valid(const char *name);

bool mw_name_equal(const char *a, const char *b);
bool mw_name_equal_str(mw_str a, mw_str b);
/* The same for names that are equal. */
uint64_t mw_name_hash(mw_str name);

/* A valid name made from any text, with _ for each character that a name cannot hold. */
char *mw_name_from_text(mw_arena *arena, mw_str text);
/* `wanted`, or `wanted` and the lowest number from 2 that makes it differ from all of `taken`. */
const char *mw_name_unique(mw_arena *arena, const char *wanted, const mw_strings *taken);

/* Finds the likeliest intended name: set `wanted`, offer each candidate, and read `best`, NULL if none is close. */
typedef struct mw_nearest {
    const char *wanted;
    const char *best;
    size_t distance;
} mw_nearest;

void mw_nearest_offer(mw_nearest *nearest, const char *candidate);
/* Each suggestion looks at every candidate, so they stop once a list of problems times the candidates is too much. */
static inline bool mw_can_afford_suggestion(size_t earlier_problems, size_t candidates)
{
    enum { MOST_COMPARISONS = 500000 };
    return earlier_problems * candidates <= MOST_COMPARISONS;
}
/* `; did you mean "best"?`, or an empty string. */
const char *mw_nearest_phrase(mw_arena *arena, const mw_nearest *nearest);

/* Names to numbers. A zeroed index is empty; it borrows the names. */
typedef struct mw_name_index {
    struct mw_name_entry *entries;
    size_t count, capacity;
} mw_name_index;

/* False, and no change, when the name is there already. `number` must fit in 32 bits. */
bool mw_name_index_add(mw_arena *arena, mw_name_index *index, const char *name, size_t number);
/* A key under which text that differs in letter case is kept apart. */
const char *mw_exact_key(mw_arena *arena, mw_str text);
bool mw_name_index_find(const mw_name_index *index, mw_str name, size_t *number);
