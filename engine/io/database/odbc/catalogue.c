/* Answers questions about tables through ODBC's own catalogue functions. */
#include "engine/io/database/odbc/statement.h"

#include <stdlib.h>

/* The columns of those functions' results, from 0. */
enum { CATALOG, SCHEMA, TABLE, COLUMN, TYPE_NAME = 5, SIZE, DIGITS = 8, NULLABLE = 10, DEFAULT_VALUE = 12 };
enum { INDEX_NAME = 5, INDEX_COLUMN = 8, INDEX_FILTER = 12 };
enum { CHILD_SCHEMA = 5, CHILD_TABLE, CHILD_COLUMN, PLACE_IN_KEY, DELETE_RULE = 10, MOST_COLUMNS = 13 };
enum { DECIMAL_BASE = 10 };

typedef struct result_row {
    const char *text[MOST_COLUMNS];
} result_row;
typedef MW_VEC(result_row) result_rows;

typedef struct inquiry {
    mw_db *db;
    const mw_db_table_name *name;
    mw_db_answers *answers;
    mw_error *error;
    mw_odbc_statement *statement;
} inquiry;

#define TEXT(text) (SQLCHAR *)(text), (SQLSMALLINT)((text) ? SQL_NTS : 0)
#define THE_TABLE(self) NULL, 0, TEXT((self)->name->schema), TEXT((self)->name->table)

static mw_status begin(inquiry *self)
{
    self->statement = mw_odbc_new_statement(self->db, NULL, 0);
    return mw_odbc_prepare(self->statement, self->error);
}

static mw_status collect(inquiry *self, SQLRETURN code, result_rows *rows)
{
    mw_arena *arena = &self->db->arena;
    mw_db_statement *result = &self->statement->base;
    MW_TRY(mw_odbc_checked(self->statement, code, self->error));
    MW_TRY(mw_odbc_describe(self->statement, self->error));
    mw_value *values = MW_NEW_ARRAY(arena, mw_value, MW_MAX(result->columns.count, MOST_COLUMNS));
    mw_status status;
    while ((status = mw_db_fetch(result, values, self->error)) == MW_OK) {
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

static mw_status list_tables(inquiry *self)
{
    result_rows rows = {0};
    const char *schemas = self->name->schema ? "%" : NULL;
    MW_TRY(begin(self));
    MW_TRY(collect(self, SQLTables(self->statement->handle, NULL, 0, TEXT(schemas), TEXT("%"), NULL, 0), &rows));
    MW_EACH (row, &rows)
        MW_PUSH(&self->db->arena, self->answers, {{row->text[SCHEMA] ?: row->text[CATALOG], row->text[TABLE]}});
    return MW_OK;
}

/* A decimal is declared by its size and digits, a time by its digits, and text by its size. */
static const char *declaration(mw_arena *arena, const char *const *column)
{
    const char *type = column[TYPE_NAME] ?: "";
    if (strchr(type, '(') || !column[SIZE])
        return type;
    if (strcasestr(type, "time"))
        return column[DIGITS] ? mw_printf(arena, "%s(%s)", type, column[DIGITS]) : type;
    if (column[DIGITS])
        return mw_printf(arena, "%s(%s,%s)", type, column[SIZE], column[DIGITS]);
    return strcasestr(type, "char") && number_in(column[SIZE]) > 0 ? mw_printf(arena, "%s(%s)", type, column[SIZE])
                                                                   : type;
}

static mw_status list_columns(inquiry *self)
{
    mw_arena *arena = &self->db->arena;
    result_rows rows = {0};
    MW_TRY(begin(self));
    MW_TRY(collect(self, SQLColumns(self->statement->handle, THE_TABLE(self), TEXT("%")), &rows));
    MW_EACH (row, &rows) {
        if (!row->text[TABLE] || strcmp(row->text[TABLE], self->name->table) != 0)
            continue; /* an underscore in the name matched any character */
        bool has_default = row->text[DEFAULT_VALUE] || strcasestr(row->text[TYPE_NAME] ?: "", "identity");
        MW_PUSH(arena, self->answers,
                {{row->text[COLUMN], declaration(arena, row->text),
                  number_in(row->text[NULLABLE]) == SQL_NO_NULLS ? "1" : "0", has_default ? "1" : "0"}});
    }
    return MW_OK;
}

/* Not every driver has these two functions, and a load can do without keys. */
static mw_status list_keys(inquiry *self)
{
    result_rows primary = {0}, unique = {0};
    MW_TRY(begin(self));
    collect(self, SQLPrimaryKeys(self->statement->handle, THE_TABLE(self)), &primary);
    MW_EACH (row, &primary)
        MW_PUSH(&self->db->arena, self->answers, {{NULL, row->text[COLUMN], "1"}});
    MW_TRY(begin(self));
    collect(self, SQLStatistics(self->statement->handle, THE_TABLE(self), SQL_INDEX_UNIQUE, SQL_QUICK), &unique);
    MW_EACH (row, &unique)
        if (row->text[INDEX_NAME] && !row->text[INDEX_FILTER])
            MW_PUSH(&self->db->arena, self->answers, {{row->text[INDEX_NAME], row->text[INDEX_COLUMN], "0"}});
    return MW_OK;
}

static mw_status list_dependents(inquiry *self)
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
    return MW_OK;
}

mw_status mw_odbc_look_up(mw_db *db, mw_db_question question, const mw_db_table_name *name, mw_db_answers *answers,
                          mw_error *error)
{
    static mw_status (*const ways[MW_DB_QUESTIONS])(inquiry *) = {[MW_DB_ASK_TABLES] = list_tables,
                                                                  [MW_DB_ASK_COLUMNS] = list_columns,
                                                                  [MW_DB_ASK_KEYS] = list_keys,
                                                                  [MW_DB_ASK_DEPENDENTS] = list_dependents};
    inquiry self = {.db = db, .name = name, .answers = answers, .error = error};
    return ways[question] ? ways[question](&self) : MW_OK;
}
