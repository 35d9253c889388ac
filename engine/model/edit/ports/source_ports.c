#include "engine/model/edit/ports/source_ports.h"

#include "engine/model/check/port_rules.h"
#include "engine/model/edit/ports/new_ports.h"
#include "engine/model/edit/ports/port_links.h"

/* The port that gives it its heading, or NULL. */
static const mw_port *heading_giver(const mw_port *port)
{
    if (port->expr && port->element && mw_get_bool(port->element, "in-place"))
        return mw_ports_find(&port->node->inputs.items[0]->ports, port->name);
    return port->from && mw_name_equal(port->name, port->from->name) ? port->from : NULL;
}

static bool inherits_heading(const mw_port *port, const mw_ports *ports)
{
    while (heading_giver(port))
        port = heading_giver(port);
    return mw_ports_find(ports, port->name) == port;
}

void mw_edit_keep_headings(mw_document *document, const mw_plan *plan, const mw_ports *ports)
{
    MW_EACH (node, &plan->nodes) {
        if ((*node)->owner || !mw_writes_its_input(*node) || (*node)->inputs.items[0]->is_open)
            continue;
        bool inherits = false;
        MW_EACH (port, &(*node)->inputs.items[0]->ports)
            inherits = inherits || ((*port)->passes && inherits_heading(*port, ports));
        if (inherits)
            mw_edit_list_columns(document, plan, mw_document_find(document, (*node)->element->id));
    }
}

void mw_edit_hold_back_ports(mw_document *document, const mw_plan *plan, const mw_elements *added)
{
    mw_arena arena = {0};
    mw_new_ports new_ports = mw_new_ports_start(&arena, document, plan);
    MW_EACH (port, added)
        mw_gain_port(&new_ports, mw_plan_node_of(plan, (*port)->parent->id)->outputs.items[0], mw_name(*port),
                     mw_declared_type(*port));
    MW_EACH (node, &plan->nodes)
        mw_settle_gained_ports(&new_ports, *node);
    mw_arena_free(&arena);
}

static mw_strings names_only_in(mw_arena *arena, const mw_node *one, const mw_node *other)
{
    mw_strings names = {0};
    MW_EACH (port, &one->outputs.items[0]->ports)
        if (!mw_ports_find(&other->outputs.items[0]->ports, (*port)->name))
            MW_PUSH(arena, &names, mw_strdup(arena, (*port)->name));
    return names;
}

mw_knock_ons mw_find_knock_ons(mw_arena *arena, const mw_plan *before, const mw_plan *after)
{
    mw_knock_ons found = {0};
    MW_EACH (each, &before->nodes) {
        const mw_node *old = *each, *new = old->owner ? NULL : mw_plan_node_of(after, old->element->id);
        if (!new || !old->outputs.count || !new->outputs.count ||
            !(mw_writes_its_input(new) || mw_compares_whole_rows(new)))
            continue;
        mw_knock_on change = {old, names_only_in(arena, new, old), names_only_in(arena, old, new)};
        if (change.gained.count || change.lost.count)
            MW_PUSH(arena, &found, change);
    }
    return found;
}

/* Dropping */

typedef struct dropper {
    mw_document *document;
    const mw_plan *plan;
    mw_arena *arena;
    mw_ports *gone; /* by node: its input ports that go, and the output ports that go with them */
} dropper;

static bool is_gone(const dropper *self, const mw_port *port)
{
    if (port)
        MW_EACH (each, &self->gone[port->node->index])
            if (*each == port)
                return true;
    return false;
}

static bool is_dynamic_member(const mw_node *node, const mw_port *port)
{
    MW_EACH_CHILD (dynamic, node->element, mw_schema_dynamic.tag) {
        const mw_symbol *symbol = node->scope ? mw_scope_find(node->scope, mw_str_of(mw_name(dynamic))) : NULL;
        for (size_t i = 0; symbol && i < symbol->member_count; i++)
            if (mw_name_equal(symbol->members[i].name, port->name))
                return true;
    }
    return false;
}

static bool is_fed_by_other_group(const dropper *self, const mw_node *node, const mw_port *port)
{
    MW_EACH (input, &node->inputs) {
        const mw_port *twin = mw_ports_find(&(*input)->ports, port->name);
        if (twin && twin->passes && !is_gone(self, twin->from) && !mw_is_always_null(twin))
            return true;
    }
    return false;
}

static bool is_read_inside(const mw_node *node, const mw_port *port)
{
    for (size_t at = node->index; at-- && node->plan->nodes.items[at]->owner;)
        MW_EACH (inner, &node->plan->nodes.items[at]->own_ports)
            if ((*inner)->from == port)
                return true;
    return false;
}

