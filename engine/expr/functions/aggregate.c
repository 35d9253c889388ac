/* The aggregates, as far as checking them goes. The Aggregator does the accumulating. */
#include "engine/expr/functions/totals.h"

static mw_status type_as_sum(mw_preparation *preparation)
{
    preparation->type = mw_sum_type(preparation);
    return MW_OK;
}

static mw_status type_as_mean(mw_preparation *preparation)
{
    preparation->type = mw_mean_type(preparation);
    return MW_OK;
}

#define FILTER                                                                                                         \
    {                                                                                                                  \
        "filter", MW_TAKES_NUMBER, MW_OPTIONAL | MW_CHOOSES                                                            \
    }
#define OF_NUMBERS(kind) .params = {{"number", MW_TAKES_NUMBER}, FILTER}, .flags = MW_FN_AGGREGATE, .aggregate = kind
#define OF_VALUES(kind, takes) .params = {{"value", takes}, FILTER}, .flags = MW_FN_AGGREGATE, .aggregate = kind

static const mw_function functions[] = {
    {.name = "SUM",
     OF_NUMBERS(MW_AGGREGATE_SUM),
     .prepare = type_as_sum,
     .help = "The total of the numbers.",
     .examples = {{"SUM(x)", "60", "10, NULL, 20, 30"}, {"SUM(x, x > 15)", "50", "10, NULL, 20, 30"}}},
    {.name = "AVG",
     OF_NUMBERS(MW_AGGREGATE_AVG),
     .prepare = type_as_mean,
     .help = "The mean of the numbers.",
     .examples = {{"AVG(x)", "12.5", "10, NULL, 15"}}},
    {.name = "COUNT",
     OF_VALUES(MW_AGGREGATE_COUNT, MW_TAKES_ANY),
     .result = MW_INTEGER,
     .help = "How many values are not NULL. COUNT(*) counts every row.",
     .unconfirmed = "With nothing to count it gives 0, not NULL.",
     .examples = {{"COUNT(x)", "2", "10, NULL, 20"}, {"COUNT(*)", "3", "10, NULL, 20"}}},
    {.name = "MIN",
     OF_VALUES(MW_AGGREGATE_MIN, MW_TAKES_SCALAR),
     .prepare = mw_type_of_first,
     .help = "The least number, string or date.",
     .examples = {{"MIN(x)", "10", "20, NULL, 10"}}},
    {.name = "MAX",
     OF_VALUES(MW_AGGREGATE_MAX, MW_TAKES_SCALAR),
     .prepare = mw_type_of_first,
     .help = "The greatest number, string or date.",
     .examples = {{"MAX(x)", "20", "20, NULL, 10"}}},
    {.name = "FIRST",
     OF_VALUES(MW_AGGREGATE_FIRST, MW_TAKES_ANY),
     .prepare = mw_type_of_first,
     .help = "The first value to arrive.",
     .unconfirmed = "It skips NULL.",
     .examples = {{"FIRST(x)", "20", "NULL, 20, 10"}}},
    {.name = "LAST",
     OF_VALUES(MW_AGGREGATE_LAST, MW_TAKES_ANY),
     .prepare = mw_type_of_first,
     .help = "The last value to arrive.",
     .unconfirmed = "It skips NULL.",
     .examples = {{"LAST(x)", "10", "20, 10, NULL"}}},
    {.name = "MEDIAN",
     OF_NUMBERS(MW_AGGREGATE_MEDIAN),
     .prepare = type_as_mean,
     .help = "The middle number, or the mean of the middle two.",
     .examples = {{"MEDIAN(x)", "12.5", "90, 10, 15, 5"}}},
    {.name = "PERCENTILE",
     .params = {{"number", MW_TAKES_NUMBER}, {"percent", MW_TAKES_NUMBER}, FILTER},
     .flags = MW_FN_AGGREGATE,
     .aggregate = MW_AGGREGATE_PERCENTILE,
     .prepare = type_as_mean,
     .help = "The number that stands percent of the way through the sorted numbers. A percent outside 0 to 100 is a "
             "row error.",
     .unconfirmed = "Among n numbers the place is (n + 1) * percent / 100, between two neighbours if it is not whole.",
     .examples = {{"PERCENTILE(x, 75)", "37.5", "10, 20, 30, 40"}}},
    {.name = "VARIANCE",
     OF_NUMBERS(MW_AGGREGATE_VARIANCE),
     .result = MW_DOUBLE,
     .help = "The sample variance, over n - 1. One number gives 0.",
     .examples = {{"VARIANCE(x)", "4", "2, 4, 6"}}},
    {.name = "STDDEV",
     OF_NUMBERS(MW_AGGREGATE_STDDEV),
     .result = MW_DOUBLE,
     .help = "The square root of VARIANCE.",
     .examples = {{"STDDEV(x)", "2", "2, 4, 6"}}},
};

const mw_family mw_aggregate_functions = {"Aggregates", functions, MW_COUNT(functions)};
