/* Executes statements, with arrays of parameters too, and steps through their results. */
#include "tests/stand_in/stand_in.h"

void forget_results(statement *self)
{
    if (self->session->reading == self)
        self->session->reading = NULL;
    mw_arena_free(&self->scratch);
    memset(&self->results, 0, sizeof self->results);
    self->base.diagnostics.count = self->current = self->row = 0;
}

SQLRETURN SQLFreeStmt(SQLHSTMT any, SQLUSMALLINT option)
{
    statement *self = any;
    if (option == SQL_CLOSE)
        forget_results(self);
    else if (option == SQL_RESET_PARAMS)
        self->parameters.count = 0;
    return SQL_SUCCESS;
}

SQLRETURN SQLCancel(SQLHSTMT any)
{
    (void)any;
    return SQL_SUCCESS;
}

SQLRETURN SQLSetStmtAttr(SQLHSTMT any, SQLINTEGER attribute, SQLPOINTER setting, SQLINTEGER size)
{
    (void)size;
    statement *self = any;
    if (attribute == SQL_ATTR_PARAMSET_SIZE && self->session->lacks_arrays && (uintptr_t)setting > 1)
        return SQL_SUCCESS_WITH_INFO; /* ODBC lets a driver put its own value in the place of one that it lacks */
    if (attribute == SQL_ATTR_PARAMSET_SIZE)
        self->array_size = (uintptr_t)setting;
    else if (attribute == SQL_ATTR_PARAM_STATUS_PTR)
        self->statuses = setting;
    else if (attribute == SQL_ATTR_PARAMS_PROCESSED_PTR)
        self->processed = setting;
    return SQL_SUCCESS;
}

SQLRETURN SQLPrepare(SQLHSTMT any, SQLCHAR *sql, SQLINTEGER size)
{
    statement *self = any;
    forget_results(self);
    self->sql = mw_str_copy(&self->base.arena, size == SQL_NTS ? mw_str_of((char *)sql) : (mw_str){(char *)sql, size});
    return SQL_SUCCESS;
}

static enum fault execute_row(statement *self, size_t row)
{
    struct value *values = MW_NEW_ARRAY(&self->scratch, struct value, self->parameters.count);
    for (size_t i = 0; i < self->parameters.count; i++) {
        enum fault fault = take_parameter(self, &self->parameters.items[i], row, &values[i]);
        if (fault) {
            MW_PUSH(&self->scratch, &self->results, (struct result){.problem.fault = fault, .count = -1});
            return fault;
        }
    }
    return run_batch(self, self->sql, self->parameters.count ? values : NULL);
}

/* An array's problems are all told at once. Gives the number of rows that failed. */
static size_t execute_array(statement *self)
{
    const struct vendor *vendor = self->base.vendor;
    sqlite3 *store = self->session->store;
    bool is_atomic = vendor->after_bad_row == UNDOES_ARRAY;
    if (is_atomic)
        run_batch(self, "SAVEPOINT whole_array ON ROLLBACK RETAIN CURSORS", NULL);
    size_t failed = 0, row = 0;
    for (; row < self->array_size && (!failed || (vendor->after_bad_row == GOES_ON && !sqlite3_get_autocommit(store)));
         row++) {
        bool fails = execute_row(self, row) != NO_FAULT;
        failed += fails;
        if (self->statuses)
            self->statuses[row] = fails ? SQL_PARAM_ERROR : SQL_PARAM_SUCCESS;
    }
    if (self->processed)
        *self->processed = row;
    for (; self->statuses && row < self->array_size; row++)
        self->statuses[row] = SQL_PARAM_UNUSED;
    if (is_atomic)
        sqlite3_exec(store, failed ? "ROLLBACK TO whole_array; RELEASE whole_array" : "RELEASE whole_array", NULL, NULL,
                     NULL);
    SQLLEN total = -1;
    MW_EACH (result, &self->results) {
        report(&self->base, result->problem.fault, result->problem.detail);
        result->problem.fault = NO_FAULT;
        total = result->count < 0 ? total : MW_MAX(total, 0) + result->count;
    }
    if (!vendor->counts_each_row) {
        self->results.count = 0;
        MW_PUSH(&self->scratch, &self->results, (struct result){.count = total});
    }
    return failed;
}

static SQLRETURN arrive_at_result(statement *self)
{
    self->row = 0;
    const struct result *result = &self->results.items[self->current];
    self->session->reading = result->columns.count ? self : NULL;
    return report(&self->base, result->problem.fault, result->problem.detail);
}

static SQLRETURN execute(statement *self)
{
    forget_results(self);
    if (self->base.vendor->has_one_result && self->session->reading)
        return report(&self->base, BUSY, NULL);
    if (self->array_size > 1) {
        if (execute_array(self) && self->base.vendor->after_bad_row != GOES_ON)
            return SQL_ERROR;
        return self->base.diagnostics.count ? SQL_SUCCESS_WITH_INFO : SQL_SUCCESS;
    }
    enum fault fault = execute_row(self, 0);
    if (self->processed)
        *self->processed = 1;
    if (self->statuses)
        self->statuses[0] = fault ? SQL_PARAM_ERROR : SQL_PARAM_SUCCESS;
    if (!self->results.count)
        MW_PUSH(&self->scratch, &self->results, (struct result){.count = -1});
    SQLRETURN code = arrive_at_result(self);
    return code == SQL_SUCCESS && self->results.count == 1 && self->results.items[0].count == 0 ? SQL_NO_DATA : code;
}

SQLRETURN SQLExecute(SQLHSTMT any)
{
    return execute(any);
}

SQLRETURN SQLExecDirect(SQLHSTMT any, SQLCHAR *sql, SQLINTEGER size)
{
    SQLPrepare(any, sql, size);
    return execute(any);
}

SQLRETURN SQLMoreResults(SQLHSTMT any)
{
    statement *self = any;
    self->base.diagnostics.count = 0;
    if (++self->current < self->results.count)
        return arrive_at_result(self);
    forget_results(self);
    return SQL_NO_DATA;
}
