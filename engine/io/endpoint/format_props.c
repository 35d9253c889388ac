/* Which formats a property applies to, and the children that formats give a source or target. */
#include "engine/io/endpoint/format_props.h"

static bool is_format(const mw_element *element, const char *name)
{
    return strcmp(mw_format_name(element), name) == 0;
}

bool mw_uses_fixed_width(const mw_element *element)
{
    return is_format(element, "fixed-width");
}

bool mw_uses_mainframe(const mw_element *element)
{
    return is_format(element, "mainframe");
}

bool mw_uses_xml(const mw_element *element)
{
    return is_format(element, "xml");
}

bool mw_uses_offsets(const mw_element *element)
{
    return mw_uses_fixed_width(element) || mw_uses_mainframe(element);
}

bool mw_uses_paths(const mw_element *element)
{
    return is_format(element, "json-lines") || mw_uses_xml(element);
}

bool mw_uses_columns(const mw_element *element)
{
    return mw_uses_delimited(element) || mw_uses_fixed_width(element);
}

bool mw_uses_fields(const mw_element *element)
{
    return mw_uses_delimited(element) || mw_uses_offsets(element);
}

bool mw_uses_text_file(const mw_element *element)
{
    return mw_uses_file(element) && !mw_uses_mainframe(element);
}

static const mw_prop occurs_props[] = {
    {.key = "depending-on",
     .label = "Depending on",
     .type = MW_PROP_PORT,
     .required = true,
     .help = "The port, before the table, that says how many occurrences a record has."},
    {.key = "offset",
     .label = "Offset",
     .type = MW_PROP_INT,
     .most = MW_MAX_FIXED_RECORD,
     .required = true,
     .help = "Where the table starts in the longest record, from 0."},
    {.key = "width",
     .label = "Width",
     .type = MW_PROP_INT,
     .least = 1,
     .most = MW_MAX_FIXED_RECORD,
     .required = true,
     .help = "The bytes of one occurrence."},
    {.key = "most",
     .label = "Most",
     .type = MW_PROP_INT,
     .least = 1,
     .most = MW_MAX_OCCURS,
     .required = true,
     .help = "The occurrences in the longest record."},
};

const mw_schema mw_schema_occurs = {
    .tag = "occurs",
    .label = "Table of varying length",
    .summary = "A mainframe record's OCCURS DEPENDING ON: absent occurrences are NULL, and later ports move up.",
    MW_PROPS(occurs_props),
    .tab = MW_TAB_PROPERTIES,
};

static const mw_prop namespace_props[] = {
    {.key = "prefix", .label = "Prefix", .help = "As paths spell it. Without one, it is for elements with no prefix."},
    {.key = "uri", .label = "URI", .required = true, .help = "The name of the namespace."},
};

const mw_schema mw_schema_path_namespace = {
    .tag = "namespace",
    .label = "Namespace",
    .summary = "Says what a prefix in XML paths stands for.",
    MW_PROPS(namespace_props),
    .tab = MW_TAB_PROPERTIES,
};
