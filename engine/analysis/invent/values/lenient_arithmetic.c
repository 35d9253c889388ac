#include "engine/analysis/invent/values/lenient_arithmetic.h"

#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"

#include <math.h>

mw_value mw_computed(mw_value a, mw_operator op, mw_value b)
{
    if (!mw_type_is_numeric(a.type) || !mw_type_is_numeric(b.type))
        return mw_null();
    if (a.type == MW_INTEGER)
        a = mw_as_decimal(&a);
    mw_value result;
    mw_error error;
    mw_status status = (op == MW_OP_ADD        ? mw_add
                        : op == MW_OP_SUBTRACT ? mw_subtract
                        : op == MW_OP_MULTIPLY ? mw_multiply
                        : op == MW_OP_DIVIDE   ? mw_divide
                                               : mw_remainder)(&a, &b, &result, &error);
    return status == MW_OK ? result : mw_null();
}

mw_value mw_finite_double(double real)
{
    return isfinite(real) ? mw_double(real) : mw_null();
}

mw_value mw_rounded(mw_value number, int places, mw_rounding rounding)
{
    if (!mw_type_is_numeric(number.type))
        return mw_null();
    if (number.type == MW_DOUBLE) {
        mw_numeral numeral = mw_real_as_decimal(number.real);
        bool is_rounded;
        if (!mw_numeral_to_decimal(&numeral, MW_DECIMAL_DIGITS, MW_HALF_AWAY, &number, &is_rounded))
            return mw_null();
    }
    number = mw_as_decimal(&number);
    return mw_decimal_round(&number, places, rounding, &number) ? number : mw_null();
}

mw_value mw_date_moved(mw_value date, mw_date_part part, int64_t count)
{
    mw_date moved;
    bool exists = mw_type_is_date(date.type) && mw_date_add(date.date, part, count, &moved);
    return exists ? mw_date_value(moved, MW_DATETIME) : mw_null();
}

mw_value mw_stepped(mw_value value, int steps)
{
    return mw_type_is_date(value.type) ? mw_date_moved(value, MW_DAY, steps)
                                       : mw_computed(value, MW_OP_ADD, mw_integer(steps));
}
