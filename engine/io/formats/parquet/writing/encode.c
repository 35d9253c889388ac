#include "engine/io/formats/parquet/writing/encode.h"

#include "engine/value/bytes/codec.h"

#include <inttypes.h>

/* The sizes are fixed, so that the file's bytes depend on its rows alone. DuckDB always has room for such a group. */
enum { NANOS_PER_MICRO = 1000, ROW_GROUP_BYTES = 32 << 20, CHUNK_TEXT_BYTES = 4 << 20 };

typedef struct column {
    mw_column_type type;
    mw_duck_vector *vector;
    void *data;
    uint64_t *validity; /* once the chunk has a NULL */
} column;

typedef struct encoder {
    const mw_duck_api *api;
    const mw_parquet_table *table;
    mw_op *op; /* or NULL */
    mw_error *error;
    column *columns;
    mw_str rest;           /* of the record in hand */
    mw_status status;      /* of the spool */
    mw_arena arena, texts; /* the latter has the chunk's, as a chunk outlasts a record */
    size_t text_size;
    mw_buf spelling;
} encoder;

static void put_null(const mw_duck_api *api, column *into, size_t row)
{
    if (!into->validity) {
        api->vector_ensure_validity_writable(into->vector);
        into->validity = api->vector_get_validity(into->vector);
    }
    into->validity[row / MW_DUCK_VALIDITY_BITS] &= ~((uint64_t)1 << row % MW_DUCK_VALIDITY_BITS);
}

static void put_text(encoder *e, mw_duck_text *into, mw_str text)
{
    *into = (mw_duck_text){.within.size = (uint32_t)text.size};
    if (text.size <= MW_DUCK_SHORT_TEXT) {
        memcpy(into->within.bytes, text.data, text.size);
    } else {
        memcpy(into->apart.start, text.data, sizeof into->apart.start);
        into->apart.bytes = mw_str_copy(&e->texts, text);
        e->text_size += text.size;
    }
}

static mw_str spell(encoder *e, const mw_value *value)
{
    e->spelling.size = 0;
    mw_value_write(value, &e->spelling);
    return mw_buf_str(&e->spelling);
}

static void put_decimal(const column *into, size_t row, const mw_value *value)
{
    mw_int128 digits = value->digits * (mw_int128)mw_powers_of_ten[into->type.scale - value->scale];
    size_t size = mw_duck_decimal_size(into->type.precision);
    if (size == sizeof(int64_t))
        ((int64_t *)into->data)[row] = (int64_t)digits;
    else if (size == sizeof(int32_t))
        ((int32_t *)into->data)[row] = (int32_t)digits;
    else if (size == sizeof(int16_t))
        ((int16_t *)into->data)[row] = (int16_t)digits;
    else
        ((mw_int128 *)into->data)[row] = digits;
}

static void put_value(encoder *e, const column *into, size_t row, const mw_value *value)
{
    switch (into->type.id) {
    case MW_DUCK_BOOLEAN:
        ((bool *)into->data)[row] = value->text.data[0] == 't';
        break;
    case MW_DUCK_BIGINT:
        ((int64_t *)into->data)[row] = value->integer;
        break;
    case MW_DUCK_DOUBLE:
        ((double *)into->data)[row] = value->real;
        break;
    case MW_DUCK_DECIMAL:
        put_decimal(into, row, value);
        break;
    case MW_DUCK_DATE:
        ((int32_t *)into->data)[row] = (int32_t)(value->date.day - MW_DUCK_EPOCH_DAY);
        break;
    case MW_DUCK_TIMESTAMP:
        ((int64_t *)into->data)[row] = (value->date.day - MW_DUCK_EPOCH_DAY) * (MW_NANOS_PER_DAY / NANOS_PER_MICRO) +
                                       value->date.nanos / NANOS_PER_MICRO;
        break;
    case MW_DUCK_TIMESTAMP_NS:
        ((int64_t *)into->data)[row] = (int64_t)mw_nanos_since_1970(value->date);
        break;
    default:
        put_text(e, (mw_duck_text *)into->data + row, mw_type_has_bytes(value->type) ? value->text : spell(e, value));
    }
}

static bool has_row(encoder *e)
{
    if (e->status == MW_OK && !e->rest.size)
        e->status = e->op && mw_is_cancelled(e->op) ? MW_CANCELLED : mw_spool_next(e->table->rows, &e->rest, e->error);
    return e->status == MW_OK;
}

