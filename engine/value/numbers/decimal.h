/* Exact decimals of up to 38 digits. A result that needs more loses fraction digits, rounded half away from zero.
 * Functions that return bool give false when the whole part does not fit. Operands are MW_DECIMAL; `out` may be one. */
#pragma once

#include "engine/value/numbers/digits.h"

typedef enum mw_rounding { MW_HALF_AWAY, MW_TOWARDS_ZERO, MW_UPWARDS, MW_DOWNWARDS } mw_rounding;

/* Room for the text of any integer, decimal or double. */
enum { MW_NUMBER_TEXT_SIZE = 64 };

/* Of an integer or a decimal. */
static inline mw_value mw_as_decimal(const mw_value *exact)
{
    return exact->type == MW_INTEGER ? mw_decimal(exact->integer, 0) : mw_decimal(exact->digits, exact->scale);
}

/* Sums take the larger scale, and products the sum of the scales. */
bool mw_decimal_add(const mw_value *a, const mw_value *b, mw_value *out);
bool mw_decimal_multiply(const mw_value *a, const mw_value *b, mw_value *out);
/* `b` is not zero. A quotient has as many digits as fit, without trailing zeros. */
bool mw_decimal_divide(const mw_value *a, const mw_value *b, mw_value *out);
mw_value mw_decimal_remainder(const mw_value *a, const mw_value *b);
int mw_decimal_compare(const mw_value *a, const mw_value *b);

/* Keeps at most `places` fraction digits; below 0 it clears whole digits. Adds no zeros. */
bool mw_decimal_round(const mw_value *a, int places, mw_rounding rounding, mw_value *out);
/* Rounds half away from zero, or adds zeros, to exactly `scale`. Sets `rounded` only when the value changes. */
bool mw_decimal_rescale(mw_value *decimal, int scale, bool *rounded);
/* Whether the whole part has at most the digits that the precision and scale leave it. */
bool mw_decimal_fits(const mw_value *decimal, const mw_datatype *datatype);

char *mw_put_decimal(char *at, const mw_value *decimal, char mark);
