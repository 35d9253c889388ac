/* Rows are sorted by their file's name, and then the format's own writer makes one file after another. A name may
 * therefore come back without a row being lost, and any number of files takes one descriptor. */
#include "engine/io/files/named_files.h"

#include "engine/base/file.h"
#include "engine/io/bytes/paths.h"
#include "engine/io/files/file_name.h"
#include "engine/run/rows/pack.h"
#include "engine/run/run.h"
#include "engine/run/spill/sort.h"
#include "engine/run/spill/store.h"
#include "engine/run/transactions/transactions.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BYTES_BETWEEN_WRITES = 256 << 10 };

typedef struct mw_file_naming {
    const mw_port *port;
    bool is_by_transaction;
    const char *folder;
    mw_slots slots;
} mw_file_naming;

typedef struct state {
    mw_sort *rows; /* NULL in a dry run */
    mw_buf name, path, packed;
    uint64_t transaction, files;
    mw_written written;
    /* Somebody else's file has the name in hand. Unless the new one turns out to have the same bytes, its rows are
     * rejected, so they are kept until then as the reject file would show them. */
    bool is_contested;
    bool is_barred;   /* no bytes could make the name usable */
    mw_error contest; /* the reason for either */
    mw_store contested_rows;
    mw_row *contested_row;
    uint64_t written_before;
    mw_staged *staged;
    /* The format's writer, on a copy of the node that has the path of the file in hand. */
    mw_op writer;
    mw_node node;
    mw_endpoint endpoint;
} state;

static const mw_op_type *writer_of(const mw_op *op)
{
    return mw_endpoint_of(op->node)->format->writer;
}

static mw_status open_file(mw_op *op, const char *path)
{
    state *self = op->state;
    const mw_op_type *type = writer_of(op);
    self->endpoint = *mw_endpoint_of(op->node);
    self->endpoint.path = path;
    self->endpoint.staged = &self->staged;
    self->node = *op->node;
    self->node.data = &self->endpoint;
    self->writer = *op;
    self->writer.node = &self->node;
    self->writer.state = mw_calloc(1, type->state_size);
    self->writer.local = mw_calloc(1, type->local_size);
    return type->open(&self->writer);
}

static void close_file(mw_op *op)
{
    mw_op *writer = &((state *)op->state)->writer;
    const mw_op_type *type = writer_of(op);
    if (writer->node && type->close_local)
        type->close_local(writer);
    if (writer->node && type->close)
        type->close(writer);
    free(writer->state);
    free(writer->local);
    *writer = (mw_op){0};
}

static mw_status call(mw_status (*function)(mw_op *op), mw_op *writer)
{
    return function && writer->node ? function(writer) : MW_OK;
}

static mw_status reject_contested_rows(mw_op *op, const mw_error *reason)
{
    state *self = op->state;
    op->tallies[MW_TALLY_WRITTEN] = self->written_before;
    MW_TRY(mw_store_flush(&self->contested_rows, op->error));
    mw_store_reader reader = {.store = &self->contested_rows, .end = mw_store_size(&self->contested_rows)};
    mw_status status;
    self->contested_row = self->contested_row ?: mw_own_row(op);
    for (mw_record record; (status = mw_store_next(&reader, &record, op->error)) == MW_OK;) {
        mw_row_unpack(record.key.data, op->node->plan, &mw_endpoint_of(op->node)->naming->slots, self->contested_row);
        self->contested_row->record = record.payload;
        mw_reject_taken(op, self->contested_row, false, reason);
        if ((status = mw_write_rejects(op)) != MW_OK)
            break;
    }
    mw_store_reader_free(&reader);
    return status == MW_END ? MW_OK : status;
}

static mw_status end_file(mw_op *op)
{
    state *self = op->state;
    if (!self->writer.node)
        return MW_OK;
    MW_TRY(call(writer_of(op)->commit, &self->writer));
    MW_TRY(call(writer_of(op)->finish, &self->writer));
    MW_TRY(call(writer_of(op)->prepare, &self->writer));
    close_file(op);
    mw_status status = mw_written_add(&self->written, mw_path_base(mw_buf_text(&self->path)), self->staged, op->error);
    self->files += status == MW_OK;
    if (status == MW_ROW_ERROR) {
        self->contest = *op->error;
        status = reject_contested_rows(op, &self->contest);
    }
    mw_store_clear(&self->contested_rows);
    return status;
}

