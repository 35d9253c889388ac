/* A job that holds each source's ports against its data, and finds what the ports whose columns are gone touch. */
#pragma once

#include "engine/io/infer/column_changes.h"
#include "tui/jobs/checked_plan.h"
#include "tui/jobs/job.h"

/* What was found in one state of a source. It never changes, and later searches share it. */
typedef struct source_columns {
    atomic_uint references;
    uint32_t source;
    uint64_t state;
    mw_arena arena;
    mw_column_changes changes;
} source_columns;

/* What lies downstream of a port, by name. */
typedef struct touches {
    mw_strings nodes, expressions, conditions, columns;
    mw_strings rows; /* the targets whose rows it helps to choose */
} touches;

typedef struct searched_source {
    const mw_node *node;
    uint64_t state;
    size_t missing_in_table; /* how many of its ports the check of tables found no column for */
    mw_level level;          /* of a column that is gone */
    source_columns *found;   /* NULL until the source has been read */
    touches *touches;        /* by lost column */
} searched_source;

typedef struct column_search {
    job job;
    checked_plan *checked;
    mw_arena arena;
    MW_VEC(searched_source) sources;
    bool is_complete;
} column_search;

/* Fill in its sources, and then start its job. */
column_search *column_search_new(checked_plan *shared);
source_columns *source_columns_retain(source_columns *shared);
