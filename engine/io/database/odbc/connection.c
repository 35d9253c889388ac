/* Opens and closes ODBC connections, and keeps their passwords out of messages. */
#include "engine/io/database/odbc/connection.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_CELLS_AT_ONCE = 1000, NAME_SIZE = 128, NANOS_A_MILLISECOND = 1000000, NANOS_A_SECOND = 1000000000 };
enum { SQLITE_CONSTRAINT_CODE = 19, SQLITE_MISMATCH_CODE = 20 };

/* The last is for every other database. */
static const mw_odbc_dialect dialects[] = {
    {.product = "PostgreSQL",
     .settings = ";UseDeclareFetch=1;Fetch=1000;Protocol=7.4-2;BoolsAsChar=0",
     .read_only_settings = ";ConnSettings={SET default_transaction_read_only TO on}",
     .text_type = "TEXT",
     .binary_type = "BYTEA",
     .has_free_decimals = true,
     .inserts_many = true},
    {.product = "SQLite",
     .settings = ";StepAPI=1;FKSupport=1;BigInt=1",
     .text_type = "TEXT",
     .binary_type = "BLOB",
     .is_sqlite = true},
    {.product = "MariaDB", .text_type = "LONGTEXT", .binary_type = "LONGBLOB", .datetime_type = "DATETIME(6)"},
    {.product = "MySQL", .text_type = "LONGTEXT", .binary_type = "LONGBLOB", .datetime_type = "DATETIME(6)"},
    {.product = "SQL Server",
     .text_type = "NVARCHAR(MAX)",
     .binary_type = "VARBINARY(MAX)",
     .datetime_type = "DATETIME2"},
    {.product = "", .text_type = "VARCHAR(4000)", .binary_type = "BLOB"},
};

static void hide_password(const mw_odbc *self, char *message)
{
    if (!self->password)
        return;
    for (char *found; (found = strstr(message, self->password)); message = found + strlen(self->password))
        memset(found, '*', strlen(self->password));
}

mw_status mw_odbc_report(mw_odbc *self, SQLSMALLINT kind, SQLHANDLE handle, mw_error *error)
{
    char state[SQL_SQLSTATE_SIZE + 1] = "", message[2 * sizeof error->text] = "the driver gave no reason";
    SQLINTEGER native = 0;
    SQLSMALLINT size = 0;
    SQLGetDiagRec(kind, handle, 1, (SQLCHAR *)state, &native, (SQLCHAR *)message, sizeof message, &size);
    hide_password(self, message);
    bool blames_row = mw_db_state_blames_row(state);
    if (self->dialect && self->dialect->is_sqlite) /* it gives every error one state */
        blames_row = native == SQLITE_CONSTRAINT_CODE || native == SQLITE_MISMATCH_CODE;
    mw_status status = mw_db_report(&self->db, blames_row ? MW_ROW_ERROR : MW_FAILED, message, error);
    bool is_lost = strncmp(state, "08", 2) == 0 || strncmp(state, "57P", 3) == 0;
    if (status == MW_FAILED && self->is_connected && is_lost)
        mw_error_prefix(error, "the connection was lost");
    return status;
}

