#include "engine/analysis/profile/excerpt.h"

#include "engine/base/utf8.h"
#include "engine/value/order/compare.h"

int mw_excerpt_compare(const mw_value *value, const mw_excerpt *excerpt)
{
    if (!mw_type_has_bytes(value->type))
        return mw_value_compare(value, &excerpt->value);
    mw_str ours = {excerpt->start, MW_MIN(excerpt->value.text.size, sizeof excerpt->start)};
    if (ours.size && value->text.size && *value->text.data != *ours.data)
        return (unsigned char)*value->text.data - (unsigned char)*ours.data;
    return mw_str_compare((mw_str){value->text.data, MW_MIN(value->text.size, sizeof excerpt->start)}, ours);
}

mw_value mw_excerpt_value(const mw_excerpt *excerpt)
{
    mw_value value = excerpt->value;
    if (mw_type_has_bytes(value.type))
        value.text = (mw_str){excerpt->start, MW_MIN(value.text.size, MW_EXCERPT_BYTES)};
    if (value.type == MW_STRING)
        value.text.size = mw_utf8_valid_size(value.text);
    return value;
}
