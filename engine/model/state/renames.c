#include "engine/model/state/renames.h"

#include "engine/base/name.h"

static bool is_of_kind(const mw_element *element, const char *kind)
{
    return element->tag && mw_element_is(element, "parameter") == (strcmp(kind, "variable") == 0);
}

/* What `to` calls the element that `from` calls `name`; NULL when either lacks it. */
static const char *name_in(const mw_document *to, const mw_document *from, const char *kind, const char *name)
{
    MW_EACH (element, &from->root->children) {
        if (!is_of_kind(*element, kind) || !mw_name_equal(mw_name(*element), name))
            continue;
        MW_EACH (other, &to->root->children)
            if ((*other)->id == (*element)->id && mw_element_is(*other, (*element)->tag))
                return mw_name(*other);
    }
    return NULL;
}

static const char *new_name(const mw_document *from, const mw_document *to, const char *kind, const char *name)
{
    const char *renamed = name_in(to, from, kind, name);
    if (renamed)
        return renamed;
    /* The count stops an endless loop among elements that share a name. */
    for (size_t left = to->root->children.count; left && (renamed = name_in(from, to, kind, name)); left--)
        name = renamed;
    return name;
}

size_t mw_state_follow_renames(mw_state *state, const mw_document *from, const mw_document *to)
{
    size_t count = 0;
    if (from == to)
        return 0;
    MW_EACH (entry, &state->entries) {
        const char *inner = strchrnul(entry->name, '/');
        const char *outer = mw_str_copy(state->arena, (mw_str){entry->name, (size_t)(inner - entry->name)});
        const char *renamed = new_name(from, to, entry->kind, outer);
        if (mw_name_equal(renamed, outer))
            continue;
        entry->name = mw_printf(state->arena, "%s%s", renamed, inner);
        count++;
    }
    mw_state_reindex(state);
    return count;
}

static void give_new_ids(mw_document *document, mw_element *element)
{
    element->id = ++document->next_id;
    MW_EACH (child, &element->children)
        give_new_ids(document, *child);
}

static mw_elements missing_from(mw_arena *arena, const mw_document *other, const mw_document *document, const char *tag)
{
    mw_elements missing = {0};
    MW_EACH_CHILD (element, document->root, tag)
        if (!mw_child_named(other->root, tag, mw_name(element)))
            MW_PUSH(arena, &missing, element);
    return missing;
}

static const mw_element *earlier_self(mw_arena *arena, const mw_document *document, const mw_document *earlier,
                                      const mw_element *element)
{
    if (mw_child_named(document->root, element->tag, mw_name(element)) != element)
        return NULL;
    const mw_element *namesake = mw_child_named(earlier->root, element->tag, mw_name(element));
    if (namesake)
        return namesake;
    mw_elements come = missing_from(arena, earlier, document, element->tag);
    mw_elements gone = missing_from(arena, document, earlier, element->tag);
    for (size_t i = 0; i < come.count && come.count == gone.count; i++)
        if (come.items[i] == element)
            return gone.items[i];
    return NULL;
}

void mw_document_inherit_ids(mw_document *document, const mw_document *earlier)
{
    mw_arena arena = {0};
    document->next_id = MW_MAX(document->next_id, earlier->next_id);
    MW_EACH (child, &document->root->children) {
        give_new_ids(document, *child);
        const mw_element *same = (*child)->tag ? earlier_self(&arena, document, earlier, *child) : NULL;
        if (same)
            (*child)->id = same->id;
    }
    mw_arena_free(&arena);
}
