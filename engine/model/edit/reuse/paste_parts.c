/* Pasting groups, ports and settings into a node, which may be of another kind than the one that they came from. */
#include "engine/model/edit/parts.h"
#include "engine/model/edit/ports/port_links.h"
#include "engine/model/edit/reuse/pasting.h"

typedef struct part_paste {
    mw_paste *paste;
    mw_arena *arena;
    mw_document *document;
    mw_element *node;
    mw_strings here, pasted; /* the names that are taken */
    mw_error *error;
} part_paste;

static mw_strings names_of(mw_arena *arena, const mw_elements *elements)
{
    mw_strings names = {0};
    MW_EACH (element, elements)
        MW_PUSH(arena, &names, mw_name(*element));
    return names;
}

static const char *take_name(part_paste *self, const char *wanted)
{
    const char *name = mw_paste_name(self->paste, wanted, &self->here, &self->pasted);
    MW_PUSH(self->arena, &self->here, name);
    return name;
}

static mw_status refuse(const part_paste *self, const mw_element *part)
{
    return mw_fail(self->error, "%s %s cannot go in %s, whose kind is %s", part->schema->label, mw_name(part),
                   mw_name(self->node), self->node->schema->label);
}

/* After the last of its like, so that nothing which is there changes its place. */
static mw_element *add_part(part_paste *self, mw_element *parent, const mw_element *original)
{
    size_t place = SIZE_MAX;
    for (size_t at = 0; mw_next_child(parent, original->tag, &at);)
        place = at;
    mw_element *copy = mw_add_copy(self->document, parent, original);
    mw_move(copy, place);
    MW_PUSH(self->arena, &self->paste->added, copy);
    return copy;
}

/* Those of its properties that the other can have, but for its name. */
static void copy_settings(mw_document *document, mw_element *to, const mw_element *from)
{
    MW_EACH_PROP (prop, from)
        if (mw_given(from, prop->key) && prop->type != MW_PROP_NAME && mw_schema_prop(to->schema, prop->key) &&
            mw_prop_applies(to, prop->key))
            mw_set(document, to, prop->key, mw_given(from, prop->key));
}

static mw_status paste_group(part_paste *self, const mw_element *original)
{
    const mw_schema *schema = mw_schema_child(self->node->schema, original->tag);
    if (!schema || (schema != original->schema && (mw_parts_on_tab(self->arena, original, MW_TAB_PORTS).count ||
                                                   mw_attribute_of(original, "rejects"))))
        return refuse(self, original);
    /* As any new group does, it gets a target, so that the rows which it takes from DEFAULT are still written. */
    mw_element *group =
        mw_edit_add_group(self->document, self->node, take_name(self, mw_name(original)), NULL, self->error);
    if (!group)
        return MW_FAILED;
    copy_settings(self->document, group, original);
    MW_EACH (child, &original->children)
        if ((*child)->schema)
            mw_add_copy(self->document, group, *child);
    MW_PUSH(self->arena, &self->paste->added, group);
    return MW_OK;
}

static mw_status paste_groups(part_paste *self, const mw_element *holder)
{
    mw_elements groups = mw_parts_on_tab(self->arena, holder, MW_TAB_GROUPS);
    mw_elements present = mw_parts_on_tab(self->arena, self->node, MW_TAB_GROUPS);
    self->here = names_of(self->arena, &present);
    MW_PUSH(self->arena, &self->here, MW_DEFAULT_GROUP_NAME);
    self->pasted = names_of(self->arena, &groups);
    MW_EACH (group, &groups)
        MW_TRY(paste_group(self, *group));
    return MW_OK;
}

static mw_status paste_settings(part_paste *self, const mw_element *holder)
{
    mw_elements settings = mw_parts_on_tab(self->arena, holder, MW_TAB_PROPERTIES);
    MW_EACH (setting, &settings) {
        if (mw_schema_child(self->node->schema, (*setting)->tag) != (*setting)->schema)
            return refuse(self, *setting);
        add_part(self, self->node, *setting);
    }
    return MW_OK;
}

/* A setting of one format, such as a path, means something else in another. */
static void copy_column_settings(mw_document *document, mw_element *to, const mw_element *from)
{
    if (mw_name_equal(mw_get(to->parent, "format") ?: "", mw_get(from->parent, "format") ?: "")) {
        copy_settings(document, to, from);
        return;
    }
    for (const char *const *key = MW_LIST("description", "too-long"); *key; key++)
        if (mw_given(from, *key) && mw_schema_prop(to->schema, *key))
            mw_set(document, to, *key, mw_given(from, *key));
}

