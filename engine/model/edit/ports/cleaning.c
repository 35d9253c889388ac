#include "engine/model/edit/ports/cleaning.h"

#include "engine/model/edit/parts.h"

static bool is_expression(const mw_node *node)
{
    return node->kind->schema.places_outputs && !node->owner;
}

static bool is_computed(const mw_port *port)
{
    return port->element &&
           (port->element->schema == &mw_schema_output || port->element->schema == &mw_schema_variable);
}

static mw_element *add_output(mw_document *document, mw_element *node, const char *name, const mw_port *raw)
{
    mw_element *output = mw_add_child(document, node, mw_schema_output.tag);
    mw_set(document, output, "name", name);
    mw_set(document, output, "in-place", mw_name_equal(name, raw->name) ? "true" : NULL);
    if (raw->datatype.type == MW_DOUBLE && mw_name_equal(mw_get(document->root, "arithmetic"), "double"))
        mw_set(document, output, "type", mw_type_name(MW_DOUBLE)); /* it would be taken for a decimal */
    mw_set(document, output, "expression",
           raw->datatype.type == MW_STRING ? mw_printf(&document->arena, "LTRIM(RTRIM(%s))", raw->name) : raw->name);
    return output;
}

/* `port` is an input or an output of the Expression. */
static mw_element *clean_within(mw_document *document, const mw_port *port)
{
    mw_element *node = mw_document_find(document, port->node->element->id);
    return mw_child_named(node, mw_schema_output.tag, port->name) ?: add_output(document, node, port->name, port);
}

static mw_element *add_expression(mw_document *document, const mw_output *from)
{
    mw_arena *arena = &document->arena;
    return mw_edit_add_node(document, mw_kind_named("expression"),
                            mw_printf(arena, "clean_%s", from->node->outputs.count > 1 ? from->name : from->node->name),
                            mw_output_link(arena, from));
}

static mw_elements inputs_reading(mw_document *document, const mw_output *output)
{
    const char *group = output->node->outputs.count > 1 ? output->name : NULL;
    return mw_inputs_reading(&document->arena, document->root, output->node->name, group);
}

static mw_element *refuse_rowless(const mw_port *port, mw_error *error)
{
    mw_fail(error, "%s has no rows of its own, so %s can be cleaned only after it has joined some", port->node->name,
            port->name);
    return NULL;
}

/* Whether another port or column of its link takes the same upstream port. */
static bool shares_upstream(const mw_input *input, const mw_port *port)
{
    const mw_ports *columns = input->node->kind->role == MW_TARGET ? &input->node->outputs.items[0]->ports : NULL;
    MW_EACH (other, &input->ports)
        if (*other != port && (*other)->from == port->from && (*other)->input == port->input &&
            (!columns || mw_ports_find(columns, (*other)->name)))
            return true;
    return false;
}

/* The other ports must keep the raw value, so this one is linked to an output with a name of its own. */
static mw_element *clean_apart(mw_document *document, const mw_plan *plan, mw_element *node, const mw_port *port)
{
    mw_arena *arena = &document->arena;
    const mw_node *feeder = port->from->node;
    mw_strings taken = {0};
    MW_EACH (output, &feeder->outputs)
        MW_EACH (other, &(*output)->ports)
            MW_PUSH(arena, &taken, (*other)->name);
    for (size_t i = 0; feeder->scope && i < feeder->scope->symbols.count; i++)
        MW_PUSH(arena, &taken, feeder->scope->symbols.items[i].name);
    const char *name = mw_name_unique(arena, mw_printf(arena, "%s_clean", port->name), &taken);
    mw_name_listed_port(document, mw_list_port(document, plan, port), port->name, name);
    return add_output(document, node, name, port->from);
}

