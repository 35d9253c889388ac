/* The ODBC driver's statements. Decimals travel as text, so that they keep every digit. */
#include "engine/io/database/odbc/connection.h"

#include <stdlib.h>

/* What the driver reads of one cell as the statement executes. */
typedef struct binding {
    SQLLEN size;
    union {
        int64_t integer;
        double real;
    } number;
} binding;

typedef struct statement {
    mw_db_statement base;
    SQLHSTMT handle;
    binding *bindings;
    mw_buf row;
} statement;

/* A prepared INSERT of several rows. */
typedef struct mw_odbc_insert {
    const char *into;
    size_t rows;
    mw_db_statement *statement;
} mw_odbc_insert;

enum { NAME_SIZE = 512, PIECE_SIZE = 4096, LONGEST_SHORT_VALUE = 4000, FREE_SCALE = 10 };
enum { DECIMAL_BASE = 10 };

static mw_odbc *connection_of(const statement *self)
{
    return (mw_odbc *)self->base.db;
}

static mw_status checked(statement *self, SQLRETURN code, mw_error *error)
{
    return SQL_SUCCEEDED(code) ? MW_OK : mw_odbc_report(connection_of(self), SQL_HANDLE_STMT, self->handle, error);
}

/* Makes a call that may take long. */
static SQLRETURN watched(statement *self, SQLRETURN (*call)(SQLHSTMT handle))
{
    mw_odbc_watch(connection_of(self), self->handle);
    SQLRETURN code = call(self->handle);
    mw_odbc_watch(connection_of(self), NULL);
    return code;
}

/* With autocommit off, a transaction starts by itself. */
static mw_status begin(mw_db *db, mw_error *error)
{
    (void)db;
    (void)error;
    return MW_OK;
}

static mw_status commit(mw_db *db, mw_error *error)
{
    mw_odbc *self = (mw_odbc *)db;
    if (SQL_SUCCEEDED(SQLEndTran(SQL_HANDLE_DBC, self->handle, SQL_COMMIT)))
        return MW_OK;
    return mw_odbc_report(self, SQL_HANDLE_DBC, self->handle, error) == MW_CANCELLED ? MW_CANCELLED : MW_FAILED;
}

static mw_status allocate(mw_db *db, size_t cell_count, mw_db_statement **made, mw_error *error)
{
    *made = mw_db_new_statement(db, sizeof(statement), cell_count);
    statement *self = (statement *)*made;
    mw_odbc *odbc = (mw_odbc *)db;
    self->bindings = MW_NEW_ARRAY(&db->arena, binding, cell_count);
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, odbc->handle, &self->handle)))
        return mw_odbc_report(odbc, SQL_HANDLE_DBC, odbc->handle, error);
    return MW_OK;
}

static mw_status prepare(mw_db *db, const char *sql, const mw_db_cell *typed, size_t cell_count,
                         mw_db_statement **prepared, mw_error *error)
{
    (void)typed;
    MW_TRY(allocate(db, cell_count, prepared, error));
    statement *self = (statement *)*prepared;
    return checked(self, SQLPrepare(self->handle, (SQLCHAR *)sql, SQL_NTS), error);
}

static SQLRETURN bind_cell(statement *self, size_t index, const mw_db_cell *cell)
{
    static const SQLSMALLINT types[] = {[MW_NULL] = SQL_VARCHAR,
                                        [MW_STRING] = SQL_VARCHAR,
                                        [MW_INTEGER] = SQL_BIGINT,
                                        [MW_DECIMAL] = SQL_DECIMAL,
                                        [MW_DOUBLE] = SQL_DOUBLE,
                                        [MW_DATE] = SQL_TYPE_DATE,
                                        [MW_DATETIME] = SQL_TYPE_TIMESTAMP,
                                        [MW_BINARY] = SQL_VARBINARY};
    mw_str text = cell->text;
    bool is_binary = cell->type == MW_BINARY;
    SQLSMALLINT type = types[cell->type];
    if (text.size > LONGEST_SHORT_VALUE && !self->base.db->is_postgresql)
        type = is_binary ? SQL_LONGVARBINARY : SQL_LONGVARCHAR;
    bool has_fraction = text.data && (cell->type == MW_DECIMAL || cell->type == MW_DATETIME);
    const char *point = has_fraction ? strchr(text.data, '.') : NULL;
    binding *bound = &self->bindings[index];
    bound->size = text.data ? (SQLLEN)text.size : SQL_NULL_DATA;
    if (text.data && cell->type == MW_INTEGER) {
        bound->number.integer = strtoll(text.data, NULL, DECIMAL_BASE);
        return SQLBindParameter(self->handle, index + 1, SQL_PARAM_INPUT, SQL_C_SBIGINT, type, 0, 0, &bound->number, 0,
                                NULL);
    }
    if (text.data && cell->type == MW_DOUBLE) {
        bound->number.real = strtod(text.data, NULL);
        return SQLBindParameter(self->handle, index + 1, SQL_PARAM_INPUT, SQL_C_DOUBLE, type, 0, 0, &bound->number, 0,
                                NULL);
    }
    return SQLBindParameter(self->handle, index + 1, SQL_PARAM_INPUT, is_binary ? SQL_C_BINARY : SQL_C_CHAR, type,
                            cell->type == MW_DECIMAL ? MW_DECIMAL_DIGITS : MW_MAX(text.size, 1),
                            point ? (SQLSMALLINT)strlen(point + 1) : 0, (SQLPOINTER)(text.data ? text.data : ""),
                            (SQLLEN)text.size, &bound->size);
}

