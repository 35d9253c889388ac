/* Lineage: where a port's values come from and where they go, through every kind and mapplet. */
#pragma once

#include "engine/model/influence/influence.h"

typedef enum mw_direction { MW_UPSTREAM, MW_DOWNSTREAM, MW_DIRECTION_COUNT } mw_direction;

typedef MW_VEC(const mw_vertex *) mw_vertices;

/* A port, parameter or condition on the way. */
typedef struct mw_lineage_step {
    const mw_vertex *vertex;
    const mw_vertex *via; /* the step before it, which is nearer the subject */
    size_t parent;        /* that step's place in the same list, from 1; or 0 when it stands elsewhere */
    bool is_repeat;       /* it is listed earlier, with what lies beyond it */
} mw_lineage_step;

/* All that has one kind of influence. Along a path, the condition nearest the downstream end settles which kind. */
typedef struct mw_lineage_part {
    MW_VEC(mw_lineage_step) steps; /* depth first */
    mw_vertices ends; /* upstream, sources' ports, Sequences and parameters; downstream, targets' columns */
} mw_lineage_part;

typedef struct mw_lineage {
    const mw_vertex *subject;
    mw_lineage_part parts[MW_DIRECTION_COUNT][MW_INFLUENCE_COUNT];
    MW_VEC(const mw_node *) gaps; /* nodes on the way that have errors, so that what they do is not all known */
} mw_lineage;

/* Walks one graph any number of times. Each walk costs only what it finds. */
typedef struct mw_lineage_walker mw_lineage_walker;
mw_lineage_walker *mw_lineage_walker_new(mw_arena *arena, const mw_influences *graph);

/* Fills in one direction of a lineage that starts zeroed, from all of `starts`. The first ever given is its subject.
 * Influences weaker than `weakest` are left out. */
void mw_lineage_walk(mw_lineage_walker *walker, mw_arena *arena, const mw_vertices *starts, mw_direction direction,
                     mw_influence weakest, mw_lineage *lineage);

/* Both directions. Each lives in `arena`, and points into the plan. */
const mw_lineage *mw_lineage_of_port(mw_arena *arena, const mw_plan *plan, const mw_port *port);
/* `name` is NODE.PORT, NODE.GROUP.PORT or $$PARAMETER. NULL, with the reason, when there is none. */
const mw_lineage *mw_lineage_of_name(mw_arena *arena, const mw_plan *plan, const char *name, mw_error *error);

/* NODE.PORT or $$NAME; for a condition, NODE or NODE.GROUP. */
const char *mw_vertex_name(mw_arena *arena, const mw_vertex *vertex);
