/* A mended column of a row that cannot be worked out again: where it was only copied on the way, its copies can be
 * mended at the place of the rejection. */
#pragma once

#include "engine/analysis/replay/column_ways.h"

typedef struct mw_copied_columns {
    mw_pairs values;
    const char *obstacle; /* as in "price also bears on e.amount"; NULL if the copies are all that would change */
} mw_copied_columns;

/* `old` and `new` hold the ports of the start, by slot. `saved` has the goal's values as they were. */
mw_copied_columns mw_copy_columns(mw_arena *arena, const mw_column_ways *ways, const mw_value *old, const mw_value *new,
                                  const mw_pairs *saved);
