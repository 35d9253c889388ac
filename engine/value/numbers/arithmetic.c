/* Arithmetic on integers, decimals and doubles, with a message for whatever does not fit. */
#include "engine/value/numbers/arithmetic.h"

#include "engine/value/numbers/real.h"
#include "engine/value/quote.h"

#include <math.h>

static mw_quoted quote_number(const mw_value *number)
{
    enum { EXPONENT_WIDTH = 2 };
    mw_quoted quoted;
    if (number->type == MW_DOUBLE) {
        mw_numeral numeral = mw_real_shortest(number->real);
        *mw_put_real(quoted.text, &numeral, '.', EXPONENT_WIDTH) = '\0';
    } else {
        mw_value decimal = mw_as_decimal(number);
        *mw_put_decimal(quoted.text, &decimal, '.') = '\0';
    }
    return quoted;
}

static mw_type common_type(const mw_value *a, const mw_value *b)
{
    return MW_MAX(a->type, b->type);
}

static __attribute__((cold, noinline)) mw_status overflow(const mw_value *a, char sign, const mw_value *b,
                                                          mw_error *error)
{
    static const char *const holders[] = {
        [MW_INTEGER] = "a 64-bit integer", [MW_DECIMAL] = "a decimal of 38 digits", [MW_DOUBLE] = "a double"};
    return mw_row_error(error, "overflow: %s %c %s is too large for %s", quote_number(a).text, sign,
                        quote_number(b).text, holders[common_type(a, b)]);
}

static __attribute__((cold, noinline)) mw_status division_by_zero(const mw_value *a, char sign, mw_error *error)
{
    return mw_row_error(error, "division by zero: %s %c 0", quote_number(a).text, sign);
}

static bool store_double(double real, mw_value *out)
{
    if (!isfinite(real))
        return false;
    *out = mw_double(real);
    return true;
}

/* Each of these leaves `out` alone when the result does not fit. */
static inline bool sum(const mw_value *a, const mw_value *b, bool subtract, mw_value *out)
{
    mw_type type = common_type(a, b);
    if (type == MW_INTEGER) {
        int64_t result;
        if (subtract ? __builtin_sub_overflow(a->integer, b->integer, &result)
                     : __builtin_add_overflow(a->integer, b->integer, &result))
            return false;
        *out = mw_integer(result);
        return true;
    }
    if (type == MW_DOUBLE)
        return store_double(mw_to_double(a) + (subtract ? -mw_to_double(b) : mw_to_double(b)), out);
    mw_value left = mw_as_decimal(a), right = mw_as_decimal(b);
    if (subtract)
        right.digits = -right.digits;
    return mw_decimal_add(&left, &right, out);
}

static bool product(const mw_value *a, const mw_value *b, mw_value *out)
{
    mw_type type = common_type(a, b);
    if (type == MW_INTEGER) {
        int64_t result;
        if (__builtin_mul_overflow(a->integer, b->integer, &result))
            return false;
        *out = mw_integer(result);
        return true;
    }
    if (type == MW_DOUBLE)
        return store_double(mw_to_double(a) * mw_to_double(b), out);
    mw_value left = mw_as_decimal(a), right = mw_as_decimal(b);
    return mw_decimal_multiply(&left, &right, out);
}

static bool quotient(const mw_value *a, const mw_value *b, mw_value *out)
{
    if (common_type(a, b) == MW_DOUBLE)
        return store_double(mw_to_double(a) / mw_to_double(b), out);
    mw_value left = mw_as_decimal(a), right = mw_as_decimal(b);
    return mw_decimal_divide(&left, &right, out);
}

mw_status mw_add(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error)
{
    return sum(a, b, false, out) ? MW_OK : overflow(a, '+', b, error);
}

mw_status mw_subtract(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error)
{
    return sum(a, b, true, out) ? MW_OK : overflow(a, '-', b, error);
}

mw_status mw_multiply(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error)
{
    return product(a, b, out) ? MW_OK : overflow(a, '*', b, error);
}

mw_status mw_divide(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error)
{
    if (!mw_is_true(b))
        return division_by_zero(a, '/', error);
    return quotient(a, b, out) ? MW_OK : overflow(a, '/', b, error);
}

mw_status mw_remainder(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error)
{
    if (!mw_is_true(b))
        return division_by_zero(a, '%', error);
    mw_type type = common_type(a, b);
    if (type == MW_INTEGER) {
        *out = mw_integer(b->integer == -1 ? 0 : a->integer % b->integer); /* the lowest integer by -1 traps */
    } else if (type == MW_DOUBLE) {
        *out = mw_double(fmod(mw_to_double(a), mw_to_double(b)));
    } else {
        mw_value left = mw_as_decimal(a), right = mw_as_decimal(b);
        *out = mw_decimal_remainder(&left, &right);
    }
    return MW_OK;
}

mw_status mw_negate(const mw_value *a, mw_value *out, mw_error *error)
{
    mw_value zero = mw_integer(0);
    return mw_subtract(&zero, a, out, error);
}

double mw_to_double(const mw_value *number)
{
    if (number->type == MW_DOUBLE)
        return number->real;
    return number->type == MW_INTEGER ? (double)number->integer : mw_decimal_to_real(number);
}

mw_value mw_widen(const mw_value *value, mw_type to)
{
    if (to == MW_DECIMAL && value->type == MW_INTEGER)
        return mw_as_decimal(value);
    if (to == MW_DOUBLE && mw_type_is_numeric(value->type))
        return mw_double(mw_to_double(value));
    mw_value wide = *value;
    if (to == MW_DATETIME && value->type == MW_DATE)
        wide.type = to;
    return wide;
}

mw_status mw_to_integer(const mw_value *number, int64_t *out, mw_error *error)
{
    if (MW_LIKELY(number->type == MW_INTEGER)) {
        *out = number->integer;
        return MW_OK;
    }
    mw_value whole = *number;
    bool fits = number->type == MW_DOUBLE
                    ? number->real >= (double)INT64_MIN && number->real < -(double)INT64_MIN
                    : mw_decimal_round(number, 0, MW_HALF_AWAY, &whole) && whole.digits == (int64_t)whole.digits;
    if (!fits)
        return mw_row_error(error, "overflow: %s is too large for a 64-bit integer", quote_number(number).text);
    *out = number->type == MW_DOUBLE ? llround(number->real) : (int64_t)whole.digits;
    return MW_OK;
}
