/* Reading and setting an element's properties, wherever its schema keeps them. */
#include "engine/base/name.h"
#include "engine/model/document/document.h"

static mw_attribute *find_attribute(const mw_element *element, const char *key)
{
    MW_EACH (attribute, &element->attributes)
        if (strcmp(attribute->key, key) == 0)
            return attribute;
    return NULL;
}

const char *mw_attribute_of(const mw_element *element, const char *key)
{
    const mw_attribute *attribute = find_attribute(element, key);
    return attribute ? attribute->value : NULL;
}

const char *mw_given(const mw_element *element, const char *key)
{
    const mw_prop *prop = mw_listed_prop(element->schema, key); /* a variant has only attributes */
    if (prop && prop->home == MW_IN_TEXT)
        return element->text;
    if (prop && prop->home == MW_IN_CHILD) {
        const mw_element *child = mw_child(element, key);
        return !child ? NULL : child->text ? child->text : "";
    }
    return mw_attribute_of(element, key);
}

const char *mw_get(const mw_element *element, const char *key)
{
    const char *given = mw_given(element, key);
    const mw_prop *prop = given ? NULL : mw_schema_prop(element->schema, key);
    return prop ? prop->initial : given;
}

/* The value if the property can hold it, else its initial one, else "". */
static const char *accepted(const mw_element *element, const char *key)
{
    const char *given = mw_given(element, key);
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    mw_error ignored;
    if (given && (!prop || mw_prop_accepts(prop, given, &ignored)))
        return given;
    return prop && prop->initial ? prop->initial : "";
}

bool mw_get_bool(const mw_element *element, const char *key)
{
    return mw_name_equal(accepted(element, key), "true");
}

int64_t mw_get_int(const mw_element *element, const char *key)
{
    int64_t number;
    return mw_parse_int(accepted(element, key), &number) ? number : 0;
}

size_t mw_get_size(const mw_element *element, const char *key)
{
    size_t bytes;
    return mw_parse_size(accepted(element, key), &bytes) ? bytes : 0;
}

size_t mw_get_choice(const mw_element *element, const char *key)
{
    const char *value = accepted(element, key);
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    for (size_t i = 0; prop && mw_prop_choice(prop, i); i++)
        if (mw_name_equal(mw_prop_choice(prop, i), value))
            return i;
    return 0;
}

mw_strings mw_get_names(mw_arena *arena, const mw_element *element, const char *key)
{
    static const char separators[] = " \t\r\n,";
    mw_strings names = {0};
    const char *rest = mw_get(element, key);
    while (rest && *(rest += strspn(rest, separators))) {
        mw_str name = {rest, strcspn(rest, separators)};
        MW_PUSH(arena, &names, mw_str_copy(arena, name));
        rest += name.size;
    }
    return names;
}

const char *mw_name(const mw_element *element)
{
    const mw_attribute *name = find_attribute(element, "name");
    return name ? name->value : "";
}

static const char *path_of(mw_arena *arena, const mw_element *element)
{
    if (!element->parent)
        return NULL;
    const char *above = path_of(arena, element->parent), *name = mw_name(element);
    if (!name[0])
        return above;
    return above ? mw_printf(arena, "%s.%s", above, name) : mw_strdup(arena, name);
}

mw_place mw_place_of(mw_arena *arena, const mw_element *element, const char *key)
{
    const mw_element *top = mw_element_top(element), *holder = key ? mw_child(element, key) : NULL;
    return (mw_place){
        .line = holder ? holder->line : element->line,
        .path = path_of(arena, element),
        .node = top ? top->id : 0,
        .element = element->id,
        .property = key,
    };
}

/* A condition stands after the inputs and before the outputs that follow them, as people write it. */
static mw_element *add_property_child(mw_document *document, mw_element *element, const char *key)
{
    const mw_element *first_output = mw_child(element, "output");
    mw_element *child = mw_add_child(document, element, key);
    if (first_output)
        mw_move(child, mw_position(first_output));
    return child;
}

static void set_attribute(mw_document *document, mw_element *element, const char *key, const char *value)
{
    mw_attribute *attribute = find_attribute(element, key);
    if (attribute && value) {
        attribute->value = value;
    } else if (attribute) {
        size_t later = --element->attributes.count - (size_t)(attribute - element->attributes.items);
        memmove(attribute, attribute + 1, later * sizeof *attribute);
    } else if (value) {
        MW_PUSH(&document->arena, &element->attributes, {mw_strdup(&document->arena, key), value});
    }
}

void mw_set(mw_document *document, mw_element *element, const char *key, const char *value)
{
    const mw_prop *prop = mw_schema_prop(element->schema, key);
    bool is_initial = value && prop && prop->initial && strcmp(value, prop->initial) == 0 && !prop->is_spelt_out;
    value = is_initial ? NULL : mw_strdup(&document->arena, value);
    if (!prop || prop->home == MW_IN_ATTRIBUTE) {
        set_attribute(document, element, key, value);
    } else if (prop->home == MW_IN_TEXT) {
        element->text = value;
    } else {
        mw_element *child = mw_child(element, key);
        if (value)
            (child ? child : add_property_child(document, element, key))->text = value;
        else if (child)
            mw_remove(child);
    }
}
