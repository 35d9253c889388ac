/* The Parquet target. Its columns' types depend on all the values, so lanes spool the rows, and DuckDB encodes them at
 * the end. No row is rejected after it was counted, and a dry run needs no DuckDB. */
#include "engine/io/formats/parquet/writing/writing.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/io/endpoint/typed_value.h"
#include "engine/io/files/outflow.h"
#include "engine/io/formats/parquet/writing/encode.h"
#include "engine/run/run.h"
#include "engine/value/bytes/codec.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_SPOOLED_IN_MEMORY = 32 << 20, COPY_STEP = 1 << 20 };

/* Rows as they are gathered: by a lane until its turn, and by the target as a whole. */
typedef struct tally {
    mw_column_needs *needs; /* by port */
    uint64_t rows;
} tally;

typedef struct writer {
    mw_outflow *outflow;
    mw_duck duck;
    mw_spool *spool; /* NULL in a dry run */
    tally total;
    mw_arena arena;
} writer;

typedef struct lane {
    tally held;
    mw_buf rows, spelling;
    mw_value *values; /* by port */
} lane;

/* The type that the port's parquet-type names, or 0. */
static mw_duck_type_id declared_type(mw_builder *builder, const mw_node *node, const mw_port *port)
{
    static const mw_duck_type_id choices[] = {0, MW_DUCK_VARCHAR, MW_DUCK_BOOLEAN, MW_DUCK_TIMESTAMP,
                                              MW_DUCK_TIMESTAMP_NS};
    const mw_element *own = mw_own_element(node, port);
    mw_duck_type_id id = choices[own ? mw_get_choice(own, "parquet-type") : 0];
    mw_type type = port->datatype.type;
    bool suits = id == MW_DUCK_VARCHAR   ? type != MW_BINARY
                 : id == MW_DUCK_BOOLEAN ? type == MW_STRING || mw_type_is_numeric(type)
                                         : mw_type_is_date(type);
    if (id && !suits && type != MW_NULL && !port->is_broken)
        mw_error_at(builder, own, "parquet-type", "bad-value",
                    "port %s has the type %s, which cannot be written as %s; change its type, or remove parquet-type",
                    port->name, mw_type_name(type), mw_get(own, "parquet-type"));
    return id;
}

void mw_parquet_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    const char *adding = endpoint->appends ? "append" : mw_get_bool(node->element, "shared") ? "shared" : NULL;
    if (adding)
        mw_error_at(builder, node->element, adding, "conflicting-properties",
                    "a Parquet file ends in one index of all its rows, so nothing can be added to it; remove %s, and "
                    "give each run or target a file of its own",
                    adding);
    mw_name_index names = {0};
    MW_EACH (port, &endpoint->ports) {
        const char *name = mw_parquet_column_name(*port);
        if (!mw_name_index_add(builder->arena, &names, name, 0))
            mw_error_at(builder, mw_own_element(node, *port) ?: node->element, NULL, "duplicate-name",
                        "two columns would be named \"%s\", which Parquet's readers cannot tell apart even by letter "
                        "case; list the target's ports, and give %s another column",
                        name, (*port)->name);
    }
    mw_duck_type_id *declared = MW_NEW_ARRAY(builder->arena, mw_duck_type_id, endpoint->ports.count);
    for (size_t i = 0; i < endpoint->ports.count; i++)
        declared[i] = declared_type(builder, node, endpoint->ports.items[i]);
    endpoint->data = declared;
    node->holds_rows = true;
}

/* Under double arithmetic a decimal port carries doubles, and decimals to which its scale is yet to be applied. */
static inline bool is_unsettled(const mw_datatype *port, const mw_value *value)
{
    return port->type == MW_DECIMAL && !mw_is_null(value) &&
           (value->type != MW_DECIMAL || (port->has_scale && value->scale != port->scale));
}

/* It gets the digits that any other file would. */
static __attribute__((noinline)) mw_status make_decimal(mw_op *op, const mw_port *port, mw_value *value)
{
    lane *own = op->local;
    mw_loss loss = MW_LOSS_NONE;
    own->spelling.size = 0;
    mw_field_write(&(mw_field){.datatype = port->datatype}, value, &own->spelling);
    if (mw_field_read(&(mw_field){.datatype.type = MW_DECIMAL}, op->eval->settings, mw_buf_str(&own->spelling),
                      op->eval->scratch, value, NULL, &loss, op->error) == MW_OK &&
        !loss)
        return MW_OK;
    return mw_row_error_with(op->error, &(mw_fault){.code = MW_UNWRITABLE},
                             "%s: %s does not fit a decimal of %d digits; make the port a double", port->name,
                             mw_quote(mw_buf_str(&own->spelling)).text, MW_DECIMAL_DIGITS);
}