static mw_element *clean_before(mw_document *document, const mw_plan *plan, const mw_port *port, mw_error *error)
{
    const char *link = port->from ? mw_given(port->input, "from") : NULL;
    const mw_output *from = link ? mw_plan_output(plan, link, error) : NULL;
    if (!from) {
        mw_fail(error, "nothing feeds %s, so there is nothing to clean", port->name);
        return NULL;
    }
    if (from->node->kind->attach)
        return refuse_rowless(port->from, error);
    bool is_shared = shares_upstream(mw_node_input(port->node, mw_given(port->input, "group")), port);
    bool is_adjoining = is_expression(from->node) && inputs_reading(document, from).count == 1;
    if (is_adjoining && !is_shared)
        return clean_within(document, port->from);
    if (is_adjoining && !is_computed(port->from))
        return clean_apart(document, plan, mw_document_find(document, from->node->element->id), port);
    mw_element *node = add_expression(document, from);
    mw_set(document, mw_document_find(document, port->input->id), "from", mw_name(node));
    return is_shared ? clean_apart(document, plan, node, port)
                     : add_output(document, node, port->from->name, port->from);
}

/* Its own expressions read the raw value, where all that follows should get the clean one. */
static bool computes_from(mw_document *document, const mw_node *node, const mw_port *port)
{
    MW_EACH (child, &node->element->children) {
        if ((*child)->schema == &mw_schema_dynamic)
            return true;
        const char *text = (*child)->schema ? mw_given(*child, "expression") : NULL;
        if (text && !mw_get_bool(*child, "in-place") &&
            (strstr(text, "$$") ||
             mw_respell_expression(&document->arena, text, MW_MENTIONS_PORT, port->name, port->name)))
            return true;
    }
    return false;
}

/* The port as the Expression that alone reads its output takes it in, if it can be cleaned there; or NULL. */
static const mw_port *port_in_adjoining(mw_document *document, const mw_output *output, const mw_port *port)
{
    const mw_node *reader =
        inputs_reading(document, output).count == 1 && output->readers.count ? output->readers.items[0] : NULL;
    if (!reader || !is_expression(reader))
        return NULL;
    const mw_port *entry = mw_ports_find(&reader->inputs.items[0]->ports, port->name);
    if (!entry || entry->from != port)
        return NULL;
    const mw_element *earlier = mw_child_named(reader->element, mw_schema_output.tag, port->name);
    if (earlier)
        return mw_get_bool(earlier, "in-place") ? entry : NULL;
    bool is_plain = entry->passes && !shares_upstream(reader->inputs.items[0], entry);
    return is_plain && !computes_from(document, reader, entry) ? entry : NULL;
}

static mw_element *clean_after(mw_document *document, const mw_port *port, mw_error *error)
{
    const mw_output *output = NULL;
    MW_EACH (each, &port->node->outputs)
        output = mw_ports_find(&(*each)->ports, port->name) == port ? *each : output;
    if (!output) {
        mw_fail(error, "%s is no output of %s", port->name, port->node->name);
        return NULL;
    }
    if (port->node->kind->attach)
        return refuse_rowless(port, error);
    const mw_port *entry = port_in_adjoining(document, output, port);
    if (entry)
        return clean_within(document, entry);
    mw_elements readers = inputs_reading(document, output);
    mw_element *node = add_expression(document, output);
    MW_EACH (input, &readers)
        mw_set(document, *input, "from", mw_name(node));
    return add_output(document, node, port->name, port);
}

mw_element *mw_edit_clean_port(mw_document *document, const mw_plan *plan, const mw_port *port, mw_error *error)
{
    const mw_node *node = port->node;
    if (is_computed(port))
        return mw_document_find(document, port->element->id);
    if (node->kind->role == MW_TARGET && !port->input && port->from)
        port = port->from;
    if (is_expression(node) && (port->passes || mw_child_named(node->element, mw_schema_output.tag, port->name)))
        return clean_within(document, port);
    if (!port->input && node->kind->role != MW_TARGET)
        return clean_after(document, port, error);
    while (port->from && port->from->node == node) /* some kinds give out copies of their input ports */
        port = port->from;
    return clean_before(document, plan, port, error);
}
