#include "engine/model/check/reference.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/value/fields/field.h"

static mw_str name_at(const char *text)
{
    enum { LONGEST_CHARACTER = 4 };
    size_t size = 0;
    while (text[size] && text[size] != '$') {
        mw_str rest = {text + size, strnlen(text + size, LONGEST_CHARACTER)};
        int32_t character = mw_utf8_take(&rest);
        if (!(size ? mw_name_continues_with(character) : mw_name_starts_with(character)))
            break;
        size = (size_t)(rest.data - text);
    }
    return (mw_str){text, size};
}

/* A name may hold dollar signs, but in $$A$$B and $tag$ the second one starts something else. */
static mw_str whole_name_at(const char *text)
{
    mw_str name = name_at(text);
    while (name.size && text[name.size] == '$' && text[name.size + 1] != '$' && text[name.size + 1] != '{')
        name.size += 1 + name_at(text + name.size + 1).size;
    return name;
}

static bool skips(const char **text, const char *start)
{
    bool is_there = strncmp(*text, start, strlen(start)) == 0;
    *text += is_there ? strlen(start) : 0;
    return is_there;
}

mw_reference mw_reference_at(const mw_plan *plan, const char *dollar)
{
    const char *at = dollar + (dollar[1] == '$' ? 2 : 1);
    mw_reference found = {.is_braced = skips(&at, "{")};
    found.name = whole_name_at(at);
    if (!found.name.size)
        return (mw_reference){0};
    if (!found.is_braced && !(plan && mw_find_parameter(plan, found.name)))
        found.name = name_at(at);
    found.parameter = plan ? mw_find_parameter(plan, found.name) : NULL;
    at += found.name.size;
    if (found.is_braced) {
        found.is_marked_sql = skips(&at, MW_AS_SQL);
        found.has_fallback = skips(&at, MW_OTHERWISE);
        if (!found.has_fallback && !skips(&at, "}"))
            return (mw_reference){0};
    }
    found.size = (size_t)(at - dollar);
    return found;
}

const char *mw_parameter_text(mw_arena *arena, const mw_parameter *parameter)
{
    if (parameter->expression)
        return parameter->expression;
    mw_buf spelling = {0};
    if (!mw_is_null(&parameter->value))
        mw_field_write(&(mw_field){.datatype = parameter->datatype}, &parameter->value, &spelling);
    return mw_buf_finish(&spelling, arena);
}

const char *mw_unset_parameter(const mw_plan *plan, const char *text)
{
    for (; (text = strchr(text, '$')); text++) {
        const mw_parameter *found = mw_reference_at(plan, text).parameter;
        if (found && !found->is_broken &&
            (mw_is_null(&found->value) || (found->value.type == MW_STRING && !found->value.text.size)))
            return found->name;
    }
    return NULL;
}

void mw_report_unknown_parameter(mw_builder *builder, mw_str name, mw_place place)
{
    mw_fill_parameters(builder, mw_printf(builder->arena, "${%.*s}", MW_STR_ARG(name)), place);
}
