/* Answers questions about tables through ODBC's own catalogue functions. */
#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/odbc/statement.h"

#include <stdlib.h>

/* The columns of those functions' results, from 0. */
enum { CATALOG, SCHEMA, TABLE, COLUMN, TYPE_CODE, TYPE_NAME, SIZE, DIGITS = 8, NULLABLE = 10, DEFAULT_VALUE = 12 };
enum { INDEX_NAME = 5, INDEX_COLUMN = 8, INDEX_FILTER = 12 };
enum { CHILD_SCHEMA = 5, CHILD_TABLE, CHILD_COLUMN, PLACE_IN_KEY, DELETE_RULE = 10, MOST_COLUMNS = 13 };
enum { INFO_NAME, INFO_CODE, INFO_SIZE, INFO_PARAMETERS = 5, INFO_NUMBERS_ITSELF = 11 };
enum { DECIMAL_BASE = 10 };

typedef struct result_row {
    const char *text[MOST_COLUMNS];
} result_row;
typedef MW_VEC(result_row) result_rows;

typedef struct catalogue_call {
    mw_db *db;
    const mw_db_table_name *name;
    mw_db_answers *answers;
    mw_error *error;
    mw_odbc_statement *statement;
} catalogue_call;

#define TEXT(text) (SQLCHAR *)(text), (SQLSMALLINT)((text) ? SQL_NTS : 0)
#define THE_TABLE(self) TEXT((self)->name->catalog), TEXT((self)->name->schema), TEXT((self)->name->table)

static mw_status begin(catalogue_call *self)
{
    self->statement = mw_odbc_new_statement(self->db, NULL, 0);
    return mw_odbc_prepare(self->statement, self->error);
}

static mw_status collect(catalogue_call *self, SQLRETURN code, result_rows *rows)
{
    mw_arena *arena = &self->db->arena;
    mw_db_statement *result = &self->statement->base;
    mw_status status = mw_odbc_checked(self->statement, code, self->error);
    if (status == MW_OK)
        status = mw_odbc_describe(self->statement, self->error);
    mw_value *values = MW_NEW_ARRAY(arena, mw_value, MW_MAX(result->columns.count, MOST_COLUMNS));
    while (status == MW_OK && (status = mw_db_fetch(result, values, self->error)) == MW_OK) {
        result_row row;
        for (size_t i = 0; i < MOST_COLUMNS; i++)
            row.text[i] = mw_db_text_of(arena, &values[i]);
        MW_PUSH(arena, rows, row);
    }
    mw_db_release(result);
    return status == MW_END ? MW_OK : status;
}

