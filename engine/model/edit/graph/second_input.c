#include "engine/model/edit/graph/second_input.h"

#include "engine/model/edit/parts.h"

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? mw_name_equal(a, b) : a == b;
}

/* With no `link`, any that has one. */
static mw_element *linked_input(const mw_element *node, const char *group, const char *link)
{
    MW_EACH_CHILD (input, node, mw_schema_input.tag) {
        const char *from = mw_given(input, "from");
        if (from && is_same_name(mw_given(input, "group"), group) && (!link || mw_name_equal(from, link)))
            return input;
    }
    return NULL;
}

const mw_input_group *mw_unfed_input_group(const mw_element *node)
{
    const mw_kind *kind = mw_kind_of(node);
    for (size_t i = 0; i < kind->input_group_count; i++)
        if (!kind->input_groups[i].is_optional && !linked_input(node, kind->input_groups[i].name, NULL))
            return &kind->input_groups[i];
    return NULL;
}

static const mw_port *input_port_named(const mw_node *node, const char *name)
{
    MW_EACH (input, &node->inputs)
        if (mw_ports_find(&(*input)->ports, name))
            return mw_ports_find(&(*input)->ports, name);
    return NULL;
}

static const char *list_with_new_names(mw_document *document, mw_element *input, const mw_output *from,
                                       const mw_node *to)
{
    const mw_input *beside = mw_node_input(to, mw_given(input, "group"));
    mw_buf renamed = {0};
    MW_EACH (each, &from->ports) {
        const mw_port *port = *each, *other = input_port_named(to, port->name);
        if (other && other->slot == port->slot && beside && mw_ports_find(&beside->ports, port->name))
            continue;
        const char *name = port->name;
        while (other && (input_port_named(to, name) || mw_ports_find(&from->ports, name)))
            name = mw_printf(&document->arena, "%s_%s", mw_name(port->node->element), name);
        mw_name_listed_port(document, mw_add_child(document, input, "port"), name, port->name);
        if (other)
            mw_buf_printf(&renamed, "%s%s", renamed.size ? ", " : "", name);
    }
    return mw_buf_finish(&renamed, &document->arena);
}

mw_status mw_edit_connect_beside(mw_document *document, const mw_output *from, const mw_node *to, const char *group,
                                 const char **renamed, mw_error *error)
{
    const char *link = mw_output_link(&document->arena, from);
    mw_element *node = mw_document_find(document, to->element->id);
    *renamed = "";
    MW_TRY(mw_edit_connect(document, link, node, group, error));
    bool clashes = false;
    MW_EACH (port, &from->ports)
        clashes |= input_port_named(to, (*port)->name) != NULL;
    mw_element *input = clashes && !to->kind->takes_any_groups ? linked_input(node, group, link) : NULL;
    if (input && !mw_child(input, "port"))
        *renamed = list_with_new_names(document, input, from, to);
    return MW_OK;
}

/* Its rows are those of its one input, so what joins that input is on its output too. */
static bool only_adds_ports(const mw_output *output)
{
    const mw_kind *kind = output->node->kind;
    return !output->name && kind->input_group_count == 1 && (!output->stream || output->stream->origin != output);
}

static mw_element *node_on_branch(mw_document *document, const mw_output *branch)
{
    if (branch->node->kind->role == MW_TARGET || only_adds_ports(branch))
        return mw_document_find(document, branch->node->element->id);
    const mw_node *reader = branch->readers.count == 1 ? branch->readers.items[0] : NULL;
    if (reader && reader->outputs.count &&
        (reader->kind->role == MW_TARGET || only_adds_ports(reader->outputs.items[0])))
        return mw_document_find(document, reader->element->id);
    return mw_edit_insert_node(document, mw_kind_named("expression"), "numbered",
                               mw_output_link(&document->arena, branch));
}

static bool is_name_taken_after(mw_arena *arena, const mw_output *branch, const char *name)
{
    const mw_plan *plan = branch->node->plan;
    bool *is_after = MW_NEW_ARRAY(arena, bool, plan->nodes.count);
    MW_EACH (node, &plan->nodes) {
        MW_EACH (input, &(*node)->inputs)
            MW_EACH (link, &(*input)->links)
                is_after[(*node)->index] |= *link == branch || is_after[(*link)->node->index];
        if (is_after[(*node)->index] && input_port_named(*node, name))
            return true;
    }
    return mw_ports_find(&branch->ports, name) || (!branch->name && input_port_named(branch->node, name));
}

mw_element *mw_edit_feed_branch(mw_document *document, const mw_element *added, const mw_output *branch)
{
    mw_element *node = node_on_branch(document, branch);
    mw_error error;
    if (mw_edit_connect(document, mw_name(added), node, NULL, &error) != MW_OK)
        return NULL;
    if (is_name_taken_after(&document->arena, branch, "NEXTVAL"))
        mw_set(document, linked_input(node, NULL, mw_name(added)), "prefix",
               mw_printf(&document->arena, "%s_", mw_name(added)));
    return node;
}
