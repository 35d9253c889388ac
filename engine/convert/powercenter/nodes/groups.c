#include "engine/convert/powercenter/nodes/groups.h"

#include "engine/convert/powercenter/nodes/transformations.h"
#include "engine/convert/powercenter/parts/expressions.h"
#include "engine/convert/powercenter/parts/links.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/nodes.h"
#include "engine/convert/powercenter/state/outlets.h"
#include "engine/convert/powercenter/state/settings.h"
#include "engine/model/check/builder.h"

static const char *group_name(mw_pc_conversion *c, const mw_pc_node *node, const char *original, mw_strings *taken)
{
    const char *name =
        mw_name_unique(c->arena, mw_name_from_text(c->arena, mw_str_of(*original ? original : "group")), taken);
    MW_PUSH(c->arena, taken, name);
    if (strcmp(name, original) != 0)
        mw_pc_note(c, MW_NOTE, node, "the group \"%s\" is now \"%s\"", original, name);
    return name;
}

/* A group gives out the input ports, under their own names. */
static void offer_group(mw_pc_conversion *c, const mw_pc_node *node, const mw_pc_ports *inputs, const mw_pc_item *group,
                        const char *name)
{
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, mw_printf(c->arena, "%s.%s", node->name, name));
    MW_EACH (input, inputs) {
        mw_pc_port *copy = MW_NEW(c->arena, mw_pc_port);
        *copy = **input;
        mw_pc_offer(c, outlet, copy);
        MW_EACH (port, &node->ports)
            if (mw_pc_is((*port)->item, "REF_FIELD", copy->original) &&
                mw_pc_is((*port)->item, "GROUP", mw_pc_get(group, "NAME")))
                (*port)->stands_for = copy;
    }
}

void mw_pc_write_router(mw_pc_conversion *c, mw_pc_node *node)
{
    mw_element *element = mw_pc_start(c, node, "router");
    mw_pc_ports inputs = mw_pc_input_ports(c, node);
    MW_EACH (port, &inputs)
        (*port)->is_output = true;
    mw_pc_add_inputs(c, element, &inputs, NULL, NULL);
    mw_strings taken = {0};
    MW_PUSH(c->arena, &taken, "DEFAULT");
    mw_pc_items groups = mw_pc_ordered(c->arena, node->definition, "GROUP", "ORDER");
    MW_EACH (each, &groups) {
        const mw_pc_item *group = *each;
        if (mw_pc_is(group, "TYPE", "OUTPUT/DEFAULT"))
            offer_group(c, node, &inputs, group, "DEFAULT");
        if (!mw_pc_is(group, "TYPE", "OUTPUT"))
            continue;
        mw_element *made = mw_pc_add(c, element, "group", group_name(c, node, mw_pc_get(group, "NAME"), &taken));
        mw_pc_describe(c, made, group);
        mw_pc_set(c, made, "condition", mw_pc_expression(c, node, mw_pc_get(group, "EXPRESSION")) ?: "TRUE");
        offer_group(c, node, &inputs, group, mw_name(made));
    }
}

/* Each input takes the name and type of the output that it feeds. */
static void add_union_group(mw_pc_conversion *c, const mw_pc_node *node, const mw_pc_item *group,
                            const mw_pc_ports *outputs, mw_strings *taken)
{
    mw_pc_ports members = {0};
    bool is_linked = false;
    MW_EACH (each, &node->ports) {
        mw_pc_port *port = *each;
        if (!port->is_input || !mw_pc_is(port->item, "GROUP", mw_pc_get(group, "NAME")))
            continue;
        const mw_pc_item *pair = mw_pc_child_with(node->definition, "FIELDDEPENDENCY", "INPUTFIELD", port->original);
        const mw_pc_port *output = mw_pc_find_port(node, mw_pc_get(pair, "OUTPUTFIELD"));
        output = output ?: members.count < outputs->count ? outputs->items[members.count] : port;
        port->name = output->name;
        port->datatype = output->datatype;
        port->is_output = true;
        is_linked |= port->from != NULL;
        MW_PUSH(c->arena, &members, port);
    }
    if (is_linked)
        mw_pc_add_inputs(c, node->element, &members, group_name(c, node, mw_pc_get(group, "NAME"), taken), NULL);
    else if (members.count)
        mw_pc_note(c, MW_NOTE, node, "the group %s has no link, so it is left out", mw_pc_get(group, "NAME"));
}

void mw_pc_write_union(mw_pc_conversion *c, mw_pc_node *node)
{
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, mw_name(mw_pc_start(c, node, "union")));
    MW_EACH (port, &node->ports)
        if (!(*port)->is_input)
            mw_pc_offer(c, outlet, *port);
    mw_strings taken = {0};
    mw_pc_items groups = mw_pc_ordered(c->arena, node->definition, "GROUP", "ORDER");
    MW_EACH (group, &groups)
        add_union_group(c, node, *group, &outlet->ports, &taken);
}

