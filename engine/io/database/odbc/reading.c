/* Rewrites a source's query for a driver that would change its values, or hold them all in memory. */
#include "engine/io/database/odbc/cells.h"

#include "engine/io/database/sql/lexer.h"
#include "engine/value/field.h"
#include "engine/value/real.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { CHUNK_ROWS = 64, CHUNK_CELLS = 2048, MOST_ROWS_AT_ONCE = 20000, DECIMAL_BASE = 10, HEX_BASE = 16 };

/* The query as a table named mw_query, with columns c1, c2 and so on, since its own names may be alike. */
static void add_renamed(const mw_odbc_statement *self, mw_buf *sql)
{
    mw_buf_add_text(sql, "WITH mw_query(");
    for (size_t i = 1; i <= self->base.columns.count; i++)
        mw_buf_printf(sql, "%sc%zu", i > 1 ? ", " : "", i);
    mw_buf_printf(sql, ") AS (%s\n) SELECT ", self->sql);
}

/* False when no column needs it. */
static bool write_as_text(mw_odbc_statement *self, mw_odbc_reading reading, mw_buf *sql)
{
    bool is_needed = false;
    add_renamed(self, sql);
    for (size_t i = 0; i < self->base.columns.count; i++) {
        const mw_db_column *column = &self->base.columns.items[i];
        bool is_spelt = reading == MW_ODBC_AS_LITERALS || mw_type_is_date(column->datatype.type) ||
                        strcmp(column->declared, "uuid") == 0;
        mw_buf_add_text(sql, i ? ", " : "");
        if (reading == MW_ODBC_AS_LITERALS) /* text would end at a NUL */
            mw_buf_printf(sql, "quote(iif(instr(c%zu, char(0)), CAST(c%zu AS BLOB), c%zu))", i + 1, i + 1, i + 1);
        else
            mw_buf_printf(sql, is_spelt ? "CAST(c%zu AS text)" : "c%zu", i + 1);
        if (is_spelt)
            self->fetch_as.items[i] = SQL_C_CHAR;
        is_needed |= is_spelt;
    }
    mw_buf_add_text(sql, " FROM mw_query");
    return is_needed;
}

/* In SQLite's spelling. Brackets keep it from being taken for a name or for the number of a column. */
static void add_literal(mw_buf *sql, const mw_db_cell *cell)
{
    mw_str text = cell->text;
    if (!text.data || mw_type_is_numeric(cell->type)) {
        mw_buf_printf(sql, "(%s + %s)", text.data ?: "NULL", cell->type == MW_DOUBLE ? "0.0" : "0");
        return;
    }
    mw_buf_add_text(sql, cell->type == MW_BINARY ? "(X'" : "('");
    for (size_t i = 0; i < text.size; i++) {
        if (cell->type == MW_BINARY)
            mw_buf_printf(sql, "%02x", (unsigned char)text.data[i]);
        else
            mw_buf_repeat(sql, text.data[i], text.data[i] == '\'' ? 2 : 1);
    }
    mw_buf_add_text(sql, "')");
}

void mw_odbc_read_literal(mw_odbc_statement *self, mw_value *value)
{
    char *start = self->row.data + (value->text.data - self->row.data), *next = start;
    const char *last = start + value->text.size - 1;
    if (*start == 'N') {
        *value = mw_null();
    } else if (*start == '\'') {
        for (const char *at = start + 1; at < last; at += *at == '\'' ? 2 : 1)
            *next++ = *at;
        value->text.size = (size_t)(next - start);
    } else if (*start == 'X') {
        for (const char *at = start + 2; at < last; at += 2)
            *next++ = (char)strtol((const char[]){at[0], at[1], 0}, NULL, HEX_BASE);
        *value = (mw_value){.type = MW_BINARY, .text = {start, (size_t)(next - start)}};
    } else {
        char text[MW_NUMBER_TEXT_SIZE] = "", *end;
        memcpy(text, start, MW_MIN(value->text.size, sizeof text - 1));
        int64_t integer = strtoll(text, &end, DECIMAL_BASE);
        double real = (double)strtold(text, NULL); /* as SQLite reads its own literals */
        if (isfinite(real))
            *value = *end ? mw_double(real) : mw_integer(integer);
    }
}

