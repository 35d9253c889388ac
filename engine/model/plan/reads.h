/* Everything that a run of a plan reads, and that nothing may therefore replace or remove. */
#pragma once

#include "engine/base/pattern.h"

struct mw_plan;

typedef enum mw_read_kind {
    MW_READS_SETTINGS, /* or a database, which looks after its own changes */
    MW_READS_ROWS,     /* so it must not change during the run */
    MW_READS_STATE,    /* so the run may revise or reset it */
    MW_READS_REJECTS,  /* those of an earlier run, to move them aside */
} mw_read_kind;

typedef struct mw_read {
    mw_read_kind kind;
    const char *path;          /* which need not exist; "-" is standard input. NULL for a pattern */
    const mw_pattern *pattern; /* or NULL. Its present matches are listed too */
    const char *role;          /* follows the path in a message, as in "which the source emp reads" */
    const char *keeper;        /* the node that may revise it, as an Aggregator does its history; or NULL */
} mw_read;

typedef MW_VEC(mw_read) mw_reads;

/* All but the sources' files, which takes no search and opens nothing. None is a pattern. */
mw_reads mw_plan_named_reads(mw_arena *arena, const struct mw_plan *plan);
/* It searches patterns and reads lists, but takes nothing from a pipe. The result also points into the plan. */
mw_reads mw_plan_reads(mw_arena *arena, const struct mw_plan *plan);
/* The read that writing a file at `path` would spoil, by any link or spelling; or NULL. */
const mw_read *mw_reads_find(const mw_reads *reads, const char *path);
