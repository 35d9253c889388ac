/* Reads a query from MariaDB, whose driver would hold the whole result in memory. */
#include "engine/io/formats/database/odbc/cells.h"

#include "engine/io/formats/database/sql/lexer.h"

#include <ctype.h>
#include <inttypes.h>

enum { CHUNK_ROWS = 64, CHUNK_CELLS = 2048, MOST_ROWS_AT_ONCE = 20000 };

/* They change no row, and cannot stand in a query inside another. */
#define OUTERMOST_OPTIONS "SQL_CACHE SQL_NO_CACHE SQL_BUFFER_RESULT SQL_CALC_FOUND_ROWS HIGH_PRIORITY"

static void add_placeholder(mw_buf *sql, const mw_db_cell *cell)
{
    enum { MOST_SECOND_DIGITS = 6 };
    static const char *const casts[] = {[MW_INTEGER] = "CAST(? AS SIGNED)",
                                        [MW_DECIMAL] = "CAST(? AS DECIMAL(65,%zu))",
                                        [MW_DOUBLE] = "CAST(? AS DOUBLE)",
                                        [MW_DATE] = "CAST(? AS DATE)",
                                        [MW_DATETIME] = "CAST(? AS DATETIME(%zu))"};
    const char *point = cell->text.data ? strchr(cell->text.data, '.') : NULL;
    size_t places = point ? strlen(point + 1) : 0;
    const char *cast = (size_t)cell->type < MW_COUNT(casts) ? casts[cell->type] : NULL;
    mw_buf_printf(sql, cast ?: "?", cell->type == MW_DATETIME ? MW_MIN(places, MOST_SECOND_DIGITS) : places);
}

/* The driver keeps the types that a result had before any value was bound, when id + ? is a double. So numbers and
 * dates are given theirs, except after LIMIT and its like, which take no expression. NULL if it
 * finds another number of placeholders than there are values. */
static const char *with_typed_values(const mw_odbc_statement *self, const mw_db_reading *reading, bool has_escapes)
{
    mw_db_sql_lexer lexer = {.next = self->sql, .has_hash_comments = true, .has_escapes = has_escapes};
    mw_buf sql = {0};
    size_t count = 0;
    bool is_limit = false, takes_option = false;
    for (mw_db_sql_token token; (token = mw_db_sql_next(&lexer)).kind != MW_SQL_END;) {
        if (mw_db_sql_is(&token, "?") && ++count <= reading->cell_count && !is_limit)
            add_placeholder(&sql, &reading->cells[count - 1]);
        else if (!takes_option || !mw_db_sql_is(&token, OUTERMOST_OPTIONS))
            mw_buf_add_str(&sql, token.text);
        if (token.kind == MW_SQL_SPACE || token.kind == MW_SQL_COMMENT)
            continue;
        is_limit = mw_db_sql_is(&token, "LIMIT OFFSET FIRST NEXT EXAMINED") ||
                   (is_limit && (mw_db_sql_is(&token, "? ,") || isdigit((unsigned char)*token.text.data)));
        takes_option = mw_db_sql_is(&token, "SELECT") ||
                       (takes_option && mw_db_sql_is(&token, "ALL DISTINCT STRAIGHT_JOIN " OUTERMOST_OPTIONS));
    }
    const char *typed = mw_buf_finish(&sql, &self->base.db->arena);
    return count == reading->cell_count ? typed : NULL;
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
    mw_odbc_add_renamed(self, sql);
    for (size_t i = 1; i <= width; i++) { /* in some modes a variable refuses a zero date that a table holds */
        bool is_date = mw_type_is_date(self->base.columns.items[i - 1].datatype.type);
        mw_buf_add_text(sql, i > 1 ? ", " : "");
        mw_buf_printf(sql, is_date ? "concat(c%zu) AS c%zu" : "c%zu", i, i);
    }
    mw_buf_printf(sql, " FROM mw_query; DECLARE mw_rows CURSOR FOR %s\n; BEGIN DECLARE mw_row1", self->sql);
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

static const mw_db_cell *twice(mw_arena *arena, const mw_db_cell *cells, size_t count)
{
    mw_db_cell *both = MW_NEW_ARRAY(arena, mw_db_cell, 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        both[i] = cells[i % count];
    return both;
}

/* Some queries cannot stand inside another, such as one with PROCEDURE ANALYSE. Those are sent as they are. */
static mw_status start_in_chunks(mw_odbc_statement *self, const mw_db_reading *reading, mw_error *error)
{
    mw_db *db = self->base.db;
    const char *plain = self->sql;
    mw_buf sql = {0};
    self->chunk_rows = MW_MAX(MW_MIN(CHUNK_ROWS, CHUNK_CELLS / self->base.columns.count), 1);
    write_in_chunks(self, &sql);
    mw_odbc_drop_handle(self);
    self->sql = mw_buf_finish(&sql, &db->arena);
    if (mw_odbc_prepare(self, error) != MW_OK) {
        mw_odbc_drop_handle(self);
        self->sql = plain;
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

mw_status mw_odbc_read_in_chunks(mw_odbc_statement *self, const mw_db_reading *reading, mw_error *error)
{
    mw_db *db = self->base.db;
    const char *typed =
        with_typed_values(self, reading, true) ?: with_typed_values(self, reading, false); /* by sql_mode */
    if (!typed && reading->cell_count)
        return mw_fail(error, "it is unclear where the query's parameters stand; start its comments with \"-- \", and "
                              "double a quote inside a string");
    self->sql = typed ?: self->sql;
    if (reading->most_rows && reading->most_rows <= MOST_ROWS_AT_ONCE)
        return start_limited(&self->base, reading, error);
    if (!strcasestr(self->sql, "FROM")) /* its rows are few, and each variable's declaration would work them out anew */
        return db->driver->start(&self->base, reading->cells, error);
    MW_TRY(mw_odbc_describe_unrun(self, reading->cells, error));
    if (self->base.columns.count)
        return start_in_chunks(self, reading, error);
    mw_odbc_drop_handle(self);
    return db->driver->start(&self->base, reading->cells, error);
}
