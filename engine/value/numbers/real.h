/* Doubles to and from decimal figures. Nothing here depends on the locale. */
#pragma once

#include "engine/value/numbers/numeral.h"

/* The digits that a double is good to, and the highest power of ten that it holds exactly. */
enum { MW_REAL_DIGITS = 15, MW_REAL_EXACT_POWER = 22 };

extern const double mw_real_powers_of_ten[MW_REAL_EXACT_POWER + 1];

/* The nearest double, which is infinite when the number is too large. */
double mw_numeral_to_real(const mw_numeral *numeral);
double mw_decimal_to_real(const mw_value *decimal);

/* Without trailing zeros: the fewest digits that read back as `real`, or `real` rounded to 15 digits. */
mw_numeral mw_real_shortest(double real);
mw_numeral mw_real_significant(double real);
/* What a double is worth as a decimal: 15 digits, so that 0.1 + 0.2 is 0.3, but every digit of a longer whole part. */
mw_numeral mw_real_as_decimal(double real);

/* Whether it has more whole digits than a double is good to. */
static inline bool mw_real_is_coarse(double real)
{
    return __builtin_fabs(real) >= mw_real_powers_of_ten[MW_REAL_DIGITS];
}

/* Whether `real`, which is the double nearest to the numeral, is written with the same digits. */
bool mw_real_keeps(double real, const mw_numeral *numeral);
/* The same, also of a numeral so small or large that a double has fewer digits for it, or none. */
bool mw_real_gives_back(double real, const mw_numeral *numeral);

/* Plain from 1e-16 to below 1e16, and otherwise with an exponent of at least `exponent_width` digits. Takes at most
 * MW_NUMBER_TEXT_SIZE bytes. */
char *mw_put_real(char *at, const mw_numeral *numeral, char mark, int exponent_width);
/* With no exponent and at least `places` fraction digits. Takes at most MW_FIXED_TEXT_SIZE bytes. */
enum { MW_FIXED_TEXT_SIZE = 640 };
char *mw_put_fixed(char *at, const mw_numeral *numeral, char mark, int places);
