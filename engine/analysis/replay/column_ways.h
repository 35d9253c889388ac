/* How the columns of a row cell lead to the values that the row had where it was rejected. */
#pragma once

#include "engine/model/influence/influence.h"
#include "engine/run/replay/reentry.h"

/* All that bears on a row at `goal`, and is not worked out again there. */
typedef struct mw_column_ways {
    const mw_reentry *start, *goal;
    const mw_influences *graph;
    MW_VEC(const mw_vertex *) vertices; /* in the graph's order */
    const mw_vertex **of_slots;         /* the first port on the row's way that has each, or NULL */
    const mw_step **steps;              /* by the slot that each fills */
    bool *is_on_way;                    /* by vertex: it is listed above */
    bool *is_below_start;               /* by vertex: the rows of a stream that the row may have been in */
} mw_column_ways;

const mw_column_ways *mw_find_column_ways(mw_arena *arena, const mw_influences *graph, const mw_reentry *start,
                                          const mw_reentry *goal);

/* Of an edge before a port. A Union's port copies several, and the row may have come by any that is below its start. */
bool mw_may_copy_from(const mw_column_ways *ways, const mw_edge *edge);
/* Whether the port's value may be that of another row than the one that is followed. */
bool mw_holds_many_rows(const mw_port *port);
/* Converts a value as a link does. Returns whether it fits. */
bool mw_enter_port(mw_arena *arena, const mw_port *port, mw_value *value);
