#include "engine/model/check/reference.h"

#include "engine/value/fields/field.h"

mw_reference mw_reference_at(const mw_plan *plan, const char *dollar)
{
    return mw_reference_in(plan ? &plan->environment : NULL, dollar);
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
