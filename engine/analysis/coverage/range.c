#include "engine/analysis/coverage/range.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

#include <math.h>

static double distance(const mw_value *a, const mw_value *b)
{
    if (mw_type_is_date(a->type))
        return fabs(mw_date_difference(a->date, b->date, MW_DAY));
    return mw_type_is_numeric(a->type) ? fabs(mw_to_double(a) - mw_to_double(b)) : 0;
}

bool mw_range_has(const mw_range *range, const mw_value *value)
{
    if (mw_is_null(value))
        return range->parts & MW_RANGE_NULL;
    mw_type common;
    if (mw_is_null(&range->value) || !mw_type_common(value->type, range->value.type, &common))
        return (range->parts & MW_RANGE_BESIDE) == MW_RANGE_BESIDE;
    /* As in an expression, a decimal that meets a double becomes one. */
    bool widens = common == MW_DOUBLE && (value->type == MW_DECIMAL || range->value.type == MW_DECIMAL);
    mw_value a = widens ? mw_widen(value, common) : *value, b = widens ? mw_widen(&range->value, common) : range->value;
    int order = mw_value_compare(&a, &b);
    unsigned part = order < 0 ? MW_RANGE_BELOW : order ? MW_RANGE_ABOVE : MW_RANGE_AT;
    return (range->parts & part) && (range->reach == 0 || distance(&a, &b) <= range->reach);
}