/* A row group ends with a chunk, so a chunk must not end with a record, whose size depends on memory and threads. */
static size_t fill(encoder *e, mw_duck_chunk *chunk)
{
    column *end = e->columns + e->table->ports->count;
    for (column *each = e->columns; each != end; each++) {
        each->vector = e->api->data_chunk_get_vector(chunk, (uint64_t)(each - e->columns));
        each->data = e->api->vector_get_data(each->vector);
        each->validity = NULL;
    }
    mw_arena_rewind(&e->texts, (mw_arena_mark){0});
    e->text_size = 0;
    size_t row = 0;
    for (size_t room = e->api->vector_size(); row < room && e->text_size < CHUNK_TEXT_BYTES && has_row(e); row++) {
        const char *at = e->rest.data;
        for (column *each = e->columns; each != end; each++) {
            mw_value value;
            at = mw_value_unpack(at, &value);
            if (mw_is_null(&value))
                put_null(e->api, each, row);
            else
                put_value(e, each, row, &value);
        }
        e->rest = (mw_str){at, e->rest.size - (size_t)(at - e->rest.data)};
    }
    return row;
}

static void declare_columns(mw_duck_call *call)
{
    const encoder *e = mw_duck_context(call, "bind");
    for (size_t i = 0; e && i < e->table->ports->count; i++) {
        mw_column_type chosen = e->table->types[i];
        mw_duck_type *type = chosen.id == MW_DUCK_DECIMAL ? e->api->create_decimal_type(chosen.precision, chosen.scale)
                                                          : e->api->create_logical_type(chosen.id);
        e->api->bind_add_result_column(call, mw_parquet_column_name(e->table->ports->items[i]), type);
        e->api->destroy_logical_type(&type);
    }
}

static void start_rows(mw_duck_call *call)
{
    (void)call;
}

/* A chunk of no rows ends the table, and an early end shows in the count. */
static void give_rows(mw_duck_call *call, mw_duck_chunk *chunk)
{
    encoder *e = mw_duck_context(call, "function");
    if (!e)
        return;
    e->api->data_chunk_set_size(chunk, fill(e, chunk));
    if (e->status != MW_OK && e->status != MW_END)
        e->api->function_set_error(call, "stopped");
}

static mw_status offer_rows(const mw_duck *duck, encoder *e, mw_error *error)
{
    const mw_duck_api *api = &duck->api;
    mw_duck_function *function = api->create_table_function();
    api->table_function_set_name(function, "target_rows");
    api->table_function_set_extra_info(function, e, NULL);
    api->table_function_set_bind(function, declare_columns);
    api->table_function_set_init(function, start_rows);
    api->table_function_set_function(function, give_rows);
    int failure = api->register_table_function(duck->connection, function);
    api->destroy_table_function(&function);
    return failure ? mw_fail(error, "DuckDB refuses to take rows") : MW_OK;
}

mw_status mw_parquet_encode(const mw_duck *duck, const mw_parquet_table *table, int fd, mw_op *op, mw_error *error)
{
    MW_TRY(mw_spool_rewind(table->rows, error));
    encoder e = {.api = &duck->api, .table = table, .op = op, .error = error};
    MW_TRY(offer_rows(duck, &e, error));
    e.columns = MW_NEW_ARRAY(&e.arena, column, table->ports->count);
    for (size_t i = 0; i < table->ports->count; i++)
        e.columns[i].type = table->types[i];
    const char *sql = mw_printf(&e.arena,
                                "COPY (FROM target_rows()) TO " MW_DUCK_FILE
                                " (FORMAT parquet, USE_TMP_FILE false, COMPRESSION '%s', ROW_GROUP_SIZE_BYTES %d)",
                                fd, table->compression, ROW_GROUP_BYTES);
    mw_duck_result result = {0};
    duck->api.query(duck->connection, sql, &result);
    mw_status status = e.status == MW_OK || e.status == MW_END ? mw_duck_check(duck, &result, error) : e.status;
    if (status == MW_OK && duck->api.rows_changed(&result) != table->row_count)
        status = mw_fail(error, "DuckDB did not write all %" PRIu64 " rows", table->row_count);
    duck->api.destroy_result(&result);
    mw_buf_free(&e.spelling);
    mw_arena_free(&e.texts);
    mw_arena_free(&e.arena);
    return status;
}
