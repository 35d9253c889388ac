/* Doubles to and from decimal figures. Everyday sizes are worked out exactly in 128 bits. The rest go through libc,
 * which is given no decimal mark to read and whose own is skipped. */
#include "engine/value/numbers/real.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLAIN_MAGNITUDES = 16, FRACTION_BITS = DBL_MANT_DIG - 1, SHIFT_BIAS = DBL_MAX_EXP - 1 + FRACTION_BITS };
#define EXACT_WHOLE_LIMIT ((uint64_t)1 << DBL_MANT_DIG)
#define LEADING_BIT ((uint64_t)1 << FRACTION_BITS)

const double mw_real_powers_of_ten[MW_REAL_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

double mw_numeral_to_real(const mw_numeral *numeral)
{
    double real;
    if (numeral->digits <= EXACT_WHOLE_LIMIT && abs(numeral->exponent) <= MW_REAL_EXACT_POWER) {
        double digits = (double)(int64_t)numeral->digits, power = mw_real_powers_of_ten[abs(numeral->exponent)];
        real = numeral->exponent < 0 ? digits / power : digits * power;
    } else {
        char text[MW_NUMBER_TEXT_SIZE];
        char *at = mw_put_long_padded(text, numeral->digits, mw_digit_count(numeral->digits));
        if (numeral->has_more)
            *at++ = numeral->more_is_half ? '5' : '1';
        *at++ = 'e';
        *mw_put_integer(at, numeral->exponent - numeral->has_more) = '\0';
        real = strtod(text, NULL);
    }
    return numeral->negative && real != 0 ? -real : real;
}

double mw_decimal_to_real(const mw_value *decimal)
{
    mw_numeral numeral = mw_numeral_of(decimal);
    return mw_numeral_to_real(&numeral);
}

/* Each rounds a positive double to `count` digits, and says whether they read back as it. */
static bool round_by_libc(double real, int count, mw_numeral *numeral)
{
    char text[MW_NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%.*e", count - 1, real);
    const char *at = text;
    *numeral = (mw_numeral){0};
    for (; *at != 'e'; at++)
        if (mw_is_digit(*at))
            numeral->digits = numeral->digits * 10 + (unsigned)(*at - '0');
    numeral->exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
    return mw_numeral_to_real(numeral) == real;
}

static bool round_to_digits(double real, int count, mw_numeral *numeral)
{
    static const double smallest = 1e-5, largest = 1e15;
    if (real < smallest || real >= largest)
        return round_by_libc(real, count, numeral);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    uint64_t mantissa = (bits & (LEADING_BIT - 1)) | LEADING_BIT;
    int shift = SHIFT_BIAS - (int)(bits >> FRACTION_BITS);
    /* real is mantissa / 2^shift, so real * 10^places is scaled / 2^shift. */
    int places = real >= 1 ? count - mw_digit_count((uint64_t)real) : count;
    mw_uint128 scaled = mantissa * mw_powers_of_ten[places];
    for (; scaled >> shift < mw_powers_of_ten[count - 1]; scaled *= 10)
        places++;
    mw_uint128 digits = ((scaled >> (shift - 1)) + 1) >> 1, back = digits << shift;
    *numeral = (mw_numeral){.digits = digits, .exponent = -places};
    /* Neighbouring doubles are 10^places away in these units, but half that below a power of two. */
    mw_uint128 distance = back > scaled ? back - scaled : (scaled - back) << (mantissa == LEADING_BIT);
    return 2 * distance < mw_powers_of_ten[places];
}

static mw_numeral with_digits(double real, int most)
{
    mw_numeral numeral = {0};
    if (real == 0)
        return numeral;
    int count = MW_REAL_DIGITS;
    while (!round_to_digits(fabs(real), count, &numeral) && count < most)
        count++;
    numeral.exponent += mw_strip_zeros(&numeral.digits, count);
    numeral.negative = real < 0;
    return numeral;
}

mw_numeral mw_real_shortest(double real)
{
    return with_digits(real, DBL_DECIMAL_DIG);
}

mw_numeral mw_real_significant(double real)
{
    return with_digits(real, MW_REAL_DIGITS);
}

mw_numeral mw_real_as_decimal(double real)
{
    return mw_real_is_coarse(real) ? mw_real_shortest(real) : mw_real_significant(real);
}

bool mw_real_keeps(double real, const mw_numeral *numeral)
{
    if (numeral->digits < mw_powers_of_ten[MW_REAL_DIGITS])
        return true;
    mw_numeral kept = mw_real_shortest(real), given = *numeral;
    given.exponent += mw_strip_zeros(&given.digits, MW_DECIMAL_DIGITS);
    return !given.has_more && given.digits == kept.digits && given.exponent == kept.exponent;
}

bool mw_real_gives_back(double real, const mw_numeral *numeral)
{
    return (isnormal(real) || !numeral->digits) && mw_real_keeps(real, numeral);
}

static char *put_zeros(char *at, int count)
{
    memset(at, '0', count);
    return at + count;
}

char *mw_put_fixed(char *at, const mw_numeral *numeral, char mark, int places)
{
    int scale = MW_MAX(-numeral->exponent, 0);
    mw_value decimal = mw_decimal(numeral->negative ? -(mw_int128)numeral->digits : (mw_int128)numeral->digits, scale);
    at = mw_put_decimal(at, &decimal, mark);
    if (numeral->exponent > 0 && numeral->digits)
        at = put_zeros(at, numeral->exponent);
    if (places <= scale)
        return at;
    if (scale == 0)
        *at++ = mark;
    return put_zeros(at, places - scale);
}

char *mw_put_real(char *at, const mw_numeral *numeral, char mark, int exponent_width)
{
    int count = mw_digit_count(numeral->digits), magnitude = numeral->exponent + count - 1;
    if (magnitude >= -PLAIN_MAGNITUDES && magnitude < PLAIN_MAGNITUDES)
        return mw_put_fixed(at, numeral, mark, 0);
    mw_numeral mantissa = *numeral;
    mantissa.exponent = 1 - count;
    at = mw_put_fixed(at, &mantissa, mark, 0);
    *at++ = 'e';
    *at++ = magnitude < 0 ? '-' : '+';
    int width = mw_digit_count(abs(magnitude));
    return mw_put_padded(at, abs(magnitude), MW_MAX(width, exponent_width));
}