/* Whether the node would run without the port, and do something else. What names a port reports its loss by itself. */
static bool depends_silently(const dropper *self, const mw_node *node, const mw_port *port)
{
    const mw_port *column = node->kind->role == MW_TARGET ? mw_ports_find(&node->own_ports, port->name) : NULL;
    return (column && mw_get_bool(column->element, "key")) || is_dynamic_member(node, port) ||
           is_read_inside(node, port) ||
           (port->passes && (mw_compares_whole_rows(node) || node->kind->is_exit ||
                             (mw_merges_inputs(node) && is_fed_by_other_group(self, node, port))));
}

/* A link that lists no port would bring them all, so it goes too, if another brings the rows. */
static bool can_remove_last_port(const dropper *self, const mw_element *link, const mw_input *input)
{
    MW_EACH (port, &input->ports) {
        const mw_port *from = (*port)->from;
        if (from && (*port)->input->id != link->id && !from->node->kind->attach && !is_gone(self, from))
            return true;
    }
    return mw_get_bool(link, "rest");
}

/* False if it must stay. */
static bool remove_listing(const dropper *self, const mw_input *input, const mw_port *port)
{
    mw_element *link = mw_document_find(self->document, port->input->id);
    mw_element *listed = mw_child_named(link, mw_schema_input_port.tag, port->name);
    size_t at = 0;
    bool is_last = listed && mw_next_child(link, listed->tag, &at) && !mw_next_child(link, listed->tag, &at);
    if (is_last && !can_remove_last_port(self, link, input))
        return false;
    if (listed)
        mw_remove(listed);
    if (is_last && mw_get_bool(link, "rest"))
        mw_set(self->document, link, "rest", NULL);
    else if (is_last)
        mw_remove(link);
    return true;
}

static void drop_from_output(dropper *self, const mw_output *output, const mw_port *port)
{
    mw_ports *gone = &self->gone[output->node->index];
    if (mw_passes_inputs(output)) {
        const mw_port *leaving = mw_leaving_port(output, port);
        if (leaving)
            MW_PUSH(self->arena, gone, leaving);
        return;
    }
    /* A group with no outputs of its own would copy its whole input. */
    MW_EACH (each, &output->ports) {
        mw_element *copy = output->element && mw_is_plain_copy(*each, port)
                               ? mw_document_find(self->document, (*each)->element->id)
                               : NULL;
        size_t at = 0;
        if (copy && mw_next_child(copy->parent, copy->tag, &at) && mw_next_child(copy->parent, copy->tag, &at)) {
            mw_remove(copy);
            MW_PUSH(self->arena, gone, *each);
        }
    }
}

static void drop_input_port(dropper *self, const mw_input *input, const mw_port *port)
{
    const mw_node *node = input->node;
    if (!remove_listing(self, input, port))
        return;
    MW_EACH (output, &node->outputs)
        drop_from_output(self, *output, port);
    mw_element *edited = mw_document_find(self->document, node->element->id);
    mw_edit_pass_beside_keys(self->document, edited, port->name, false);
    mw_element *column = mw_writes_its_input(node) ? mw_child_named(edited, "port", port->name) : NULL;
    if (column)
        mw_remove(column);
    if (!mw_merges_inputs(node) || !port->passes)
        return;
    MW_EACH (other, &node->inputs) {
        const mw_port *twin = mw_ports_find(&(*other)->ports, port->name);
        if (twin && mw_is_always_null(twin) && mw_document_find(self->document, twin->element->id))
            mw_remove_unlinked_port(self->document, twin);
    }
}

static void follow_into(dropper *self, const mw_node *node)
{
    /* Listing one port lists those before it, so all that stay are listed before any is removed. */
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            if (is_gone(self, (*port)->from) && depends_silently(self, node, *port))
                mw_list_port(self->document, self->plan, *port);
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            if (is_gone(self, (*port)->from) && !depends_silently(self, node, *port))
                drop_input_port(self, *input, *port);
}

void mw_edit_drop_ports(mw_document *document, const mw_plan *plan, const mw_ports *ports)
{
    mw_arena arena = {0};
    dropper self = {document, plan, &arena, MW_NEW_ARRAY(&arena, mw_ports, plan->nodes.count)};
    MW_EACH (port, ports) {
        MW_PUSH(&arena, &self.gone[(*port)->node->index], *port);
        mw_edit_delete(document, plan, mw_document_find(document, (*port)->element->id));
    }
    MW_EACH (node, &plan->nodes)
        if (!(*node)->owner)
            follow_into(&self, *node);
    mw_arena_free(&arena);
}