/* MW_END when it changed no row. */
static mw_status send_cells(statement *self, const mw_db_cell *cells, mw_error *error)
{
    if (mw_db_is_cancelled(self->base.db))
        return mw_db_report(self->base.db, MW_CANCELLED, "", error);
    MW_TRY(mw_db_refuse_nul(cells, self->base.cell_count, error));
    for (size_t i = 0; i < self->base.cell_count; i++)
        MW_TRY(checked(self, bind_cell(self, i, &cells[i]), error));
    SQLRETURN code = watched(self, SQLExecute);
    return code == SQL_NO_DATA ? MW_END : checked(self, code, error);
}

static mw_status execute(mw_db_statement *base, const mw_db_cell *cells, uint64_t *changed, mw_error *error)
{
    statement *self = (statement *)base;
    SQLLEN count = 0;
    mw_status status = send_cells(self, cells, error);
    if (status == MW_OK)
        status = checked(self, SQLRowCount(self->handle, &count), error);
    SQLFreeStmt(self->handle, SQL_CLOSE);
    *changed = count < 0 ? 1 : count; /* a driver that does not count */
    return status == MW_END ? MW_OK : status;
}

/* Drivers make up sizes for columns that have none, so no precision or scale is taken from them. */
static mw_type type_of(SQLSMALLINT type)
{
    static const struct {
        SQLSMALLINT odbc;
        mw_type own;
    } types[] = {{SQL_BIT, MW_INTEGER},         {SQL_TINYINT, MW_INTEGER},
                 {SQL_SMALLINT, MW_INTEGER},    {SQL_INTEGER, MW_INTEGER},
                 {SQL_BIGINT, MW_INTEGER},      {SQL_DECIMAL, MW_DECIMAL},
                 {SQL_NUMERIC, MW_DECIMAL},     {SQL_REAL, MW_DOUBLE},
                 {SQL_FLOAT, MW_DOUBLE},        {SQL_DOUBLE, MW_DOUBLE},
                 {SQL_TYPE_DATE, MW_DATE},      {SQL_BINARY, MW_BINARY},
                 {SQL_VARBINARY, MW_BINARY},    {SQL_TYPE_TIMESTAMP, MW_DATETIME},
                 {SQL_LONGVARBINARY, MW_BINARY}};
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (types[i].odbc == type)
            return types[i].own;
    return MW_STRING;
}

static mw_status describe(statement *self, mw_error *error)
{
    mw_arena *arena = &self->base.db->arena;
    SQLSMALLINT count = 0;
    MW_TRY(checked(self, SQLNumResultCols(self->handle, &count), error));
    for (SQLSMALLINT number = 1; number <= count; number++) {
        char name[NAME_SIZE] = "";
        SQLSMALLINT type = 0, name_size = 0, scale = 0, nullable = 0;
        SQLULEN size = 0;
        MW_TRY(checked(self,
                       SQLDescribeCol(self->handle, number, (SQLCHAR *)name, sizeof name, &name_size, &type, &size,
                                      &scale, &nullable),
                       error));
        mw_type own = type_of(type);
        MW_PUSH(arena, &self->base.columns,
                (mw_db_column){.name = mw_strdup(arena, name),
                               .datatype = {.type = own},
                               .storage.form = connection_of(self)->dialect->is_sqlite && mw_type_is_numeric(own)
                                                   ? MW_DB_SQLITE_NUMBER
                                                   : MW_DB_AS_GIVEN});
    }
    return MW_OK;
}

static mw_status start(mw_db_statement *base, const mw_db_cell *cells, mw_error *error)
{
    mw_status status = send_cells((statement *)base, cells, error);
    return status == MW_OK || status == MW_END ? describe((statement *)base, error) : status;
}

