/* A connection through unixODBC: opening it, its errors, and cancelling its statements. */
#pragma once

#include "engine/io/formats/database/driver/driver.h"

#include <pthread.h>
#include <sql.h>
#include <sqlext.h>

typedef struct mw_odbc {
    mw_db db;
    SQLHENV environment;
    SQLHDBC handle;
    bool is_connected, autocommits;
    const char *address, *password; /* the latter may be NULL */
    mw_db_answers stops;            /* as the profile's `ask_how_to_stop` gives them; or none */
    /* ODBC calls block, so another thread watches for a cancellation. */
    pthread_t watcher;
    pthread_mutex_t lock;
    pthread_cond_t closing;
    SQLHSTMT busy;
    bool is_watched, is_closing;
} mw_odbc;

mw_status mw_odbc_connect(mw_db *db, const char *address, mw_db_access access, mw_error *error);
void mw_odbc_disconnect(mw_db *db);
/* What a call that returned `code` comes to. A driver may pass an error off as a warning. */
mw_status mw_odbc_check(mw_odbc *self, SQLSMALLINT kind, SQLHANDLE handle, SQLRETURN code, mw_error *error);
mw_status mw_odbc_set_autocommit(mw_odbc *self, bool is_on, mw_error *error);
/* Says which statement a cancellation should stop: NULL once its call has returned. */
void mw_odbc_watch(mw_odbc *self, SQLHSTMT statement);
/* With `at_any_cost` it may end the connection. */
void mw_odbc_stop(mw_odbc *self, SQLHSTMT statement, bool at_any_cost);

/* Gives the connection a profile of its own, with what the driver says of itself. */
mw_status mw_odbc_complete_profile(mw_db *db, mw_error *error);

/* ODBC passes small numbers in the place of pointers. */
static inline SQLPOINTER mw_odbc_number(uintptr_t number)
{
    return (SQLPOINTER)number; /* NOLINT(performance-no-int-to-ptr) */
}
