/* A set of values, as a comparison with one value gives it. */
#pragma once

#include "engine/value/value.h"

/* The first three are as in an mw_expr's `outcomes`. */
enum {
    MW_RANGE_BELOW = 1 << 0,
    MW_RANGE_AT = 1 << 1,
    MW_RANGE_ABOVE = 1 << 2,
    MW_RANGE_NULL = 1 << 3,
    MW_RANGE_BESIDE = MW_RANGE_BELOW | MW_RANGE_ABOVE,
    MW_RANGE_PRESENT = MW_RANGE_BESIDE | MW_RANGE_AT,
    MW_RANGE_ANY = MW_RANGE_PRESENT | MW_RANGE_NULL,
};

typedef struct mw_range {
    unsigned parts;
    mw_value value; /* NULL only when the range has all values but NULL, or none of them */
    double reach;   /* the farthest that a number may be from `value`, or a date in days; 0 for any distance */
} mw_range;

bool mw_range_has(const mw_range *range, const mw_value *value);

/* The results of a test. */
static inline mw_range mw_true_range(void)
{
    return (mw_range){.parts = MW_RANGE_BESIDE, .value = mw_integer(0)};
}

static inline mw_range mw_untrue_range(void)
{
    return (mw_range){.parts = MW_RANGE_AT | MW_RANGE_NULL, .value = mw_integer(0)};
}

/* NULL is the same as NULL here. */
static inline mw_range mw_range_of(mw_value value)
{
    return (mw_range){.parts = mw_is_null(&value) ? MW_RANGE_NULL : MW_RANGE_AT, .value = value};
}

static inline mw_range mw_range_without(mw_value value)
{
    return (mw_range){.parts = MW_RANGE_ANY & ~(mw_is_null(&value) ? MW_RANGE_NULL : MW_RANGE_AT), .value = value};
}

/* The orders of b to a, for those of a to b. */
static inline unsigned mw_turned_orders(unsigned parts)
{
    return (parts & ~MW_RANGE_BESIDE) | (parts & MW_RANGE_BELOW ? MW_RANGE_ABOVE : 0) |
           (parts & MW_RANGE_ABOVE ? MW_RANGE_BELOW : 0);
}
