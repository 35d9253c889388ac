/* Adding and deleting nodes, groups and other elements. */
#include "engine/model/document/element_text.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/paths/default_outputs.h"

const char *mw_free_node_name(mw_document *document, const char *wanted)
{
    mw_arena *arena = &document->arena;
    mw_strings taken = {0};
    MW_EACH (child, &document->root->children)
        if (mw_kind_of(*child))
            MW_PUSH(arena, &taken, mw_name(*child));
    return mw_name_unique(arena, mw_name_from_text(arena, mw_str_of(wanted)), &taken);
}

static mw_element *trailing_comment(const mw_element *element)
{
    size_t next = mw_position(element) + 1;
    mw_element *comment = next < element->parent->children.count ? element->parent->children.items[next] : NULL;
    return comment && !comment->tag && mw_given(comment, MW_COMMENT_TRAILS) ? comment : NULL;
}

/* `added` is the last child. */
static void place_after(mw_element *added, const mw_element *before)
{
    if (before)
        mw_move(added, mw_position(before) + 1 + (trailing_comment(before) != NULL));
}

/* Sources come first and targets last, as people read a mapping. */
static void place_node(mw_element *node, mw_role role)
{
    const mw_element *before = NULL;
    MW_EACH (sibling, &node->parent->children) {
        const mw_kind *kind = mw_kind_of(*sibling);
        if (*sibling != node && (kind ? kind->role <= role : (*sibling)->schema == &mw_schema_parameter))
            before = *sibling;
    }
    if (before)
        place_after(node, before);
    else
        mw_move(node, 0);
}

/* The one that the main flow of rows enters: the plain one, else the last, as a Joiner's detail is. */
static size_t main_input_group(const mw_kind *kind)
{
    size_t index = 0;
    while (index + 1 < kind->input_group_count && kind->input_groups[index].name)
        index++;
    return index;
}

static void add_inputs(mw_document *document, mw_element *node, const mw_kind *kind, const char *from)
{
    mw_error cannot_link;
    if (kind->takes_any_groups && from)
        mw_edit_connect(document, from, node, NULL, &cannot_link);
    for (size_t i = 0; !kind->takes_any_groups && i < kind->input_group_count; i++) {
        bool is_fed = from && i == main_input_group(kind);
        if (!is_fed && kind->input_groups[i].is_optional)
            continue;
        mw_element *input = mw_add_child(document, node, mw_schema_input.tag);
        mw_set(document, input, "group", kind->input_groups[i].name);
        mw_set(document, input, "from", is_fed ? from : NULL);
    }
}

mw_element *mw_edit_add_node(mw_document *document, const mw_kind *kind, const char *name, const char *from)
{
    const char *wanted = mw_name_from_text(&document->arena, mw_str_of(name && name[0] ? name : kind->schema.tag));
    const char *free_name = mw_free_node_name(document, wanted);
    mw_element *node = mw_add_child(document, document->root, kind->schema.tag);
    mw_set(document, node, "name", free_name);
    if (kind->role == MW_TARGET)
        mw_set(document, node, "file", mw_default_output(document, wanted));
    place_node(node, kind->role);
    add_inputs(document, node, kind, from);
    if (kind->start)
        kind->start(document, node);
    return node;
}

static mw_element *last_group(const mw_element *node)
{
    mw_element *last = NULL;
    MW_EACH (child, &node->children)
        if (mw_is_group(*child))
            last = *child;
    return last;
}

static const char *link_to_group(mw_document *document, const mw_element *node, const char *group)
{
    return mw_printf(&document->arena, "%s.%s", mw_name(node), group);
}

mw_element *mw_edit_insert_node(mw_document *document, const mw_kind *kind, const char *name, const char *from)
{
    mw_arena *arena = &document->arena;
    if (!from || kind->role != MW_TRANSFORMATION || (!kind->input_group_count && !kind->takes_any_groups))
        return mw_edit_add_node(document, kind, name, from);
    const char *feeder = mw_str_copy(arena, mw_link_node(from));
    mw_elements readers = mw_inputs_reading(arena, document->root, feeder, mw_link_group(from));
    mw_element *node = mw_edit_add_node(document, kind, name, from);
    const mw_element *group = last_group(node), *before = mw_document_node(document, feeder);
    const char *link = kind->has_default_group ? link_to_group(document, node, MW_DEFAULT_GROUP_NAME)
                       : group                 ? link_to_group(document, node, mw_name(group))
                                               : mw_name(node);
    MW_EACH (input, &readers)
        mw_set(document, *input, "from", link);
    if (before && mw_kind_of(before)->role == MW_TRANSFORMATION) {
        mw_move(node, SIZE_MAX);
        place_after(node, before);
    }
    return node;
}

static const mw_kind *target_kind(void)
{
    const mw_kind *kind;
    for (size_t i = 0; (kind = mw_kind_at(i)) && kind->role != MW_TARGET;)
        i++;
    return kind;
}

static const mw_schema *group_schema(const mw_element *node)
{
    const mw_schema *schema;
    for (size_t i = 0; (schema = mw_schema_child_at(node->schema, i)) && schema->tab != MW_TAB_GROUPS;)
        i++;
    return schema;
}

