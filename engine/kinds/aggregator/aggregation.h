/* A checked Aggregator: its node->data. */
#pragma once

#include "engine/expr/tree.h"
#include "engine/model/check/builder.h"
#include "engine/run/op.h"

/* One distinct aggregate call. A row gives it one argument, which is NULL when the row is left out; PERCENTILE's rank
 * follows that. */
typedef struct mw_measure {
    mw_aggregate_kind kind;
    const mw_expr *value, *rank, *filter; /* each may be NULL */
    mw_type takes, gives;
    bool null_is_zero;
    const char *port; /* the first output that calls it */
    const char *text; /* in one fixed spelling */
    mw_slots slots;   /* that get its result */
    size_t argument;  /* its place among a row's arguments */
    size_t offset;    /* its place in a group's totals */
} mw_measure;

typedef struct mw_measures {
    MW_VEC(mw_measure) list; /* by text, so that moving or renaming an output does not outdate a history */
    size_t argument_count, totals_size;
    bool has_ranks; /* MEDIAN or PERCENTILE, which need every value */
    /* These ports' values, packed as one, are the argument of a last measure with no expression: a LAST. */
    mw_ports last_row;
    mw_slots last_row_slots;
} mw_measures;

typedef enum mw_tracing { MW_TERSE, MW_NORMAL, MW_VERBOSE_INITIALIZATION, MW_VERBOSE_DATA } mw_tracing;

typedef struct mw_aggregation {
    mw_ports keys;
    mw_measures inner, outer; /* `outer` holds the calls around other calls, if any */
    mw_slots restored;        /* all that the Aggregator fills in a row that it gives out */
    bool is_sorted, is_by_transaction;
    const char *history;     /* or NULL */
    const char *fingerprint; /* all that a history depends on, for people to read too */
    const char *cache_folder;
    size_t data_cache, index_cache; /* 0: no limit but the run's */
    mw_tracing tracing;
} mw_aggregation;

static inline bool mw_is_ranked(const mw_measure *measure)
{
    return measure->kind == MW_AGGREGATE_MEDIAN || measure->kind == MW_AGGREGATE_PERCENTILE;
}

/* The one whose result goes to the slot, or NULL. */
static inline const mw_measure *mw_measure_in(const mw_measures *measures, uint32_t slot)
{
    MW_EACH (measure, &measures->list)
        MW_EACH (each, &measure->slots)
            if (*each == slot)
                return measure;
    return NULL;
}

void mw_aggregator_check(mw_builder *builder, mw_node *node);
/* The expression with its layout, comments and letter case made uniform. */
const char *mw_uniform_text(mw_arena *arena, const mw_expr *expr);
const char *mw_aggregation_fingerprint(mw_builder *builder, const mw_aggregation *aggregation);

/* For rows in any order, and for rows that come sorted by key. */
extern const mw_op_type mw_op_aggregate, mw_op_aggregate_sorted;
