/* The properties and children of one element: those that its schema lists, and those of its own variant. */
#include "engine/model/document/document.h"

/* NULL when its schema has none. */
static const mw_schema *variant_of(const mw_element *element)
{
    return element->schema && element->schema->variants ? element->schema->variants->of(element) : NULL;
}

static const mw_prop *own_prop(const mw_element *element, const mw_schema *variant, const char *key)
{
    return mw_listed_prop(variant, key) ?: mw_listed_prop(element->schema, key);
}

const mw_prop *mw_prop_of(const mw_element *element, const char *key)
{
    return own_prop(element, variant_of(element), key) ?: mw_schema_prop(element->schema, key);
}

bool mw_prop_applies(const mw_element *element, const char *key)
{
    const mw_prop *prop = own_prop(element, variant_of(element), key);
    return prop && (!prop->applies || prop->applies(element));
}

static const mw_prop *next_common(const mw_schema *schema, bool comes_last, mw_prop_cursor *cursor)
{
    while (cursor->index < schema->listed_count) {
        const mw_prop *prop = &schema->listed_props[cursor->index++];
        if (prop->comes_last == comes_last && !mw_listed_prop(cursor->variant, prop->key))
            return prop;
    }
    return NULL;
}

static const mw_prop *next_of_other_variant(const mw_element *element, mw_prop_cursor *cursor)
{
    while (cursor->index < element->attributes.count) {
        const char *key = element->attributes.items[cursor->index++].key;
        const mw_prop *prop = own_prop(element, cursor->variant, key) ? NULL : mw_schema_prop(element->schema, key);
        if (prop)
            return prop;
    }
    return NULL;
}

const mw_prop *mw_next_prop(const mw_element *element, mw_prop_cursor *cursor)
{
    enum { COMMON, OWN, OTHER, LAST, PARTS };
    if (!element->schema || !element->schema->variants)
        return mw_next_schema_prop(element->schema, cursor);
    const mw_schema *variant = cursor->variant = cursor->variant ?: variant_of(element);
    for (; cursor->part < PARTS; cursor->part++, cursor->index = 0) {
        const mw_prop *prop = NULL;
        if (cursor->part == OTHER)
            prop = next_of_other_variant(element, cursor);
        else if (cursor->part != OWN)
            prop = next_common(element->schema, cursor->part == LAST, cursor);
        else if (cursor->index < variant->listed_count)
            prop = &variant->listed_props[cursor->index++];
        if (prop)
            return prop;
    }
    return NULL;
}

const mw_schema *mw_own_child_schema_at(const mw_element *element, size_t index)
{
    const mw_schema *parts[] = {element->schema, variant_of(element)};
    for (size_t i = 0; i < MW_COUNT(parts) && parts[i]; i++)
        for (const mw_schema *const *child = parts[i]->listed_children; child && *child; child++)
            if (!index--)
                return *child;
    return NULL;
}
