/* Every format that a source or target can have. */
#include "engine/base/name.h"
#include "engine/io/records/records.h"

static const mw_format *const formats[] = {
    &mw_format_delimited, &mw_format_fixed_width, &mw_format_mainframe, &mw_format_json_lines,
    &mw_format_xml,       &mw_format_document,    &mw_format_database,
};

const mw_format *mw_format_named(const char *name)
{
    for (size_t i = 0; i < MW_COUNT(formats); i++)
        if (mw_name_equal(formats[i]->name, name))
            return formats[i];
    return NULL;
}

const mw_format *mw_format_for_file(const char *path, mw_str start)
{
    for (size_t i = 0; i < MW_COUNT(formats); i++)
        if (formats[i]->claims && formats[i]->claims(path))
            return formats[i];
    if (mw_has_extension(path, (const char *const[]){".csv", ".tsv", ".psv", ".tab", NULL}))
        return &mw_format_delimited;
    for (size_t i = MW_COUNT(formats); i--;) /* from the surest sign to the faintest */
        if (formats[i]->recognises && formats[i]->recognises(path, start))
            return formats[i];
    return &mw_format_delimited;
}

const char *mw_format_name(const mw_element *element)
{
    while (element->parent && !mw_kind_of(element))
        element = element->parent;
    if (mw_given(element, "connection"))
        return "database";
    const mw_prop *prop = mw_schema_prop(element->schema, "format");
    return prop && prop->choices ? prop->choices[mw_get_choice(element, "format")] : mw_format_delimited.name;
}

bool mw_uses_database(const mw_element *element)
{
    return strcmp(mw_format_name(element), "database") == 0;
}

bool mw_uses_file(const mw_element *element)
{
    return !mw_uses_database(element);
}

bool mw_uses_delimited(const mw_element *element)
{
    return strcmp(mw_format_name(element), mw_format_delimited.name) == 0;
}