static mw_status hold_to_declared(mw_duck_type_id declared, mw_value *value, mw_error *error)
{
    if (mw_is_null(value) || declared == MW_DUCK_VARCHAR)
        return MW_OK;
    if (declared == MW_DUCK_BOOLEAN)
        return mw_make_boolean(value, "parquet-type", error);
    mw_column_needs needs = {0};
    mw_note_needs(&needs, &(mw_value){.type = MW_DATETIME, .date = value->date});
    const char *misfit = declared == MW_DUCK_TIMESTAMP
                             ? needs.has_nanos ? "has nanoseconds, which timestamp-us lacks" : NULL
                         : needs.has_far_time ? "is outside the years 1678 to 2261, which timestamp-ns holds"
                                              : NULL;
    return misfit ? mw_row_error_with(error, &(mw_fault){.code = MW_UNWRITABLE, .property = "parquet-type"}, "%s %s",
                                      mw_quote_value(value).text, misfit)
                  : MW_OK;
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const mw_ports *ports = &mw_endpoint_of(op->node)->ports;
    const mw_duck_type_id *declared = mw_endpoint_of(op->node)->data;
    lane *own = op->local;
    if (MW_UNLIKELY(!own->values)) {
        own->values = mw_calloc(ports->count, sizeof *own->values);
        own->held.needs = mw_calloc(ports->count, sizeof *own->held.needs);
    }
    for (size_t i = 0; i < ports->count; i++) {
        const mw_port *port = ports->items[i];
        own->values[i] = row->values[port->slot];
        if (MW_UNLIKELY(is_unsettled(&port->datatype, &own->values[i])))
            MW_TRY(make_decimal(op, port, &own->values[i]));
        if (declared[i] && hold_to_declared(declared[i], &own->values[i], op->error) != MW_OK) {
            mw_blame_port(op, port);
            return MW_ROW_ERROR;
        }
    }
    size_t size_before = own->rows.size;
    for (size_t i = 0; i < ports->count; i++) {
        mw_note_needs(&own->held.needs[i], &own->values[i]);
        mw_value_pack(&own->rows, &own->values[i]);
    }
    own->held.rows++;
    mw_hold(op, own->rows.size - size_before);
    return mw_row_written(op, row);
}

static mw_status commit(mw_op *op)
{
    writer *w = op->state;
    lane *own = op->local;
    if (!own->held.rows)
        return MW_OK;
    for (size_t i = 0; i < mw_endpoint_of(op->node)->ports.count; i++)
        mw_merge_needs(&w->total.needs[i], &own->held.needs[i]);
    w->total.rows += own->held.rows;
    mw_str rows = mw_buf_str(&own->rows);
    own->held.rows = own->rows.size = 0;
    return w->spool ? mw_spool_add(w->spool, rows, op->error) : MW_OK;
}

static mw_status open_target(mw_op *op)
{
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    writer *w = op->state;
    w->total.needs = MW_NEW_ARRAY(&w->arena, mw_column_needs, endpoint->ports.count);
    if (op->commit) {
        MW_TRY(mw_duck_open(&w->duck, mw_options(op)->memory, op->error));
        w->spool = mw_spool_new(MW_MIN(mw_memory_share(op) / 4, (size_t)MOST_SPOOLED_IN_MEMORY), NULL);
    }
    return mw_outflow_open_at(op, endpoint->path, NULL, &w->outflow);
}

static void tell_of_text(mw_op *op, const mw_port *port, const mw_column_needs *needs)
{
    if (port->datatype.type == MW_DECIMAL)
        mw_notice(op,
                  "%s is written as text, since its values need %d digits and a decimal column has %d. For a numeric "
                  "column, give %s %s, which rounds, or type=\"double\"",
                  port->name, needs->whole_digits + MW_MAX(needs->scale, (int)port->datatype.scale), MW_DECIMAL_DIGITS,
                  port->name,
                  port->datatype.has_scale ? "a smaller scale" : "type=\"decimal\" with a scale such as scale=\"2\"");
    else if (port->datatype.type == MW_DATETIME)
        mw_notice(op, "%s is written as text, since a timestamp with nanoseconds holds only the years 1678 to 2261",
                  port->name);
}

