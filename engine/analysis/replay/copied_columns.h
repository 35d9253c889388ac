/* A mended column of a row that cannot be worked out again: where it was only copied on the way, its copies can be
 * mended at the place of the rejection. */
#pragma once

#include "engine/model/influence/influence.h"
#include "engine/run/replay/reentry.h"

/* All that bears on a row at `goal`, and is not worked out again there. */
typedef struct mw_column_ways {
    const mw_reentry *start, *goal;
    const mw_influences *graph;
    MW_VEC(const mw_vertex *) vertices; /* in the graph's order */
    const mw_vertex **of_values;        /* for each of the goal's values, or NULL */
    bool *is_below_start;               /* by vertex: the rows of a stream that the row may have been in */
} mw_column_ways;

const mw_column_ways *mw_find_column_ways(mw_arena *arena, const mw_influences *graph, const mw_reentry *start,
                                          const mw_reentry *goal);

typedef struct mw_copied_columns {
    mw_pairs values;
    const char *obstacle; /* as in "price also bears on e.amount"; NULL if the copies are all that would change */
} mw_copied_columns;

/* `old` and `new` hold the ports of the start, by slot. `saved` has the goal's values as they were. */
mw_copied_columns mw_copy_columns(mw_arena *arena, const mw_column_ways *ways, const mw_value *old, const mw_value *new,
                                  const mw_pairs *saved);
