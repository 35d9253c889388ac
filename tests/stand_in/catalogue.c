/* ODBC's catalogue functions, as queries of SQLite's own catalogue. Names must be spelt exactly. */
#include "tests/stand_in/stand_in.h"

#define IN_THE_CATALOG " AND t.catalog IS ifnull(?3, setting('catalog'))"
#define IS_LIKE_THE_TABLE                                                                                              \
    "t.schema LIKE ifnull(?1, '%') ESCAPE '\\' AND t.name LIKE ifnull(?2, '%') ESCAPE '\\'" IN_THE_CATALOG
#define IS_THE_TABLE "t.schema = ifnull(?1, t.schema) AND t.name = ifnull(?2, t.name)" IN_THE_CATALOG

static const char views[] =
    "PRAGMA case_sensitive_like = ON;"
    "CREATE TEMP VIEW tables AS SELECT name AS stored, upper(type) AS type,"
    " iif(name GLOB 'ARCHIVE.*', 'ARCHIVE', setting('catalog')) AS catalog,"
    " iif(name GLOB 'OTHER.*', 'OTHER', setting('schema')) AS schema, substr(name, instr(name, '.') + 1) AS name"
    " FROM main.sqlite_schema WHERE type = 'table' AND name <> 'procedures' UNION ALL"
    " SELECT NULL, 'SYNONYM', setting('catalog'), setting('schema'), setting('synonym') WHERE setting('synonym') > '';"
    "CREATE TEMP VIEW triggers AS SELECT t.schema, t.name AS table_name, s.name, s.sql,"
    " iif(s.sql LIKE '%AFTER DELETE%', 'DELETE', 'INSERT') AS event FROM main.sqlite_schema s, tables t"
    " WHERE s.type = 'trigger' AND s.tbl_name = stored COLLATE NOCASE;"
    "CREATE TEMP VIEW columns AS SELECT t.catalog, t.schema, t.name, stored, c.name AS column_name, cid + 1 AS place,"
    " c.type AS declaration, about(c.type, 'code') AS code, about(c.type, 'name') AS type_name,"
    " about(c.type, 'size') AS size, about(c.type, 'scale') AS scale, about(c.type, 'code page') AS code_page,"
    " c.\"notnull\" AS is_required, dflt_value, pk FROM tables t, pragma_table_info(stored) c";

int described_size(const struct column *column)
{
    if (column->type->family != MOMENT)
        return column->size;
    return column->type->ticks_a_minute == 1 ? 16 : 19 + (column->scale ? column->scale + 1 : 0);
}

const char *described_name(const struct vendor *vendor, mw_arena *arena, const struct column *column)
{
    const char *name = column->type->shown_as ? column->type->shown_as : column->type->name;
    return vendor == &sql_server && column->is_generated ? mw_printf(arena, "%s identity", name) : name;
}

static void give_setting(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const struct session *self = sqlite3_user_data(context);
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    const struct vendor *vendor = self->base.vendor;
    sqlite3_result_text(context,
                        strcmp(name, "schema") == 0    ? vendor->schema
                        : strcmp(name, "catalog") == 0 ? vendor->catalog
                        : strcmp(name, "synonym") == 0 ? self->synonym
                                                       : self->code_page,
                        -1, NULL);
}

static void give_transaction(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    const struct session *self = sqlite3_user_data(context);
    bool has_one = self->base.vendor == &oracle ? sqlite3_txn_state(self->store, NULL) == SQLITE_TXN_WRITE
                                                : !sqlite3_get_autocommit(self->store);
    if (has_one)
        sqlite3_result_int(context, self->transaction);
}

static void give_depth(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    const struct session *self = sqlite3_user_data(context);
    sqlite3_result_int(context, !sqlite3_get_autocommit(self->store) + self->is_nested);
}

