/* The Parquet source at run time: lanes take DuckDB's chunks in turn, and make values of them side by side. */
#include "engine/io/formats/parquet/reading/reading.h"

#include "engine/io/endpoint/typed_value.h"
#include "engine/io/files/file_list.h"
#include "engine/io/formats/parquet/reading/cells.h"
#include "engine/io/formats/parquet/reading/scan.h"
#include "engine/model/influence/used_slots.h"
#include "engine/run/replay/note.h"
#include "engine/run/run.h"

/* A port that is read from one file. */
typedef struct column {
    mw_shape shape;
    uint32_t slot;
    bool fits_port;     /* so its values need no converting */
    bool is_only_shown; /* nothing uses it, so it rejects no row */
    size_t in_chunk;
    const mw_port *port;
    mw_field field;
} column;

typedef struct layout {
    const char *file_name;
    MW_VEC(column) columns;
    mw_slots unread;
    size_t vector_count;
} layout;

typedef struct reader {
    mw_arena arena;
    const mw_endpoint *endpoint;
    const bool *is_used; /* by slot */
    mw_duck duck;
    mw_strings paths;
    size_t files_opened;
    mw_parquet_file file;
    mw_parquet_scan scan;
    const layout *layout;
} reader;

enum { STRIP_ROWS = 64 };

/* The next few values of a column. */
typedef struct strip {
    uint32_t slot;
    bool is_read; /* otherwise each is read with its row */
    mw_value values[STRIP_ROWS];
} strip;

typedef struct block {
    const mw_duck_api *api;
    mw_duck_chunk *chunk;
    const layout *layout; /* of the file that it came from */
    uint64_t rows_before; /* in that file */
    size_t next, count;
    size_t copy_until;                         /* the rows before this one need nothing but copying from the strips */
    const mw_value *blanked[MW_PREFETCH_ROWS]; /* by ring_index: the values whose unread slots are NULL already */
    mw_buf vectors, strips, spelling;
    mw_cell_reader cells;
} block;

static bool fits(const mw_datatype *from, const mw_datatype *to)
{
    if (from->type != to->type || to->type != MW_DECIMAL)
        return from->type == to->type && !to->precision;
    if (to->has_scale && to->scale != from->scale)
        return false;
    return !to->precision || from->precision - (to->has_scale ? 0 : from->scale) <= to->precision;
}

/* A source that is not linked yet shows the rows that it will reject once it is. */
static void choose_columns(reader *r, const mw_op *op, const int32_t *found, layout *made)
{
    const mw_parquet_source *source = r->endpoint->data;
    bool has_readers = op->node->outputs.items[0]->readers.count;
    for (size_t i = 0; i < r->endpoint->ports.count; i++) {
        const mw_port *port = r->endpoint->ports.items[i];
        bool is_used = r->is_used[port->slot] || !has_readers;
        if (found[i] < 0 || (!is_used && !mw_options(op)->observer)) {
            MW_PUSH(&r->arena, &made->unread, port->slot);
            continue;
        }
        MW_PUSH(&r->arena, &made->columns,
                {.slot = port->slot,
                 .is_only_shown = !is_used,
                 .in_chunk = r->scan.columns.count,
                 .port = port,
                 .field = source->fields[i]});
        MW_PUSH(&r->file.arena, &r->scan.columns, (size_t)found[i]);
    }
}

static mw_status shape_columns(reader *r, mw_op *op, layout *made)
{
    mw_shaper shaper = {.api = &r->duck.api, .arena = &r->arena};
    MW_EACH (each, &made->columns) {
        const mw_port *port = each->port;
        if (!mw_parquet_scan_shape(&r->scan, &shaper, each->in_chunk, &each->shape)) {
            if (!each->is_only_shown)
                return mw_fail(op->error, "%s: the column of port %s has a type that cannot be read, such as VARIANT",
                               r->file.name, port->name);
            each->shape = (mw_shape){.kind = MW_SHAPE_NULL, .vector = each->shape.vector};
        }
        each->fits_port = fits(&each->shape.datatype, &port->datatype);
        if (each->shape.kind != MW_SHAPE_STRING && each->shape.kind != MW_SHAPE_BINARY)
            each->field = mw_without_number_settings(each->field);
        if (mw_type_is_date(each->shape.datatype.type))
            each->field.format = NULL;
    }
    made->vector_count = shaper.vectors;
    return MW_OK;
}

