/* Which of a mapping's branches the rows of some runs have reached. */
#pragma once

#include "engine/analysis/outline.h"
#include "engine/base/json.h"
#include "engine/run/run.h"

/* In the order of their weight for a user. */
typedef enum mw_branch_kind {
    MW_BRANCH_TARGET,   /* a row is written */
    MW_BRANCH_GROUP,    /* a row leaves by a group, or passes a Filter */
    MW_BRANCH_MATCH,    /* of a join or a lookup */
    MW_BRANCH_ACTION,   /* of an Update Strategy */
    MW_BRANCH_DROP,     /* a row fails a Filter */
    MW_BRANCH_MISS,     /* of a join or a lookup */
    MW_BRANCH_SEVERAL,  /* a group has several rows */
    MW_BRANCH_CHOICE,   /* a result of IIF, DECODE or CHOOSE */
    MW_BRANCH_BOUNDARY, /* a value on one side of the constant that it is compared with */
    MW_BRANCH_KINDS
} mw_branch_kind;

typedef enum mw_reach {
    MW_UNREACHED,
    MW_REACHED,
    MW_DEAD,   /* it is proved that no row can reach it */
    MW_ABORTS, /* it is a call of ABORT, so no run that succeeds reaches it */
    MW_REACHES
} mw_reach;

/* It outlives the plan. */
typedef struct mw_branch {
    mw_branch_kind kind;
    const char *at;   /* NODE, NODE.GROUP or NODE.PORT */
    const char *what; /* "a miss", "SAL > 9000 is false"; with `at`, it tells the branch from the others */
    uint32_t element; /* the id of the node, group or port; for one inside a mapplet, the mapplet's */
    mw_reach reach;
    const char *why; /* it is dead, or was not reached; or NULL */
    bool is_untried; /* the search for rows came to its limit first */
} mw_branch;

/* Set `arena` and zero the rest. */
typedef struct mw_coverage {
    mw_arena *arena;
    MW_VEC(mw_branch) branches; /* of the sound nodes, in the plan's order */
    mw_name_index names;
} mw_coverage;

/* A dry run, as mw_execute makes it, that adds to `coverage`. One that fails reaches nothing. Several plans of one
 * mapping may add to the same. It puts probes into the plan's expressions, so the plan must be the caller's alone, and
 * is good for no other run. */
mw_report *mw_execute_covered(mw_plan *plan, const mw_run_options *options, mw_coverage *coverage);

/* The same branch as one of another coverage; or NULL. */
mw_branch *mw_find_branch(const mw_coverage *coverage, const mw_branch *like);
/* Where the same branch is unreached here for no known reason, it gets that one's `why`. */
void mw_take_reason(mw_coverage *coverage, const mw_branch *other);

size_t mw_count_branches(const mw_coverage *coverage, mw_reach reach);
/* "41 of 44 branches reached, 1 not found, 2 proved dead". `unreached` is the phrase that is "not found" there. */
const char *mw_coverage_summary(mw_arena *arena, const mw_coverage *coverage, const char *unreached);
/* A line for each branch that is not reached, but one for all that are untried where they are many. */
void mw_coverage_outline(const mw_coverage *coverage, const char *unreached, mw_outline *outline);
/* Adds the member "branches" to an open object. */
void mw_coverage_json(const mw_coverage *coverage, mw_json *json);
