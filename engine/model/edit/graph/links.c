/* Connecting and disconnecting inputs. */
#include "engine/model/edit/parts.h"

static bool is_in_group(const mw_element *input, const char *group)
{
    const char *own = mw_given(input, "group");
    return own && group ? mw_name_equal(own, group) : own == group;
}

static bool is_fed_by(const mw_document *document, const mw_element *node, const mw_element *feeder)
{
    mw_arena arena = {0};
    const mw_element *root = document->root;
    mw_name_index places = {0};
    for (size_t i = 0; i < root->children.count; i++)
        if (mw_is_node(root->children.items[i]))
            mw_name_index_add(&arena, &places, mw_name(root->children.items[i]), i);
    bool *is_seen = MW_NEW_ARRAY(&arena, bool, root->children.count);
    MW_VEC(const mw_element *) pending = {0};
    while (node && node != feeder) {
        MW_EACH_CHILD (input, node, mw_schema_input.tag) {
            const char *link = mw_given(input, "from");
            size_t at;
            if (link && mw_name_index_find(&places, mw_link_node(link), &at) && !is_seen[at]) {
                is_seen[at] = true;
                MW_PUSH(&arena, &pending, root->children.items[at]);
            }
        }
        node = pending.count ? pending.items[--pending.count] : NULL;
    }
    mw_arena_free(&arena);
    return node != NULL;
}

static mw_status check_feeder(mw_document *document, const char *from, const mw_element *node, mw_error *error)
{
    const char *name = mw_str_copy(&document->arena, mw_link_node(from));
    const mw_element *feeder = mw_document_node(document, name);
    if (!feeder)
        return mw_fail(error, "there is no node named \"%s\"", name);
    if (mw_kind_of(feeder)->role == MW_TARGET)
        return mw_fail(error, "\"%s\" is a target, and nothing can read from it", name);
    if (is_fed_by(document, feeder, node))
        return mw_fail(error, "\"%s\" gets its rows from \"%s\", so this link would make a cycle", name, mw_name(node));
    return MW_OK;
}

static mw_status check_group(const mw_element *node, const char *group, mw_error *error)
{
    const mw_kind *kind = mw_kind_of(node);
    if (!kind || (!kind->takes_any_groups && !kind->input_group_count))
        return mw_fail(error, "\"%s\" takes no input", mw_name(node));
    bool is_known = kind->takes_any_groups;
    for (size_t i = 0; i < kind->input_group_count; i++) {
        const char *known = kind->input_groups[i].name;
        is_known |= known && group ? mw_name_equal(known, group) : known == group;
    }
    if (is_known)
        return MW_OK;
    return group ? mw_fail(error, "\"%s\" has no input named \"%s\"", mw_name(node), group)
                 : mw_fail(error, "say which input of \"%s\" to link", mw_name(node));
}

static const char *free_input_group(mw_document *document, const mw_element *node, const char *from)
{
    mw_arena *arena = &document->arena;
    mw_strings taken = {0};
    MW_EACH_CHILD (input, node, mw_schema_input.tag)
        if (mw_given(input, "group"))
            MW_PUSH(arena, &taken, mw_given(input, "group"));
    return mw_name_unique(arena, mw_link_group(from) ? mw_link_group(from) : from, &taken);
}

/* Inputs stand together, before the node's other children. */
static mw_element *add_input(mw_document *document, mw_element *node, const char *group, const char *from)
{
    size_t position = 0;
    for (size_t at = 0; mw_next_child(node, mw_schema_input.tag, &at);)
        position = at;
    mw_element *input = mw_add_child(document, node, mw_schema_input.tag);
    mw_set(document, input, "group", group);
    mw_set(document, input, "from", from);
    mw_move(input, position);
    return input;
}

mw_status mw_edit_connect(mw_document *document, const char *from, mw_element *node, const char *group, mw_error *error)
{
    MW_TRY(check_group(node, group, error));
    MW_TRY(check_feeder(document, from, node, error));
    /* A node that stands for a file has the groups that the file gives it. */
    bool wants_new_group = !group && mw_kind_of(node)->takes_any_groups && !mw_schema_prop(node->schema, "file");
    mw_element *unlinked = NULL;
    MW_EACH_CHILD (input, node, mw_schema_input.tag) {
        const char *link = mw_given(input, "from");
        if (link && !wants_new_group && is_in_group(input, group) && mw_name_equal(link, from))
            return mw_fail(error, "\"%s\" reads \"%s\" already", mw_name(node), from);
        if (!link && !unlinked && (wants_new_group || is_in_group(input, group)))
            unlinked = input;
    }
    if (unlinked)
        mw_set(document, unlinked, "from", from);
    else
        add_input(document, node, wants_new_group ? free_input_group(document, node, from) : group, from);
    return MW_OK;
}

void mw_spell_out_type(mw_document *document, mw_element *element, const mw_port *port)
{
    mw_datatype datatype = port->datatype;
    if (!element || port->is_broken || !datatype.type)
        return;
    mw_set(document, element, "type", mw_type_name(datatype.type));
    if (datatype.precision)
        mw_set(document, element, "precision", mw_printf(&document->arena, "%u", (unsigned)datatype.precision));
    if (datatype.has_scale)
        mw_set(document, element, "scale", mw_printf(&document->arena, "%u", (unsigned)datatype.scale));
}

/* An empty input holds its group's place, and so the order of the node's ports. */
static bool holds_place(const mw_element *input)
{
    const mw_kind *kind = mw_kind_of(input->parent);
    MW_EACH_CHILD (other, input->parent, input->tag)
        if (other != input && is_in_group(other, mw_given(input, "group")))
            return false;
    for (size_t i = 0; kind && i < kind->input_group_count; i++)
        if (is_in_group(input, kind->input_groups[i].name))
            return !kind->input_groups[i].is_optional;
    return false;
}

void mw_edit_disconnect(mw_document *document, const mw_plan *plan, mw_element *input)
{
    mw_ports brought = mw_ports_brought(&document->arena, plan, input);
    mw_name_index listed = mw_index_children(&document->arena, input, mw_schema_input_port.tag);
    MW_EACH (port, &brought)
        mw_spell_out_type(document, mw_indexed_child(input, &listed, (*port)->name), *port);
    mw_set(document, input, "from", NULL);
    if (!input->children.count && !holds_place(input))
        mw_remove(input);
}

void mw_edit_list_ports(mw_document *document, const mw_plan *plan, mw_element *input)
{
    mw_ports brought = mw_ports_brought(&document->arena, plan, input);
    if (!brought.count || (mw_child(input, mw_schema_input_port.tag) && !mw_get_bool(input, "rest")))
        return;
    mw_list_port(document, plan, brought.items[brought.count - 1]);
    mw_error not_linked;
    const char *link = mw_given(input, "from");
    const mw_output *output = link ? mw_plan_output(plan, link, &not_linked) : NULL;
    if (output && output->is_open) /* the ports that only its file knows must still come */
        return;
    mw_set(document, input, "rest", NULL);
    mw_set(document, input, "prefix", NULL);
}
