/* Handles, diagnostics, connecting and settings. */
#include "tests/stand_in/stand_in.h"
#include "tests/stand_in/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const fault_report driver_faults[FAULTS] = {
    [BAD_C_TYPE] = {"HY003", 0, "Invalid application buffer type"},
    [BAD_PRECISION] = {"HY104", 0, "Invalid precision or scale value"},
    [BAD_CHARACTERS] = {"22018", 0, "Invalid character value for cast specification"},
    [CUT_TEXT] = {"22001", 0, "String data, right truncation"},
    [CUT_NUMBER] = {"22003", 0, "Numeric value out of range"},
    [CUT_TIME] = {"22008", 0, "Datetime field overflow"},
    [BAD_ORDER] = {"07009", 0, "Invalid descriptor index"},
    [BUSY] = {"HY000", 0, "Connection is busy with results for another command"},
    [IGNORED_KEY] = {"01000", 3604, "Duplicate key was ignored"},
};

SQLRETURN report(handle *self, enum fault fault, const char *detail)
{
    if (fault == NO_FAULT)
        return SQL_SUCCESS;
    MW_PUSH(&self->arena, &self->diagnostics, (diagnostic){fault, mw_strdup(&self->arena, detail)});
    return fault == IGNORED_KEY ? SQL_SUCCESS_WITH_INFO : SQL_ERROR;
}

SQLRETURN give_text(const char *text, SQLPOINTER buffer, SQLLEN room, SQLSMALLINT *size)
{
    int needed = snprintf(buffer, buffer ? room : 0, "%s", text);
    if (size)
        *size = (SQLSMALLINT)needed;
    return buffer && needed >= room ? SQL_SUCCESS_WITH_INFO : SQL_SUCCESS;
}

SQLRETURN SQLGetDiagRec(SQLSMALLINT kind, SQLHANDLE any, SQLSMALLINT number, SQLCHAR *state, SQLINTEGER *native,
                        SQLCHAR *text, SQLSMALLINT room, SQLSMALLINT *size)
{
    (void)kind;
    handle *self = any;
    if ((size_t)number > self->diagnostics.count)
        return SQL_NO_DATA;
    const diagnostic *found = &self->diagnostics.items[number - 1];
    const fault_report *known = &(found->fault < BAD_C_TYPE ? self->vendor->faults : driver_faults)[found->fault];
    give_text(known->state, state, SQL_SQLSTATE_SIZE + 1, NULL);
    if (native)
        *native = known->native;
    return give_text(
        mw_printf(&self->arena, "%s%s%s", known->text, found->detail ? ": " : "", found->detail ? found->detail : ""),
        text, room, size);
}

/* unixODBC asks for records only from a driver that has this too. */
SQLRETURN SQLGetDiagField(SQLSMALLINT kind, SQLHANDLE any, SQLSMALLINT number, SQLSMALLINT field, SQLPOINTER answer,
                          SQLSMALLINT room, SQLSMALLINT *size)
{
    (void)kind, (void)number, (void)room, (void)size;
    if (field != SQL_DIAG_NUMBER)
        return SQL_NO_DATA;
    *(SQLINTEGER *)answer = (SQLINTEGER)((handle *)any)->diagnostics.count;
    return SQL_SUCCESS;
}

SQLRETURN SQLAllocHandle(SQLSMALLINT kind, SQLHANDLE parent, SQLHANDLE *made)
{
    if (kind == SQL_HANDLE_STMT) {
        statement *self = *made = mw_calloc(1, sizeof *self);
        *self = (statement){.base.vendor = ((handle *)parent)->vendor, .session = parent, .array_size = 1};
    } else {
        handle *self = *made = mw_calloc(1, kind == SQL_HANDLE_DBC ? sizeof(struct session) : sizeof(handle));
        self->vendor = &unknown;
    }
    return SQL_SUCCESS;
}

SQLRETURN SQLFreeHandle(SQLSMALLINT kind, SQLHANDLE any)
{
    if (kind == SQL_HANDLE_STMT)
        forget_results(any);
    mw_arena_free(&((handle *)any)->arena);
    free(any);
    return SQL_SUCCESS;
}

SQLRETURN SQLSetEnvAttr(SQLHENV any, SQLINTEGER attribute, SQLPOINTER setting, SQLINTEGER size)
{
    (void)any, (void)attribute, (void)setting, (void)size;
    return SQL_SUCCESS;
}

static void apply_setting(struct session *self, const char *key, const char *text)
{
    const struct {
        const char *key;
        bool *flag;
    } flags[] = {{"ReadOnly", &self->is_read_only},         {"NoCount", &self->no_count},
                 {"XactAbort", &self->xact_abort},          {"AnsiWarnings", &self->ansi_warnings},
                 {"NoSavepoints", &self->lacks_savepoints}, {"NoArrays", &self->lacks_arrays},
                 {"NeverCounts", &self->lacks_counts},      {"Nested", &self->is_nested}};
    for (size_t i = 0; i < MW_COUNT(flags); i++)
        if (strcasecmp(key, flags[i].key) == 0)
            *flags[i].flag = holds(text, "^(1|ON)$");
    if (strcasecmp(key, "Name") == 0)
        self->name = text;
    else if (strcasecmp(key, "Synonym") == 0)
        self->synonym = text;
    else if (strcasecmp(key, "Database") == 0)
        self->file = text;
    else if (strcasecmp(key, "CodePage") == 0)
        self->code_page = text;
    else if (strcasecmp(key, "DecimalMark") == 0)
        self->decimal_mark = text[0];
    else if (strcasecmp(key, "Zone") == 0)
        self->zone_hours = (int)strtol(text, NULL, 10);
    else if (self->base.vendor == &db2 && strcasecmp(key, "PATCH2") == 0 && holds(text, "\\b15\\b"))
        self->decimal_mark = '.';
}

