/* The numbers or dates of a type as the rungs of a ladder, for stepping to a neighbour and for bisection. */
#include "engine/analysis/proof/logic/domain.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/decimal.h"
#include "engine/value/order/compare.h"

#include <float.h>
#include <math.h>

typedef struct ladder {
    mw_type type;
    int scale;
    mw_int128 low, high;
} ladder;

/* A decimal with no scale has a rung for each whole number. */
static ladder ladder_of(mw_datatype type)
{
    if (mw_type_is_date(type.type)) {
        mw_int128 a_day = type.type == MW_DATE ? 1 : MW_NANOS_PER_DAY;
        return (ladder){.type = type.type, .high = (MW_LAST_DAY + 1) * a_day - 1};
    }
    if (type.type == MW_DOUBLE) {
        int64_t bits;
        memcpy(&bits, &(double){DBL_MAX}, sizeof bits);
        return (ladder){.type = MW_DOUBLE, .low = -bits, .high = bits};
    }
    bool is_integer = type.type == MW_INTEGER;
    if (is_integer && (!type.precision || type.precision > MW_SHORT_DIGITS))
        return (ladder){.type = MW_INTEGER, .low = INT64_MIN, .high = INT64_MAX};
    bool is_bounded = (is_integer || type.has_scale) && type.precision && type.precision < MW_DECIMAL_DIGITS;
    mw_int128 most = (mw_int128)mw_powers_of_ten[is_bounded ? type.precision : MW_DECIMAL_DIGITS] - 1;
    return (ladder){.type = type.type, .scale = type.has_scale ? type.scale : 0, .low = -most, .high = most};
}

static mw_value value_at(const ladder *steps, mw_int128 rung)
{
    if (steps->type == MW_DATE)
        return mw_date_value((mw_date){.day = (int64_t)rung}, MW_DATE);
    if (steps->type == MW_DATETIME)
        return mw_date_value((mw_date){(int64_t)(rung / MW_NANOS_PER_DAY), (int64_t)(rung % MW_NANOS_PER_DAY)},
                             MW_DATETIME);
    if (steps->type != MW_DOUBLE)
        return steps->type == MW_INTEGER ? mw_integer((int64_t)rung) : mw_decimal(rung, steps->scale);
    double real;
    memcpy(&real, &(uint64_t){(uint64_t)mw_magnitude(rung)}, sizeof real);
    return mw_double(rung < 0 ? -real : real);
}

static bool has_free_scale(mw_datatype type)
{
    return type.type == MW_DECIMAL && !type.has_scale;
}

/* The most digits after the point that a decimal of this size has room for. */
static int finest_scale(const mw_value *decimal)
{
    int whole_digits = decimal->digits ? mw_digit_count(mw_magnitude(decimal->digits)) - decimal->scale : 0;
    return MW_DECIMAL_DIGITS - MW_MAX(whole_digits, 0);
}

static mw_value without_trailing_zeros(mw_value decimal)
{
    mw_uint128 magnitude = mw_magnitude(decimal.digits);
    int scale = magnitude ? decimal.scale - mw_strip_zeros(&magnitude, decimal.scale) : 0;
    return mw_decimal(decimal.digits < 0 ? -(mw_int128)magnitude : (mw_int128)magnitude, scale);
}

static mw_value next_decimal(const mw_value *from, int direction)
{
    int scale = finest_scale(from);
    mw_int128 digits = from->digits * (mw_int128)mw_powers_of_ten[scale - from->scale];
    bool frees_a_digit =
        (digits < 0) == (direction > 0) && mw_magnitude(digits) == mw_powers_of_ten[MW_DECIMAL_DIGITS - 1];
    if (frees_a_digit && scale < MW_DECIMAL_DIGITS)
        return mw_decimal(digits * 10 + direction, scale + 1);
    return without_trailing_zeros(mw_decimal(digits + direction, scale));
}

/* `from` lies between the ladder's ends, and the type has a value beyond it. */
static mw_value next_rung(const ladder *steps, const mw_value *from, int direction)
{
    if (steps->type == MW_DOUBLE)
        return mw_double(nextafter(from->real, direction * HUGE_VAL));
    if (steps->type == MW_DATE)
        return value_at(steps, from->date.day + (direction < 0 && from->date.nanos ? 0 : direction));
    if (steps->type == MW_DATETIME)
        return value_at(steps, (mw_int128)from->date.day * MW_NANOS_PER_DAY + from->date.nanos + direction);
    mw_value near;
    bool rounded = false;
    if (!mw_decimal_round(from, steps->scale, direction > 0 ? MW_DOWNWARDS : MW_UPWARDS, &near) ||
        !mw_decimal_rescale(&near, steps->scale, &rounded))
        return value_at(steps, direction > 0 ? steps->low : steps->high);
    return value_at(steps, near.digits + direction);
}

mw_value mw_point_edge(mw_datatype type, const mw_point *point, int side)
{
    const mw_value *bound = side < 0 ? point->gap.low : point->gap.high;
    if (point->is_alone)
        return point->value;
    if (mw_type_has_bytes(type.type))
        return bound ? *bound : mw_null();
    ladder steps = ladder_of(type);
    mw_value end = value_at(&steps, side < 0 ? steps.low : steps.high);
    if (!bound || mw_value_compare(bound, &end) * side > 0)
        return end;
    return has_free_scale(type) ? next_decimal(bound, -side) : next_rung(&steps, bound, -side);
}

/* The highest rung is never tested. */
static mw_int128 bisect(ladder steps, bool (*passes)(void *context, const mw_value *value), void *context)
{
    while (steps.low < steps.high) {
        mw_int128 middle = steps.low + (mw_int128)(((mw_uint128)steps.high - (mw_uint128)steps.low) / 2);
        mw_value value = value_at(&steps, middle);
        if (passes(context, &value))
            steps.high = middle;
        else
            steps.low = middle + 1;
    }
    return steps.low;
}

mw_value mw_first_where(mw_datatype type, bool (*passes)(void *context, const mw_value *value), void *context)
{
    ladder steps = ladder_of(type);
    mw_int128 rung = bisect(steps, passes, context);
    if (!has_free_scale(type) || rung == steps.low)
        return value_at(&steps, rung);
    mw_value nearer_zero = mw_decimal(rung > 0 ? rung - 1 : rung, 0);
    ladder fine = {.type = MW_DECIMAL, .scale = finest_scale(&nearer_zero)};
    mw_int128 unit = (mw_int128)mw_powers_of_ten[fine.scale];
    fine.low = (rung - 1) * unit + 1;
    fine.high = rung * unit;
    return without_trailing_zeros(value_at(&fine, bisect(fine, passes, context)));
}
