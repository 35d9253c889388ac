/* Only the current revision is a live document. Each revision is kept as a tree that shares with the one before it
 * every element that did not change, so an edit costs about what it touched. Kept elements have no parent. */
#include "engine/model/edit/undo.h"

#include "engine/model/edit/edit.h"

#include <stdlib.h>

typedef struct revision {
    mw_document kept; /* only its trees and path; they live in the stack's arena */
    const char *label;
    mw_arena_mark end;
} revision;

struct mw_undo_stack {
    mw_arena trees; /* in the order of the revisions, so that dropping the last ones is a rewind */
    mw_arena own;
    MW_VEC(revision) revisions;
    size_t at, saved_at;
    mw_document *current;
    const char *path;
    uint32_t next_id; /* never goes back, so an id means one element in all revisions */
};

static const size_t never = SIZE_MAX;

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_but_children(const mw_element *a, const mw_element *b)
{
    if (a->id != b->id || a->line != b->line || !same_text(a->tag, b->tag) || !same_text(a->text, b->text) ||
        a->attributes.count != b->attributes.count || a->children.count != b->children.count)
        return false;
    for (size_t i = 0; i < a->attributes.count; i++)
        if (!same_text(a->attributes.items[i].key, b->attributes.items[i].key) ||
            !same_text(a->attributes.items[i].value, b->attributes.items[i].value))
            return false;
    return true;
}

static bool same_tree(const mw_element *a, const mw_element *b)
{
    if (!same_but_children(a, b))
        return false;
    for (size_t i = 0; i < a->children.count; i++)
        if (!same_tree(a->children.items[i], b->children.items[i]))
            return false;
    return true;
}

static void index_by_id(mw_element *element, mw_element **by_id)
{
    by_id[element->id] = element;
    MW_EACH (child, &element->children)
        index_by_id(*child, by_id);
}

static mw_element *keep(mw_arena *arena, const mw_element *element, mw_element *const *earlier)
{
    if (earlier[element->id] && same_tree(element, earlier[element->id]))
        return earlier[element->id];
    mw_element *kept = MW_NEW(arena, mw_element);
    *kept = (mw_element){.tag = mw_strdup(arena, element->tag),
                         .text = mw_strdup(arena, element->text),
                         .attributes.items = MW_NEW_ARRAY(arena, mw_attribute, element->attributes.count),
                         .children.items = MW_NEW_ARRAY(arena, mw_element *, element->children.count),
                         .id = element->id,
                         .line = element->line};
    MW_EACH (attribute, &element->attributes)
        kept->attributes.items[kept->attributes.count++] =
            (mw_attribute){mw_strdup(arena, attribute->key), mw_strdup(arena, attribute->value)};
    MW_EACH (child, &element->children)
        kept->children.items[kept->children.count++] = keep(arena, *child, earlier);
    return kept;
}

static mw_element **index_revision(const mw_undo_stack *stack)
{
    mw_element **by_id = mw_calloc((size_t)stack->next_id + 1, sizeof *by_id);
    if (!stack->revisions.count)
        return by_id;
    const mw_document *kept = &stack->revisions.items[stack->at].kept;
    index_by_id(kept->root, by_id);
    MW_EACH (comment, &kept->before)
        index_by_id(*comment, by_id);
    MW_EACH (comment, &kept->after)
        index_by_id(*comment, by_id);
    return by_id;
}

static void take_path(mw_undo_stack *stack, const char *path)
{
    if (!same_text(stack->path, path))
        stack->path = mw_strdup(&stack->own, path);
}

static void add_revision(mw_undo_stack *stack, mw_document *document, const char *label)
{
    mw_arena *trees = &stack->trees;
    stack->next_id = MW_MAX(stack->next_id, document->next_id);
    take_path(stack, document->path);
    mw_element **earlier = index_revision(stack);
    revision added = {.kept.path = stack->path, .label = mw_strdup(trees, label)};
    added.kept.root = keep(trees, document->root, earlier);
    MW_EACH (comment, &document->before)
        MW_PUSH(trees, &added.kept.before, keep(trees, *comment, earlier));
    MW_EACH (comment, &document->after)
        MW_PUSH(trees, &added.kept.after, keep(trees, *comment, earlier));
    free(earlier);
    added.end = mw_arena_here(trees);
    stack->at = stack->revisions.count;
    MW_PUSH(&stack->own, &stack->revisions, added);
    mw_document_release(stack->current);
    stack->current = document;
}

mw_undo_stack *mw_undo_new(mw_document *first, bool is_saved)
{
    mw_undo_stack *stack = mw_calloc(1, sizeof *stack);
    stack->saved_at = is_saved ? 0 : never;
    add_revision(stack, first, NULL);
    return stack;
}

void mw_undo_free(mw_undo_stack *stack)
{
    if (!stack)
        return;
    mw_document_release(stack->current);
    mw_arena_free(&stack->trees);
    mw_arena_free(&stack->own);
    free(stack);
}

const mw_document *mw_undo_current(const mw_undo_stack *stack)
{
    return stack->current;
}

bool mw_undo_commit(mw_undo_stack *stack, mw_document *edited, const char *label)
{
    if (same_tree(edited->root, stack->current->root)) {
        mw_document_release(edited);
        return false;
    }
    const char *own_label = mw_strdup(&edited->arena, label); /* it may be that of a revision about to be dropped */
    stack->revisions.count = stack->at + 1;
    mw_arena_rewind(&stack->trees, stack->revisions.items[stack->at].end);
    if (stack->saved_at > stack->at)
        stack->saved_at = never;
    add_revision(stack, edited, own_label);
    return true;
}

/* A revision from before the mapping moved has paths that are relative to the old folder. */
static void go_to(mw_undo_stack *stack, size_t at)
{
    mw_document *restored = mw_document_copy(&stack->revisions.items[at].kept);
    restored->next_id = stack->next_id;
    if (!same_text(restored->path, stack->path))
        mw_edit_relocate(restored, stack->path);
    mw_document_release(stack->current);
    stack->current = restored;
    stack->at = at;
}

const char *mw_undo(mw_undo_stack *stack)
{
    if (stack->at == 0)
        return NULL;
    go_to(stack, stack->at - 1);
    return stack->revisions.items[stack->at + 1].label;
}

const char *mw_redo(mw_undo_stack *stack)
{
    if (stack->at + 1 == stack->revisions.count)
        return NULL;
    go_to(stack, stack->at + 1);
    return stack->revisions.items[stack->at].label;
}

void mw_undo_mark_saved(mw_undo_stack *stack, const char *path)
{
    stack->saved_at = stack->at;
    if (same_text(stack->path, path))
        return;
    take_path(stack, path);
    go_to(stack, stack->at);
}

bool mw_undo_is_modified(const mw_undo_stack *stack)
{
    return stack->at != stack->saved_at;
}
