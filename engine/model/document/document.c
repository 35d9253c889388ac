#include "engine/model/document/document.h"

#include "engine/base/file.h"
#include "engine/model/document/node_schemas.h"

#include <stdlib.h>

static mw_element *new_element(mw_document *document, mw_element *parent, const char *tag, uint32_t id)
{
    mw_element *element = MW_NEW(&document->arena, mw_element);
    element->schema = !tag ? NULL : parent ? mw_schema_child(parent->schema, tag) : &mw_schema_mapping;
    element->tag = element->schema ? element->schema->tag : mw_strdup(&document->arena, tag);
    element->parent = parent;
    element->id = id;
    while (document->by_id.count <= id)
        MW_PUSH(&document->arena, &document->by_id, NULL);
    document->by_id.items[id] = element;
    return element;
}

mw_document *mw_document_new(const char *name)
{
    mw_document *document = mw_calloc(1, sizeof *document);
    document->references = 1;
    document->root = new_element(document, NULL, mw_schema_mapping.tag, ++document->next_id);
    mw_set(document, document->root, "format", mw_printf(&document->arena, "%d", MW_FORMAT_VERSION));
    mw_set(document, document->root, "name", name);
    return document;
}

/* Keys that a schema knows are static text, which saves most of a copy's strings. */
static const char *copy_key(mw_document *document, const mw_element *element, const char *key)
{
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    return prop ? prop->key : mw_strdup(&document->arena, key);
}

static mw_element *copy_element(mw_document *document, mw_element *parent, const mw_element *original, bool same_ids)
{
    mw_arena *arena = &document->arena;
    mw_element *copy = new_element(document, parent, original->tag, same_ids ? original->id : ++document->next_id);
    copy->line = same_ids ? original->line : 0;
    copy->text = mw_strdup(arena, original->text);
    MW_EACH (attribute, &original->attributes)
        MW_PUSH(arena, &copy->attributes,
                {copy_key(document, copy, attribute->key), mw_strdup(arena, attribute->value)});
    MW_EACH (child, &original->children)
        MW_PUSH(arena, &copy->children, copy_element(document, copy, *child, same_ids));
    return copy;
}

mw_document *mw_document_copy(const mw_document *document)
{
    mw_document *copy = mw_calloc(1, sizeof *copy);
    copy->references = 1;
    copy->path = mw_strdup(&copy->arena, document->path);
    copy->export_path = mw_strdup(&copy->arena, document->export_path);
    copy->root = copy_element(copy, NULL, document->root, true);
    MW_EACH (comment, &document->before)
        MW_PUSH(&copy->arena, &copy->before, copy_element(copy, NULL, *comment, true));
    MW_EACH (comment, &document->after)
        MW_PUSH(&copy->arena, &copy->after, copy_element(copy, NULL, *comment, true));
    copy->next_id = document->next_id;
    return copy;
}

mw_document *mw_document_retain(const mw_document *document)
{
    mw_document *shared = (mw_document *)document;
    shared->references++;
    return shared;
}

void mw_document_release(const mw_document *document)
{
    mw_document *shared = (mw_document *)document;
    if (shared && --shared->references == 0) {
        mw_arena_free(&shared->arena);
        free(shared);
    }
}

const char *mw_document_folder(mw_arena *arena, const mw_document *document)
{
    return document->path ? mw_path_folder(arena, document->path) : ".";
}

const char *mw_document_name(mw_arena *arena, const mw_document *document)
{
    const char *name = mw_name(document->root);
    return name[0] ? name : document->path ? mw_path_stem(arena, document->path) : "mapping";
}

static mw_element *find_below(mw_element *element, uint32_t id)
{
    if (element->id == id)
        return element;
    MW_EACH (child, &element->children) {
        mw_element *found = find_below(*child, id);
        if (found)
            return found;
    }
    return NULL;
}

static bool is_in_tree(const mw_document *document, const mw_element *element)
{
    while (element->parent && !element->is_removed)
        element = element->parent;
    return element == document->root;
}

mw_element *mw_document_find(const mw_document *document, uint32_t id)
{
    /* The cache misses an element whose id was changed after it was made. */
    mw_element *cached = id < document->by_id.count ? document->by_id.items[id] : NULL;
    return cached && cached->id == id && is_in_tree(document, cached) ? cached : find_below(document->root, id);
}

bool mw_is_node(const mw_element *element)
{
    const mw_schema *schema;
    if (!element->parent || element->parent->parent)
        return false;
    for (size_t i = 0; (schema = mw_node_schema_at(i)); i++)
        if (element->schema == schema)
            return true;
    return false;
}

mw_element *mw_document_node(const mw_document *document, const char *name)
{
    MW_EACH (child, &document->root->children)
        if (mw_name_equal(mw_name(*child), name) && mw_is_node(*child))
            return *child;
    return NULL;
}

mw_element *mw_next_child(const mw_element *parent, const char *tag, size_t *index)
{
    while (*index < parent->children.count) {
        mw_element *child = parent->children.items[(*index)++];
        if (mw_element_is(child, tag))
            return child;
    }
    return NULL;
}

mw_element *mw_child(const mw_element *parent, const char *tag)
{
    size_t index = 0;
    return mw_next_child(parent, tag, &index);
}

mw_element *mw_child_named(const mw_element *parent, const char *tag, const char *name)
{
    MW_EACH_CHILD (child, parent, tag)
        if (mw_name_equal(mw_name(child), name))
            return child;
    return NULL;
}

mw_name_index mw_index_children(mw_arena *arena, const mw_element *parent, const char *tag)
{
    mw_name_index index = {0};
    for (size_t i = 0; i < parent->children.count; i++)
        if (mw_element_is(parent->children.items[i], tag))
            mw_name_index_add(arena, &index, mw_name(parent->children.items[i]), i);
    return index;
}

mw_element *mw_indexed_child(const mw_element *parent, const mw_name_index *index, const char *name)
{
    size_t at;
    return mw_name_index_find(index, mw_str_of(name), &at) ? parent->children.items[at] : NULL;
}

mw_element *mw_element_top(const mw_element *element)
{
    while (element->parent && element->parent->parent)
        element = element->parent;
    return element->parent ? (mw_element *)element : NULL;
}

mw_element *mw_add_child(mw_document *document, mw_element *parent, const char *tag)
{
    mw_element *child = new_element(document, parent, tag, ++document->next_id);
    MW_PUSH(&document->arena, &parent->children, child);
    return child;
}

mw_element *mw_add_copy(mw_document *document, mw_element *parent, const mw_element *original)
{
    mw_element *copy = copy_element(document, parent, original, false);
    MW_PUSH(&document->arena, &parent->children, copy);
    return copy;
}

size_t mw_position(const mw_element *element)
{
    size_t position = 0;
    while (element->parent->children.items[position] != element)
        position++;
    return position;
}

void mw_move(mw_element *element, size_t position)
{
    mw_element **siblings = element->parent->children.items;
    size_t at = mw_position(element);
    position = MW_MIN(position, element->parent->children.count - 1);
    for (; at < position; at++)
        siblings[at] = siblings[at + 1];
    for (; at > position; at--)
        siblings[at] = siblings[at - 1];
    siblings[at] = element;
}

void mw_remove(mw_element *element)
{
    mw_move(element, SIZE_MAX);
    element->parent->children.count--;
    element->is_removed = true;
}
