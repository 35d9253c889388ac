/* Matches a mapping's names against those that the database has. */
#include "engine/io/database/catalogue.h"

#include "engine/base/name.h"

#include <stdlib.h>
#include <strings.h>

typedef struct table_name {
    const char *parts[MW_DB_TABLE + 1]; /* NULL where it is left out */
} table_name;

static table_name split(mw_arena *arena, const char *text)
{
    table_name name = {0};
    mw_buf part = {0};
    for (bool is_quoted = false; *text; text++) {
        if (*text == '"' && is_quoted && text[1] == '"') {
            mw_buf_add_byte(&part, *text++);
        } else if (*text == '"' && (is_quoted || !part.size)) {
            is_quoted = !is_quoted;
        } else if (*text == '.' && !is_quoted && !name.parts[MW_DB_CATALOG]) {
            name.parts[MW_DB_CATALOG] = name.parts[MW_DB_SCHEMA];
            name.parts[MW_DB_SCHEMA] = mw_buf_finish(&part, arena);
        } else {
            mw_buf_add_byte(&part, *text);
        }
    }
    name.parts[MW_DB_TABLE] = mw_buf_finish(&part, arena);
    return name;
}

bool mw_db_may_be_same_table(const char *a, const char *b)
{
    mw_arena arena = {0};
    table_name first = split(&arena, a), second = split(&arena, b);
    bool agree = true;
    for (size_t i = 0; i < MW_COUNT(first.parts); i++)
        agree &= !first.parts[i] || !second.parts[i] || mw_name_equal(first.parts[i], second.parts[i]);
    mw_arena_free(&arena);
    return agree;
}

static const char *join(mw_db *db, const table_name *name)
{
    mw_buf sql = {0};
    for (size_t i = 0; i < MW_COUNT(name->parts); i++) {
        if (name->parts[i]) {
            mw_buf_repeat(&sql, '.', sql.size > 0);
            mw_db_add_name(db, &sql, name->parts[i]);
        }
    }
    return mw_buf_finish(&sql, &db->arena);
}

typedef struct search {
    table_name wanted, found;
    const char *rival; /* another table that is as near as `found` */
    bool is_exact;
    const char *schema; /* as the database spells the wanted one */
    mw_nearest nearest;
} search;

static const char *text_of(mw_arena *arena, const mw_value *value)
{
    return value->type == MW_STRING && value->text.size ? mw_str_copy(arena, value->text) : NULL;
}

static void consider(search *self, mw_arena *arena, const mw_value *row)
{
    const char *schema = self->wanted.parts[MW_DB_SCHEMA], *table = self->wanted.parts[MW_DB_TABLE];
    const char *its_table = text_of(arena, &row[MW_DB_TABLE]), *its_schema = text_of(arena, &row[MW_DB_SCHEMA]);
    its_schema = its_schema ? its_schema : text_of(arena, &row[MW_DB_CATALOG]); /* MariaDB has only catalogues */
    if (!its_table || (schema && !(its_schema && mw_name_equal(schema, its_schema))))
        return;
    if (schema && (!self->schema || strcmp(schema, its_schema) == 0))
        self->schema = its_schema;
    mw_nearest_offer(&self->nearest, its_table);
    if (self->is_exact || !mw_name_equal(table, its_table))
        return;
    const char *earlier = self->found.parts[MW_DB_TABLE];
    if (earlier && (schema || strcmp(earlier, its_table) != 0))
        self->rival = earlier;
    self->is_exact = strcmp(table, its_table) == 0 && (!schema || strcmp(schema, its_schema) == 0);
    self->found = (table_name){{self->wanted.parts[MW_DB_CATALOG], schema ? its_schema : NULL, its_table}};
}

mw_status mw_db_find_table(mw_db *db, const char *name, const char **quoted, mw_error *error)
{
    search self = {.wanted = split(&db->arena, name)};
    self.nearest.wanted = self.wanted.parts[MW_DB_TABLE];
    mw_db_statement *tables = NULL;
    MW_TRY(db->driver->list_tables(db, self.wanted.parts[MW_DB_SCHEMA], &tables, error));
    mw_value *row = MW_NEW_ARRAY(&db->arena, mw_value, MW_MAX(tables->columns.count, MW_COUNT(self.found.parts)));
    mw_status status = MW_OK;
    while ((status = db->driver->fetch(tables, row, error)) == MW_OK)
        consider(&self, &db->arena, row);
    mw_db_release(tables);
    if (status != MW_END)
        return status;

    if (!self.found.parts[MW_DB_TABLE]) {
        if (self.schema)
            self.wanted.parts[MW_DB_SCHEMA] = self.schema;
        *quoted = join(db, &self.wanted);
        mw_fail(error, "the database has no table \"%s\"%s", name, mw_nearest_phrase(&db->arena, &self.nearest));
        return MW_END;
    }
    if (self.rival && !self.is_exact)
        return mw_fail(error, "table \"%s\" could be \"%s\" or \"%s\"; spell it exactly", name, self.rival,
                       self.found.parts[MW_DB_TABLE]);
    *quoted = join(db, &self.found);
    return MW_OK;
}

