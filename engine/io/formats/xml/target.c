/* The XML target: one document, to which each row adds an element. Rows share ancestors, so they come in order. */
#include "engine/io/formats/xml/format.h"

#include "engine/io/files/outflow.h"
#include "engine/io/formats/xml/writer.h"
#include "engine/io/records/writer.h"

#include <stdlib.h>

typedef struct target {
    mw_xml_shape shape;
    const char *encoding;
} target;

typedef struct state {
    mw_outflow *outflow;
    mw_xml_writer writer;
    mw_record_speller spelling;
} state;

void mw_xml_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    target *t = MW_NEW(builder->arena, target);
    endpoint->data = t;
    node->needs_order = true;
    t->encoding = mw_endpoint_encoding(builder, node, endpoint);
    t->shape = (mw_xml_shape){.indents = true, .joins_times = true};
    if (endpoint->appends)
        mw_error_at(builder, node->element, "append", "conflicting-properties",
                    "nothing can follow the end of an XML document; remove append");
    mw_xpath row, *paths = MW_NEW_ARRAY(builder->arena, mw_xpath, endpoint->ports.count);
    if (!mw_xml_row_path(builder, mw_given(node->element, "row-path") ?: "/rows/row", false, &row))
        return;
    bool is_sound = row.steps.count > 1;
    if (!is_sound)
        mw_error_at(builder, node->element, "row-path", "bad-xpath",
                    "the root cannot repeat; name the element below it that each row adds, as in /orders/order");
    for (size_t i = 0; i < endpoint->ports.count; i++)
        is_sound &= mw_xml_port_path(builder, &row, endpoint->ports.items[i], false, &paths[i]);
    if (is_sound)
        mw_xml_shape_of_rows(builder, &row, &endpoint->ports, paths, mw_endpoint_fields(builder, node, endpoint),
                             &t->shape);
}

static mw_status commit(mw_op *op)
{
    state *s = op->state;
    mw_str text = mw_buf_str(&s->writer.text);
    s->writer.text.size = 0;
    return mw_outflow_write(s->outflow, text, op->error);
}

static mw_status open_target(mw_op *op)
{
    const target *t = mw_endpoint_of(op->node)->data;
    state *s = op->state;
    mw_xml_writer_init(&s->writer, &t->shape);
    s->writer.keeps_empty_rows = true;
    mw_buf_printf(&s->writer.text, "<?xml version=\"1.0\" encoding=\"%s\"?>\n", t->encoding ? t->encoding : "UTF-8");
    return mw_outflow_open(op, t->encoding, &s->outflow);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    const target *t = endpoint->data;
    state *s = op->state;
    size_t start = s->writer.text.size;
    MW_TRY(mw_check_encodable(&s->spelling.encoding_check, t->encoding, &endpoint->ports, row, op->error));
    MW_TRY(mw_xml_writer_take(&s->writer, row->values, op->error));
    if (s->writer.open && mw_xml_writer_root_changes(&s->writer))
        return mw_row_error(op->error, "the row gives <%.*s> other values than the first did, and a file has one root",
                            MW_STR_ARG(t->shape.path[0]->name));
    mw_xml_writer_add(&s->writer);
    mw_hold(op, s->writer.text.size - start);
    return mw_row_written(op, row);
}

static mw_status prepare(mw_op *op)
{
    state *s = op->state;
    if (!s->writer.open) {
        mw_value *nulls = mw_calloc(op->node->plan->slot_count, sizeof *nulls);
        s->writer.keeps_empty_rows = false;
        mw_xml_writer_take(&s->writer, nulls, op->error);
        mw_xml_writer_add(&s->writer);
        free(nulls);
    }
    mw_xml_writer_end(&s->writer);
    mw_buf_add_byte(&s->writer.text, '\n');
    MW_TRY(commit(op));
    return mw_outflow_finish(s->outflow, op->error);
}

static void close_target(mw_op *op)
{
    state *s = op->state;
    mw_outflow_close(s->outflow);
    mw_xml_writer_free(&s->writer);
    mw_record_speller_free(&s->spelling);
}

const mw_op_type mw_xml_file_writer = {
    .state_size = sizeof(state),
    .open = open_target,
    .push = push,
    .commit = commit,
    .prepare = prepare,
    .close = close_target,
};
