/* Ports from a table or a query. It only reads, and runs no pre-SQL. */
#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/database.h"
#include "engine/io/formats/database/query.h"
#include "engine/io/formats/database/table.h"

#include "engine/base/name.h"
#include "engine/io/guess/port_type.h"

static mw_status start_query(mw_db *db, const mw_db_endpoint *self, mw_db_statement **query, mw_error *error)
{
    if (self->query) {
        const mw_db_sql *sql = self->query;
        mw_db_reading reading = {
            .sql = sql->text, .cells = sql->cells.items, .cell_count = sql->cells.count, .most_rows = 1};
        return mw_db_read(db, reading, query, error);
    }
    if (!self->table || !*self->table)
        return mw_fail(error, "set a table or a query first");
    mw_db_table_name name;
    mw_status status = mw_db_find_table(db, self->table, &name, error);
    MW_TRY(status == MW_END ? MW_FAILED : status);
    return mw_db_read(db,
                      (mw_db_reading){.sql = mw_printf(&db->arena, "SELECT * FROM %s", name.quoted), .most_rows = 1},
                      query, error);
}

/* SQLite declares no type for a computed column, so its values must tell. Sets `is_untyped` for those. */
static mw_status learn_types(mw_db_statement *query, uint64_t rows, bool *is_untyped, mw_error *error)
{
    size_t count = query->columns.count;
    bool needs_values = false;
    for (size_t i = 0; i < count; i++)
        needs_values |= is_untyped[i] = query->columns.items[i].datatype.type == MW_NULL;
    mw_value *values = MW_NEW_ARRAY(&query->db->arena, mw_value, count);
    for (uint64_t row = 0; needs_values && (!rows || row < rows); row++) {
        mw_status status = mw_db_fetch(query, values, error);
        if (status != MW_OK)
            return status == MW_END ? MW_OK : status;
        for (size_t i = 0; i < count; i++) {
            mw_type *type = &query->columns.items[i].datatype.type;
            if (is_untyped[i] && !mw_type_common(*type, values[i].type, type))
                *type = MW_STRING;
        }
    }
    return MW_OK;
}

/* A target's port takes the type of its input rather than a guess. */
static void set_guessed_type(mw_document *document, mw_element *port, mw_type type)
{
    if (mw_kind_of(port->parent)->role != MW_SOURCE)
        return;
    mw_set(document, port, "type", mw_type_name(type == MW_NULL ? MW_STRING : type));
    mw_set(document, port, "guessed", type == MW_NULL || type == MW_STRING ? NULL : "true");
}

/* Adds the names of its columns, if there is one. */
static mw_status read_primary_key(mw_db *db, const char *name, mw_strings *columns, mw_error *error)
{
    mw_db_table table;
    mw_status status = mw_db_open_table(db, name, &table, error);
    MW_TRY(status == MW_END ? MW_FAILED : status);
    MW_EACH (key, &table.keys)
        for (size_t i = 0; key->is_primary && i < key->columns.count; i++)
            MW_PUSH(&db->arena, columns, table.columns.items[key->columns.items[i]].name);
    return MW_OK;
}

static void add_ports(mw_db_statement *query, const bool *is_untyped, const mw_strings *key, mw_document *document,
                      mw_element *element)
{
    mw_arena *arena = &query->db->arena;
    mw_strings names = {0};
    MW_EACH (column, &query->columns) {
        const char *name = mw_name_unique(arena, mw_name_from_text(arena, mw_str_of(column->name)), &names);
        MW_PUSH(arena, &names, name);
        mw_datatype datatype = column->datatype;
        mw_element *port = mw_add_child(document, element, "port");
        mw_set(document, port, "name", name);
        if (is_untyped[column - query->columns.items])
            set_guessed_type(document, port, datatype.type);
        else
            mw_set(document, port, "type", mw_type_name(datatype.type));
        if (datatype.precision)
            mw_set(document, port, "precision", mw_printf(arena, "%u", datatype.precision));
        if (datatype.has_scale)
            mw_set(document, port, "scale", mw_printf(arena, "%u", datatype.scale));
        if (strcmp(name, column->name) != 0)
            mw_set(document, port, "column", column->name);
        MW_EACH (part, key)
            if (strcmp(*part, column->name) == 0)
                mw_set(document, port, "key", "true");
        for (const mw_db_column *earlier = query->columns.items; earlier < column; earlier++)
            if (strcmp(earlier->name, column->name) == 0)
                mw_set(document, element, "columns", "by-position");
    }
}

static mw_status describe(const mw_node *node, mw_db *db, uint64_t rows, mw_db_statement **query, bool **is_untyped,
                          mw_error *error)
{
    MW_TRY(start_query(db, mw_db_endpoint_of(node), query, error));
    *is_untyped = MW_NEW_ARRAY(&db->arena, bool, (*query)->columns.count);
    return learn_types(*query, rows, *is_untyped, error);
}

mw_status mw_db_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                            mw_error *error)
{
    mw_db *db = NULL;
    mw_db_statement *query = NULL;
    bool *is_untyped = NULL;
    MW_TRY(mw_db_connect_node(node, MW_DB_READ, inference->cancel, &db, error));
    const char *table = mw_db_endpoint_of(node)->table;
    mw_strings key = {0};
    mw_status status = node->kind->role == MW_TARGET && table ? read_primary_key(db, table, &key, error) : MW_OK;
    if (status == MW_OK)
        status = describe(node, db, inference->rows, &query, &is_untyped, error);
    if (status == MW_OK)
        add_ports(query, is_untyped, &key, document, element);
    mw_db_disconnect(db);
    return status;
}

static mw_status widen(const mw_node *node, const mw_db_statement *query, mw_document *document, size_t *widened,
                       mw_error *error)
{
    const mw_ports *ports = &mw_endpoint_of(node)->ports;
    for (size_t i = 0; i < ports->count; i++) {
        const mw_port *port = ports->items[i];
        size_t column = i;
        if (!mw_db_endpoint_of(node)->is_by_position)
            MW_TRY(mw_db_find_column(query->db, &query->columns, port, "the query", &column, error));
        if (column >= query->columns.count || !mw_has_guessed_type(port->element))
            continue;
        mw_type type;
        if (!mw_type_common(port->datatype.type, query->columns.items[column].datatype.type, &type))
            type = MW_STRING;
        if (type == port->datatype.type)
            continue;
        set_guessed_type(document, mw_document_find(document, port->element->id), type);
        ++*widened;
    }
    return MW_OK;
}

mw_status mw_db_widen_ports(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                            size_t *widened, mw_error *error)
{
    mw_db *db = NULL;
    mw_db_statement *query = NULL;
    bool *is_untyped = NULL;
    MW_TRY(mw_db_connect_node(node, MW_DB_READ, cancel, &db, error));
    mw_status status = describe(node, db, rows, &query, &is_untyped, error);
    if (status == MW_OK)
        status = widen(node, query, document, widened, error);
    mw_db_disconnect(db);
    return status;
}