static void add_group_targets(mw_document *document, const mw_element *node, const char *name, bool is_first)
{
    mw_arena *arena = &document->arena;
    mw_elements of_default = mw_inputs_reading(arena, node->parent, mw_name(node), MW_DEFAULT_GROUP_NAME);
    if (!mw_inputs_reading(arena, node->parent, mw_name(node), name).count) {
        mw_element *target = mw_edit_add_node(document, target_kind(), name, link_to_group(document, node, name));
        size_t position = mw_position(target);
        /* DEFAULT's target stays the last, as DEFAULT does among the groups. */
        MW_EACH (input, &of_default)
            if (mw_position((*input)->parent) + 1 == position && mw_kind_of((*input)->parent)->role == MW_TARGET &&
                position > 1 && document->root->children.items[position - 2]->tag)
                mw_move(target, position - 1);
    }
    if (is_first && mw_kind_of(node)->has_default_group && !of_default.count)
        mw_edit_add_node(document, target_kind(), MW_DEFAULT_GROUP_NAME,
                         link_to_group(document, node, MW_DEFAULT_GROUP_NAME));
}

mw_element *mw_edit_add_group(mw_document *document, mw_element *node, const char *name, const char *condition,
                              mw_error *error)
{
    const mw_schema *schema = group_schema(node);
    if (!schema) {
        mw_fail(error, "\"%s\" has no groups", mw_name(node));
        return NULL;
    }
    const mw_element *before = last_group(node);
    mw_element *group = mw_add_child(document, node, schema->tag);
    if (mw_edit_check_name(group, name, error) != MW_OK) {
        mw_remove(group);
        return NULL;
    }
    mw_set(document, group, "name", name);
    mw_set(document, group, "condition", condition && condition[0] ? condition : NULL);
    place_after(group, before);
    add_group_targets(document, node, name, !before);
    return group;
}

static void remove_element(mw_document *document, mw_element *element)
{
    mw_element *comment = trailing_comment(element);
    if (comment)
        mw_set(document, comment, MW_COMMENT_TRAILS, NULL);
    mw_remove(element);
}

/* The link that all the node's linked inputs have, or NULL. */
static const char *only_link(const mw_element *node)
{
    const char *only = NULL;
    MW_EACH_CHILD (input, node, mw_schema_input.tag) {
        const char *link = mw_given(input, "from");
        if (link && only && !mw_name_equal(link, only))
            return NULL;
        only = link ? link : only;
    }
    return only;
}

static void unlink_node(mw_document *document, const mw_plan *plan, const mw_element *node)
{
    /* Of two nodes with one name, links lead to the first. */
    if (node->parent == document->root && mw_document_node(document, mw_name(node)) != node)
        return;
    const char *feeder = only_link(node);
    mw_elements readers = mw_inputs_reading(&document->arena, node->parent, mw_name(node), NULL);
    MW_EACH (input, &readers) {
        if (feeder)
            mw_set(document, *input, "from", feeder);
        else
            mw_edit_disconnect(document, plan, *input);
    }
}

static void unlink_group(mw_document *document, const mw_plan *plan, const mw_element *node, const char *group)
{
    mw_elements readers = mw_inputs_reading(&document->arena, node->parent, mw_name(node), group), orphans = {0};
    MW_EACH (input, &readers) {
        mw_element *reader = (*input)->parent;
        if (mw_kind_of(reader)->role != MW_TARGET || !only_link(reader))
            mw_edit_disconnect(document, plan, *input);
        else if (!orphans.count || orphans.items[orphans.count - 1] != reader)
            MW_PUSH(&document->arena, &orphans, reader);
    }
    MW_EACH (target, &orphans)
        remove_element(document, *target);
}

static void delete_group(mw_document *document, const mw_plan *plan, mw_element *group)
{
    const mw_element *node = group->parent;
    remove_element(document, group);
    if (!mw_child_named(node, group->tag, mw_name(group)))
        unlink_group(document, plan, node, mw_name(group));
    if (mw_kind_of(node)->has_default_group && !last_group(node))
        unlink_group(document, plan, node, MW_DEFAULT_GROUP_NAME);
}

/* An input that lists no port, or has rest="true", would bring the deleted one back. */
static void delete_input_port(mw_document *document, const mw_plan *plan, mw_element *port)
{
    mw_element *input = port->parent;
    if (mw_get_bool(input, "rest"))
        mw_edit_list_ports(document, plan, input);
    if (mw_get_bool(input, "rest") && mw_given(input, "from")) { /* a dynamic source's ports cannot all be listed */
        mw_set(document, port, "pass", "false");
        return;
    }
    remove_element(document, port);
    if (!mw_child(input, port->tag))
        mw_edit_disconnect(document, plan, input);
}

void mw_edit_delete(mw_document *document, const mw_plan *plan, mw_element *element)
{
    if (!element->parent)
        return;
    if (mw_is_group(element)) {
        delete_group(document, plan, element);
    } else if (element->schema == &mw_schema_input_port) {
        delete_input_port(document, plan, element);
    } else {
        if (mw_kind_of(element))
            unlink_node(document, plan, element);
        remove_element(document, element);
    }
}
