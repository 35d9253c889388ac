/* The builder's problems, properties and ports. */
#include "engine/model/check/graph.h"
#include "engine/model/check/port_rules.h"

mw_place mw_at(mw_builder *builder, const mw_element *element, const char *key)
{
    return mw_place_of(builder->arena, element, key);
}

mw_diag *mw_error_at(mw_builder *builder, const mw_element *element, const char *key, const char *code,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = mw_vprintf(builder->arena, format, arguments);
    va_end(arguments);
    return mw_diags_error(builder->diags, code, mw_at(builder, element, key), "%s", message);
}

void mw_on_plan_free(mw_builder *builder, void (*release)(void *resource), void *resource)
{
    MW_PUSH(builder->arena, &builder->plan->cleanups, {release, resource});
}

/* Whether the nearest element that gives the property, from this one up to the mapping, gives this value. */
static bool inherits(const mw_element *element, const char *key, const char *value)
{
    while (element && !mw_given(element, key))
        element = element->parent;
    return element && mw_name_equal(mw_given(element, key), value);
}

void mw_get_leniency(const mw_element *element, mw_datatype *datatype)
{
    datatype->cuts = inherits(element, "too-long", "cut");
    datatype->strictness = inherits(element, "convert", "lenient") ? MW_LENIENT : MW_STRICT;
}

mw_type mw_declared_type(const mw_element *element)
{
    const char *name = mw_get(element, "type");
    for (mw_type type = MW_STRING; name && type <= MW_BINARY; type++)
        if (mw_name_equal(name, mw_type_name(type)))
            return type;
    return MW_NULL;
}

mw_datatype mw_get_datatype(mw_builder *builder, const mw_element *element)
{
    mw_datatype datatype = {
        .precision = (uint32_t)mw_get_int(element, "precision"),
        .has_scale = mw_given(element, "scale") != NULL,
        .scale = (uint8_t)mw_get_int(element, "scale"),
    };
    mw_get_leniency(element, &datatype);
    datatype.type = mw_declared_type(element);
    if (datatype.type != MW_DECIMAL)
        return datatype;
    if (datatype.precision > MW_DECIMAL_DIGITS) {
        mw_error_at(builder, element, "precision", "bad-value",
                    "precision is %u, but a decimal holds at most %d digits", datatype.precision, MW_DECIMAL_DIGITS);
        datatype.precision = 0;
    } else if (datatype.precision && datatype.scale > datatype.precision) {
        mw_error_at(builder, element, "scale", "bad-value", "scale %u is larger than precision %u", datatype.scale,
                    datatype.precision);
        datatype.precision = 0;
    }
    return datatype;
}

uint32_t mw_new_slot(mw_builder *builder)
{
    return builder->plan->slot_count++;
}

mw_port *mw_new_port(mw_builder *builder, const char *name, mw_datatype datatype, const mw_element *element)
{
    mw_port *port = MW_NEW(builder->arena, mw_port);
    *port = (mw_port){
        .name = name,
        .datatype = datatype,
        .type = mw_runtime_type(&datatype),
        .slot = mw_new_slot(builder),
        .passes = true,
        .node = builder->node,
        .element = element,
    };
    return port;
}

mw_port *mw_pass_port(mw_builder *builder, const mw_port *from)
{
    mw_port *port = mw_alloc(builder->arena, sizeof *port);
    *port = *from;
    if (from->node != builder->node)
        port->element = port->input = NULL;
    port->node = builder->node;
    port->from = from;
    port->passes = true;
    port->expr = NULL;
    return port;
}

void mw_feed_from(const mw_builder *builder, mw_port *port, mw_type incoming)
{
    port->datatype.travels_as_double =
        incoming == MW_DOUBLE && port->datatype.type == MW_DECIMAL && builder->settings->arithmetic == MW_FLOATING;
    port->type = mw_runtime_type(&port->datatype);
}

bool mw_merge_datatype(mw_datatype *merged, mw_datatype other)
{
    mw_type common;
    if (!mw_type_common(merged->type, other.type, &common))
        return false;
    bool travels_as_double = merged->travels_as_double && other.travels_as_double;
    if (merged->type != other.type || merged->has_scale != other.has_scale || merged->scale != other.scale)
        *merged = (mw_datatype){.type = common};
    else
        merged->precision = merged->precision && other.precision ? MW_MAX(merged->precision, other.precision) : 0;
    merged->travels_as_double = travels_as_double;
    return true;
}

bool mw_needs_conversion(const mw_builder *builder, mw_datatype from, mw_datatype to)
{
    if (from.type != to.type || from.travels_as_double != to.travels_as_double)
        return true;
    /* Under double arithmetic a number is written to its port's scale, so dropping the scale changes its text. */
    bool keeps_scale = to.has_scale ? from.has_scale && from.scale == to.scale
                                    : !from.has_scale || builder->settings->arithmetic == MW_EXACT;
    bool fits = !to.precision || (from.precision && from.precision <= to.precision);
    return !keeps_scale || !fits;
}

void mw_add_passing(mw_builder *builder, const mw_input *input, mw_ports *ports)
{
    MW_EACH (port, &input->ports)
        if ((*port)->passes)
            MW_PUSH(builder->arena, ports, *port);
    mw_ports_index(builder->arena, ports);
}

void mw_add_port(mw_builder *builder, mw_ports *ports, const mw_port *port)
{
    mw_ports_index(builder->arena, ports);
    if (!port->name[0] || !mw_ports_find(ports, port->name))
        MW_PUSH(builder->arena, ports, port);
    else
        mw_error_at(builder, port->element ? port->element : builder->node->element, NULL, "duplicate-port",
                    "two ports are named \"%s\"", port->name);
}

/* Whether some of the node's input ports are unknown, so that a name which is not there may yet be right. */
static bool may_lack_ports(const mw_node *node)
{
    MW_EACH (input, &node->inputs)
        if ((*input)->is_broken || (*input)->is_open)
            return true;
    return false;
}

mw_nearest mw_nearest_port(const mw_builder *builder, const mw_ports *ports, const char *name)
{
    mw_nearest nearest = {.wanted = name};
    if (mw_can_afford_suggestion(builder->diags->errors, ports->count))
        MW_EACH (port, ports)
            mw_nearest_offer(&nearest, (*port)->name);
    return nearest;
}

const mw_port *mw_need_port(mw_builder *builder, const mw_ports *ports, const char *name, const mw_element *element,
                            const char *key)
{
    const mw_port *port = name ? mw_ports_find(ports, name) : NULL;
    if (port && !port->is_broken)
        return port;
    mw_mark_failed(builder);
    if (port || !name || may_lack_ports(builder->node))
        return NULL;
    mw_nearest nearest = mw_nearest_port(builder, ports, name);
    mw_error_at(builder, element, key, "unknown-port", "no port named \"%s\"%s", name,
                mw_nearest_phrase(builder->arena, &nearest));
    return NULL;
}

void mw_watch_losses(mw_builder *builder, const mw_port *port)
{
    MW_PUSH(builder->arena, &builder->plan->lossy_ports, port);
}
