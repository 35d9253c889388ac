#include "engine/value/order/compare.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"

#include <math.h>

/* A double with a fraction counts as the digits that it is written with, so that the double 0.1 equals the decimal 0.1.
 */
static int compare_with_double(const mw_value *exact, double real)
{
    double nearest = mw_to_double(exact);
    if (nearest != real)
        return nearest < real ? -1 : 1;
    mw_value left = mw_as_decimal(exact), right = mw_decimal((mw_int128)real, 0);
    if (real != trunc(real)) {
        mw_numeral written = mw_real_shortest(real);
        right = mw_decimal(real < 0 ? -(mw_int128)written.digits : (mw_int128)written.digits, -written.exponent);
    }
    return mw_decimal_compare(&left, &right);
}

static int compare_unlike_numbers(const mw_value *a, const mw_value *b)
{
    if (b->type == MW_DOUBLE)
        return compare_with_double(a, b->real);
    if (a->type == MW_DOUBLE)
        return -compare_with_double(b, a->real);
    mw_value left = mw_as_decimal(a), right = mw_as_decimal(b);
    return mw_decimal_compare(&left, &right);
}

int mw_value_compare(const mw_value *a, const mw_value *b)
{
    if (mw_type_has_bytes(a->type))
        return mw_str_compare(a->text, b->text);
    if (mw_type_is_date(a->type))
        return mw_date_compare(a->date, b->date);
    if (a->type != b->type)
        return compare_unlike_numbers(a, b);
    if (a->type == MW_INTEGER)
        return (a->integer > b->integer) - (a->integer < b->integer);
    return a->type == MW_DECIMAL ? mw_decimal_compare(a, b) : (a->real > b->real) - (a->real < b->real);
}

bool mw_value_same(const mw_value *a, const mw_value *b)
{
    if (mw_is_null(a) || mw_is_null(b))
        return a->type == b->type;
    return mw_type_has_bytes(a->type) ? mw_str_equal(a->text, b->text) : mw_value_compare(a, b) == 0;
}
