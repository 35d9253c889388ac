/* The types of a sum and of a mean of the first argument, which aggregates and running totals share. */
#pragma once

#include "engine/expr/function.h"

static inline mw_type mw_mean_type(const mw_preparation *preparation)
{
    return mw_argument_type(preparation, 0) == MW_DOUBLE ? MW_DOUBLE
                                                         : mw_computing_type(MW_DECIMAL, preparation->settings);
}

static inline mw_type mw_sum_type(const mw_preparation *preparation)
{
    bool stays_whole =
        mw_argument_type(preparation, 0) == MW_INTEGER && preparation->settings->arithmetic == MW_FLOATING;
    return stays_whole ? MW_INTEGER : mw_mean_type(preparation);
}
