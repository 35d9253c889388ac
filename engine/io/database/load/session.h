/* The one connection, and the one transaction at a time, of all the nodes that write through one connection string. */
#pragma once

#include "engine/io/database/load/table_guard.h"
#include "engine/run/databases.h"

typedef struct mw_db_session {
    mw_db *db;
    mw_arena arena;
    struct mw_db_session *first, *next; /* all the run's */
    mw_db_loads loads;                  /* in load order */
    MW_VEC(const mw_node *) sources;    /* that have SQL of their own */
    const mw_node *controller;          /* the Transaction Control that its targets follow, or NULL */
    size_t members;
    uint64_t transaction; /* the number of the one being loaded */
    mw_database_commits *commits;
    bool is_set_up, in_transaction, is_prepared;
    bool are_all_set_up; /* the first's */
} mw_db_session;

/* The start of the state of a database source's or target's op. */
typedef struct mw_db_member {
    mw_db_session *session; /* NULL unless it has joined one */
    mw_db_load *load;       /* a target's, which it sets before it joins */
} mw_db_member;

static inline mw_db_session *mw_db_session_of(const mw_op *op)
{
    return op && op->state ? ((const mw_db_member *)op->state)->session : NULL;
}

/* session_join.c */

/* From `open`. It connects if it is the first, but takes no lock: sources may still have to be read. */
mw_status mw_db_join(mw_op *op);
/* From `close`. The last member to leave rolls back what was not committed. */
void mw_db_leave(mw_op *op);

/* session.c */

/* Runs a source's pre-SQL, and commits it. */
mw_status mw_db_run_pre_sql(mw_op *op);
/* Sends whichever queued rows are due, and commits each transaction that all the targets are through with. */
mw_status mw_db_advance(mw_op *op);
/* An op's `prepare` and `publish`. */
mw_status mw_db_prepare(mw_op *op);
mw_status mw_db_publish(mw_op *op);
