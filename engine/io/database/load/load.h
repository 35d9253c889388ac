/* One target's part of a session: its table, its statements, and its rows that are not sent yet. */
#pragma once

#include "engine/io/database/database.h"
#include "engine/run/spill/store.h"

#define MW_DB_NO_MORE UINT64_MAX

/* The key of a queued row. Its payload has each cell's size plus 1, or 0 for NULL, and then its text and a NUL. */
typedef struct mw_db_row_head {
    mw_row_tag tag;
    mw_db_action action;
} mw_db_row_head;

/* A statement, and the port that fills each of its placeholders. */
typedef struct mw_db_change {
    const char *sql;
    MW_VEC(size_t) ports;
    mw_db_statement *statement; /* NULL until it is needed */
} mw_db_change;

typedef struct mw_db_load {
    const mw_node *node;
    const mw_db_endpoint *settings;
    const mw_ports *ports;
    mw_db *db;
    mw_arena arena;

    const char *table, *into; /* for SQL: the table, and the table with the columns to insert */
    mw_db_column *columns;    /* by port */
    mw_datatype *leniencies;  /* by port: what the mapping lets a column do to its values */
    mw_db_change changes[MW_DB_UPSERT];
    bool inserts_singly;

    /* Rows are added to one store while the other is read. */
    mw_store arriving, leaving;
    mw_store_reader reader;
    mw_record first; /* the row next to leave; its key is empty when none is at hand */
    uint64_t floor;  /* the lowest transaction that a row may yet arrive for */

    mw_row *shown; /* for the reject file */
    uint64_t written;
    uint64_t unmatched; /* updates and deletes that found no row */

    /* table_guard.c's */
    const char *identity;
    MW_VEC(struct mw_db_load *) sharers; /* that write its table, itself among them */
    const bool *places_before;
} mw_db_load;

/* Runs the pre-SQL, finds or creates the table, and writes the statements. */
mw_status mw_db_load_set_up(mw_db_load *load, mw_error *error);
mw_status mw_db_load_truncate(mw_db_load *load, mw_error *error);

/* Whether rows of this transaction are queued. */
mw_status mw_db_load_has_rows(mw_db_load *load, uint64_t transaction, bool *has_rows, mw_error *error);
/* Sends those rows, counts them, and rejects the ones that the database refuses. `op` is any on the current lane. */
mw_status mw_db_load_send(mw_db_load *load, uint64_t transaction, mw_op *op);
/* After either of those: the lowest transaction that it may yet have rows for. */
uint64_t mw_db_load_next_transaction(const mw_db_load *load);
void mw_db_load_notice(const mw_db_load *load, mw_op *op);
