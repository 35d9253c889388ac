#include "engine/io/database/odbc/cells.h"

#include "engine/base/utf8.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME_SIZE = 512, PIECE_SIZE = 4096, LONGEST_SHORT_VALUE = 4000, DECIMAL_BASE = 10, PADDED_SCALE = 30 };
enum { FIRST_PAIRED = 0x10000, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALF_BITS = 10, HALF_MASK = 0x3ff };

/* One placeholder's cells: `count` of them, `stride` apart. */
typedef struct parameter {
    const mw_db_cell *cells;
    size_t count, stride;
    mw_type type;
    SQLSMALLINT c_type, sql_type, places;
    size_t longest; /* in bytes of UTF-8 */
} parameter;

static const mw_db_cell *cell_at(const parameter *self, size_t row)
{
    return &self->cells[row * self->stride];
}

/* Where the cells' types differ, the server must read each from its text. */
static void survey(parameter *self)
{
    self->type = self->cells->type;
    bool has_value = false;
    for (size_t row = 0; row < self->count; row++) {
        const mw_db_cell *cell = cell_at(self, row);
        if (!cell->text.data)
            continue;
        self->type = !has_value || cell->type == self->type ? cell->type : MW_STRING;
        has_value = true;
        self->longest = MW_MAX(self->longest, cell->text.size);
        const char *point = cell->type == MW_DECIMAL || cell->type == MW_DATETIME ? strchr(cell->text.data, '.') : NULL;
        if (point)
            self->places = MW_MAX(self->places, (SQLSMALLINT)strlen(point + 1));
    }
}

static void choose_types(parameter *self, const mw_odbc_statement *statement)
{
    static const SQLSMALLINT sql_types[] = {[MW_NULL] = SQL_VARCHAR,
                                            [MW_STRING] = SQL_VARCHAR,
                                            [MW_INTEGER] = SQL_BIGINT,
                                            [MW_DECIMAL] = SQL_DECIMAL,
                                            [MW_DOUBLE] = SQL_DOUBLE,
                                            [MW_DATE] = SQL_TYPE_DATE,
                                            [MW_DATETIME] = SQL_TYPE_TIMESTAMP,
                                            [MW_BINARY] = SQL_VARBINARY};
    const mw_odbc_habits *habits = &statement->base.db->profile->odbc;
    if (habits->binds_rows_as_text && !statement->has_user_cells && self->type != MW_BINARY)
        self->type = MW_STRING;
    if (habits->binds_integers_as_text && self->type == MW_INTEGER)
        self->type = MW_DECIMAL;
    bool is_wide = self->type == MW_STRING && habits->binds_wide_text;
    self->c_type = (SQLSMALLINT)(self->type == MW_INTEGER  ? SQL_C_SBIGINT
                                 : self->type == MW_DOUBLE ? SQL_C_DOUBLE
                                 : self->type == MW_BINARY ? SQL_C_BINARY
                                 : is_wide                 ? SQL_C_WCHAR
                                                           : SQL_C_CHAR);
    self->sql_type = (SQLSMALLINT)(is_wide ? SQL_WVARCHAR : sql_types[self->type]);
    if (self->longest > LONGEST_SHORT_VALUE && !habits->binds_long_values_alike)
        self->sql_type = (SQLSMALLINT)(self->type == MW_BINARY ? SQL_LONGVARBINARY
                                       : is_wide               ? SQL_WLONGVARCHAR
                                                               : SQL_LONGVARCHAR);
}

/* These two give the bytes that they wrote. */
static size_t put_wide(SQLWCHAR *start, mw_str text)
{
    SQLWCHAR *next = start;
    while (text.size) {
        int32_t character = mw_utf8_take(&text);
        if (character >= FIRST_PAIRED)
            *next++ = (SQLWCHAR)(HIGH_HALF | (character - FIRST_PAIRED) >> HALF_BITS);
        *next++ = (SQLWCHAR)(character >= FIRST_PAIRED ? LOW_HALF | (character & HALF_MASK) : character);
    }
    *next = 0;
    return (size_t)(next - start) * sizeof *next;
}

static size_t put_cell(SQLSMALLINT c_type, void *place, mw_str text)
{
    switch (c_type) {
    case SQL_C_SBIGINT:
        *(int64_t *)place = strtoll(text.data, NULL, DECIMAL_BASE);
        return sizeof(int64_t);
    case SQL_C_DOUBLE:
        *(double *)place = strtod(text.data, NULL);
        return sizeof(double);
    case SQL_C_WCHAR:
        return put_wide(place, text);
    default:
        memcpy(place, text.data, text.size + 1);
        return text.size;
    }
}

