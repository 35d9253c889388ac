/* The places at which a rejected row can go back into a mapping, so that it reaches what it missed and nothing else. */
#pragma once

#include "engine/model/plan/plan.h"
#include "engine/run/replay/pairs.h"

typedef enum mw_reentry_kind {
    MW_INTO_STREAM,  /* before its steps: none of its consumers got the row */
    MW_INTO_INPUT,   /* of one consumer, through only that node's steps */
    MW_INTO_COLUMNS, /* of a target, after its steps */
} mw_reentry_kind;

/* A value that a row must bring. */
typedef struct mw_needed_value {
    const char *name;
    uint32_t slot;
    mw_type type;
    const mw_port *port; /* NULL for the result of a condition or an aggregate */
} mw_needed_value;

typedef struct mw_reentry {
    mw_reentry_kind kind;
    const mw_stream *stream;
    const mw_input *input; /* NULL for a stream */
    const char *name;      /* made of nodes' names, so it outlasts most edits */
    MW_VEC(mw_needed_value) values;
    bool lacks_values;      /* it needs more, which have no name to be saved under */
    bool *streams, *inputs; /* by id: all that a row can reach from here */
    uint64_t reach;         /* a sum of the targets among those, and of the ways to them */
    uint64_t ports;         /* a sum of the names of the ports that it has: its mw_row_ports, or its columns */
} mw_reentry;

typedef struct mw_reentries mw_reentries;

/* For one thread. */
mw_reentries *mw_reentries_new(mw_arena *arena, const mw_plan *plan);
/* For a row that the stream's steps refused. */
const mw_reentry *mw_reentry_of_steps(mw_reentries *all, const mw_stream *stream);
const mw_reentry *mw_reentry_of_stream(mw_reentries *all, const mw_stream *stream);
const mw_reentry *mw_reentry_of_input(mw_reentries *all, const mw_input *input, mw_reentry_kind kind);
/* NULL unless exactly one has the name. */
const mw_reentry *mw_reentry_named(mw_reentries *all, const char *name);

/* Whether a row that enters there goes through this step of the reentry's stream. */
bool mw_reentry_runs(const mw_reentry *entry, const mw_step *step);
/* The ports that the reject file shows of a row of this stream, when its record is not at hand. */
const mw_ports *mw_row_ports(const mw_stream *stream);
/* One of the reentry's values among those that a line has, or NULL. */
mw_pair *mw_find_saved_value(const mw_pairs *values, const mw_reentry *entry, const mw_needed_value *needed);
