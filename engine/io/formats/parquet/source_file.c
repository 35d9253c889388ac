#include "engine/io/formats/parquet/source_file.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/io/endpoint/typed_value.h"
#include "engine/io/formats/parquet/reading/binding.h"
#include "engine/io/formats/parquet/writing/encode.h"
#include "engine/io/headings/placement.h"
#include "engine/value/bytes/codec.h"

#include <unistd.h>

/* A column has one scale, so each decimal of a port that declares none keeps to its share of the digits. */
enum { NANOS_PER_MICRO = 1000, MOST_FREE_SCALE = 18 };

static const mw_parquet_source *parquet_source_of(const mw_node *node)
{
    return mw_endpoint_of(node)->data;
}

static bool value_as_read(mw_arena *arena, const mw_node *node, size_t column, mw_value *value)
{
    (void)arena;
    mw_column_needs needs = {0};
    if (value->type == MW_DATETIME)
        value->date.nanos -= value->date.nanos % NANOS_PER_MICRO;
    if (value->type != MW_DECIMAL ||
        mw_applies_scale(&parquet_source_of(node)->fields[column].datatype, &node->plan->environment.settings))
        return true;
    mw_note_needs(&needs, value);
    return needs.scale <= MOST_FREE_SCALE && needs.whole_digits <= MW_DECIMAL_DIGITS - MOST_FREE_SCALE;
}

static bool row_as_read(mw_arena *arena, const mw_node *node, const mw_value *first, size_t changed, mw_value *row)
{
    (void)first, (void)changed;
    const mw_parquet_source *source = parquet_source_of(node);
    const size_t *leaders = mw_leading_ports(arena, &source->wants, true);
    for (size_t i = 0; i < source->wants.count; i++) {
        size_t leader = leaders[i];
        if (leader == i)
            continue;
        mw_field field =
            row[leader].type == MW_STRING ? source->fields[i] : mw_without_number_settings(source->fields[i]);
        mw_str text = mw_is_null(&row[leader]) ? (mw_str){0} : mw_spell_field(arena, &(mw_field){0}, &row[leader]);
        if (!mw_read_field_back(arena, node, &field, text, &row[i]))
            return false;
    }
    return true;
}

static mw_ports name_columns(mw_arena *arena, const mw_node *node, const mw_placement *placement)
{
    mw_ports columns = {0};
    mw_name_index names = {0};
    MW_EACH (placed, &placement->columns) {
        mw_port *column = MW_NEW(arena, mw_port);
        *column = (mw_port){.name = placed->heading, .datatype.type = MW_STRING};
        if (placed->port != MW_NO_PORT)
            column->datatype = mw_endpoint_of(node)->ports.items[placed->port]->datatype;
        column->datatype.type = mw_runtime_type(&column->datatype);
        while (!mw_name_index_add(arena, &names, column->name, 0))
            column->name = mw_printf(arena, "%s_%zu", column->name, columns.count + 1);
        MW_PUSH(arena, &columns, column);
    }
    return columns;
}

static mw_status encode(const mw_parquet_table *table, mw_arena *arena, mw_buf *file, mw_error *error)
{
    int fd = mw_open_nameless(mw_temporary_folder());
    if (fd < 0)
        return mw_fail_errno(error, "cannot make a file in %s", mw_temporary_folder());
    mw_duck duck = {0};
    mw_status status = mw_duck_open(&duck, 0, error);
    if (status == MW_OK)
        status = mw_parquet_encode(&duck, table, fd, NULL, error);
    mw_duck_close(&duck);
    if (status == MW_OK)
        status = mw_file_read(mw_printf(arena, "/proc/self/fd/%d", fd), MW_MAX_TEXT_SIZE, file, error);
    close(fd);
    return status;
}

static mw_status spell(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    mw_placement placement = mw_place_columns(scratch, &parquet_source_of(rows->source)->wants, 0);
    mw_ports columns = name_columns(scratch, rows->source, &placement);
    mw_column_needs *needs = MW_NEW_ARRAY(scratch, mw_column_needs, columns.count);
    mw_column_type *types = MW_NEW_ARRAY(scratch, mw_column_type, columns.count);
    mw_buf packed = {0};
    MW_EACH (row, rows)
        for (size_t i = 0; i < columns.count; i++) {
            size_t port = placement.columns.items[i].port;
            mw_value value = port == MW_NO_PORT ? mw_null() : (*row)[port];
            mw_note_needs(&needs[i], &value);
            mw_value_pack(&packed, &value);
        }
    for (size_t i = 0; i < columns.count; i++)
        types[i] = mw_choose_column_type(&columns.items[i]->datatype, &needs[i]);
    mw_parquet_table table = {&columns, types, mw_spool_new(MW_MAX_TEXT_SIZE, NULL), rows->count, "snappy"};
    mw_status status = packed.size ? mw_spool_add(table.rows, mw_buf_str(&packed), error) : MW_OK;
    if (status == MW_OK)
        status = encode(&table, scratch, file, error);
    mw_spool_free(table.rows);
    mw_buf_free(&packed);
    return status;
}

const mw_source_file_type mw_parquet_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell};