static SQLRETURN bind_parameter(mw_odbc_statement *statement, SQLUSMALLINT number, parameter *self)
{
    survey(self);
    choose_types(self, statement);
    bool is_number = self->c_type == SQL_C_SBIGINT || self->c_type == SQL_C_DOUBLE;
    size_t room =
        is_number ? sizeof(int64_t) : (self->longest + 1) * (self->c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : 1);
    char *values = mw_alloc_zeroed(&statement->bound, room * self->count);
    SQLLEN *sizes = mw_alloc(&statement->bound, self->count * sizeof *sizes);
    for (size_t row = 0; row < self->count; row++) {
        mw_str text = cell_at(self, row)->text;
        sizes[row] = text.data ? (SQLLEN)put_cell(self->c_type, values + row * room, text) : SQL_NULL_DATA;
    }
    SQLULEN length = is_number                  ? 0
                     : self->type == MW_DECIMAL ? statement->base.db->profile->type_names.decimal_digits
                                                : MW_MAX(self->longest, 1);
    return SQLBindParameter(statement->handle, number, SQL_PARAM_INPUT, self->c_type, self->sql_type, length,
                            self->places, values, (SQLLEN)room, sizes);
}

mw_status mw_odbc_bind(mw_odbc_statement *self, const mw_db_cell *cells, size_t rows, const SQLUSMALLINT **outcomes,
                       mw_error *error)
{
    size_t width = self->base.cell_count;
    mw_arena_free(&self->bound);
    *outcomes = rows > 1 ? MW_NEW_ARRAY(&self->bound, SQLUSMALLINT, rows) : NULL;
    if (rows > 1 || self->array_size > 1) {
        self->array_size = rows;
        MW_TRY(mw_odbc_checked(self, SQLSetStmtAttr(self->handle, SQL_ATTR_PARAMSET_SIZE, mw_odbc_number(rows), 0),
                               error));
        MW_TRY(mw_odbc_checked(self, SQLSetStmtAttr(self->handle, SQL_ATTR_PARAM_STATUS_PTR, (SQLPOINTER)*outcomes, 0),
                               error));
    }
    for (size_t i = 0; i < width; i++) {
        parameter each = {.cells = cells + i, .count = rows, .stride = width};
        MW_TRY(mw_odbc_checked(self, bind_parameter(self, (SQLUSMALLINT)(i + 1), &each), error));
    }
    return MW_OK;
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

static SQLSMALLINT c_type_of(const mw_odbc_habits *habits, SQLSMALLINT type)
{
    mw_type own = type_of(type);
    if (type == SQL_BIT)
        return SQL_C_BIT;
    if (own == MW_DOUBLE && !habits->reads_doubles_as_text)
        return type == SQL_REAL ? SQL_C_FLOAT : SQL_C_DOUBLE;
    if (own == MW_BINARY)
        return SQL_C_BINARY;
    return own == MW_STRING && habits->binds_wide_text ? SQL_C_WCHAR : SQL_C_CHAR;
}

mw_status mw_odbc_add_column(mw_odbc_statement *self, SQLUSMALLINT number, mw_error *error)
{
    mw_db *db = self->base.db;
    char name[NAME_SIZE] = "", declared[NAME_SIZE] = "";
    SQLSMALLINT type = 0, name_size = 0, scale = 0, nullable = 0;
    SQLULEN size = 0;
    MW_TRY(mw_odbc_checked(
        self,
        SQLDescribeCol(self->handle, number, (SQLCHAR *)name, sizeof name, &name_size, &type, &size, &scale, &nullable),
        error));
    SQLColAttribute(self->handle, number, SQL_DESC_TYPE_NAME, declared, sizeof declared, NULL, NULL);
    mw_db_column column = {.name = mw_strdup(&db->arena, name), .declared = mw_strdup(&db->arena, declared)};
    if (db->profile->type_rules) {
        mw_db_classify(&db->arena, db->profile->type_rules, &column);
        column.datatype = (mw_datatype){.type = column.storage.has_zone ? column.datatype.type : type_of(type)};
    } else {
        mw_db_classify_by_affinity(&column);
    }
    column.is_padded = column.datatype.type == MW_DECIMAL && size > MW_DECIMAL_DIGITS && scale >= PADDED_SCALE;
    MW_PUSH(&db->arena, &self->base.columns, column);
    MW_PUSH(&db->arena, &self->fetch_as, c_type_of(&db->profile->odbc, type));
    return MW_OK;
}

/* The double that has the fewest digits which tell this float from all others. */
static double widen(float real)
{
    char text[sizeof "-1.23456789e+38"];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, (double)real);
        if (strtof(text, NULL) == real)
            break;
    }
    return strtod(text, NULL);
}