static bool is_internal(const char *schema, const char *table)
{
    return strncmp(table, "sqlite_", strlen("sqlite_")) == 0 ||
           (schema && (strcmp(schema, "pg_catalog") == 0 || strcasecmp(schema, "information_schema") == 0));
}

/* The inverse of `split`. */
static const char *as_written(mw_arena *arena, const char *table)
{
    if (!strpbrk(table, ".\""))
        return table;
    mw_buf text = {0};
    mw_buf_add_byte(&text, '"');
    for (; *table; table++)
        mw_buf_repeat(&text, *table, *table == '"' ? 2 : 1);
    mw_buf_add_byte(&text, '"');
    return mw_buf_finish(&text, arena);
}

static int by_name(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

mw_status mw_db_table_names(mw_db *db, mw_arena *arena, mw_strings *names, mw_error *error)
{
    mw_db_statement *tables = NULL;
    MW_TRY(db->driver->list_tables(db, NULL, &tables, error));
    mw_value *row = MW_NEW_ARRAY(&db->arena, mw_value, MW_MAX(tables->columns.count, MW_DB_TABLE + 1));
    mw_status status = MW_OK;
    while ((status = db->driver->fetch(tables, row, error)) == MW_OK) {
        const char *table = text_of(arena, &row[MW_DB_TABLE]);
        if (table && !is_internal(text_of(arena, &row[MW_DB_SCHEMA]), table))
            MW_PUSH(arena, names, as_written(arena, table));
    }
    mw_db_release(tables);
    if (names->count)
        qsort((void *)names->items, names->count, sizeof *names->items, by_name);
    return status == MW_END ? MW_OK : status;
}

mw_status mw_db_describe_table(mw_db *db, const char *quoted, mw_db_statement **shape, mw_error *error)
{
    MW_TRY(mw_db_query(db, mw_printf(&db->arena, "SELECT * FROM %s WHERE 1 = 0", quoted), NULL, 0, shape, error));
    mw_db_release(*shape);
    return MW_OK;
}

typedef enum likeness { UNLIKE, AS_PORT_NAME, BUT_FOR_CASE, EXACT } likeness;

static likeness compare(mw_arena *arena, const char *column, const mw_port *port)
{
    const char *wanted = port->column ? port->column : port->name;
    if (mw_name_equal(column, wanted))
        return strcmp(column, wanted) == 0 ? EXACT : BUT_FOR_CASE;
    /* A port that passed through a file brings that file's heading, which need not be the table's. */
    if (port->column && port->element && mw_given(port->element, "column"))
        return UNLIKE;
    const char *name = mw_name_is_valid(column) ? column : mw_name_from_text(arena, mw_str_of(column));
    return mw_name_equal(name, port->name) ? AS_PORT_NAME : UNLIKE;
}

mw_status mw_db_find_column(const mw_db_statement *shape, const mw_port *port, const char *holder, size_t *index,
                            mw_error *error)
{
    mw_arena *arena = &shape->db->arena;
    mw_nearest nearest = {.wanted = port->column ? port->column : port->name};
    likeness best = UNLIKE;
    bool is_tied = false;
    for (size_t i = 0; i < shape->columns.count; i++) {
        likeness its = compare(arena, shape->columns.items[i].name, port);
        is_tied = its == best || (is_tied && its < best);
        if (its > best) {
            best = its;
            *index = i;
        }
    }
    if (best != UNLIKE && is_tied)
        return mw_fail(error, "%s has several columns named \"%s\"; give them different names", holder, nearest.wanted);
    if (best != UNLIKE)
        return MW_OK;
    MW_EACH (column, &shape->columns)
        mw_nearest_offer(&nearest, column->name);
    return mw_fail(error, "%s has no column \"%s\"%s", holder, nearest.wanted, mw_nearest_phrase(arena, &nearest));
}