/* The driver frees a result only if some row of it was not fetched, so each ends in a spare one. */
static void add_chunk(const mw_odbc_statement *self, mw_buf *sql)
{
    for (size_t row = 1; row <= self->chunk_rows + 1; row++) {
        mw_buf_add_text(sql, row > 1 ? " UNION ALL SELECT " : "SELECT ");
        for (size_t i = 0; i < self->base.columns.count; i++) {
            SQLLEN is_unsigned = 0; /* it may be ZEROFILL, which only text keeps */
            if (mw_type_is_numeric(self->base.columns.items[i].datatype.type) && self->fetch_as.items[i] == SQL_C_CHAR)
                SQLColAttribute(self->handle, (SQLUSMALLINT)(i + 1), SQL_DESC_UNSIGNED, NULL, 0, NULL, &is_unsigned);
            mw_buf_add_text(sql, i ? ", " : "");
            mw_buf_printf(sql, is_unsigned ? "concat(mw_row%zu.c%zu)" : "mw_row%zu.c%zu", MW_MIN(row, self->chunk_rows),
                          i + 1);
        }
    }
}

/* The server keeps the rows in a cursor, and sends them as many small results. The last result is wider, and has their
 * number. The query stands twice: once to give the variables their types, and once as it is, which keeps its order. */
static void write_in_chunks(const mw_odbc_statement *self, mw_buf *sql)
{
    size_t width = self->base.columns.count, rows = self->chunk_rows;
    mw_buf_add_text(
        sql, "BEGIN NOT ATOMIC DECLARE mw_rows_sent, mw_rows_held BIGINT DEFAULT 0; DECLARE mw_shape CURSOR FOR ");
    add_renamed(self, sql);
    mw_buf_printf(sql, "* FROM mw_query; DECLARE mw_rows CURSOR FOR %s\n; BEGIN DECLARE mw_row1", self->sql);
    for (size_t row = 2; row <= rows; row++)
        mw_buf_printf(sql, ", mw_row%zu", row);
    mw_buf_add_text(sql,
                    " ROW TYPE OF mw_shape; OPEN mw_rows; BEGIN DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END; LOOP ");
    for (size_t row = 1; row <= rows; row++)
        mw_buf_printf(sql, "FETCH mw_rows INTO mw_row%zu; SET mw_rows_held = %zu; ", row, row);
    add_chunk(self, sql);
    mw_buf_add_text(sql, "; SET mw_rows_sent = mw_rows_sent + mw_rows_held, mw_rows_held = 0; END LOOP; END; ");
    add_chunk(self, sql);
    mw_buf_add_text(sql, " LIMIT mw_rows_held; SELECT mw_rows_sent + mw_rows_held");
    for (size_t i = 0; i < width; i++)
        mw_buf_add_text(sql, ", NULL");
    mw_buf_add_text(sql, "; END; END");
}

static mw_status broke_off(const mw_odbc_statement *self, mw_error *error)
{
    return mw_fail(error, "the rows broke off after %" PRIu64 " of them", self->rows_fetched);
}

/* The driver does not notice every result that breaks off, so the rows are counted. */
static mw_status next_chunk(mw_odbc_statement *self, mw_error *error)
{
    SQLSMALLINT width = 0;
    int64_t total = -1;
    mw_status status = mw_odbc_next_result(self, error);
    if (status == MW_OK)
        status = mw_odbc_checked(self, SQLNumResultCols(self->handle, &width), error);
    if (status == MW_OK && (size_t)width == self->base.columns.count)
        return MW_OK;
    if (status == MW_OK && width && (status = mw_odbc_next_row(self, error)) == MW_OK)
        status = mw_odbc_checked(self, SQLGetData(self->handle, 1, SQL_C_SBIGINT, &total, sizeof total, NULL), error);
    if (status != MW_OK && status != MW_END)
        return status;
    if ((uint64_t)total != self->rows_fetched)
        return broke_off(self, error);
    return MW_END;
}

mw_status mw_odbc_next_row_of_chunks(mw_odbc_statement *self, mw_error *error)
{
    if (self->rows_fetched && self->rows_fetched % self->chunk_rows == 0)
        MW_TRY(next_chunk(self, error));
    mw_status status = mw_odbc_next_row(self, error);
    if (status == MW_END && (status = next_chunk(self, error)) == MW_OK)
        return broke_off(self, error);
    return status;
}

/* SQLite's driver streams only a query that has no placeholders, and only outside a transaction. The connection stays
 * read-only. */
