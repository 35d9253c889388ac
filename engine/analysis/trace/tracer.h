/* A trace while it runs, for the files of this folder. */
#pragma once

#include "engine/analysis/trace/trace.h"

/* A copy of the row in a node's table. */
typedef struct mw_table_entry {
    const mw_node *node;
    uint64_t ordinal;
    mw_row_tag tag;
    enum { MW_ENTRY_OFFERED, MW_ENTRY_HELD, MW_ENTRY_LEFT_OUT } state;
    bool is_found; /* by the row that is visited next */
} mw_table_entry;

typedef MW_VEC(const mw_output *) mw_outputs;

typedef struct mw_tracer {
    mw_trace *trace;
    const mw_plan *plan;
    mw_arena *arena;
    mw_stop **stops; /* by node; NULL until the row gets there */
    struct mw_latest_copy {
        uint64_t visit;
        mw_traced_copy *traced;
    } * latest;                          /* by node */
    uint64_t visits;                     /* of the followed rows */
    mw_outputs *passive_outputs;         /* by stream */
    const mw_output **condition_outputs; /* by the slot of their conditions */
    mw_numbering numbering;
    MW_VEC(mw_row_id) followed;     /* the row, and those of its groups */
    MW_VEC(mw_merged_group) groups; /* that it joined */
    MW_VEC(mw_table_entry) entries;
    uint64_t rows_read;
    bool is_found, is_held;

    mw_row copy; /* of the row being visited, to try things on */
    mw_arena scratch;
    mw_eval eval;
} mw_tracer;

/* visits.c */
mw_stop *mw_stop_at(mw_tracer *tracer, const mw_node *node);
/* Notes all that the stream's nodes make of a row that is being followed. */
void mw_record_visit(mw_tracer *tracer, const mw_visit *visit);
/* "Row 7" */
const char *mw_traced_subject(const mw_tracer *tracer, const mw_row *row);

/* searches.c */
const mw_traced_search *mw_trace_search(mw_tracer *tracer, const mw_visit *visit, const mw_node *node);
void mw_trace_table_entry(mw_tracer *tracer, const mw_visit *visit, const mw_node *node);
void mw_trace_found(void *context, const mw_node *node, uint64_t ordinal, mw_row *joined);
/* For every visit: notes the rows that find one of the tracer's entries. */
void mw_trace_partners(mw_tracer *tracer, const mw_visit *visit);

/* outcome.c: sets the stop's outcome, summary and count of dropped copies. */
void mw_conclude_stop(mw_arena *arena, mw_stop *stop, bool is_complete);
