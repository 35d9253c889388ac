/* Exact decimal arithmetic: in 128 bits where the operands are short, and by way of 256 otherwise. */
#include "engine/value/numbers/decimal.h"

#include "engine/value/numbers/wide.h"

#define DIGITS_LIMIT (mw_powers_of_ten[MW_DECIMAL_DIGITS])

static bool is_short(const mw_value *a)
{
    return a->digits == (int64_t)a->digits;
}

static mw_value signed_decimal(mw_uint128 magnitude, bool negative, int scale)
{
    return mw_decimal(negative ? -(mw_int128)magnitude : (mw_int128)magnitude, scale);
}

static mw_wide at_scale(const mw_value *a, int scale)
{
    return mw_wide_product(mw_magnitude(a->digits), mw_powers_of_ten[scale - a->scale]);
}

/* As at_scale, where both operands are short and their scales are close. Two of these add up without overflow. */
static bool align_short(const mw_value *a, const mw_value *b, mw_int128 *left, mw_int128 *right)
{
    int scale = MW_MAX(a->scale, b->scale);
    if (!is_short(a) || !is_short(b) || scale - MW_MIN(a->scale, b->scale) > MW_SHORT_DIGITS)
        return false;
    *left = (mw_int128)(int64_t)a->digits * (int64_t)mw_powers_of_ten[scale - a->scale];
    *right = (mw_int128)(int64_t)b->digits * (int64_t)mw_powers_of_ten[scale - b->scale];
    return true;
}

static int digits_beyond_limit(mw_wide number)
{
    if (number.high == 0 && number.low < DIGITS_LIMIT)
        return 0;
    mw_wide_divide(&number, DIGITS_LIMIT);
    return mw_digit_count(number.low);
}

/* Makes a decimal of an exact result, dropping the fewest fraction digits. */
static bool narrow(mw_wide number, bool negative, int scale, mw_value *out)
{
    int excess = digits_beyond_limit(number);
    excess = MW_MAX(excess, scale - MW_DECIMAL_DIGITS);
    if (excess > scale)
        return false;
    if (excess) {
        mw_uint128 unit = mw_powers_of_ten[excess], dropped = mw_wide_divide(&number, unit);
        number.low += dropped >= unit / 2;
        scale -= excess;
    }
    if (number.low == DIGITS_LIMIT) {
        if (scale-- == 0)
            return false;
        number.low /= 10;
    }
    *out = signed_decimal(number.low, negative, scale);
    return true;
}

bool mw_decimal_add(const mw_value *a, const mw_value *b, mw_value *out)
{
    int scale = MW_MAX(a->scale, b->scale);
    mw_int128 x, y;
    if (MW_LIKELY(align_short(a, b, &x, &y))) {
        *out = mw_decimal(x + y, scale);
        return true;
    }
    mw_wide left = at_scale(a, scale), right = at_scale(b, scale);
    if ((a->digits < 0) == (b->digits < 0))
        return narrow(mw_wide_sum(left, right), a->digits < 0, scale, out);
    if (mw_wide_compare(left, right) >= 0)
        return narrow(mw_wide_difference(left, right), a->digits < 0, scale, out);
    return narrow(mw_wide_difference(right, left), b->digits < 0, scale, out);
}

bool mw_decimal_multiply(const mw_value *a, const mw_value *b, mw_value *out)
{
    int scale = a->scale + b->scale;
    if (MW_LIKELY(is_short(a) && is_short(b) && scale <= MW_DECIMAL_DIGITS)) {
        *out = mw_decimal((mw_int128)(int64_t)a->digits * (int64_t)b->digits, scale);
        return true;
    }
    mw_wide product = mw_wide_product(mw_magnitude(a->digits), mw_magnitude(b->digits));
    return narrow(product, (a->digits < 0) != (b->digits < 0), scale, out);
}

/* A quotient that ends within 18 digits, as that by 100 or 4 does. */
static bool divide_short(mw_uint128 dividend, mw_uint128 divisor, mw_uint128 *quotient, int *scale)
{
    int added = MW_SHORT_DIGITS - mw_digit_count(dividend);
    if (added < 0 || divisor > UINT64_MAX || *scale + added < 0 || *scale + added > MW_DECIMAL_DIGITS)
        return false;
    uint64_t scaled = (uint64_t)dividend * (uint64_t)mw_powers_of_ten[added];
    if (scaled % (uint64_t)divisor != 0)
        return false;
    *quotient = scaled / (uint64_t)divisor;
    *scale += added;
    return true;
}

/* Adds as many zeros to the dividend as give a quotient of 38 digits, or of 38 fraction digits. */
static bool divide_long(mw_uint128 dividend, mw_uint128 divisor, mw_uint128 *quotient, int *scale)
{
    int room = MW_DECIMAL_DIGITS - mw_digit_count(dividend), divisor_digits = mw_digit_count(divisor);
    bool leads = dividend * mw_powers_of_ten[room] >= divisor * mw_powers_of_ten[MW_DECIMAL_DIGITS - divisor_digits];
    int added = MW_MIN(room + divisor_digits - leads, MW_DECIMAL_DIGITS - *scale), first = MW_MIN(added, room);
    mw_wide number = mw_wide_product(dividend * mw_powers_of_ten[first], mw_powers_of_ten[added - first]);
    mw_uint128 remainder = mw_wide_divide(&number, divisor);
    *quotient = number.low + (remainder >= divisor - remainder);
    *scale += added;
    return *scale >= 0;
}

