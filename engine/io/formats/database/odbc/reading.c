/* Rewrites a source's query for a driver that would change its values, or hold them all in memory. */
#include "engine/io/formats/database/odbc/cells.h"

#include "engine/io/formats/database/sql/lexer.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/real.h"

#include <math.h>
#include <stdlib.h>

enum { DECIMAL_BASE = 10, HEX_BASE = 16 };

void mw_odbc_add_renamed(const mw_odbc_statement *self, mw_buf *sql)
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
    mw_odbc_add_renamed(self, sql);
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

mw_status mw_odbc_describe_unrun(mw_odbc_statement *self, const mw_db_cell *cells, mw_error *error)
{
    const SQLUSMALLINT *outcomes = NULL;
    MW_TRY(mw_odbc_prepare(self, error));
    MW_TRY(mw_odbc_bind(self, cells, 1, &outcomes, error));
    return mw_odbc_describe(self, error);
}

mw_status mw_odbc_read(mw_db *db, const mw_db_reading *reading, mw_db_statement **statement, mw_error *error)
{
    mw_odbc_reading way = reading->is_select ? db->profile->odbc.reading : MW_ODBC_AS_IT_IS;
    mw_odbc_statement *self = mw_odbc_new_statement(db, reading->sql, reading->cell_count);
    self->has_user_cells = true;
    *statement = &self->base;
    if (way == MW_ODBC_IN_CHUNKS)
        return mw_odbc_read_in_chunks(self, reading, error);
    if (way == MW_ODBC_AS_IT_IS)
        return db->driver->start(*statement, reading->cells, error);
    MW_TRY(mw_odbc_describe_unrun(self, reading->cells, error));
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
