/* The XML parser: the document in a port becomes a row for each element on the row path. */
#include "engine/base/utf8.h"
#include "engine/io/formats/xml/rows.h"

static const mw_prop port_props[] = {
    MW_NAME_PROP,
    MW_TYPE_PROP("string", "A document with a value that does not fit is rejected."),
    MW_PRECISION_PROP,
    MW_SCALE_PROP,
    MW_TOO_LONG_PROP(mw_limits_length),
    {.key = "path",
     .label = "Path",
     .help = "Where its value is, from the row's element: a/b, @id or ../@id. By default, its name."},
    {.key = "format", .label = "Date format", .help = "How dates are spelt, as in DD/MM/YYYY. By default, ISO 8601."},
    MW_DESCRIPTION_PROP,
};

static const mw_schema port_schema = {
    .tag = "port",
    .label = "Parsed port",
    .summary = "An output port that takes its value from the document.",
    MW_PROPS(port_props),
    .tab = MW_TAB_PORTS,
    .declares_port = true,
};

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "document",
     .label = "Document port",
     .type = MW_PROP_PORT,
     .required = true,
     .help = "The input port, a string or binary, that holds the XML. It does not pass on."},
    {.key = "row-path",
     .label = "Row path",
     .required = true,
     .help = "The elements that are rows, as in /order/line."},
    {.key = "keep-empty",
     .label = "Keep empty",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help =
         "A document that is NULL or has no rows gives one row, with only its root's values. Otherwise it is dropped."},
};

typedef struct parser {
    const mw_port *document;
    mw_xml_pattern pattern;
    mw_field *fields;
    bool keeps_empty;
} parser;

typedef struct lane {
    mw_xml_rows *rows;
    mw_record_block block;
    mw_buf values; /* those of the parsed ports, row after row */
} lane;

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    parser *p = MW_NEW(builder->arena, parser);
    const char *name = mw_given(node->element, "document");
    p->document = name ? mw_need_port(builder, &input->ports, name, node->element, "document") : NULL;
    if (p->document && !mw_type_has_bytes(p->document->type))
        mw_error_at(builder, node->element, "document", "port-type", "%s is %s, but a document is a string or binary",
                    p->document->name, mw_type_name(p->document->datatype.type));
    mw_ports ports = {0};
    MW_EACH (port, &input->ports)
        if ((*port)->passes && *port != p->document)
            MW_PUSH(builder->arena, &ports, *port);
    p->fields = MW_NEW_ARRAY(builder->arena, mw_field, node->element->children.count);
    MW_EACH_CHILD (element, node->element, "port") {
        mw_port *port = mw_new_port(builder, mw_name(element), mw_get_datatype(builder, element), element);
        mw_read_port_settings(builder, port);
        if (port->datatype.precision || port->datatype.has_scale)
            mw_watch_losses(builder, port);
        p->fields[node->own_ports.count] = (mw_field){.datatype = port->datatype, .format = port->format};
        MW_PUSH(builder->arena, &node->own_ports, port);
        mw_add_port(builder, &ports, port);
    }
    if (!node->own_ports.count)
        mw_error_at(builder, node->element, NULL, "no-ports",
                    "the parser has no ports; add one for each value to take");
    mw_xml_pattern_check(builder, &node->own_ports, &p->pattern);
    p->keeps_empty = mw_get_bool(node->element, "keep-empty");
    node->data = p;
    mw_consume(builder, input);
    mw_add_output(builder, NULL, NULL, ports);
}

static mw_status parse(mw_op *op, const mw_value *document)
{
    const parser *p = op->node->data;
    lane *l = op->local;
    l->block.text.size = l->block.records.size = 0;
    if (mw_is_null(document))
        return MW_OK;
    bool is_string = document->type == MW_STRING;
    mw_str text = is_string ? mw_str_trim(mw_utf8_skip_mark(document->text)) : document->text;
    if (!l->rows)
        l->rows = mw_xml_rows_new(&p->pattern, is_string, NULL);
    if (!text.size)
        return MW_OK;
    if (mw_xml_rows_feed(l->rows, text, true, &l->block, op->error) != MW_OK)
        return mw_row_error(op->error, "%s, line %zu: %s", p->document->name, (size_t)mw_xml_rows_line(l->rows),
                            op->error->text);
    if (!l->block.records.size && p->keeps_empty)
        mw_xml_rows_add_root(l->rows, &l->block);
    return MW_OK;
}

/* Before any row leaves, so that a document gives all its rows or none. */
static mw_status convert(mw_op *op, mw_row *row)
{
    const parser *p = op->node->data;
    const mw_ports *ports = p->pattern.ports;
    lane *l = op->local;
    mw_str *texts = MW_NEW_ARRAY(op->eval->scratch, mw_str, ports->count);
    l->values.size = 0;
    for (size_t i = 0; i < l->block.records.size / sizeof(mw_record_span); i++) {
        const mw_record_span *record = (const mw_record_span *)l->block.records.data + i;
        if (mw_xml_record_split(ports, (mw_str){l->block.text.data + record->start, record->size}, texts, op->error) ||
            mw_read_texts(op, ports, p->fields, texts, row))
            return mw_row_error(op->error, "%s, line %zu: %s", p->document->name, (size_t)record->line,
                                op->error->text);
        MW_EACH (port, ports)
            mw_buf_add(&l->values, &row->values[(*port)->slot], sizeof(mw_value));
    }
    return MW_OK;
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const parser *p = op->node->data;
    lane *l = op->local;
    MW_TRY(parse(op, &row->values[p->document->slot]));
    MW_TRY(convert(op, row));
    if (!l->values.size && p->keeps_empty)
        mw_buf_repeat(&l->values, 0, p->pattern.ports->count * sizeof(mw_value));
    mw_count(op, MW_TALLY_DROPPED, !l->values.size);
    const mw_value *values = (const mw_value *)l->values.data;
    for (size_t at = 0; at < l->values.size / sizeof *values;) {
        MW_EACH (port, p->pattern.ports)
            row->values[(*port)->slot] = values[at++];
        MW_TRY(mw_emit(op, op->node->outputs.items[0], row));
    }
    return MW_OK;
}

static void close_lane(mw_op *op)
{
    lane *l = op->local;
    mw_xml_rows_free(l->rows);
    mw_record_block_free(&l->block);
    mw_buf_free(&l->values);
}

const mw_kind mw_kind_xml_parser = {
    .schema = {.tag = "xml-parser",
               .label = "XML parser",
               .summary = "Turn the XML document in a port into rows.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &port_schema, &mw_schema_path_namespace)},
    .role = MW_TRANSFORMATION,
    MW_ONE_INPUT,
    .check = check,
    .op = &(const mw_op_type){.local_size = sizeof(lane), .push = push, .close_local = close_lane},
};