/* A target that lists no columns writes all its input, and would write only the pasted ones. */
static void paste_columns(part_paste *self, const mw_element *list, const mw_elements *declared)
{
    const mw_node *node = self->paste->node;
    bool wrote_its_input = node->kind->role == MW_TARGET && !mw_child(self->node, "port");
    if (wrote_its_input) {
        mw_edit_list_columns(self->document, self->paste->plan, self->node);
        mw_paste_remark(self->paste, "%s now lists its columns.", node->name);
    }
    self->here = (mw_strings){0};
    MW_EACH_CHILD (column, self->node, "port")
        if (!wrote_its_input)
            MW_PUSH(self->arena, &self->here, mw_name(column));
    MW_EACH_CHILD (entry, list, "port") {
        const char *wanted = mw_name(entry), *name = take_name(self, wanted);
        mw_element *column =
            mw_child_named(self->node, "port", name) ?: mw_add_child(self->document, self->node, "port");
        mw_set(self->document, column, "name", name);
        for (const char *const *key = MW_LIST("type", "precision", "scale"); *key; key++)
            if (mw_schema_prop(column->schema, *key))
                mw_set(self->document, column, *key, mw_given(entry, *key));
        if (!mw_given(self->node, "connection")) /* a file's heading and date format say nothing of a table */
            copy_settings(self->document, column, entry);
        MW_EACH (original, declared)
            if (mw_element_is(*original, "port") && (*original)->schema != &mw_schema_input_port &&
                mw_name_equal(mw_name(*original), wanted))
                copy_column_settings(self->document, column, *original);
        if (name != wanted && node->kind->role == MW_SOURCE && !mw_given(column, "column") &&
            mw_prop_applies(column, "column"))
            mw_set(self->document, column, "column", wanted);
        else if (name != wanted && node->kind->role == MW_TARGET)
            mw_set(self->document, column, "column", NULL);
        MW_PUSH(self->arena, &self->paste->added, column);
    }
}

/* The <input> whose link offers the port, or NULL. */
static mw_element *input_offering(const part_paste *self, const char *port)
{
    MW_EACH_CHILD (input, self->node, mw_schema_input.tag) {
        mw_error ignored;
        const char *link = mw_given(input, "from");
        const mw_output *output = link ? mw_plan_output(self->paste->plan, link, &ignored) : NULL;
        if (output && mw_ports_find(&output->ports, port))
            return input;
    }
    return NULL;
}

static mw_element *unlinked_input(const part_paste *self)
{
    const char *group = NULL;
    MW_EACH (input, &self->paste->node->inputs)
        if (!(*input)->is_table)
            group = (*input)->name;
    MW_EACH_CHILD (input, self->node, mw_schema_input.tag)
        if (!mw_given(input, "from") && mw_name_equal(mw_given(input, "group") ?: "", group ?: ""))
            return input;
    mw_element *input = mw_add_child(self->document, self->node, mw_schema_input.tag);
    mw_set(self->document, input, "group", group);
    return input;
}

/* `original` is NULL for a port that nothing declared as an input's. Returns its name here. */
static const char *paste_input_port(part_paste *self, const mw_element *entry, const mw_element *original)
{
    const char *upstream = (original ? mw_given(original, "from") : NULL) ?: mw_name(entry);
    mw_element *input = input_offering(self, upstream);
    if (!input && (input = input_offering(self, mw_name(entry))))
        upstream = mw_name(entry);
    if (input && (!mw_child(input, "port") || mw_get_bool(input, "rest"))) {
        mw_ports brought = mw_ports_brought(self->arena, self->paste->plan, input);
        if (brought.count)
            mw_list_port(self->document, self->paste->plan, brought.items[brought.count - 1]);
    }
    mw_element *port = mw_add_child(self->document, input ?: unlinked_input(self), mw_schema_input_port.tag);
    if (!input)
        copy_settings(self->document, port, entry);
    if (original)
        copy_settings(self->document, port, original);
    mw_name_listed_port(self->document, port, take_name(self, mw_name(entry)), input ? upstream : NULL);
    if (!input)
        mw_paste_remark(self->paste, "Nothing feeds %s yet, so it is NULL; c links it.", mw_name(port));
    MW_PUSH(self->arena, &self->paste->added, port);
    return mw_name(port);
}

static bool is_input_port(const mw_node *node, const char *name)
{
    MW_EACH (input, &node->inputs)
        if (mw_ports_find(&(*input)->ports, name))
            return true;
    return false;
}

/* Where a port that is declared like this one goes: the node, its chosen group, or NULL. */
static mw_element *home_for(const part_paste *self, const mw_element *original)
{
    if (mw_schema_child(self->node->schema, original->tag) == original->schema)
        return self->node;
    const mw_element *group = self->paste->group;
    return group && mw_schema_child(group->schema, original->tag) == original->schema
               ? mw_document_find(self->document, group->id)
               : NULL;
}

