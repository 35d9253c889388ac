#include "engine/value/fields/fast_path.h"

static uint64_t limit_of(uint32_t precision)
{
    return precision && precision <= MW_SHORT_DIGITS ? (uint64_t)mw_powers_of_ten[precision] : UINT64_MAX;
}

static mw_quick_way way_of(const mw_field *field, const mw_quick_field *quick)
{
    if (quick->runtime_type == MW_STRING)
        return MW_QUICK_STRING;
    if (quick->runtime_type == MW_INTEGER)
        return MW_QUICK_INTEGER;
    if (quick->runtime_type == MW_DATE && !field->format)
        return MW_QUICK_DATE;
    if (!mw_type_is_numeric(quick->runtime_type) || (field->decimal_mark && field->decimal_mark != '.'))
        return MW_QUICK_NONE;
    if (quick->runtime_type == MW_DOUBLE || quick->scale == MW_ANY_SCALE)
        return MW_QUICK_NUMBER;
    return quick->scale > 0 && quick->scale < MW_WORD_DIGITS ? MW_QUICK_DECIMAL : MW_QUICK_NONE;
}

mw_quick_field mw_quick_field_of(const mw_field *field)
{
    const mw_datatype *type = &field->datatype;
    mw_quick_field quick = {.runtime_type = mw_runtime_type(type),
                            .scale = type->type == MW_DECIMAL && type->has_scale ? type->scale : MW_ANY_SCALE};
    quick.way = way_of(field, &quick);
    if (quick.way == MW_QUICK_STRING)
        quick.limit = type->precision ? type->precision + UINT64_C(1) : UINT64_MAX;
    else
        quick.limit = limit_of(quick.runtime_type == MW_DOUBLE ? MW_REAL_DIGITS : type->precision);
    if (quick.scale > 0 && quick.scale < MW_WORD_DIGITS)
        quick.point = UINT64_C(1) << 8 * (MW_WORD_DIGITS - 1 - quick.scale);
    return quick;
}
