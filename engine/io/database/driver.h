/* One connection to a database, whichever driver is behind it. One thread at a time may use it.
 *
 * MW_ROW_ERROR means that the database refused the values, and the transaction can go on. Whatever waits for the
 * database returns MW_CANCELLED soon after `cancel` is set. */
#pragma once

#include "engine/value/value.h"

#include <stdatomic.h>

typedef struct mw_db mw_db;

/* A value on its way to a database. Its text ends in a NUL, and is its plain spelling or, for binary, its bytes. */
typedef struct mw_db_cell {
    mw_type type;
    mw_str text; /* `data` is NULL for NULL */
} mw_db_cell;

/* What a column does to the values that it takes. */
typedef struct mw_db_storage {
    enum {
        MW_DB_AS_GIVEN,   /* as far as is known */
        MW_DB_TEXT,       /* `limit` is in characters */
        MW_DB_SHORT_NAME, /* and here in bytes */
        MW_DB_BYTES,
        MW_DB_DECIMAL, /* `limit` is its scale, which may be below 0 */
        MW_DB_FLOAT,
        MW_DB_DOUBLE,
        MW_DB_DATE,
        MW_DB_TIME, /* for this and the next, `limit` is the digits of a second */
        MW_DB_TIMESTAMP,
        MW_DB_SQLITE_TEXT, /* these three are SQLite's affinities */
        MW_DB_SQLITE_NUMBER,
        MW_DB_SQLITE_REAL,
    } form;
    int limit;
    bool is_limited, has_zone;
} mw_db_storage;

typedef struct mw_db_column {
    const char *name;
    mw_datatype datatype; /* MW_NULL when only its values can tell */
    mw_db_storage storage;
} mw_db_column;

/* The start of each driver's own statement. */
typedef struct mw_db_statement {
    mw_db *db;
    size_t cell_count;
    MW_VEC(mw_db_column) columns; /* once it is started */
    bool is_released;
} mw_db_statement;

typedef enum mw_db_access { MW_DB_READ, MW_DB_WRITE, MW_DB_CREATE } mw_db_access;

/* The columns of the rows that `list_tables` gives, as in ODBC's catalogue. */
enum { MW_DB_CATALOG, MW_DB_SCHEMA, MW_DB_TABLE };

typedef struct mw_db_driver {
    size_t size;        /* of its own connection, which starts with an mw_db */
    bool numbers_cells; /* $1, $2 rather than ?, ? */
    mw_status (*connect)(mw_db *db, const char *address, mw_db_access access, mw_error *error);
    /* Rolls back what is not committed. Also called when `connect` failed. */
    void (*disconnect)(mw_db *db);
    mw_status (*begin)(mw_db *db, mw_error *error);
    /* Fails if a commit now would be refused, and takes the locks that it needs. May be NULL. */
    mw_status (*check_commit)(mw_db *db, mw_error *error);
    /* A failure leaves the outcome unknown, unless it sets `refused_commit`. */
    mw_status (*commit)(mw_db *db, mw_error *error);
    /* Runs commands that have no values and keeps nothing of them. Only a driver that needs savepoints has it. */
    mw_status (*command)(mw_db *db, const char *sql, mw_error *error);

    /* `typed` has the types of a user's parameters, and is NULL where each cell takes the type of its column. Sets
     * `statement` also when it fails. */
    mw_status (*prepare)(mw_db *db, const char *sql, const mw_db_cell *typed, size_t cell_count,
                         mw_db_statement **statement, mw_error *error);
    mw_status (*execute)(mw_db_statement *statement, const mw_db_cell *cells, uint64_t *changed, mw_error *error);
    /* Begins a query and sets its columns. The cells must last until the statement is released. */
    mw_status (*start)(mw_db_statement *statement, const mw_db_cell *cells, mw_error *error);
    /* Gives strings that may not be UTF-8, integers, doubles or binary, valid until the next call; or MW_END. */
    mw_status (*fetch)(mw_db_statement *statement, mw_value *values, mw_error *error);
    void (*release)(mw_db_statement *statement);

    /* Starts a query of the tables in `schema` (in any letter case), or of those that need none when it is NULL. It may
     * give more. */
    mw_status (*list_tables)(mw_db *db, const char *schema, mw_db_statement **statement, mw_error *error);
    const char *(*column_type)(mw_db *db, mw_datatype datatype, bool is_key);
    /* Inserts all the rows or none. `into` is `table (columns)`. MW_END when they must go one at a time. */
    mw_status (*insert_many)(mw_db *db, const char *into, const mw_db_cell *cells, size_t width, size_t rows,
                             mw_error *error);
} mw_db_driver;

