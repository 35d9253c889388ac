/* What a mapping remembers of its rejected rows, so that none is replayed twice, or under other values than its run
 * had. It is a hidden file, which changes together with the run's others. */
#pragma once

#include "engine/model/plan/plan.h"
#include "engine/run/commit/commit.h"

typedef struct mw_ledger_row {
    uint64_t id;      /* its note's */
    uint32_t waiting; /* how many such rows the last run left, less those replayed since */
    bool was_sent;    /* by some replay */
} mw_ledger_row;

/* A row that a table took while an earlier one waited. */
typedef struct mw_ledger_key {
    uint64_t sum;  /* of the table's name and the row's key */
    uint64_t line; /* of its source, where the table gets its rows in that order; otherwise 0 */
} mw_ledger_key;

/* A value may be a secret, so only a sum of it is kept. */
typedef struct mw_ledger_parameter {
    const char *name;
    uint64_t sum;
    bool is_given; /* from outside the mapping */
} mw_ledger_parameter;

/* Keys are noted only for a table that gets updates or deletes, and only as its target then had them. */
typedef struct mw_ledger_table {
    const char *target;
    uint64_t sum; /* of its keys' names, and of what settles whether it inserts */
} mw_ledger_table;

/* Zeroed, it is empty. */
typedef struct mw_ledger {
    bool has_run;
    mw_date now;
    uint64_t mapping; /* a sum of its text */
    MW_VEC(mw_ledger_parameter) parameters;
    MW_VEC(mw_ledger_table) tables;
    mw_binding_list variables;  /* as the run found them */
    mw_strings redirected;      /* the sources and targets that the command line gave other files */
    MW_VEC(mw_ledger_row) rows; /* by id */
    MW_VEC(mw_ledger_key) keys; /* by sum, and then by line */
} mw_ledger;

/* Beside the mapping or, where that folder is read-only, beside the reject file. NULL if neither can be written. */
const char *mw_ledger_path(mw_arena *arena, const mw_plan *plan, const char *reject_path);
/* This file is there while a database may hold rows of which the ledger does not know. */
const char *mw_ledger_doubt_path(mw_arena *arena, const char *ledger_path);

/* A file that is not there is an empty ledger. */
mw_status mw_ledger_load(mw_arena *arena, const char *path, bool only_sent, mw_ledger *ledger, mw_error *error);
/* Of its reject file, or NULL. It reads only the ledger's start. */
const char *mw_ledger_reject_path(mw_arena *arena, const char *path);
/* After rows have been added. */
void mw_ledger_sort(mw_ledger *ledger);
/* NULL when it has none. */
mw_ledger_row *mw_ledger_find(const mw_ledger *ledger, uint64_t id);
/* The entries with this sum: the first, and how many. */
const mw_ledger_key *mw_ledger_find_keys(const mw_ledger *ledger, uint64_t sum, size_t *count);
/* Of the parameters that its run was given; too short to guess a secret by. */
uint64_t mw_ledger_sum_given(const mw_ledger *ledger);
/* Replaces all but the rows. */
void mw_ledger_describe_run(mw_arena *arena, const mw_plan *plan, mw_ledger *ledger);

mw_status mw_ledger_stage(mw_commit *commit, const char *path, const mw_ledger *ledger, const char *reject_path,
                          mw_staged **file, mw_error *error);
/* Lines that may follow what mw_ledger_stage wrote. */
void mw_ledger_add_waiting(mw_buf *out, uint64_t id);
void mw_ledger_add_key(mw_buf *out, mw_ledger_key key);
/* For a whole run, which leaves no earlier row waiting. `file` gets NULL where no ledger can, or need, be kept. */
mw_status mw_ledger_start_afresh(mw_commit *commit, const mw_plan *plan, const char *reject_path, bool has_rejects,
                                 mw_staged **file, mw_error *error);