void apply_settings(struct session *self, const char *settings)
{
    mw_arena *arena = &self->base.arena;
    mw_strings pairs = split(arena, settings, ';');
    MW_EACH (pair, &pairs)
        apply_setting(self, replaced(arena, *pair, "=.*", ""), replaced(arena, *pair, "^[^=]*=", ""));
}

static int by_number(void *context, int a_size, const void *a, int b_size, const void *b)
{
    (void)context;
    return compare_numbers((mw_str){a, a_size}, (mw_str){b, b_size});
}

/* Neither letter case nor blanks at the end count. */
static int loosely(void *context, int a_size, const void *a, int b_size, const void *b)
{
    (void)context;
    while (a_size && ((const char *)a)[a_size - 1] == ' ')
        a_size--;
    while (b_size && ((const char *)b)[b_size - 1] == ' ')
        b_size--;
    return sqlite3_strnicmp(a, b, MW_MIN(a_size, b_size)) ?: a_size - b_size;
}

SQLRETURN SQLDriverConnect(SQLHDBC any, SQLHWND window, SQLCHAR *text, SQLSMALLINT size, SQLCHAR *completed,
                           SQLSMALLINT room, SQLSMALLINT *completed_size, SQLUSMALLINT completion)
{
    (void)window, (void)size, (void)completion;
    static const struct vendor *const vendors[] = {&oracle, &sql_server, &db2, &unknown};
    struct session *self = any;
    for (size_t i = 0; i < MW_COUNT(vendors); i++)
        if (holds((char *)text, mw_printf(&self->base.arena, "Product=%s\\b", vendors[i]->keyword)))
            self->base.vendor = vendors[i];
    self->decimal_mark = '.';
    self->name = self->base.vendor->name;
    apply_settings(self, self->base.vendor->settings);
    apply_settings(self, (char *)text);
    sqlite3_open(self->file, &self->store);
    sqlite3_db_config(self->store, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_exec(self->store, "PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF", NULL, NULL, NULL);
    sqlite3_create_collation(self->store, "number", SQLITE_UTF8, NULL, by_number);
    sqlite3_create_collation(self->store, "NOCASE", SQLITE_UTF8, NULL, loosely);
    add_catalogue(self);
    return give_text((char *)text, completed, room, completed_size);
}

SQLRETURN SQLDisconnect(SQLHDBC any)
{
    sqlite3_close(((struct session *)any)->store);
    return SQL_SUCCESS;
}

/* The access mode is only a hint, and none of these products is bound by it. */
SQLRETURN SQLSetConnectAttr(SQLHDBC any, SQLINTEGER attribute, SQLPOINTER setting, SQLINTEGER size)
{
    (void)size;
    if (attribute == SQL_ATTR_AUTOCOMMIT)
        ((struct session *)any)->is_manual = (uintptr_t)setting == SQL_AUTOCOMMIT_OFF;
    return SQL_SUCCESS;
}

void end_transaction(struct session *self, const char *how)
{
    if (!self->is_nested || strcmp(how, "COMMIT") != 0)
        sqlite3_exec(self->store, how, NULL, NULL, NULL);
    self->is_read_only = self->is_nested = false;
}

SQLRETURN SQLEndTran(SQLSMALLINT kind, SQLHANDLE any, SQLSMALLINT how)
{
    (void)kind;
    end_transaction(any, how == SQL_COMMIT ? "COMMIT" : "ROLLBACK");
    return SQL_SUCCESS;
}

SQLRETURN SQLGetInfo(SQLHDBC any, SQLUSMALLINT topic, SQLPOINTER answer, SQLSMALLINT room, SQLSMALLINT *size)
{
    const struct vendor *vendor = ((handle *)any)->vendor;
    switch (topic) {
    case SQL_DBMS_NAME:
        return give_text(((struct session *)any)->name, answer, room, size);
    case SQL_DRIVER_ODBC_VER:
        return give_text("03.52", answer, room, size);
    case SQL_IDENTIFIER_QUOTE_CHAR:
        return give_text("\"", answer, room, size);
    case SQL_SEARCH_PATTERN_ESCAPE:
        return give_text("\\", answer, room, size);
    case SQL_TXN_CAPABLE:
        *(SQLUSMALLINT *)answer = vendor->definitions_commit ? SQL_TC_DDL_COMMIT : SQL_TC_ALL;
        return SQL_SUCCESS;
    case SQL_CURSOR_COMMIT_BEHAVIOR:
    case SQL_CURSOR_ROLLBACK_BEHAVIOR:
        *(SQLUSMALLINT *)answer = SQL_CB_PRESERVE;
        return SQL_SUCCESS;
    default:
        return SQL_ERROR;
    }
}
