/* Multiplication and division of 256-bit numbers, by 64-bit limbs. */
#include "engine/value/numbers/wide.h"

enum { LIMB = 64 };

mw_wide mw_wide_product(mw_uint128 a, mw_uint128 b)
{
    mw_uint128 a0 = (uint64_t)a, a1 = a >> LIMB, b0 = (uint64_t)b, b1 = b >> LIMB;
    mw_uint128 bottom = a0 * b0;
    mw_uint128 first = a1 * b0 + (bottom >> LIMB);
    mw_uint128 second = a0 * b1 + (uint64_t)first;
    return (mw_wide){.high = a1 * b1 + (first >> LIMB) + (second >> LIMB), .low = second << LIMB | (uint64_t)bottom};
}

/* One step of long division: brings down a limb beside the remainder, which is below the divisor. */
static uint64_t divide_step(mw_uint128 *remainder, uint64_t limb, mw_uint128 divisor)
{
    if (*remainder <= UINT64_MAX) {
        mw_uint128 dividend = *remainder << LIMB | limb, quotient = dividend / divisor;
        *remainder = dividend - quotient * divisor;
        return (uint64_t)quotient;
    }
    /* The top 64 bits of the divisor give a guess that is at most 2 too high. */
    int shift = LIMB - __builtin_clzll((uint64_t)(divisor >> LIMB));
    mw_wide dividend = {.high = *remainder >> LIMB, .low = *remainder << LIMB | limb};
    mw_uint128 guess = (*remainder << (LIMB - shift) | (mw_uint128)limb >> shift) / (divisor >> shift);
    uint64_t quotient = guess > UINT64_MAX ? UINT64_MAX : (uint64_t)guess;
    while (mw_wide_compare(mw_wide_product(quotient, divisor), dividend) > 0)
        quotient--;
    *remainder = dividend.low - quotient * divisor;
    return quotient;
}

mw_uint128 mw_wide_divide(mw_wide *number, mw_uint128 divisor)
{
    mw_uint128 remainder = number->high;
    number->high = remainder < divisor ? 0 : remainder / divisor;
    remainder -= number->high * divisor;
    mw_uint128 upper = divide_step(&remainder, (uint64_t)(number->low >> LIMB), divisor);
    number->low = upper << LIMB | divide_step(&remainder, (uint64_t)number->low, divisor);
    return remainder;
}
