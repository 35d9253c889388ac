/* Powers of ten, and whole numbers as decimal digits. */
#include "engine/value/numbers/digits.h"

#define E19 ((mw_uint128)10000000000000000000U)

const mw_uint128 mw_powers_of_ten[MW_DECIMAL_DIGITS + 1] = {1U,
                                                            10U,
                                                            100U,
                                                            1000U,
                                                            10000U,
                                                            100000U,
                                                            1000000U,
                                                            10000000U,
                                                            100000000U,
                                                            1000000000U,
                                                            10000000000U,
                                                            100000000000U,
                                                            1000000000000U,
                                                            10000000000000U,
                                                            100000000000000U,
                                                            1000000000000000U,
                                                            10000000000000000U,
                                                            100000000000000000U,
                                                            1000000000000000000U,
                                                            10000000000000000000U,
                                                            E19 * 10U,
                                                            E19 * 100U,
                                                            E19 * 1000U,
                                                            E19 * 10000U,
                                                            E19 * 100000U,
                                                            E19 * 1000000U,
                                                            E19 * 10000000U,
                                                            E19 * 100000000U,
                                                            E19 * 1000000000U,
                                                            E19 * 10000000000U,
                                                            E19 * 100000000000U,
                                                            E19 * 1000000000000U,
                                                            E19 * 10000000000000U,
                                                            E19 * 100000000000000U,
                                                            E19 * 1000000000000000U,
                                                            E19 * 10000000000000000U,
                                                            E19 * 100000000000000000U,
                                                            E19 * 1000000000000000000U,
                                                            E19 * 10000000000000000000U};

const char mw_digit_pairs[] =
    "0001020304050607080910111213141516171819202122232425262728293031323334353637383940414243444546474849"
    "5051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899";

char *mw_put_long_padded(char *at, mw_uint128 number, int width)
{
    char *end = at + width;
    while (number > UINT64_MAX && width > MW_SHORT_DIGITS) {
        mw_uint128 above = number / mw_powers_of_ten[MW_SHORT_DIGITS];
        width -= MW_SHORT_DIGITS;
        mw_put_padded(at + width, (uint64_t)(number - above * mw_powers_of_ten[MW_SHORT_DIGITS]), MW_SHORT_DIGITS);
        number = above;
    }
    mw_put_padded(at, (uint64_t)number, width);
    return end;
}

int mw_strip_zeros(mw_uint128 *number, int limit)
{
    enum { LONG_STEP = 8, LONG_DIVISOR = 100000000 };
    int count = 0;
    for (; *number > UINT64_MAX; count++, *number /= 10)
        if (count >= limit || *number % 10 != 0)
            return count;
    uint64_t rest = (uint64_t)*number;
    for (; count + LONG_STEP <= limit && rest % LONG_DIVISOR == 0; count += LONG_STEP)
        rest /= LONG_DIVISOR;
    for (; count < limit && rest % 10 == 0; count++)
        rest /= 10;
    *number = rest;
    return count;
}