static void *watch(void *context)
{
    mw_odbc *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        if (self->busy && mw_db_is_cancelled(&self->db))
            SQLCancel(self->busy);
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += MW_DB_POLL_MILLISECONDS * NANOS_A_MILLISECOND;
        until.tv_sec += until.tv_nsec / NANOS_A_SECOND;
        until.tv_nsec %= NANOS_A_SECOND;
        pthread_cond_timedwait(&self->closing, &self->lock, &until);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

void mw_odbc_watch(mw_odbc *self, SQLHSTMT statement)
{
    pthread_mutex_lock(&self->lock);
    self->busy = statement;
    pthread_mutex_unlock(&self->lock);
}

/* MAPWRIGHT_PASSWORD_ and the data source's name in capitals, else MAPWRIGHT_PASSWORD. */
static const char *find_password(mw_arena *arena, const char *address)
{
    const char *password = NULL;
    const char *source = strncasecmp(address, "DSN=", strlen("DSN=")) == 0 ? address : strcasestr(address, ";DSN=");
    if (source) {
        source = strchr(source, '=') + 1;
        char *variable = mw_printf(arena, "MAPWRIGHT_PASSWORD_%.*s", (int)strcspn(source, ";"), source);
        for (char *letter = variable; *letter; letter++)
            *letter = isalnum((unsigned char)*letter) ? (char)toupper((unsigned char)*letter) : '_';
        password = getenv(variable);
    }
    password = password ? password : getenv("MAPWRIGHT_PASSWORD");
    return password && *password ? password : NULL;
}

static mw_status dial(mw_odbc *self, const char *address, const char *settings, mw_error *error)
{
    mw_buf text = {0};
    mw_buf_printf(&text, "%s%s", address, settings);
    if (self->password) {
        bool needs_braces = strpbrk(self->password, ";{}= ") != NULL;
        mw_buf_add_text(&text, needs_braces ? ";PWD={" : ";PWD=");
        for (const char *letter = self->password; *letter; letter++)
            mw_buf_repeat(&text, *letter, *letter == '}' ? 2 : 1);
        mw_buf_repeat(&text, '}', needs_braces);
    }
    self->is_connected = SQL_SUCCEEDED(SQLDriverConnect(self->handle, NULL, (SQLCHAR *)mw_buf_text(&text), SQL_NTS,
                                                        NULL, 0, NULL, SQL_DRIVER_NOPROMPT));
    mw_buf_free(&text);
    if (self->is_connected)
        return MW_OK;
    mw_status status = mw_odbc_report(self, SQL_HANDLE_DBC, self->handle, error);
    mw_error_prefix(error, "cannot connect through ODBC");
    return status;
}

static void learn_dialect(mw_odbc *self)
{
    char product[NAME_SIZE] = "", quote[NAME_SIZE] = "";
    SQLGetInfo(self->handle, SQL_DBMS_NAME, product, sizeof product, NULL);
    SQLGetInfo(self->handle, SQL_IDENTIFIER_QUOTE_CHAR, quote, sizeof quote, NULL);
    for (self->dialect = dialects; !strstr(product, self->dialect->product);)
        self->dialect++;
    self->db.is_postgresql = self->dialect == &dialects[0];
    self->db.most_cells = self->dialect->inserts_many ? MOST_CELLS_AT_ONCE : 0;
    if (ispunct((unsigned char)quote[0]))
        self->db.quote = quote[0];
}

/* ODBC passes small numbers in the place of pointers. */
static SQLPOINTER as_pointer(uintptr_t number)
{
    return (SQLPOINTER)number; /* NOLINT(performance-no-int-to-ptr) */
}

mw_status mw_odbc_connect(mw_db *db, const char *address, mw_db_access access, mw_error *error)
{
    mw_odbc *self = (mw_odbc *)db;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->closing, NULL);
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &self->environment)) ||
        !SQL_SUCCEEDED(SQLSetEnvAttr(self->environment, SQL_ATTR_ODBC_VERSION, as_pointer(SQL_OV_ODBC3), 0)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_DBC, self->environment, &self->handle)))
        return mw_fail(error, "cannot start the ODBC driver manager");
    SQLSetConnectAttr(self->handle, SQL_ATTR_LOGIN_TIMEOUT, as_pointer(MW_DB_WAIT_SECONDS), 0);

    size_t size = strlen(address);
    while (size && address[size - 1] == ';')
        size--;
    /* Only SQLite's driver knows NoCreat; ODBC has the others pass over it. */
    address = mw_printf(&db->arena, "%s%.*s%s", strchr(address, '=') ? "" : "DSN=", (int)size, address,
                        access == MW_DB_CREATE ? "" : ";NoCreat=1");
    self->password = find_password(&db->arena, address);
    MW_TRY(dial(self, address, "", error));
    learn_dialect(self);
    if (self->dialect->settings) { /* which could mean something else to another driver */
        const char *further = access == MW_DB_READ ? self->dialect->read_only_settings : NULL;
        SQLDisconnect(self->handle);
        MW_TRY(
            dial(self, address, mw_printf(&db->arena, "%s%s", self->dialect->settings, further ? further : ""), error));
    }
    if (access == MW_DB_READ)
        SQLSetConnectAttr(self->handle, SQL_ATTR_ACCESS_MODE, as_pointer(SQL_MODE_READ_ONLY), 0);
    /* A reader never commits, so a driver that ignores the access mode still changes nothing. */
    bool is_manual =
        SQL_SUCCEEDED(SQLSetConnectAttr(self->handle, SQL_ATTR_AUTOCOMMIT, as_pointer(SQL_AUTOCOMMIT_OFF), 0));
    if (!is_manual && access != MW_DB_READ)
        return mw_fail(error, "this ODBC driver has no transactions, so a failed run could not be undone");
    self->is_watched = db->cancel && pthread_create(&self->watcher, NULL, watch, self) == 0;
    return MW_OK;
}

void mw_odbc_disconnect(mw_db *db)
{
    mw_odbc *self = (mw_odbc *)db;
    if (self->is_watched) {
        pthread_mutex_lock(&self->lock);
        self->is_closing = true;
        pthread_cond_signal(&self->closing);
        pthread_mutex_unlock(&self->lock);
        pthread_join(self->watcher, NULL);
    }
    if (self->is_connected) {
        SQLEndTran(SQL_HANDLE_DBC, self->handle, SQL_ROLLBACK);
        SQLDisconnect(self->handle);
    }
    if (self->handle)
        SQLFreeHandle(SQL_HANDLE_DBC, self->handle);
    if (self->environment)
        SQLFreeHandle(SQL_HANDLE_ENV, self->environment);
    pthread_cond_destroy(&self->closing);
    pthread_mutex_destroy(&self->lock);
}
