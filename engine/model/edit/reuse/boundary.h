/* The links that cross the edge of some marked nodes, gathered by the output that they read. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_crossing {
    const mw_output *output;
    mw_elements links; /* the <input> elements that read it from the other side */
    mw_ports ports;    /* that they take, in the output's order */
    bool takes_all;    /* also any that the output may get later */
    /* For a Sequence, whose numbers cross only on rows: the crossing that has those. Otherwise NULL. */
    const struct mw_crossing *rows;
    const char *name; /* of its Input or Output; the caller sets it */
} mw_crossing;

typedef MW_VEC(mw_crossing *) mw_crossings;

typedef struct mw_boundary {
    mw_crossings entrances, exits;
} mw_boundary;

/* `is_marked` is by the nodes' indexes. Fails, saying why, when those nodes could not stand in a file of their own. */
mw_status mw_find_boundary(mw_arena *arena, const mw_plan *plan, const bool *is_marked, mw_boundary *boundary,
                           mw_error *error);