static const mw_column_type *choose_types(mw_op *op, const mw_ports *ports)
{
    writer *w = op->state;
    const mw_duck_type_id *declared = mw_endpoint_of(op->node)->data;
    mw_column_type *types = MW_NEW_ARRAY(&w->arena, mw_column_type, ports->count);
    for (size_t i = 0; i < ports->count; i++) {
        types[i] = declared[i] ? (mw_column_type){.id = declared[i]}
                               : mw_choose_column_type(&ports->items[i]->datatype, &w->total.needs[i]);
        if (types[i].id == MW_DUCK_VARCHAR && !declared[i])
            tell_of_text(op, ports->items[i], &w->total.needs[i]);
    }
    return types;
}

/* In place of the file, a comparison of two mappings gets what decides its bytes beside the rows. */
static mw_status describe(const mw_parquet_table *table, mw_outflow *outflow, mw_error *error)
{
    mw_buf text = {0};
    mw_buf_printf(&text, "compression %s\n", table->compression);
    for (size_t i = 0; i < table->ports->count; i++) {
        mw_buf_printf(&text, "column %s ", mw_parquet_column_name(table->ports->items[i]));
        mw_describe_column_type(table->types[i], &text);
        mw_buf_add_byte(&text, '\n');
    }
    mw_status status = mw_outflow_write(outflow, mw_buf_str(&text), error);
    mw_buf_free(&text);
    return status;
}

static mw_status copy_out(mw_op *op, int fd)
{
    writer *w = op->state;
    char *bytes = mw_alloc(&w->arena, COPY_STEP);
    for (ssize_t got; (got = read(fd, bytes, COPY_STEP));) {
        if (got < 0)
            return mw_fail_errno(op->error, "cannot read the file back from %s", mw_temporary_folder());
        MW_TRY(mw_is_cancelled(op) ? MW_CANCELLED
                                   : mw_outflow_write(w->outflow, (mw_str){bytes, (size_t)got}, op->error));
    }
    return MW_OK;
}

/* DuckDB opens files by itself, so it gets one with no name, of which nothing is left after a kill. */
static mw_status write_file(mw_op *op, const mw_parquet_table *table)
{
    writer *w = op->state;
    int fd = mw_open_nameless(mw_temporary_folder());
    if (fd < 0)
        return mw_fail_errno(op->error, "cannot make a file in %s", mw_temporary_folder());
    mw_status status = mw_parquet_encode(&w->duck, table, fd, op, op->error);
    if (status == MW_FAILED)
        mw_error_prefix(op->error, "cannot make %s in %s", mw_endpoint_of(op->node)->path, mw_temporary_folder());
    mw_duck_close(&w->duck);
    mw_spool_free(w->spool);
    w->spool = NULL;
    if (status == MW_OK)
        status = copy_out(op, fd);
    close(fd);
    return status;
}

static mw_status finish(mw_op *op)
{
    static const char *const codecs[] = {"snappy", "zstd", "gzip", "uncompressed"};
    writer *w = op->state;
    const mw_ports *ports = &mw_endpoint_of(op->node)->ports;
    mw_parquet_table table = {.ports = ports,
                              .types = choose_types(op, ports),
                              .rows = w->spool,
                              .row_count = w->total.rows,
                              .compression = codecs[mw_get_choice(op->node->element, "compression")]};
    return w->spool ? write_file(op, &table) : describe(&table, w->outflow, op->error);
}

static mw_status prepare(mw_op *op)
{
    return mw_outflow_finish(((writer *)op->state)->outflow, op->error);
}

static void close_lane(mw_op *op)
{
    lane *own = op->local;
    free(own->values);
    free(own->held.needs);
    mw_buf_free(&own->rows);
    mw_buf_free(&own->spelling);
}

static void close_target(mw_op *op)
{
    writer *w = op->state;
    mw_duck_close(&w->duck);
    mw_spool_free(w->spool);
    mw_outflow_close(w->outflow);
    mw_arena_free(&w->arena);
}

const mw_op_type mw_parquet_writer = {
    .state_size = sizeof(writer),
    .local_size = sizeof(lane),
    .open = open_target,
    .push = push,
    .commit = commit,
    .finish = finish,
    .prepare = prepare,
    .close_local = close_lane,
    .close = close_target,
};
