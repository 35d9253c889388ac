/* What the catalogue says of one table or view. It lasts as long as the connection. */
#pragma once

#include "engine/io/formats/database/driver/driver.h"

/* Columns in which no two rows are alike. */
typedef struct mw_db_key {
    MW_VEC(size_t) columns;
    bool is_primary;
} mw_db_key;

typedef struct mw_db_table {
    mw_db_table_name name;
    mw_db_columns columns;
    MW_VEC(mw_db_key) keys;
    bool has_other_keys;    /* such as one on an expression, or on only some rows */
    bool has_triggers;      /* or anything else that may change or ignore a row, such as a rule; true when unknown */
    bool takes_single_rows; /* a statement with several rows would do something else, or be refused */
    bool passes_rows_on;    /* to other tables that hold its rows, and then does not count them */
    const char *engine_without_transactions; /* or NULL */
    const char *identity;        /* the same for every way to reach the table; NULL where the database cannot say */
    const char *conflict_clause; /* after INSERT or UPDATE, where a new row would replace an old one unseen; or NULL */
} mw_db_table;

/* MW_END, with a message and only `name`, when there is no such table. `name` is as for mw_db_find_table. */
mw_status mw_db_open_table(mw_db *db, const char *name, mw_db_table *table, mw_error *error);
/* Fails, saying what to do, if a failed run could not undo its changes there. */
mw_status mw_db_need_transactions(const mw_db_table *table, mw_error *error);
/* Whether these columns, by index, hold all of some key. */
bool mw_db_covers_key(const mw_db_table *table, const bool *is_among);
