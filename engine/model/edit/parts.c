#include "engine/model/edit/parts.h"

static void collect_settings(mw_arena *arena, mw_element *element, mw_setting_list *list)
{
    bool holds_expression =
        element->schema == &mw_schema_parameter && mw_name_equal(mw_get(element, "type"), "expression");
    MW_EACH_PROP (prop, element) {
        const char *value = mw_given(element, prop->key);
        if (value)
            MW_PUSH(arena, list,
                    {element, prop, holds_expression && prop->home == MW_IN_TEXT ? MW_PROP_EXPR : prop->type, value});
    }
    MW_EACH (child, &element->children)
        collect_settings(arena, *child, list);
}

mw_setting_list mw_settings_below(mw_arena *arena, mw_element *element)
{
    mw_setting_list list = {0};
    collect_settings(arena, element, &list);
    return list;
}

void mw_update_setting(mw_document *document, const mw_setting *setting, const char *value)
{
    if (value)
        mw_set(document, setting->element, setting->prop->key, value);
}

mw_element *mw_enclosing_node(const mw_element *element)
{
    while (element && !mw_kind_of(element))
        element = element->parent;
    return (mw_element *)element;
}

bool mw_is_group(const mw_element *element)
{
    return element->schema && element->schema->tab == MW_TAB_GROUPS && element->parent && mw_kind_of(element->parent);
}

mw_str mw_link_node(const char *link)
{
    return (mw_str){link, strcspn(link, ".")};
}

const char *mw_link_group(const char *link)
{
    const char *dot = strchr(link, '.');
    return dot ? dot + 1 : NULL;
}

bool mw_link_leads_to(const char *link, const char *node, const char *group)
{
    if (!link || !mw_name_equal_str(mw_link_node(link), mw_str_of(node)))
        return false;
    return !group || (mw_link_group(link) && mw_name_equal(mw_link_group(link), group));
}

mw_elements mw_inputs_reading(mw_arena *arena, const mw_element *graph, const char *node, const char *group)
{
    mw_elements inputs = {0};
    MW_EACH (reader, &graph->children)
        MW_EACH_CHILD (input, *reader, mw_schema_input.tag)
            if (input->schema && mw_link_leads_to(mw_given(input, "from"), node, group))
                MW_PUSH(arena, &inputs, input);
    return inputs;
}

mw_ports mw_ports_brought(mw_arena *arena, const mw_plan *plan, const mw_element *input)
{
    mw_ports ports = {0};
    const mw_node *node = mw_plan_node_of(plan, input->parent->id);
    const mw_input *group = node ? mw_node_input(node, mw_given(input, "group")) : NULL;
    if (group)
        MW_EACH (port, &group->ports)
            if ((*port)->input && (*port)->input->id == input->id)
                MW_PUSH(arena, &ports, *port);
    return ports;
}

void mw_name_listed_port(mw_document *document, mw_element *port, const char *name, const char *from)
{
    mw_set(document, port, "name", name);
    mw_set(document, port, "from", from && !mw_name_equal(from, name) ? from : NULL);
}

mw_element *mw_list_port(mw_document *document, const mw_plan *plan, const mw_port *port)
{
    if (port->element)
        return mw_document_find(document, port->element->id);
    mw_element *input = mw_document_find(document, port->input->id), *listed = NULL;
    mw_ports brought = mw_ports_brought(&document->arena, plan, input);
    mw_name_index positions = {0};
    for (size_t i = 0; i < input->children.count; i++)
        mw_name_index_add(&document->arena, &positions, mw_name(input->children.items[i]), i);
    MW_EACH (each, &brought) {
        size_t position;
        if ((*each)->element)
            continue;
        if (mw_name_index_find(&positions, mw_str_of((*each)->name), &position)) { /* by this edit */
            listed = input->children.items[position];
        } else {
            listed = mw_add_child(document, input, mw_schema_input_port.tag);
            mw_name_listed_port(document, listed, (*each)->name, (*each)->from ? (*each)->from->name : NULL);
        }
        if (*each == port)
            break;
    }
    mw_set(document, input, "rest", "true");
    return listed;
}

void mw_place_parameter(mw_element *parameter)
{
    size_t place = 0;
    MW_EACH_CHILD (other, parameter->parent, parameter->tag)
        if (other != parameter)
            place = mw_position(other) + 1;
    mw_move(parameter, place);
}
