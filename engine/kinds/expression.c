/* The Expression: computes ports. It is passive, so it is nothing but steps: variables in order, then outputs. */
#include "engine/model/check/builder.h"
#include "engine/value/dates/format.h"

static const mw_prop props[] = {MW_NAME_PROP, MW_DESCRIPTION_PROP};

/* A date keeps its spelling only where that can lose nothing of a computed one. */
static void take_place_of(mw_port *port, mw_port *replaced)
{
    mw_type type = port->datatype.type;
    replaced->passes = false;
    port->column = replaced->column;
    if (replaced->format && type == replaced->datatype.type && mw_date_format_holds(replaced->format, NULL, type))
        port->format = replaced->format;
}

/* Returns them by input port, with NULL where none takes its place. */
static const mw_port **place_outputs(mw_builder *builder, const mw_input *input, const mw_ports *outputs,
                                     mw_ports *last)
{
    const mw_port **in_place = MW_NEW_ARRAY(builder->arena, const mw_port *, input->ports.count);
    MW_EACH (output, outputs) {
        const mw_port *port = *output;
        bool is_in_place = mw_get_bool(port->element, "in-place");
        size_t at = is_in_place ? mw_ports_position(&input->ports, port->name) : input->ports.count;
        if (at < input->ports.count && !in_place[at]) {
            take_place_of((mw_port *)port, (mw_port *)input->ports.items[at]);
            in_place[at] = port;
            continue;
        }
        if (is_in_place && !port->is_broken)
            mw_need_port(builder, &input->ports, port->name, port->element, "in-place");
        MW_PUSH(builder->arena, last, port);
    }
    return in_place;
}

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    mw_scope *scope = mw_input_scope(builder);
    mw_declare_outputs(builder, scope, node->element);
    mw_add_variables(builder, scope, &input->stream);
    mw_ports outputs = {0}, last = {0}, ports = {0};
    MW_EACH_CHILD (element, node->element, "output") {
        mw_step step;
        MW_PUSH(builder->arena, &outputs, mw_compile_output(builder, scope, element, &step));
        mw_add_step(builder, &input->stream, step);
    }
    const mw_port **in_place = place_outputs(builder, input, &outputs, &last);
    for (size_t i = 0; i < input->ports.count; i++)
        if (in_place[i] || input->ports.items[i]->passes)
            MW_PUSH(builder->arena, &ports, in_place[i] ?: input->ports.items[i]);
    mw_ports_index(builder->arena, &ports);
    MW_EACH (port, &last)
        mw_add_port(builder, &ports, *port);
    mw_add_passive_output(builder, input, ports);
}

const mw_kind mw_kind_expression = {
    .schema = {.tag = "expression",
               .label = "Expression",
               .summary = "Compute new ports for each row.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic, &mw_schema_variable, &mw_schema_output),
               .places_outputs = true},
    .role = MW_TRANSFORMATION,
    .look = {"ƒ", "E", MW_FAMILY_COMPUTES},
    .reads_only_in_steps = true,
    MW_ONE_INPUT,
    .check = check,
};
