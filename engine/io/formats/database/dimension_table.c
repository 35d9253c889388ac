#include "engine/io/formats/database/dimension_table.h"

#include "engine/io/formats/database/database.h"
#include "engine/io/formats/database/query.h"
#include "engine/io/formats/database/table.h"

#include <strings.h>

enum { USUAL_SECOND_DIGITS = 6, MOST_FLAG_VALUES = 20 };

static bool is_declared_as(const mw_db_column *column, const char *const *types)
{
    size_t size = strcspn(column->declared, "(");
    for (; *types; types++)
        if (strlen(*types) == size && strncasecmp(column->declared, *types, size) == 0)
            return true;
    return false;
}

static mw_column_spelling spelling_of(const mw_db *db, const mw_db_column *column)
{
    if (column->storage.form == MW_DB_FLAG || is_declared_as(column, MW_LIST("boolean", "bool")) ||
        strcasecmp(column->declared, "tinyint(1)") == 0)
        return MW_SPELT_BOOLEAN;
    if (column->datatype.type != MW_STRING || !db->profile->type_rules)
        return MW_SPELT_AS_GIVEN;
    if (is_declared_as(column, MW_LIST("character", "char", "nchar", "bpchar", "graphic")))
        return MW_SPELT_PADDED;
    if (is_declared_as(column, MW_LIST("uuid", "uniqueidentifier")))
        return MW_SPELT_UUID;
    if (column->storage.form == MW_DB_MONEY)
        return MW_SPELT_MONEY;
    if (column->storage.form == MW_DB_TIME)
        return column->storage.has_zone ? MW_SPELT_ITS_OWN_WAY : MW_SPELT_TIME;
    /* Any type that the profile does not know may respell. */
    bool is_unknown = column->storage.form == MW_DB_AS_GIVEN && !column->keeps_spelling;
    return is_unknown ? MW_SPELT_ITS_OWN_WAY : MW_SPELT_AS_GIVEN;
}

static int second_digits_of(const mw_db_storage *storage)
{
    if (storage->form != MW_DB_TIMESTAMP)
        return MW_ALL_SECOND_DIGITS;
    return storage->clock == MW_DB_300_TICKS ? 2 : MW_MIN(storage->limit, MW_ALL_SECOND_DIGITS);
}

static void add_columns(const mw_db *db, const mw_db_table *table, mw_arena *arena, mw_dimension *dimension)
{
    MW_EACH (column, &table->columns)
        MW_PUSH(arena, &dimension->columns,
                {.name = mw_strdup(arena, column->name),
                 .datatype = column->datatype,
                 .spelling = spelling_of(db, column),
                 .second_digits = second_digits_of(&column->storage),
                 .has_zone = column->storage.has_zone || column->storage.is_instant,
                 .refuses_null = column->is_required,
                 .has_default = column->has_default || column->is_numbered,
                 .is_generated = column->is_generated});
    MW_EACH (key, &table->keys)
        MW_EACH (index, &key->columns) {
            dimension->columns.items[*index].is_in_unique_key = true;
            dimension->columns.items[*index].is_unique |= key->columns.count == 1;
            dimension->columns.items[*index].is_primary |= key->columns.count == 1 && key->is_primary;
        }
}

mw_status mw_db_describe_dimension(const mw_node *target, const atomic_bool *cancel, mw_arena *arena,
                                   mw_dimension *dimension, mw_error *error)
{
    const mw_db_endpoint *endpoint = mw_db_endpoint_of(target);
    if (!endpoint || !endpoint->table || (!endpoint->address.driver && !endpoint->unset))
        return mw_fail(error, "the connection or the table's name is not sound");
    dimension->new_second_digits = MW_ALL_SECOND_DIGITS;
    dimension->is_new = mw_db_is_absent(&endpoint->address);
    if (dimension->is_new)
        return MW_OK;
    mw_db *db = NULL;
    mw_db_table table;
    MW_TRY(mw_db_connect_node(target, MW_DB_READ, cancel, &db, error));
    mw_status status = mw_db_open_table(db, endpoint->table, &table, error);
    dimension->is_new = status == MW_END;
    if (db->profile->type_rules)
        dimension->new_second_digits = USUAL_SECOND_DIGITS;
    if (status == MW_OK)
        add_columns(db, &table, arena, dimension);
    mw_db_disconnect(db);
    return dimension->is_new ? MW_OK : status;
}

static mw_status read_values(mw_db *db, const char *table, mw_dimension_column *column, mw_arena *arena,
                             mw_error *error)
{
    mw_buf quoted = {0};
    mw_db_add_name(db, &quoted, column->name);
    const char *name = mw_buf_finish(&quoted, &db->arena);
    const char *sql =
        mw_printf(&db->arena, column->role == MW_COLUMN_FLAG ? "SELECT DISTINCT %s FROM %s" : "SELECT MAX(%s) FROM %s",
                  name, table);
    mw_db_statement *query = NULL;
    mw_status status = mw_db_read(db, (mw_db_reading){.sql = sql, .most_rows = MOST_FLAG_VALUES}, &query, error);
    for (int row = 0; status == MW_OK && row < MOST_FLAG_VALUES; row++) {
        mw_value value;
        status = mw_db_fetch(query, &value, error);
        const char *text = status == MW_OK ? mw_db_text_of(&db->arena, &value) : NULL;
        if (text && *text)
            MW_PUSH(arena, &column->values,
                    mw_str_copy(arena,
                                column->spelling == MW_SPELT_PADDED ? mw_str_trim(mw_str_of(text)) : mw_str_of(text)));
    }
    mw_db_release(query);
    return status == MW_END ? MW_OK : status;
}

mw_status mw_db_read_dimension_marks(const mw_node *target, const atomic_bool *cancel, mw_arena *arena,
                                     mw_dimension *dimension, mw_error *error)
{
    if (dimension->is_new || !dimension->keeps_history)
        return MW_OK;
    mw_db *db = NULL;
    mw_db_table table;
    MW_TRY(mw_db_connect_node(target, MW_DB_READ, cancel, &db, error));
    mw_status status = mw_db_open_table(db, mw_db_endpoint_of(target)->table, &table, error);
    MW_EACH (column, &dimension->columns) {
        column->values = (mw_strings){0};
        if (status == MW_OK && column->role >= MW_COLUMN_START && column->role <= MW_COLUMN_FLAG)
            status = read_values(db, table.name.quoted, column, arena, error);
    }
    mw_db_disconnect(db);
    return status == MW_END ? MW_FAILED : status;
}