static void close_file(reader *r)
{
    mw_parquet_scan_close(&r->scan);
    mw_parquet_file_close(&r->file);
}

static mw_status open_next_file(reader *r, mw_op *op)
{
    const mw_parquet_source *source = r->endpoint->data;
    const int32_t *found;
    close_file(r);
    mw_inflow_options options = {.path = r->paths.items[r->files_opened++], .copy_of = r->endpoint->copy_of};
    MW_TRY(mw_parquet_file_open(&r->file, options, op, op->error));
    MW_TRY(mw_parquet_bind(&r->file, &source->wants, &found, op->error));
    layout *made = MW_NEW(&r->arena, layout);
    made->file_name = r->file.name;
    r->layout = made;
    r->scan = (mw_parquet_scan){.duck = &r->duck, .file = &r->file};
    choose_columns(r, op, found, made);
    MW_TRY(mw_parquet_scan_start(&r->scan, op, op->error));
    return shape_columns(r, op, made);
}

static void drop_chunk(block *b)
{
    if (b->chunk)
        b->api->destroy_data_chunk(&b->chunk);
}

static mw_status take(void *self, void *memory, mw_op *op)
{
    reader *r = self;
    block *b = memory;
    drop_chunk(b);
    b->api = &r->duck.api;
    mw_status status;
    while ((status = mw_parquet_scan_next(&r->scan, op, &b->chunk)) == MW_END && r->files_opened < r->paths.count)
        MW_TRY(open_next_file(r, op));
    MW_TRY(status);
    b->layout = r->layout;
    b->next = b->copy_until = 0;
    memset((void *)b->blanked, 0, sizeof b->blanked);
    b->count = b->api->data_chunk_get_size(b->chunk);
    b->rows_before = r->scan.rows - b->count;
    b->cells.vectors = (mw_vector *)mw_buf_reserve(&b->vectors, b->layout->vector_count * sizeof(mw_vector));
    MW_EACH (each, &b->layout->columns)
        mw_shape_find_vectors(b->api, &each->shape, b->api->data_chunk_get_vector(b->chunk, each->in_chunk),
                              b->cells.vectors);
    return MW_OK;
}

static mw_status convert(const column *from, block *b, mw_op *op, mw_value *value)
{
    mw_value read = *value;
    mw_loss loss = MW_LOSS_NONE;
    if (from->shape.kind == MW_SHAPE_BOOLEAN && !mw_is_null(value) && mw_type_is_numeric(from->port->datatype.type))
        *value = mw_integer(value->text.data[0] == 't');
    MW_TRY(mw_fit_typed_value(&from->field, op, &b->spelling, value, &loss));
    if (mw_is_raw_json(&read) && value->type == MW_STRING && !loss)
        *value = read;
    if (loss && !from->is_only_shown)
        mw_count_loss(op, from->port, loss);
    return MW_OK;
}

/* The reject file shows the row as the file has it. */
static __attribute__((cold)) mw_status reject(const reader *r, block *b, const column *culprit, mw_op *op, mw_row *row)
{
    mw_error ignored;
    mw_buf record = {0};
    const column *next = b->layout->columns.items, *end = next + b->layout->columns.count;
    b->cells.error = &ignored;
    MW_EACH (port, &r->endpoint->ports) {
        mw_value value = mw_null();
        if (next != end && next->port == *port && mw_read_cell(&b->cells, &next++->shape, b->next - 1, &value) != MW_OK)
            row->tag.file = MW_PARTIAL_RECORD;
        mw_add_unfitted_value(&record, port == r->endpoint->ports.items, *port, &value, row);
    }
    b->cells.error = op->error;
    size_t size = record.size;
    row->record = (mw_str){mw_buf_finish(&record, op->eval->scratch), size};
    mw_blame_port(op, culprit->port);
    if (r->paths.count > 1)
        mw_error_prefix(op->error, "%s", b->layout->file_name);
    return MW_ROW_ERROR;
}