struct mw_db {
    const mw_db_driver *driver;
    mw_arena arena;
    const atomic_bool *cancel; /* or NULL */
    MW_VEC(mw_db_statement *) statements;
    bool refused_commit;
    /* The driver sets these as it connects. */
    const char *name;      /* for people, with no secret in it; or NULL */
    size_t most_cells;     /* that `insert_many` takes at once; 0 when it is not to be called */
    char quote;            /* around names */
    bool is_postgresql;    /* it can TRUNCATE, and test deferred constraints, inside a transaction */
    bool needs_savepoints; /* a refusal spoils the transaction, back to the last savepoint */
};

extern const mw_db_driver mw_db_sqlite, mw_db_postgresql, mw_db_odbc;

enum { MW_DB_WAIT_SECONDS = 30, MW_DB_POLL_MILLISECONDS = 50 };

/* Sets `db` only on success. */
mw_status mw_db_connect(const mw_db_driver *driver, const char *address, mw_db_access access, const atomic_bool *cancel,
                        mw_db **db, mw_error *error);
/* Releases its statements too. Accepts NULL. */
void mw_db_disconnect(mw_db *db);
/* Accepts NULL. */
void mw_db_release(mw_db_statement *statement);
/* Prepares, executes and releases. A refusal is MW_FAILED. */
mw_status mw_db_run(mw_db *db, const char *sql, const mw_db_cell *cells, size_t cell_count, mw_error *error);
/* Prepares and starts. */
mw_status mw_db_query(mw_db *db, const char *sql, const mw_db_cell *cells, size_t cell_count,
                      mw_db_statement **statement, mw_error *error);

/* Gives the text that a query's only row starts with, which lasts as long as the connection. */
mw_status mw_db_ask(mw_db *db, const char *sql, const mw_db_cell *cells, size_t cell_count, const char **answer,
                    mw_error *error);
/* SQL for values that differ between any two PostgreSQL databases, however they are reached. */
#define MW_DB_POSTGRESQL_IDENTITY "extract(epoch FROM pg_postmaster_start_time()), current_database()"

void mw_db_add_name(const mw_db *db, mw_buf *sql, const char *name);
/* `number` counts from 1. */
void mw_db_add_placeholder(const mw_db_driver *driver, mw_buf *sql, size_t number);

/* For drivers. */

mw_db_statement *mw_db_new_statement(mw_db *db, size_t size, size_t cell_count);
bool mw_db_is_cancelled(const mw_db *db);
/* Whether a SQLSTATE blames the values rather than the statement or the connection. */
bool mw_db_state_blames_row(const char *state);
/* Sets the error to a database's message, on one line, and returns `status`; or MW_CANCELLED if that is the cause. */
mw_status mw_db_report(const mw_db *db, mw_status status, const char *message, mw_error *error);
/* A column type in standard SQL, given the names that differ among databases. */
const char *mw_db_standard_type(mw_db *db, mw_datatype datatype, const char *text, const char *binary);
/* MW_ROW_ERROR when a string holds a NUL, at which the driver would cut it. */
mw_status mw_db_refuse_nul(const mw_db_cell *cells, size_t count, mw_error *error);
