/* A number as decimal figures, between text on one side and integers, decimals and doubles on the other. Nothing here
 * depends on the locale. */
#pragma once

#include "engine/value/numbers/decimal.h"

/* digits * 10^exponent */
typedef struct mw_numeral {
    mw_uint128 digits; /* the first 38 that are significant */
    int exponent;
    bool negative;
    bool has_exponent; /* as written */
    bool has_more;     /* digits other than 0 followed the first 38 */
    bool more_is_half; /* and they began with 5 or above */
} mw_numeral;

typedef struct mw_number_syntax {
    char decimal_mark; /* 0: a point */
    char thousands;    /* 0: none */
    bool exponent;
} mw_number_syntax;

/* Of an integer or a decimal. */
static inline mw_numeral mw_numeral_of(const mw_value *exact)
{
    mw_value decimal = mw_as_decimal(exact);
    return (mw_numeral){
        .digits = mw_magnitude(decimal.digits), .exponent = -decimal.scale, .negative = decimal.digits < 0};
}

/* Takes blanks and the number after them off the start of `text`. False, with a numeral of 0, when there is none. */
bool mw_numeral_take(mw_str *text, mw_number_syntax syntax, mw_numeral *numeral);
/* As mw_numeral_take, when only blanks follow the number. */
bool mw_numeral_read(mw_str text, mw_number_syntax syntax, mw_numeral *numeral);

/* Each gives false when the number is too large, and sets `rounded` only when it changes the value. The decimal keeps
 * at most `places` fraction digits, and gains none. `rounding` is MW_HALF_AWAY or MW_TOWARDS_ZERO. */
bool mw_numeral_to_decimal(const mw_numeral *numeral, int places, mw_rounding rounding, mw_value *out, bool *rounded);
bool mw_numeral_to_integer(const mw_numeral *numeral, mw_rounding rounding, int64_t *out, bool *rounded);
/* Drops the digits after `places` fraction digits, which may be below 0, and says whether that changed the value. */
bool mw_numeral_round(mw_numeral *numeral, int places, mw_rounding rounding);
