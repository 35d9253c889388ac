#include "engine/model/document/element_text.h"

#include "engine/base/name.h"

const mw_prop *mw_text_prop(const mw_element *element)
{
    const mw_prop *held = element->parent ? mw_schema_prop(element->parent->schema, element->tag) : NULL;
    if (held && held->home == MW_IN_CHILD)
        return held;
    MW_EACH_PROP (prop, element)
        if (prop->home == MW_IN_TEXT)
            return prop;
    return NULL;
}

bool mw_text_is_exact(const mw_element *element)
{
    MW_EACH (child, &element->children)
        if ((*child)->tag)
            return false;
    return mw_text_prop(element) || (!element->schema && !element->children.count);
}

bool mw_text_is_wrapped(mw_str text)
{
    mw_str core = mw_str_trim(text);
    if (!core.size)
        return text.size && memchr(text.data, '\n', text.size);
    size_t before = (size_t)(core.data - text.data);
    return memchr(text.data, '\n', before) && memchr(core.data + core.size, '\n', text.size - before - core.size);
}

static bool edges_can_matter(const mw_element *element)
{
    if (element->schema == &mw_schema_parameter)
        return mw_name_equal(mw_get(element, "type"), "string");
    const mw_prop *prop = mw_text_prop(element);
    return !prop || prop->type == MW_PROP_TEXT || prop->type == MW_PROP_LONG_TEXT;
}

mw_str mw_text_kept(const mw_element *element, mw_str text)
{
    bool is_layout = !mw_text_is_exact(element) || (mw_text_is_wrapped(text) && !edges_can_matter(element));
    return is_layout ? mw_str_trim(text) : text;
}