bool mw_decimal_divide(const mw_value *a, const mw_value *b, mw_value *out)
{
    mw_uint128 dividend = mw_magnitude(a->digits), divisor = mw_magnitude(b->digits), quotient = 0;
    int scale = a->scale - b->scale;
    if (dividend && !divide_short(dividend, divisor, &quotient, &scale) &&
        !divide_long(dividend, divisor, &quotient, &scale))
        return false;
    scale = quotient ? scale - mw_strip_zeros(&quotient, scale) : 0;
    if (quotient >= DIGITS_LIMIT)
        return false;
    *out = signed_decimal(quotient, (a->digits < 0) != (b->digits < 0), scale);
    return true;
}

mw_value mw_decimal_remainder(const mw_value *a, const mw_value *b)
{
    int scale = MW_MAX(a->scale, b->scale);
    mw_wide dividend = at_scale(a, scale), divisor = at_scale(b, scale);
    /* One of the two keeps its scale, so the smaller fits. */
    bool is_smaller = mw_wide_compare(dividend, divisor) < 0;
    return signed_decimal(is_smaller ? dividend.low : mw_wide_divide(&dividend, divisor.low), a->digits < 0, scale);
}

int mw_decimal_compare(const mw_value *a, const mw_value *b)
{
    mw_int128 x = a->digits, y = b->digits;
    if (a->scale == b->scale || (x < 0) != (y < 0) || align_short(a, b, &x, &y))
        return (x > y) - (x < y);
    int scale = MW_MAX(a->scale, b->scale), order = mw_wide_compare(at_scale(a, scale), at_scale(b, scale));
    return x < 0 ? -order : order;
}

/* The magnitude without its last `count` digits. */
static mw_uint128 drop_digits(const mw_value *a, int count, mw_rounding rounding)
{
    mw_uint128 magnitude = mw_magnitude(a->digits), kept = 0, dropped = magnitude;
    bool reaches_half = false;
    if (count <= MW_DECIMAL_DIGITS) {
        mw_uint128 unit = mw_powers_of_ten[count];
        kept = (magnitude | unit) <= UINT64_MAX ? (uint64_t)magnitude / (uint64_t)unit : magnitude / unit;
        dropped = magnitude - kept * unit;
        reaches_half = dropped >= unit / 2;
    }
    if (rounding == MW_HALF_AWAY)
        return kept + reaches_half;
    return kept + (dropped && rounding == (a->digits < 0 ? MW_DOWNWARDS : MW_UPWARDS));
}

bool mw_decimal_round(const mw_value *a, int places, mw_rounding rounding, mw_value *out)
{
    if (places >= a->scale) {
        *out = *a;
        return true;
    }
    mw_uint128 kept = drop_digits(a, a->scale - places, rounding);
    if (places < 0 && kept) {
        if (mw_digit_count(kept) - places > MW_DECIMAL_DIGITS)
            return false;
        kept *= mw_powers_of_ten[-places];
    }
    *out = signed_decimal(kept, a->digits < 0, MW_MAX(places, 0));
    return true;
}

bool mw_decimal_rescale(mw_value *decimal, int scale, bool *rounded)
{
    mw_uint128 magnitude = mw_magnitude(decimal->digits), result;
    if (scale >= decimal->scale) {
        if (magnitude >= mw_powers_of_ten[MW_DECIMAL_DIGITS - (scale - decimal->scale)])
            return false;
        result = magnitude * mw_powers_of_ten[scale - decimal->scale];
    } else {
        result = drop_digits(decimal, decimal->scale - scale, MW_HALF_AWAY);
        if (result * mw_powers_of_ten[decimal->scale - scale] != magnitude)
            *rounded = true;
    }
    *decimal = signed_decimal(result, decimal->digits < 0, scale);
    return true;
}

bool mw_decimal_fits(const mw_value *decimal, const mw_datatype *datatype)
{
    int64_t digits = (int64_t)datatype->precision - (datatype->has_scale ? datatype->scale : 0) + decimal->scale;
    return datatype->precision == 0 || digits >= MW_DECIMAL_DIGITS ||
           mw_magnitude(decimal->digits) < mw_powers_of_ten[MW_MAX(digits, 0)];
}

char *mw_put_decimal(char *at, const mw_value *decimal, char mark)
{
    mw_uint128 magnitude = mw_magnitude(decimal->digits);
    int scale = decimal->scale, count = mw_digit_count(magnitude), whole = MW_MAX(count - scale, 1);
    *at = '-';
    at += decimal->digits < 0;
    if (scale == 0)
        return mw_put_long_padded(at, magnitude, whole);
    if (MW_LIKELY(magnitude <= UINT64_MAX)) {
        uint64_t rest = (uint64_t)magnitude;
        char *fraction = at + whole + 1;
        int left = scale;
        for (; left >= 2; left -= 2, rest /= 100)
            mw_put_pair(fraction + left - 2, rest % 100);
        if (left) {
            *fraction = (char)('0' + rest % 10);
            rest /= 10;
        }
        *mw_put_padded(at, rest, whole) = mark;
        return fraction + scale;
    }
    char *end = mw_put_long_padded(at + 1, magnitude, whole + scale);
    memmove(at, at + 1, whole);
    at[whole] = mark;
    return end;
}