static long number_in(const char *text)
{
    return text ? strtol(text, NULL, DECIMAL_BASE) : -1;
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* A pattern's underscore matches any character, so `exact` is the one schema that counts; or NULL. */
static mw_status list_tables_in(catalogue_call *self, const char *pattern, const char *exact)
{
    result_rows rows = {0};
    MW_TRY(begin(self));
    MW_TRY(collect(
        self, SQLTables(self->statement->handle, TEXT(self->name->catalog), TEXT(pattern), TEXT("%"), NULL, 0), &rows));
    MW_EACH (row, &rows) {
        const char *schema = row->text[SCHEMA] ?: row->text[CATALOG];
        if (!exact || is_same(schema, exact))
            MW_PUSH(&self->db->arena, self->answers, {{pattern ? schema : NULL, row->text[TABLE]}});
    }
    return MW_OK;
}

/* ODBC cannot say which schemas need no naming. Where the profile cannot either, the tables' schemas stay unknown. */
static mw_status list_tables(catalogue_call *self)
{
    const char *ask_schemas = self->db->profile->odbc.ask_schemas;
    if (self->name->schema || !ask_schemas)
        return list_tables_in(self, self->name->schema ? "%" : NULL, NULL);
    mw_db_answers schemas = {0};
    MW_TRY(mw_db_ask_all(self->db, ask_schemas, NULL, 0, &schemas, self->error));
    MW_EACH (schema, &schemas)
        MW_TRY(schema->text[0] ? list_tables_in(self, schema->text[0], schema->text[0]) : MW_OK);
    return MW_OK;
}

/* ODBC's types: their standard names, and what stands in brackets after any name for them. */
static const struct odbc_type {
    const char *name;
    enum { NOTHING, LENGTH, DIGITS_OF_A_SECOND, PRECISION_AND_SCALE } numbers;
    SQLSMALLINT codes[4];
} odbc_types[] = {
    {"varchar", LENGTH, {SQL_CHAR, SQL_VARCHAR, SQL_WCHAR, SQL_WVARCHAR}},
    {"varchar", NOTHING, {SQL_LONGVARCHAR, SQL_WLONGVARCHAR}},
    {"varbinary", LENGTH, {SQL_BINARY, SQL_VARBINARY}},
    {"varbinary", NOTHING, {SQL_LONGVARBINARY}},
    {"bit", NOTHING, {SQL_BIT}},
    {"integer", NOTHING, {SQL_TINYINT, SQL_SMALLINT, SQL_INTEGER}},
    {"bigint", NOTHING, {SQL_BIGINT}},
    {"decimal", PRECISION_AND_SCALE, {SQL_DECIMAL, SQL_NUMERIC}},
    {"real", NOTHING, {SQL_REAL}},
    {"double", NOTHING, {SQL_FLOAT, SQL_DOUBLE}},
    {"date", NOTHING, {SQL_TYPE_DATE}},
    {"time", DIGITS_OF_A_SECOND, {SQL_TYPE_TIME}},
    {"timestamp", DIGITS_OF_A_SECOND, {SQL_TYPE_TIMESTAMP}},
};

static const struct odbc_type *odbc_type_of(long code)
{
    for (const struct odbc_type *type = odbc_types; code && type < odbc_types + MW_COUNT(odbc_types); type++)
        for (size_t i = 0; i < MW_COUNT(type->codes); i++)
            if (type->codes[i] == code)
                return type;
    return NULL;
}

/* A name that the profile does not know could mean anything, so ODBC's takes its place. A product's own type has the
 * digits of a second if it is a time, and otherwise a size. */
static const char *declaration(mw_db *db, const char *const *column)
{
    mw_arena *arena = &db->arena;
    const char *name = column[TYPE_NAME] ?: "", *size = column[SIZE], *digits = column[DIGITS];
    const struct odbc_type *type = odbc_type_of(column[TYPE_CODE] ? number_in(column[TYPE_CODE]) : 0);
    mw_db_column known = {.declared = name};
    if (!mw_db_classify(arena, db->profile->type_rules, &known) && type)
        name = type->name;
    bool is_time = known.storage.form == MW_DB_TIME || known.storage.form == MW_DB_TIMESTAMP;
    int numbers = type ? (int)type->numbers : is_time ? DIGITS_OF_A_SECOND : LENGTH;
    const char *gap = strstr(name, " ()"); /* which shows where a size would stand */
    name = gap ? mw_printf(arena, "%.*s%s", (int)(gap - name), name, gap + strlen(" ()")) : name;
    if (strchr(name, '('))
        return name;
    if (numbers == LENGTH && number_in(size) > 0)
        return mw_printf(arena, "%s(%s)", name, size);
    if (numbers == DIGITS_OF_A_SECOND && digits)
        return mw_printf(arena, "%s(%s)", name, digits);
    return numbers == PRECISION_AND_SCALE && size && digits ? mw_printf(arena, "%s(%s,%s)", name, size, digits) : name;
}

/* What a query of the table shows, in the shape of the catalogue's rows. It cannot show which columns need a value. */
static mw_status describe_columns(catalogue_call *self, result_rows *rows)
{
    mw_arena *arena = &self->db->arena;
    mw_db_statement *shape = NULL;
    MW_TRY(mw_db_query(self->db, mw_printf(arena, "SELECT * FROM %s WHERE 1 = 0", self->name->quoted), NULL, 0, &shape,
                       self->error));
    for (size_t i = 0; i < shape->columns.count; i++) {
        SQLSMALLINT code = 0, digits = 0, unused = 0;
        SQLULEN size = 0;
        SQLDescribeCol(((mw_odbc_statement *)shape)->handle, i + 1, NULL, 0, &unused, &code, &size, &digits, &unused);
        MW_PUSH(arena, rows,
                {{[COLUMN] = shape->columns.items[i].name,
                  [TYPE_CODE] = mw_printf(arena, "%d", code),
                  [TYPE_NAME] = shape->columns.items[i].declared,
                  [SIZE] = mw_printf(arena, "%lu", size),
                  [DIGITS] = mw_printf(arena, "%d", digits)}});
    }
    mw_db_release(shape);
    return MW_OK;
}

/* The catalogue may have nothing for a synonym, or the columns of several schemas' tables. */
static mw_status find_columns(catalogue_call *self, result_rows *rows)
{
    result_rows all = {0};
    MW_TRY(begin(self));
    MW_TRY(collect(self, SQLColumns(self->statement->handle, THE_TABLE(self), TEXT("%")), &all));
    bool is_one_table = true;
    MW_EACH (row, &all) {
        const char *schema = row->text[SCHEMA] ?: row->text[CATALOG];
        if (!is_same(row->text[TABLE], self->name->table) || !is_same(schema, self->name->schema ?: schema))
            continue;
        MW_PUSH(&self->db->arena, rows, *row);
        is_one_table &= is_same(row->text[SCHEMA], rows->items->text[SCHEMA]) &&
                        is_same(row->text[CATALOG], rows->items->text[CATALOG]);
    }
    if (rows->count && is_one_table)
        return MW_OK;
    rows->count = 0;
    return describe_columns(self, rows);
}

static mw_status list_columns(catalogue_call *self)
{
    result_rows rows = {0};
    MW_TRY(find_columns(self, &rows));
    MW_EACH (row, &rows) {
        bool has_default = row->text[DEFAULT_VALUE];
        MW_PUSH(&self->db->arena, self->answers,
                {{row->text[COLUMN], declaration(self->db, row->text),
                  number_in(row->text[NULLABLE]) == SQL_NO_NULLS ? "1" : "0", has_default ? "1" : "0"}});
    }
    return MW_OK;
}

/* Whether all the rows are of one schema's table, which is not certain when its name has none. */
static bool are_of_one_table(const result_rows *rows)
{
    MW_EACH (row, rows)
        if (!is_same(row->text[SCHEMA], rows->items->text[SCHEMA]))
            return false;
    return true;
}

/* Not every driver has these two functions, and a load can do without keys. */
static mw_status list_keys(catalogue_call *self)
{
    result_rows primary = {0}, unique = {0};
    MW_TRY(begin(self));
    collect(self, SQLPrimaryKeys(self->statement->handle, THE_TABLE(self)), &primary);
    primary.count = are_of_one_table(&primary) ? primary.count : 0;
    MW_EACH (row, &primary)
        MW_PUSH(&self->db->arena, self->answers, {{NULL, row->text[COLUMN], "1"}});
    MW_TRY(begin(self));
    collect(self, SQLStatistics(self->statement->handle, THE_TABLE(self), SQL_INDEX_UNIQUE, SQL_QUICK), &unique);
    unique.count = are_of_one_table(&unique) ? unique.count : 0;
    MW_EACH (row, &unique)
        if (row->text[INDEX_NAME] && !row->text[INDEX_FILTER])
            MW_PUSH(&self->db->arena, self->answers, {{row->text[INDEX_NAME], row->text[INDEX_COLUMN], "0"}});
    return MW_OK;
}

static mw_status list_dependents(catalogue_call *self)
{
    result_rows rows = {0};
    MW_TRY(begin(self));
    MW_TRY(collect(self, SQLForeignKeys(self->statement->handle, THE_TABLE(self), NULL, 0, NULL, 0, NULL, 0), &rows));
    MW_EACH (row, &rows) {
        long rule = number_in(row->text[DELETE_RULE]);
        bool acts = rule == SQL_CASCADE || rule == SQL_SET_NULL || rule == SQL_SET_DEFAULT;
        if (acts && number_in(row->text[PLACE_IN_KEY]) == 1)
            MW_PUSH(&self->db->arena, self->answers,
                    {{row->text[CHILD_SCHEMA], row->text[CHILD_TABLE], row->text[CHILD_COLUMN]}});
    }
    const char *ask_triggers = self->db->profile->odbc.ask_triggers;
    if (!ask_triggers)
        return MW_OK;
    mw_db_reading query = mw_db_fill_question(self->db, ask_triggers, self->name);
    return mw_db_ask_all(self->db, query.sql, query.cells, query.cell_count, self->answers, self->error);
}

mw_status mw_odbc_look_up(mw_db *db, mw_db_question question, const mw_db_table_name *name, mw_db_answers *answers,
                          mw_error *error)
{
    static mw_status (*const ways[MW_DB_QUESTIONS])(catalogue_call *) = {[MW_DB_ASK_TABLES] = list_tables,
                                                                         [MW_DB_ASK_COLUMNS] = list_columns,
                                                                         [MW_DB_ASK_KEYS] = list_keys,
                                                                         [MW_DB_ASK_DEPENDENTS] = list_dependents};
    catalogue_call self = {.db = db, .name = name, .answers = answers, .error = error};
    return ways[question] ? ways[question](&self) : MW_OK;
}

static const char *type_name(catalogue_call *self, const result_rows *types, SQLSMALLINT code, const char *otherwise,
                             const char *numbers, unsigned *size)
{
    MW_EACH (type, types) {
        const char *name = type->text[INFO_NAME];
        if (number_in(type->text[INFO_CODE]) != code || !name || strpbrk(name, "%(") ||
            number_in(type->text[INFO_NUMBERS_ITSELF]) == SQL_TRUE)
            continue;
        if (size && number_in(type->text[INFO_SIZE]) > 0)
            *size = (unsigned)MW_MIN(number_in(type->text[INFO_SIZE]), *size);
        return mw_printf(&self->db->arena, "%s%s", name, type->text[INFO_PARAMETERS] ? numbers : "");
    }
    return otherwise;
}

/* The first that the driver lists for a code is the nearest to it. */
static void learn_types(catalogue_call *self, const result_rows *types, mw_db_type_names *names)
{
    names->decimal = type_name(self, types, SQL_DECIMAL, NULL, "", &names->decimal_digits)
                         ?: type_name(self, types, SQL_NUMERIC, names->decimal, "", &names->decimal_digits);
    names->integer = type_name(self, types, SQL_BIGINT, names->integer, "", NULL);
    names->real = type_name(self, types, SQL_DOUBLE, names->real, "", NULL);
    names->date = type_name(self, types, SQL_TYPE_DATE, names->date, "", NULL);
    names->datetime = type_name(self, types, SQL_TYPE_TIMESTAMP, names->datetime, "", NULL);
    names->short_text = type_name(self, types, SQL_VARCHAR, names->short_text, "(%u)", &names->longest_short);
    names->text = type_name(self, types, SQL_LONGVARCHAR,
                            mw_printf(&self->db->arena, names->short_text, names->longest_short), "", NULL);
    names->short_binary = type_name(self, types, SQL_VARBINARY, NULL, "(%u)", NULL);
    names->binary = type_name(self, types, SQL_LONGVARBINARY, names->binary, "", NULL);
}

mw_status mw_odbc_complete_profile(mw_db *db, mw_error *error)
{
    catalogue_call self = {.db = db, .error = error};
    mw_db_profile *profile = MW_NEW(&db->arena, mw_db_profile);
    *profile = *db->profile;
    db->profile = profile;
    MW_TRY(begin(&self));
    profile->odbc.lacks_arrays =
        SQLSetStmtAttr(self.statement->handle, SQL_ATTR_PARAMSET_SIZE, mw_odbc_number(2), 0) != SQL_SUCCESS;
    mw_db_release(&self.statement->base);
    result_rows types = {0};
    MW_TRY(begin(&self));
    if (collect(&self, SQLGetTypeInfo(self.statement->handle, SQL_ALL_TYPES), &types) == MW_OK)
        learn_types(&self, &types, &profile->type_names);
    return MW_OK;
}