static const mw_element *last_named(const mw_elements *elements, const char *name)
{
    for (size_t i = elements->count; i-- > 0;)
        if (mw_name_equal(mw_name(elements->items[i]), name))
            return elements->items[i];
    return NULL;
}

static void follow_rename(part_paste *self, const char *old, const char *name)
{
    MW_EACH (added, &self->paste->added) {
        mw_setting_list settings = mw_settings_below(&self->document->arena, *added);
        MW_EACH (setting, &settings)
            if (setting->type == MW_PROP_EXPR)
                mw_update_setting(self->document, setting,
                                  mw_respell_expression(self->arena, setting->value, MW_MENTIONS_PORT, old, name));
    }
}

/* A group's own port may have an input port's name, and then its expression means the input port. */
static mw_strings names_taken_in(const part_paste *self, const mw_element *home)
{
    mw_elements declared = mw_parts_on_tab(self->arena, home, MW_TAB_PORTS);
    mw_strings names = names_of(self->arena, &declared);
    if (home != self->node)
        return names;
    MW_EACH (input, &self->paste->node->inputs)
        MW_EACH (port, &(*input)->ports)
            MW_PUSH(self->arena, &names, (*port)->name);
    return names;
}

static void paste_into_group(part_paste *self, mw_element *group, const mw_element *original)
{
    if (!mw_child(group, original->tag))
        mw_paste_remark(self->paste, "%s now has only its own ports.", mw_name(group));
    mw_strings taken = names_taken_in(self, group);
    const char *name = mw_paste_name(self->paste, mw_name(original), &taken, &self->pasted);
    mw_set(self->document, add_part(self, group, original), "name", name);
}

static mw_status paste_ports(part_paste *self, const mw_element *holder, const mw_element *list)
{
    const mw_node *node = self->paste->node;
    mw_elements declared = mw_parts_on_tab(self->arena, holder, MW_TAB_PORTS);
    bool takes_input = node->kind->input_group_count || node->kind->takes_any_groups;
    self->pasted = names_of(self->arena, &(mw_elements){.items = list->children.items, .count = list->children.count});
    if (mw_schema_child(self->node->schema, "port") && (!takes_input || node->kind->role == MW_TARGET)) {
        paste_columns(self, list, &declared);
        return MW_OK;
    }
    /* A linked port that is here already serves as it is, unless a second one is all that can be meant. */
    bool repeats_links = self->paste->is_same_mapping && mw_name_equal(mw_name(holder), node->name);
    MW_EACH (original, &declared)
        repeats_links &= (*original)->schema == &mw_schema_input_port;
    self->here = names_taken_in(self, self->node);
    mw_binding_list renames = {0};
    MW_EACH_CHILD (entry, list, "port") {
        const char *old = mw_name(entry), *name = old;
        const mw_element *original = last_named(&declared, old);
        mw_element *home = original ? home_for(self, original) : NULL;
        bool is_link = !original || mw_element_is(original, "port");
        if (home == self->node)
            mw_set(self->document, add_part(self, home, original), "name", name = take_name(self, old));
        else if (home)
            paste_into_group(self, home, original);
        else if (!is_link || !takes_input)
            return refuse(self, original ?: entry);
        else if (repeats_links || !is_input_port(node, old))
            name =
                paste_input_port(self, entry, original && original->schema == &mw_schema_input_port ? original : NULL);
        bool is_of_group = original && mw_is_group(original->parent);
        if (strcmp(name, old) != 0 && !is_of_group)
            MW_PUSH(self->arena, &renames, {old, name});
    }
    MW_EACH (rename, &renames)
        follow_rename(self, rename->name, rename->value);
    return self->paste->added.count ? MW_OK : mw_fail(self->error, "%s has those ports already", node->name);
}

mw_status mw_paste_parts(mw_paste *paste, mw_error *error)
{
    if (!paste->node)
        return mw_fail(error, "select the node that the %ss should go in", mw_clip_noun(paste->clip->kind));
    part_paste self = {.paste = paste,
                       .arena = paste->arena,
                       .document = paste->document,
                       .node = mw_document_find(paste->document, paste->node->element->id),
                       .error = error};
    const mw_element *holder = mw_clip_holder(paste->clip);
    if (paste->clip->kind == MW_CLIP_PORTS)
        return paste_ports(&self, holder, mw_clip_port_list(paste->clip));
    return (paste->clip->kind == MW_CLIP_GROUPS ? paste_groups : paste_settings)(&self, holder);
}