static mw_status let_stream(mw_odbc_statement *self, const mw_db_cell *cells, mw_error *error)
{
    mw_db_sql_lexer lexer = {.next = self->sql};
    mw_buf sql = {0};
    for (mw_db_sql_token token; (token = mw_db_sql_next(&lexer)).kind != MW_SQL_END;) {
        if (self->base.cell_count && mw_db_sql_is(&token, "?")) {
            add_literal(&sql, cells++);
            self->base.cell_count--;
        } else {
            mw_buf_add_str(&sql, token.text);
        }
    }
    self->sql = mw_buf_finish(&sql, &self->base.db->arena);
    return mw_odbc_set_autocommit(mw_odbc_of(self), true, error);
}

static mw_status describe_unrun(mw_odbc_statement *self, const mw_db_cell *cells, mw_error *error)
{
    const SQLUSMALLINT *outcomes = NULL;
    MW_TRY(mw_odbc_prepare(self, error));
    MW_TRY(mw_odbc_bind(self, cells, 1, &outcomes, error));
    return mw_odbc_describe(self, error);
}

static const mw_db_cell *twice(mw_arena *arena, const mw_db_cell *cells, size_t count)
{
    mw_db_cell *both = MW_NEW_ARRAY(arena, mw_db_cell, 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        both[i] = cells[i % count];
    return both;
}

/* Some queries cannot stand inside another, such as one with SQL_NO_CACHE. Those are sent as they are. */
static mw_status start_in_chunks(mw_odbc_statement *self, const mw_db_reading *reading, mw_error *error)
{
    mw_db *db = self->base.db;
    mw_buf sql = {0};
    self->chunk_rows = MW_MAX(MW_MIN(CHUNK_ROWS, CHUNK_CELLS / self->base.columns.count), 1);
    write_in_chunks(self, &sql);
    mw_odbc_drop_handle(self);
    self->sql = mw_buf_finish(&sql, &db->arena);
    if (mw_odbc_prepare(self, error) != MW_OK) {
        mw_odbc_drop_handle(self);
        self->sql = reading->sql;
        return db->driver->start(&self->base, reading->cells, error);
    }
    self->reading = MW_ODBC_IN_CHUNKS;
    self->base.cell_count *= 2;
    return db->driver->start(&self->base, twice(&db->arena, reading->cells, reading->cell_count), error);
}

/* A cursor would copy the whole result before it gave a row. SET STATEMENT will not do for the limit: the driver
 * expects no rows from a SET, and then hangs. */
static mw_status start_limited(mw_db_statement *statement, const mw_db_reading *reading, mw_error *error)
{
    mw_db *db = statement->db;
    MW_TRY(mw_db_command(db, mw_printf(&db->arena, "SET sql_select_limit = %" PRIu64, reading->most_rows), error));
    mw_status status = db->driver->start(statement, reading->cells, error);
    mw_status reset = mw_db_command(db, "SET sql_select_limit = DEFAULT", status == MW_OK ? error : &(mw_error){0});
    return status == MW_OK ? reset : status;
}

mw_status mw_odbc_read(mw_db *db, const mw_db_reading *reading, mw_db_statement **statement, mw_error *error)
{
    mw_odbc_reading way = reading->is_select ? db->profile->odbc.reading : MW_ODBC_AS_IT_IS;
    mw_odbc_statement *self = mw_odbc_new_statement(db, reading->sql, reading->cell_count);
    self->has_user_cells = true;
    *statement = &self->base;
    if (way == MW_ODBC_IN_CHUNKS && reading->most_rows && reading->most_rows <= MOST_ROWS_AT_ONCE)
        return start_limited(*statement, reading, error);
    if (way == MW_ODBC_AS_IT_IS)
        return db->driver->start(*statement, reading->cells, error);
    MW_TRY(describe_unrun(self, reading->cells, error));
    if (way == MW_ODBC_IN_CHUNKS && self->base.columns.count)
        return start_in_chunks(self, reading, error);
    mw_buf sql = {0};
    if (write_as_text(self, way, &sql)) {
        self->sql = mw_strdup(&db->arena, mw_buf_text(&sql));
        self->reading = way;
    }
    mw_buf_free(&sql);
    mw_odbc_drop_handle(self);
    MW_TRY(mw_db_refuse_nul(reading->cells, reading->cell_count, error));
    if (way == MW_ODBC_AS_LITERALS)
        MW_TRY(let_stream(self, reading->cells, error));
    return db->driver->start(*statement, reading->cells, error);
}
