/* The Union: all the rows of its first group, then of the next, with ports matched by name. Each group waits for the
 * one before, so the Union itself holds no rows. */
#include "engine/base/name.h"
#include "engine/model/check/builder.h"
#include "engine/model/influence/influence.h"
#include "engine/run/op.h"

enum { MOST_GAPS_NAMED = 20 };

static const mw_prop props[] = {MW_NAME_PROP, MW_DESCRIPTION_PROP};

/* An output port, and the port of each input that fills it, or NULL. */
typedef struct column {
    mw_port *port;
    const mw_port **feeders;
} column;

typedef struct columns {
    MW_VEC(column) list;
    mw_name_index names;
} columns;

static const char *group_name(mw_builder *builder, const mw_input *input)
{
    return input->name ? mw_printf(builder->arena, "group \"%s\"", input->name) : "the input with no group";
}

static const mw_input *first_feeder(const mw_node *node, const column *each)
{
    size_t index = 0;
    while (!each->feeders[index])
        index++;
    return node->inputs.items[index];
}

/* Makes the column's type one that also holds the port's values. */
static void widen_column(mw_builder *builder, const column *each, const mw_input *input, const mw_port *port)
{
    mw_datatype *type = &each->port->datatype, other = port->datatype;
    mw_type earlier = type->type;
    each->port->is_broken |= port->is_broken;
    if (each->port->is_broken)
        return;
    if (!mw_merge_datatype(type, other)) {
        mw_diag *diag = mw_error_at(builder, port->element ? port->element : port->input, NULL, "port-type",
                                    "port \"%s\" has type %s in %s, but %s in %s", port->name, mw_type_name(other.type),
                                    group_name(builder, input), mw_type_name(type->type),
                                    group_name(builder, first_feeder(builder->node, each)));
        mw_diag_hint(builder->diags, diag, "Convert one of them on its link.");
        mw_diag_example(builder->diags, diag, "<port name=\"%s\" type=\"%s\"/>", port->name, mw_type_name(type->type));
        each->port->is_broken = true;
        return;
    }
    const mw_date_format *format = each->port->format;
    if (format && (type->type != earlier || !mw_date_format_holds(format, port->format, other.type)))
        each->port->format = NULL;
    each->port->type = mw_runtime_type(type);
}

static void add_feeder(mw_builder *builder, columns *all, const mw_input *input, const mw_port *port)
{
    size_t at = all->list.count;
    if (mw_name_index_find(&all->names, mw_str_of(port->name), &at)) {
        widen_column(builder, &all->list.items[at], input, port);
    } else {
        column added = {mw_pass_port(builder, port),
                        MW_NEW_ARRAY(builder->arena, const mw_port *, builder->node->inputs.count)};
        added.port->slot = mw_new_slot(builder);
        mw_name_index_add(builder->arena, &all->names, port->name, at);
        MW_PUSH(builder->arena, &all->list, added);
    }
    all->list.items[at].feeders[input->index] = port;
    MW_PUSH(builder->arena, &builder->node->copies, {input, port->slot, all->list.items[at].port->slot});
}

/* A port that is missing may well be misspelt. */
static void warn_of_gaps(mw_builder *builder, const columns *all, const mw_input *input)
{
    if (input->is_open || input->is_broken)
        return;
    size_t gaps = 0;
    MW_EACH (each, &all->list) {
        if (each->feeders[input->index] || ++gaps > MOST_GAPS_NAMED)
            continue;
        const mw_element *element = input->ports.count ? input->ports.items[0]->input : builder->node->element;
        mw_diag *diag = mw_diags_warning(builder->diags, "union-port", mw_at(builder, element, NULL),
                                         "%s has no port \"%s\", so its rows get NULL there",
                                         group_name(builder, input), each->port->name);
        mw_diag_hint(builder->diags, diag, "Ports are matched by name. Leave one out or rename it.");
        mw_diag_example(builder->diags, diag, "<port name=\"%s\" from=\"...\"/>", each->port->name);
    }
    if (gaps > MOST_GAPS_NAMED)
        mw_diags_warning(builder->diags, "union-port", mw_at(builder, builder->node->element, NULL),
                         "%s lacks %zu more ports", group_name(builder, input), gaps - MOST_GAPS_NAMED);
}

static void consume_in_order(mw_builder *builder, const mw_node *node)
{
    for (size_t i = 0; i < node->inputs.count; i++) {
        mw_input *input = node->inputs.items[i];
        if (i) {
            mw_branch_off(builder, input);
            mw_wait_for(builder, &input->stream, node->inputs.items[i - 1]);
        }
        mw_consume(builder, input);
    }
}

/* The usual hint for mixed rows is to use a Union, so inside one it is replaced. */
static void explain_groups(mw_builder *builder, const mw_node *node)
{
    for (size_t i = builder->first_diag; i < builder->diags->list.count; i++) {
        mw_diag *diag = builder->diags->list.items[i];
        if (diag->place.node == node->element->id && strcmp(diag->code, "mixed-rows") == 0) {
            mw_diag_hint(builder->diags, diag, "Give each set of rows a group of its own.");
            mw_diag_example(builder->diags, diag, "<input group=\"second\" from=\"...\"/>");
        }
    }
}

static void check(mw_builder *builder, mw_node *node)
{
    if (!node->inputs.count) {
        mw_diag *diag = mw_error_at(builder, node->element, NULL, "no-input", "nothing feeds it");
        mw_diag_hint(builder->diags, diag, "Connect each set of rows to it.");
        mw_diag_example(builder->diags, diag, "<input group=\"...\" from=\"...\"/>");
    }
    explain_groups(builder, node);
    columns *all = MW_NEW(builder->arena, columns);
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            if ((*port)->passes)
                add_feeder(builder, all, *input, *port);
    MW_EACH (input, &node->inputs)
        warn_of_gaps(builder, all, *input);
    mw_ports ports = {0};
    MW_EACH (each, &all->list)
        MW_PUSH(builder->arena, &ports, each->port);
    consume_in_order(builder, node);
    mw_add_output(builder, NULL, NULL, ports)->is_broken |= !node->inputs.count;
    node->data = all;
}

static void add_influences(mw_influences *graph, const mw_node *node)
{
    const columns *all = node->data;
    MW_EACH (each, &all->list)
        for (size_t i = 0; i < node->inputs.count; i++)
            if (each->feeders[i] != each->port->from)
                mw_add_copy_edge(graph, each->feeders[i], each->port);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    const columns *all = op->node->data;
    MW_EACH (each, &all->list) {
        const mw_port *feeder = each->feeders[input->index];
        mw_value *value = &row->values[each->port->slot];
        *value = feeder ? row->values[feeder->slot] : mw_null();
        if (feeder && feeder->type != each->port->type &&
            mw_widen_whole(value, &each->port->datatype, op->eval->settings, op->error) != MW_OK) {
            mw_error_prefix(op->error, "%s", each->port->name);
            return MW_ROW_ERROR;
        }
    }
    return mw_emit(op, op->node->outputs.items[0], row);
}

static const mw_op_type op_type = {.push = push};

const mw_kind mw_kind_union = {
    .schema = {.tag = "union",
               .label = "Union",
               .summary = "Put the rows of several inputs one after the other.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input)},
    .role = MW_TRANSFORMATION,
    .look = {"∪", "U", MW_FAMILY_COMBINES},
    .takes_any_groups = true,
    .passes_row_for_row = true,
    .check = check,
    .add_influences = add_influences,
    .op = &op_type,
};
