/* The document: a mapping as it was typed, valid or not. It is a tree of elements that keeps unknown ones and comments.
 * Once shared it never changes: an edit works on a copy, in which every element keeps its id. */
#pragma once

#include "engine/base/diag.h"
#include "engine/base/name.h"
#include "engine/model/document/schema.h"

#include <stdatomic.h>

enum { MW_FORMAT_VERSION = 1, MW_MAX_NODES = 2000 };

typedef struct mw_attribute {
    const char *key, *value;
} mw_attribute;

struct mw_element {
    const char *tag;         /* NULL for a comment */
    const mw_schema *schema; /* NULL for a comment, an unknown element, or a property's own child such as <condition> */
    const char *text;        /* or NULL */
    MW_VEC(mw_attribute) attributes;
    MW_VEC(mw_element *) children;
    mw_element *parent;
    uint32_t id;
    int line;        /* 0 unless it came from a file */
    bool is_removed; /* from its parent */
};

typedef MW_VEC(mw_element *) mw_elements;

typedef struct mw_document {
    mw_arena arena;
    mw_element *root;
    MW_VEC(mw_element *) before, after; /* comments outside the root */
    const char *path;                   /* NULL until it has a file */
    const char *export_path; /* the PowerCenter export that holds it, while it has no file of its own; or NULL */
    uint32_t next_id;
    mw_elements by_id; /* a cache for mw_document_find */
    atomic_uint references;
} mw_document;

/* Each returns one reference. Any thread may retain and release. */
mw_document *mw_document_new(const char *name);
mw_document *mw_document_copy(const mw_document *document);
mw_document *mw_document_retain(const mw_document *document);
void mw_document_release(const mw_document *document);

/* The folder that its paths are relative to. */
const char *mw_document_folder(mw_arena *arena, const mw_document *document);
/* The `name` of the mapping, else its file's stem, else "mapping". */
const char *mw_document_name(mw_arena *arena, const mw_document *document);

/* Look-ups return NULL when there is none. */
mw_element *mw_document_find(const mw_document *document, uint32_t id);
mw_element *mw_document_node(const mw_document *document, const char *name);
mw_element *mw_child(const mw_element *parent, const char *tag);
mw_element *mw_child_named(const mw_element *parent, const char *tag, const char *name);
/* For looking up many: the place in parent->children of the first child with this tag and each name. */
mw_name_index mw_index_children(mw_arena *arena, const mw_element *parent, const char *tag);
mw_element *mw_indexed_child(const mw_element *parent, const mw_name_index *index, const char *name);
/* The child of the root that holds it. */
mw_element *mw_element_top(const mw_element *element);

/* Whether it is a source, a transformation or a target. */
bool mw_is_node(const mw_element *element);

static inline bool mw_element_is(const mw_element *element, const char *tag)
{
    return element->tag && strcmp(element->tag, tag) == 0;
}

/* The first child with this tag at or after `*index`, which moves past it. */
mw_element *mw_next_child(const mw_element *parent, const char *tag, size_t *index);
/* Declares `child` as each child with this tag in turn. `break` and `continue` work. */
#define MW_EACH_CHILD(child, parent, tag)                                                                              \
    for (size_t child##_at = 0, child##_once = 1; child##_once; child##_once = 0) /* NOLINTNEXTLINE */                 \
        for (mw_element * child; (child = mw_next_child(parent, tag, &child##_at));)

const mw_prop *mw_next_prop(const mw_element *element, mw_prop_cursor *cursor);
/* Declares `prop` as each of the element's properties in turn, as they are saved and shown: the common ones, its own
 * variant's, and any of another variant that it has a value for. The element must not change meanwhile. */
#define MW_EACH_PROP(prop, element) MW_EACH_PROP_FROM(prop, mw_next_prop, element)
/* As mw_schema_prop, but its own variant's row where that has one. */
const mw_prop *mw_prop_of(const mw_element *element, const char *key);
/* Whether the property is common or its own variant's, and has an effect with its other settings. */
bool mw_prop_applies(const mw_element *element, const char *key);
/* What may be added to it under its own variant, nodes apart, by index; NULL past the last. */
const mw_schema *mw_own_child_schema_at(const mw_element *element, size_t index);

/* Whatever the schema says; NULL when there is none. */
const char *mw_attribute_of(const mw_element *element, const char *key);
/* A property, wherever its schema keeps it, or a plain attribute. mw_given is NULL when it is left out; mw_get then
 * gives its initial value, which may be NULL too. The typed forms give the initial value, or 0, for one that does not
 * parse. */
const char *mw_given(const mw_element *element, const char *key);
const char *mw_get(const mw_element *element, const char *key);
bool mw_get_bool(const mw_element *element, const char *key);
int64_t mw_get_int(const mw_element *element, const char *key);
size_t mw_get_size(const mw_element *element, const char *key);
/* The index among its choices. */
size_t mw_get_choice(const mw_element *element, const char *key);
/* The names in an MW_PROP_PORTS value. */
mw_strings mw_get_names(mw_arena *arena, const mw_element *element, const char *key);
/* Its name, or "" when it has none. */
const char *mw_name(const mw_element *element);

/* Where a problem with this element, or this property of it, is reported. `key` may be NULL. */
mw_place mw_place_of(mw_arena *arena, const mw_element *element, const char *key);

/* Changing a document that is not shared yet. Text is copied. */

/* NULL, or the initial value, leaves the property out. */
void mw_set(mw_document *document, mw_element *element, const char *key, const char *value);
/* Adds a last child, or a comment when `tag` is NULL. */
mw_element *mw_add_child(mw_document *document, mw_element *parent, const char *tag);
/* Adds a copy of an element of any document, with new ids. */
mw_element *mw_add_copy(mw_document *document, mw_element *parent, const mw_element *original);
void mw_remove(mw_element *element);
size_t mw_position(const mw_element *element);
void mw_move(mw_element *element, size_t position);