static mw_status take_number(mw_odbc_statement *self, SQLUSMALLINT number, SQLSMALLINT c_type, mw_value *value,
                             mw_error *error)
{
    union {
        SQLCHAR bit;
        float single;
        double real;
    } got = {0};
    SQLLEN size = 0;
    MW_TRY(mw_odbc_checked(self, SQLGetData(self->handle, number, c_type, &got, sizeof got, &size), error));
    double real = c_type == SQL_C_FLOAT ? widen(got.single) : got.real;
    *value = size == SQL_NULL_DATA ? mw_null() : c_type == SQL_C_BIT ? mw_integer(got.bit) : mw_double(real);
    if (value->type == MW_DOUBLE && !isfinite(real)) {
        const char *word = isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity";
        mw_buf_add_text(&self->row, word);
        *value = mw_string(mw_str_of(word));
    }
    return MW_OK;
}

/* Turns the end of the row, from `start`, into UTF-8. Half a pair becomes a byte that is not. */
static void narrow(mw_buf *row, size_t start)
{
    size_t count = (row->size - start) / sizeof(SQLWCHAR);
    SQLWCHAR *wide = mw_calloc(count + 1, sizeof *wide);
    memcpy(wide, row->data + start, count * sizeof *wide);
    row->size = start;
    for (const SQLWCHAR *unit = wide; unit < wide + count; unit++) {
        int32_t character = *unit, half = character & ~HALF_MASK;
        if (half == HIGH_HALF && (unit[1] & ~HALF_MASK) == LOW_HALF)
            mw_utf8_add(row, FIRST_PAIRED + ((character & HALF_MASK) << HALF_BITS | (*++unit & HALF_MASK)));
        else if (half == HIGH_HALF || half == LOW_HALF)
            mw_buf_add_byte(row, '\xff');
        else
            mw_utf8_add(row, character);
    }
    free(wide);
}

/* Appends the value's bytes to the row, and leaves its `data` to be set once the row has stopped growing. */
static mw_status take_bytes(mw_odbc_statement *self, SQLUSMALLINT number, SQLSMALLINT c_type, mw_value *value,
                            mw_error *error)
{
    size_t start = self->row.size, terminator = c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : c_type == SQL_C_CHAR;
    for (size_t room = PIECE_SIZE;; room *= 2) {
        SQLLEN left = 0;
        SQLRETURN code = SQLGetData(self->handle, number, c_type, mw_buf_reserve(&self->row, room + terminator),
                                    (SQLLEN)(room + terminator), &left);
        if (code == SQL_NO_DATA)
            break;
        if (code != SQL_SUCCESS_WITH_INFO) /* which says that there is more */
            MW_TRY(mw_odbc_checked(self, code, error));
        if (left == SQL_NULL_DATA) {
            *value = mw_null();
            return MW_OK;
        }
        bool is_last = left != SQL_NO_TOTAL && (size_t)left <= room;
        self->row.size += is_last ? (size_t)left : room;
        if (is_last)
            break;
    }
    if (c_type == SQL_C_WCHAR)
        narrow(&self->row, start);
    *value = (mw_value){.type = c_type == SQL_C_BINARY ? MW_BINARY : MW_STRING, .text.size = self->row.size - start};
    return MW_OK;
}

mw_status mw_odbc_take_row(mw_odbc_statement *self, mw_value *values, mw_error *error)
{
    self->row.size = 0;
    for (size_t i = 0; i < self->fetch_as.count; i++) {
        SQLSMALLINT c_type = self->fetch_as.items[i];
        bool is_number = c_type == SQL_C_BIT || c_type == SQL_C_FLOAT || c_type == SQL_C_DOUBLE;
        MW_TRY((is_number ? take_number : take_bytes)(self, (SQLUSMALLINT)(i + 1), c_type, &values[i], error));
    }
    const char *next = mw_buf_str(&self->row).data;
    for (size_t i = 0; i < self->fetch_as.count; i++) {
        if (mw_type_has_bytes(values[i].type)) {
            values[i].text.data = next;
            next += values[i].text.size;
        }
    }
    return MW_OK;
}