static mw_status open_target(mw_op *op)
{
    state *self = op->state;
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    if (!op->commit)
        return open_file(op, endpoint->path);
    self->rows = mw_sort_new((mw_sort_options){.memory = mw_memory_share(op), .cancel = mw_options(op)->cancel});
    self->contested_rows.memory = BYTES_BETWEEN_WRITES;
    return mw_open_written(op, &self->written);
}

/* A transaction's file is named by its first row that has a usable name. */
static mw_status choose_file(mw_op *op, const mw_file_naming *naming, const mw_row *row)
{
    state *self = op->state;
    if (naming->is_by_transaction && self->path.size && row->tag.transaction <= self->transaction)
        return MW_OK;
    self->packed.size = 0;
    mw_value_write(&row->values[naming->port->slot], &self->packed);
    self->transaction = row->tag.transaction;
    if (self->path.size && mw_str_equal(mw_buf_str(&self->packed), mw_buf_str(&self->name)))
        return MW_OK;
    const char *path = NULL;
    self->path.size = self->name.size = 0;
    mw_buf_add_str(&self->name, mw_buf_str(&self->packed));
    if (mw_file_name_path(op->eval->scratch, naming->folder, mw_buf_str(&self->name), &path, op->error) != MW_OK) {
        mw_error_prefix(op->error, "%s", naming->port->name);
        return MW_ROW_ERROR;
    }
    mw_buf_add_text(&self->path, path);
    if (!self->rows)
        return MW_OK;
    self->is_barred = mw_written_check_name(&self->written, mw_path_base(path), &self->contest) != MW_OK;
    self->is_contested =
        !self->is_barred && mw_written_check(&self->written, mw_path_base(path), &self->contest) != MW_OK;
    self->is_barred |= self->is_contested && self->written.appends;
    return MW_OK;
}

static mw_status write_row(mw_op *op, mw_row *row)
{
    mw_op *writer = &((state *)op->state)->writer;
    writer->lane = op->lane;
    writer->eval = op->eval;
    writer->error = op->error;
    return writer_of(op)->push(writer, op->node->inputs.items[0], row);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    state *self = op->state;
    const mw_file_naming *naming = mw_endpoint_of(op->node)->naming;
    MW_TRY(choose_file(op, naming, row));
    if (!self->rows) {
        MW_TRY(write_row(op, row));
        return call(writer_of(op)->commit, &self->writer);
    }
    if (self->is_barred)
        return mw_row_error(op->error, "%s", self->contest.text);
    self->packed.size = 0;
    mw_row_pack(&self->packed, row, &naming->slots);
    if (self->is_contested && row->record.size)
        mw_buf_add_str(&self->packed, row->record);
    else if (self->is_contested)
        mw_row_write_csv(row, &input->ports, &self->packed);
    return mw_sort_add(self->rows, mw_buf_str(&self->path), mw_buf_str(&self->packed), op->error);
}

static mw_status write_record(mw_op *op, const mw_record *record, mw_row *row)
{
    state *self = op->state;
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    if (!self->writer.node || !mw_str_equal(record->key, mw_buf_str(&self->path))) {
        MW_TRY(end_file(op));
        self->path.size = 0;
        mw_buf_add_str(&self->path, record->key);
        MW_TRY(open_file(op, mw_buf_text(&self->path)));
        self->is_contested =
            mw_written_check(&self->written, mw_path_base(mw_buf_text(&self->path)), &self->contest) != MW_OK;
        self->written_before = op->tallies[MW_TALLY_WRITTEN];
    }
    const char *end = mw_row_unpack(record->payload.data, op->node->plan, &endpoint->naming->slots, row);
    mw_str as_rejected = {end, record->payload.size - (size_t)(end - record->payload.data)};
    mw_arena_mark mark = mw_arena_here(op->eval->scratch);
    mw_status status = write_row(op, row);
    mw_arena_rewind(op->eval->scratch, mark);
    if (status == MW_OK && self->is_contested)
        return mw_store_add(&self->contested_rows,
                            (mw_str){record->payload.data, record->payload.size - as_rejected.size}, as_rejected,
                            op->error);
    if (status != MW_ROW_ERROR)
        return status;
    mw_error_prefix(op->error, "%s", mw_buf_text(&self->path));
    mw_reject_taken(op, row, false, op->error);
    return mw_write_rejects(op);
}