static void read_strips(const reader *r, block *b, mw_op *op)
{
    strip *next = (strip *)mw_buf_reserve(&b->strips, b->layout->columns.count * sizeof(strip));
    size_t count = MW_MIN(b->count - b->next, (size_t)STRIP_ROWS);
    b->cells.scratch = op->eval->scratch;
    b->cells.error = op->error;
    bool is_only_copied = !r->endpoint->file_name;
    MW_EACH (each, &b->layout->columns) {
        next->slot = each->slot;
        next->is_read = each->fits_port && mw_read_strip(&b->cells, &each->shape, b->next, count, next->values);
        is_only_copied &= next++->is_read;
    }
    b->copy_until = is_only_copied ? b->next + count : 0;
}

static mw_status read_cell(const reader *r, block *b, const column *from, mw_op *op, mw_row *row)
{
    mw_value *value = &row->values[from->slot];
    b->cells.scratch = op->eval->scratch;
    mw_status status = mw_read_cell(&b->cells, &from->shape, b->next - 1, value);
    if (!from->fits_port && status == MW_OK)
        status = convert(from, b, op, value);
    if (MW_LIKELY(status == MW_OK))
        return MW_OK;
    if (!from->is_only_shown)
        return reject(r, b, from, op, row);
    *value = mw_null();
    return MW_OK;
}

/* Nothing else fills a source's slots while its block is read, so once is enough. */
static void blank_unread(block *b, mw_row *row)
{
    MW_EACH (slot, &b->layout->unread)
        row->values[*slot] = mw_null();
    b->blanked[row->ring_index] = row->values;
}

static __attribute__((noinline)) mw_status read_any_row(const reader *r, block *b, mw_op *op, mw_row *row)
{
    if (b->next == b->count)
        return MW_END;
    size_t in_strip = b->next % STRIP_ROWS;
    if (MW_UNLIKELY(!in_strip))
        read_strips(r, b, op);
    if (MW_UNLIKELY(b->blanked[row->ring_index] != row->values))
        blank_unread(b, row);
    row->tag.line = b->rows_before + ++b->next;
    mw_value *values = row->values;
    if (MW_UNLIKELY(r->endpoint->file_name != NULL))
        values[r->endpoint->file_name->slot] = mw_string(mw_str_of(b->layout->file_name));
    const strip *strips = (const strip *)b->strips.data;
    for (size_t i = 0, count = b->layout->columns.count; i < count; i++)
        if (MW_LIKELY(strips[i].is_read))
            values[strips[i].slot] = strips[i].values[in_strip];
        else
            MW_TRY(read_cell(r, b, &b->layout->columns.items[i], op, row));
    return MW_OK;
}

static mw_status read_row(void *self, void *memory, mw_op *op, mw_row *row)
{
    block *b = memory;
    mw_value *values = row->values;
    if (MW_UNLIKELY(b->next >= b->copy_until || b->blanked[row->ring_index] != values))
        return read_any_row(self, b, op, row);
    size_t in_strip = b->next % STRIP_ROWS;
    row->tag.line = b->rows_before + ++b->next;
    const strip *each = (const strip *)b->strips.data;
    for (const strip *end = each + b->layout->columns.count; each != end; each++)
        values[each->slot] = each->values[in_strip];
    return MW_OK;
}

static void free_block(void *memory)
{
    block *b = memory;
    drop_chunk(b);
    mw_buf_free(&b->vectors);
    mw_buf_free(&b->strips);
    mw_buf_free(&b->spelling);
    mw_cell_reader_free(&b->cells);
}

static mw_status open_source(mw_op *op)
{
    reader *r = op->state;
    r->endpoint = mw_endpoint_of(op->node);
    r->is_used = mw_find_used_slots(&r->arena, op->node->plan);
    MW_TRY(mw_open_source_files(op, &r->arena, &r->paths));
    MW_TRY(mw_duck_open(&r->duck, mw_options(op)->memory, op->error));
    return open_next_file(r, op);
}

static mw_status read_source(mw_op *op)
{
    reader *r = op->state;
    mw_feed feed = {.self = r, .block_size = sizeof(block), .take = take, .read = read_row, .free_block = free_block};
    mw_status status = mw_pump(op, op->node->outputs.items[0], &feed);
    close_file(r);
    mw_duck_close(&r->duck);
    return status;
}

static void close_source(mw_op *op)
{
    reader *r = op->state;
    close_file(r);
    mw_duck_close(&r->duck);
    mw_arena_free(&r->arena);
}

const mw_op_type mw_parquet_reader = {
    .state_size = sizeof(reader),
    .open = open_source,
    .finish = read_source,
    .close = close_source,
};