void mw_pc_write_joiner(mw_pc_conversion *c, mw_pc_node *node)
{
    static const struct {
        const char *theirs, *ours;
    } types[] = {{"Master Outer", "master-outer"}, {"Detail Outer", "detail-outer"}, {"Full Outer", "full-outer"}};
    mw_element *element = mw_pc_start(c, node, "joiner");
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, node->name);
    mw_pc_ports master = {0}, detail = {0};
    MW_EACH (port, &node->ports)
        if (mw_pc_has_flag(*port, "MASTER"))
            MW_PUSH(c->arena, &master, *port);
        else
            MW_PUSH(c->arena, &detail, *port);
    mw_pc_add_inputs(c, element, &master, "master", outlet);
    mw_pc_add_inputs(c, element, &detail, "detail", outlet);
    mw_pc_set(c, element, "condition", mw_pc_expression(c, node, mw_pc_setting(c, node, "Join Condition")));
    for (size_t i = 0; i < MW_COUNT(types); i++)
        if (strcasestr(mw_pc_setting(c, node, "Join Type") ?: "", types[i].theirs))
            mw_pc_set(c, element, "type", types[i].ours);
    mw_pc_set_flag(c, element, "case-sensitive", !mw_pc_setting_is(c, node, "Case Sensitive String Comparison", "NO"));
}

static size_t count_edges(const mw_pc_node *mapplet, const char *type)
{
    size_t count = 0;
    MW_PC_EACH (instance, mapplet->definition, "INSTANCE")
        count += mw_pc_is(instance, "TRANSFORMATION_TYPE", type);
    return count;
}

/* The face's ports of one Input or Output, under the names that they have inside. */
static mw_pc_ports ports_of_edge(mw_pc_conversion *c, const mw_pc_node *mapplet, const mw_pc_item *edge)
{
    mw_pc_ports ports = {0};
    MW_EACH (each, &mapplet->ports) {
        mw_pc_port *port = *each;
        const char *inner = mw_pc_get(port->item, "REF_FIELD");
        if (!mw_pc_is(port->item, "MAPPLETGROUP", mw_pc_get(edge, "NAME")))
            continue;
        port->name = mw_name_from_text(c->arena, mw_str_of(inner));
        port->is_output = true;
        MW_PUSH(c->arena, &ports, port);
    }
    return ports;
}

void mw_pc_write_mapplet(mw_pc_conversion *c, mw_pc_node *node)
{
    mw_element *element = mw_pc_start(c, node, "mapplet");
    mw_pc_set(c, element, "file", mw_spell_path(c->arena, node->mapplet_file));
    MW_PC_EACH (edge, node->definition, "INSTANCE") {
        const char *type = mw_pc_get(edge, "TRANSFORMATION_TYPE"),
                   *name = mw_name_from_text(c->arena, mw_str_of(mw_pc_get(edge, "NAME")));
        mw_pc_ports ports = ports_of_edge(c, node, edge);
        bool has_several = count_edges(node, type) > 1;
        if (mw_name_equal(type, "Input Transformation")) {
            mw_pc_add_inputs(c, element, &ports, has_several ? name : NULL, NULL);
            continue;
        }
        mw_pc_outlet *outlet =
            mw_pc_new_outlet(c, has_several ? mw_printf(c->arena, "%s.%s", node->name, name) : node->name);
        MW_EACH (port, &ports)
            mw_pc_offer(c, outlet, *port);
    }
}

/* In a mapplet that is copied in, an Input or an Output still converts, and so becomes an Expression. */
void mw_pc_write_mapplet_input(mw_pc_conversion *c, mw_pc_node *node)
{
    if (node->owner) {
        mw_pc_write_expression(c, node);
        return;
    }
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, mw_name(mw_pc_start(c, node, "mapplet-input")));
    MW_EACH (port, &node->ports) {
        mw_pc_add_column(c, node->element, *port, (*port)->name, (*port)->datatype);
        mw_pc_offer(c, outlet, *port);
    }
}

void mw_pc_write_mapplet_output(mw_pc_conversion *c, mw_pc_node *node)
{
    mw_pc_ports used = {0};
    MW_EACH (port, &node->ports) {
        (*port)->is_output = true;
        if ((*port)->is_read || !node->owner)
            MW_PUSH(c->arena, &used, *port);
    }
    mw_pc_add_inputs(c, mw_pc_start(c, node, node->owner ? "expression" : "mapplet-output"), &used, NULL,
                     mw_pc_new_outlet(c, node->name));
}