static mw_status finish(mw_op *op)
{
    state *self = op->state;
    if (!self->rows)
        return MW_OK;
    mw_row *row = mw_own_row(op);
    size_t unwritten = 0;
    mw_status status = mw_sort_finish(self->rows, op->error);
    for (mw_record record; status == MW_OK && (status = mw_sort_next(self->rows, &record, op->error)) == MW_OK;) {
        MW_TRY(mw_is_cancelled(op) ? MW_CANCELLED : write_record(op, &record, row));
        unwritten += record.payload.size;
        if (unwritten >= BYTES_BETWEEN_WRITES) {
            MW_TRY(call(writer_of(op)->commit, &self->writer));
            unwritten = 0;
        }
    }
    MW_TRY(status == MW_END ? end_file(op) : status);
    mw_count(op, MW_TALLY_SPILLED, mw_sort_spilled(self->rows));
    return MW_OK;
}

static mw_status publish(mw_op *op)
{
    const state *self = op->state;
    mw_notice(op, "wrote %" PRIu64 " file%s", self->files, self->files == 1 ? "" : "s");
    mw_notice_written(op, &self->written);
    return MW_OK;
}

static void close_target(mw_op *op)
{
    state *self = op->state;
    close_file(op);
    mw_sort_free(self->rows);
    mw_store_clear(&self->contested_rows);
    mw_buf_free(&self->name);
    mw_buf_free(&self->path);
    mw_buf_free(&self->packed);
}

static const mw_op_type named_files = {.state_size = sizeof(state),
                                       .open = open_target,
                                       .push = push,
                                       .finish = finish,
                                       .publish = publish,
                                       .close = close_target};

mw_status mw_open_written(mw_op *op, mw_written *written)
{
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    const mw_plan *plan = op->node->plan;
    *written = (mw_written){.plan = plan, .target = op->node->name, .appends = endpoint->appends};
    mw_arena arena = {0};
    const char *export = plan->document->export_path;
    const char *mapping = export ? mw_printf(&arena, "%s.%s", export, mw_plan_file_name(&arena, plan, ""))
                                 : plan->document->path ?: mw_plan_file_name(&arena, plan, ".xml");
    mw_status status = mw_written_open(written, op->commit, mapping, mw_path_folder(&arena, endpoint->path), op->error);
    mw_arena_free(&arena);
    return status;
}

void mw_notice_written(mw_op *op, const mw_written *written)
{
    mw_arena arena = {0};
    size_t earlier = mw_written_earlier(&arena, written).count;
    const char *advice = mw_written_advice(&arena, written);
    if (earlier)
        mw_notice(op, "%zu other file%s in its folder %s from earlier runs", earlier, earlier == 1 ? "" : "s",
                  earlier == 1 ? "is" : "are");
    if (advice)
        mw_notice(op, "%s", advice);
    mw_arena_free(&arena);
}

void mw_check_named_files(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    const char *name = mw_given(node->element, "file-name-port");
    if (!name || endpoint->format->writes_file_per_row)
        return;
    const mw_input *input = node->inputs.items[0];
    mw_file_naming *naming = MW_NEW(builder->arena, mw_file_naming);
    naming->port = mw_need_port(builder, &input->ports, name, node->element, "file-name-port");
    if (!naming->port || !endpoint->path || endpoint->is_plain_csv || mw_path_is_stream(endpoint->path))
        return;
    naming->is_by_transaction = mw_check_controller(builder, input) != NULL;
    naming->folder = mw_path_folder(builder->arena, endpoint->path);
    naming->slots = mw_ports_slots(builder->arena, &endpoint->ports);
    if (!mw_port_in_slot(&endpoint->ports, naming->port->slot)) /* for a replay of the rows that are refused */
        MW_PUSH(builder->arena, &naming->slots, naming->port->slot);
    endpoint->naming = naming;
    node->op = &named_files;
    node->location = mw_printf(builder->arena, "%s/<%s>", naming->folder, naming->port->name);
    node->needs_order = node->holds_rows = true;
}

bool mw_files_follow_transactions(const mw_endpoint *endpoint)
{
    return endpoint->naming && endpoint->naming->is_by_transaction;
}