/* Appends the value's bytes to the row, and leaves its `data` to be set once the row has stopped growing. */
static mw_status take_value(statement *self, size_t index, mw_value *value, mw_error *error)
{
    bool is_binary = self->base.columns.items[index].datatype.type == MW_BINARY;
    size_t start_size = self->row.size, terminator = !is_binary;
    for (size_t room = PIECE_SIZE;; room *= 2) {
        SQLLEN left = 0;
        SQLRETURN code = SQLGetData(self->handle, index + 1, is_binary ? SQL_C_BINARY : SQL_C_CHAR,
                                    mw_buf_reserve(&self->row, room + terminator), (SQLLEN)(room + terminator), &left);
        if (code == SQL_NO_DATA)
            break;
        MW_TRY(checked(self, code, error));
        if (left == SQL_NULL_DATA) {
            *value = mw_null();
            return MW_OK;
        }
        bool is_last = left != SQL_NO_TOTAL && (size_t)left <= room;
        self->row.size += is_last ? (size_t)left : room;
        if (is_last)
            break;
    }
    *value = (mw_value){.type = is_binary ? MW_BINARY : MW_STRING, .text.size = self->row.size - start_size};
    return MW_OK;
}

static mw_status fetch(mw_db_statement *base, mw_value *values, mw_error *error)
{
    statement *self = (statement *)base;
    SQLRETURN code = watched(self, SQLFetch);
    if (code == SQL_NO_DATA)
        return MW_END;
    mw_status status = checked(self, code, error);
    self->row.size = 0;
    for (size_t i = 0; status == MW_OK && i < base->columns.count; i++)
        status = take_value(self, i, &values[i], error);
    const char *next = mw_buf_str(&self->row).data;
    for (size_t i = 0; status == MW_OK && i < base->columns.count; i++) {
        values[i].text.data = next;
        next += values[i].text.size;
    }
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

static void release(mw_db_statement *base)
{
    statement *self = (statement *)base;
    if (self->handle)
        SQLFreeHandle(SQL_HANDLE_STMT, self->handle);
    mw_buf_free(&self->row);
}

static mw_status list_tables(mw_db *db, const char *schema, mw_db_statement **tables, mw_error *error)
{
    MW_TRY(allocate(db, 0, tables, error));
    statement *self = (statement *)*tables;
    MW_TRY(checked(self,
                   SQLTables(self->handle, NULL, 0, schema ? (SQLCHAR *)"%" : NULL, schema ? SQL_NTS : 0,
                             (SQLCHAR *)"%", SQL_NTS, NULL, 0),
                   error));
    return describe(self, error);
}

static const char *column_type(mw_db *db, mw_datatype datatype, bool is_key)
{
    enum { LONGEST_KEY = 255 };
    const mw_odbc_dialect *dialect = ((mw_odbc *)db)->dialect;
    if (dialect->is_sqlite)
        return mw_db_sqlite.column_type(db, datatype, is_key);
    if (datatype.type == MW_DATETIME && dialect->datetime_type)
        return dialect->datetime_type;
    if (datatype.type == MW_DECIMAL && !datatype.has_scale && !dialect->has_free_decimals)
        datatype =
            (mw_datatype){.type = MW_DECIMAL, .precision = MW_DECIMAL_DIGITS, .has_scale = true, .scale = FREE_SCALE};
    if (datatype.type == MW_STRING && is_key && !datatype.precision && !db->is_postgresql)
        datatype.precision = LONGEST_KEY; /* their long text cannot be a key */
    return mw_db_standard_type(db, datatype, dialect->text_type, dialect->binary_type);
}

static mw_status prepare_insert(mw_odbc *self, const char *into, size_t width, size_t rows, mw_db_statement **insert,
                                mw_error *error)
{
    MW_EACH (known, &self->inserts) {
        *insert = known->statement;
        if (known->into == into && known->rows == rows)
            return MW_OK;
    }
    mw_buf sql = {0};
    mw_buf_printf(&sql, "INSERT INTO %s VALUES (?", into);
    for (size_t i = 1; i < width * rows; i++)
        mw_buf_add_text(&sql, i % width ? ", ?" : "), (?");
    mw_buf_add_byte(&sql, ')');
    mw_status status = prepare(&self->db, mw_buf_text(&sql), NULL, width * rows, insert, error);
    mw_buf_free(&sql);
    if (status == MW_OK)
        MW_PUSH(&self->db.arena, &self->inserts, (mw_odbc_insert){into, rows, *insert});
    return status;
}

/* One statement with many rows, rather than a parameter array, which drivers undo in different ways. */
static mw_status insert_many(mw_db *db, const char *into, const mw_db_cell *cells, size_t width, size_t rows,
                             mw_error *error)
{
    mw_db_statement *insert = NULL;
    uint64_t changed = 0;
    MW_TRY(prepare_insert((mw_odbc *)db, into, width, rows, &insert, error));
    return execute(insert, cells, &changed, error);
}

const mw_db_driver mw_db_odbc = {
    .size = sizeof(mw_odbc),
    .connect = mw_odbc_connect,
    .disconnect = mw_odbc_disconnect,
    .begin = begin,
    .commit = commit,
    .prepare = prepare,
    .execute = execute,
    .start = start,
    .fetch = fetch,
    .release = release,
    .list_tables = list_tables,
    .column_type = column_type,
    .insert_many = insert_many,
};
