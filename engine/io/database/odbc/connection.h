/* A connection through unixODBC: opening it, its errors, and cancelling its statements. */
#pragma once

#include "engine/io/database/driver.h"

#include <pthread.h>
#include <sql.h>
#include <sqlext.h>

/* What Mapwright knows of one family of drivers. */
typedef struct mw_odbc_dialect {
    const char *product;  /* a part of the name that its database gives */
    const char *settings; /* that make it stream, and undo only the statement that it refuses */
    const char *read_only_settings;
    const char *text_type, *binary_type, *datetime_type;
    bool has_free_decimals; /* NUMERIC keeps each value's own scale */
    bool inserts_many;      /* in one statement, which is undone as a whole */
    bool is_sqlite;
} mw_odbc_dialect;

typedef struct mw_odbc {
    mw_db db;
    SQLHENV environment;
    SQLHDBC handle;
    bool is_connected;
    const mw_odbc_dialect *dialect;
    const char *password; /* or NULL */
    MW_VEC(struct mw_odbc_insert) inserts;
    /* ODBC calls block, so another thread watches for a cancellation. */
    pthread_t watcher;
    pthread_mutex_t lock;
    pthread_cond_t closing;
    SQLHSTMT busy;
    bool is_watched, is_closing;
} mw_odbc;

mw_status mw_odbc_connect(mw_db *db, const char *address, mw_db_access access, mw_error *error);
void mw_odbc_disconnect(mw_db *db);
/* Reports the handle's last error. */
mw_status mw_odbc_report(mw_odbc *self, SQLSMALLINT kind, SQLHANDLE handle, mw_error *error);
/* Says which statement a cancellation should stop: NULL once its call has returned. */
void mw_odbc_watch(mw_odbc *self, SQLHSTMT statement);
