/* Unsigned 256-bit numbers, which hold the steps between two decimals and their result. */
#pragma once

#include "engine/value/numbers/digits.h"

typedef struct mw_wide {
    mw_uint128 high, low;
} mw_wide;

mw_wide mw_wide_product(mw_uint128 a, mw_uint128 b);
/* Divides in place by a number from 1 to 2^127, and returns the remainder. */
mw_uint128 mw_wide_divide(mw_wide *number, mw_uint128 divisor);

static inline int mw_wide_compare(mw_wide a, mw_wide b)
{
    if (a.high != b.high)
        return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}

static inline mw_wide mw_wide_sum(mw_wide a, mw_wide b)
{
    mw_uint128 low = a.low + b.low;
    return (mw_wide){.high = a.high + b.high + (low < a.low), .low = low};
}

/* `a` is not the smaller. */
static inline mw_wide mw_wide_difference(mw_wide a, mw_wide b)
{
    return (mw_wide){.high = a.high - b.high - (a.low < b.low), .low = a.low - b.low};
}