/* about(declaration, topic) */
static void give_fact(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const struct session *self = sqlite3_user_data(context);
    mw_arena arena = {0};
    struct column column = column_of(self, &arena, (const char *)sqlite3_value_text(arguments[0]));
    const char *topic = (const char *)sqlite3_value_text(arguments[1]);
    if (!column.type)
        sqlite3_result_null(context);
    else if (strcmp(topic, "name") == 0)
        sqlite3_result_text(context, mw_strdup(&arena, described_name(self->base.vendor, &arena, &column)), -1,
                            SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
    else if (strcmp(topic, "code page") == 0)
        sqlite3_result_text(context, column.code_page ? column.code_page : self->code_page, -1, NULL);
    else
        sqlite3_result_int(context, strcmp(topic, "code") == 0    ? column.type->code
                                    : strcmp(topic, "size") == 0  ? described_size(&column)
                                    : strcmp(topic, "scale") == 0 ? column.scale
                                                                  : column.is_generated);
    mw_arena_free(&arena);
}

void add_catalogue(struct session *self)
{
    sqlite3_create_function(self->store, "setting", 1, SQLITE_UTF8, self, give_setting, NULL, NULL);
    sqlite3_create_function(self->store, "transaction_id", 0, SQLITE_UTF8, self, give_transaction, NULL, NULL);
    sqlite3_create_function(self->store, "about", 2, SQLITE_UTF8, self, give_fact, NULL, NULL);
    sqlite3_create_function(self->store, "transaction_depth", 0, SQLITE_UTF8, self, give_depth, NULL, NULL);
    sqlite3_exec(self->store, views, NULL, NULL, NULL);
    sqlite3_exec(self->store, self->base.vendor->dictionary, NULL, NULL, NULL);
}

static struct value name_value(statement *self, const SQLCHAR *name, SQLSMALLINT size)
{
    if (!name)
        return (struct value){.kind = IS_NULL};
    mw_str text = size == SQL_NTS ? mw_str_of((const char *)name) : (mw_str){(const char *)name, size};
    return (struct value){IS_TEXT, .text = {mw_str_copy(&self->scratch, text), text.size}};
}

static SQLRETURN list(statement *self, const char *sql, const struct value *names)
{
    if (self->base.vendor->has_one_result && self->session->reading)
        return report(&self->base, BUSY, NULL);
    self->session->reading = self;
    enum fault fault = run_in_store(self, sql, names);
    return report(&self->base, fault, self->results.items[0].problem.detail);
}

#define TABLE_ARGUMENTS                                                                                                \
    SQLHSTMT any, SQLCHAR *catalog, SQLSMALLINT catalog_size, SQLCHAR *schema, SQLSMALLINT schema_size,                \
        SQLCHAR *table, SQLSMALLINT table_size
#define LIST(sql)                                                                                                      \
    (forget_results(any),                                                                                              \
     list(any, sql,                                                                                                    \
          (struct value[]){name_value(any, schema, schema_size), name_value(any, table, table_size),                   \
                           name_value(any, catalog, catalog_size)}))

SQLRETURN SQLTables(TABLE_ARGUMENTS, SQLCHAR *types, SQLSMALLINT types_size)
{
    (void)types, (void)types_size;
    return LIST("SELECT catalog, schema, name, type, NULL FROM tables t WHERE " IS_LIKE_THE_TABLE);
}

SQLRETURN SQLColumns(TABLE_ARGUMENTS, SQLCHAR *name, SQLSMALLINT name_size)
{
    (void)name, (void)name_size;
    return LIST("SELECT catalog, schema, name, column_name, code, type_name, size, NULL, scale, 10, NOT is_required,"
                " NULL, iif(about(declaration, 'generated'), NULL, dflt_value), code, NULL, NULL, place,"
                " iif(is_required, 'NO', 'YES') FROM columns t WHERE " IS_LIKE_THE_TABLE);
}

SQLRETURN SQLPrimaryKeys(TABLE_ARGUMENTS)
{
    return LIST("SELECT catalog, schema, name, column_name, pk, 'PK' FROM columns t WHERE pk AND " IS_THE_TABLE
                " ORDER BY schema, pk");
}

/* The first row is about the table itself. */
SQLRETURN SQLStatistics(TABLE_ARGUMENTS, SQLUSMALLINT unique, SQLUSMALLINT accuracy)
{
    (void)unique, (void)accuracy;
    return LIST("SELECT catalog, schema, name, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL FROM tables t"
                " WHERE " IS_THE_TABLE " UNION ALL SELECT catalog, t.schema, t.name, 0, NULL, i.name, 3, seqno + 1,"
                " c.name, 'A', NULL, NULL, NULL FROM tables t, pragma_index_list(stored) i,"
                " pragma_index_info(i.name) c WHERE i.\"unique\" AND " IS_THE_TABLE);
}

/* Only the keys that refer to a table. */
SQLRETURN SQLForeignKeys(TABLE_ARGUMENTS, SQLCHAR *child_catalog, SQLSMALLINT child_catalog_size, SQLCHAR *child_schema,
                         SQLSMALLINT child_schema_size, SQLCHAR *child, SQLSMALLINT child_size)
{
    (void)child_catalog, (void)child_catalog_size, (void)child_schema, (void)child_schema_size;
    (void)child, (void)child_size;
    return LIST("SELECT t.catalog, t.schema, t.name, k.\"to\", c.catalog, c.schema, c.name, k.\"from\", seq + 1, 3,"
                " CASE on_delete WHEN 'CASCADE' THEN 0 WHEN 'SET NULL' THEN 2 WHEN 'SET DEFAULT' THEN 4 ELSE 3 END,"
                " 'FK' || id, 'PK', 7 FROM tables t, tables c, pragma_foreign_key_list(c.stored) k"
                " WHERE k.\"table\" = t.stored COLLATE NOCASE AND " IS_THE_TABLE);
}

SQLRETURN SQLGetTypeInfo(SQLHSTMT any, SQLSMALLINT code)
{
    (void)code;
    statement *self = any;
    mw_buf sql = {0};
    forget_results(self);
    for (const column_type *type = self->base.vendor->types; type->name; type++)
        mw_buf_printf(&sql, "%s ('%s', %d, %d, NULL, NULL, %s, 1, 1, 3, 0, 0, 0)", sql.size ? "," : "VALUES",
                      type->name, type->code, type->most_size ? type->most_size : type->size,
                      type->most_size ? "'size'" : "NULL");
    return list(self, mw_buf_finish(&sql, &self->scratch), NULL);
}
