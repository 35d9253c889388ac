/* Totals that run from row to row. A row that is NULL or filtered out repeats the last result, and a row that fails
 * leaves the total as it was. */
#include "engine/expr/functions/totals.h"
#include "engine/expr/node.h"
#include "engine/value/numbers/arithmetic.h"

enum { MAX_WINDOW = 1000000 };

static bool counts(const mw_call *call, size_t filter)
{
    return !mw_is_null(&call->args[0]) && (call->count <= filter || mw_is_true(&call->args[filter]));
}

/* `total` may be NULL. */
static mw_status add_to(const mw_call *call, const mw_value *total, const mw_value *number, mw_value *sum)
{
    if (!mw_is_null(total))
        return mw_add(total, number, sum, &call->eval->error);
    *sum = *number;
    return MW_OK;
}

static mw_status cume(const mw_call *call, mw_value *result)
{
    mw_value *total = mw_call_state(call, sizeof *total), sum = *total;
    if (counts(call, 1))
        MW_TRY(add_to(call, total, &call->args[0], &sum));
    *result = *total = sum;
    return MW_OK;
}

static mw_status prepare_cume(mw_preparation *preparation)
{
    preparation->type = mw_sum_type(preparation);
    mw_convert_argument(preparation, 0, preparation->type);
    return MW_OK;
}

/* Subtracting the oldest number from a total of doubles would keep its rounding error for good. So numbers are kept in
 * batches as long as the window, and the sum is the tail of the last batch plus the head of this one. */
typedef struct window {
    MW_VEC(mw_value) batch;
    mw_value head;   /* the sum of `batch` */
    mw_value *tails; /* [i] is the sum of the last batch from i on */
    mw_value sum;    /* NULL until the first batch is whole */
} window;

static mw_status close_batch(const mw_call *call, window *moving)
{
    size_t last = moving->batch.count;
    if (!moving->tails)
        moving->tails = MW_NEW_ARRAY(mw_state_arena(call->eval), mw_value, last + 1);
    moving->tails[last] = call->args[0];
    for (size_t i = last; i > 1; i--)
        MW_TRY(add_to(call, &moving->tails[i], &moving->batch.items[i - 1], &moving->tails[i - 1]));
    moving->batch.count = 0;
    moving->head = mw_null();
    return MW_OK;
}

static mw_status slide(const mw_call *call, window *moving)
{
    mw_value head, sum = mw_null();
    size_t arrived = moving->batch.count + 1;
    MW_TRY(add_to(call, &moving->head, &call->args[0], &head));
    if (arrived == (size_t)call->args[1].integer) {
        MW_TRY(close_batch(call, moving));
        moving->sum = head;
        return MW_OK;
    }
    if (!mw_is_null(&moving->sum))
        MW_TRY(add_to(call, &moving->tails[arrived], &head, &sum));
    MW_PUSH(mw_state_arena(call->eval), &moving->batch, call->args[0]);
    moving->head = head;
    moving->sum = sum;
    return MW_OK;
}

static mw_status moving_sum(const mw_call *call, mw_value *result)
{
    window *moving = mw_call_state(call, sizeof *moving);
    if (counts(call, 2))
        MW_TRY(slide(call, moving));
    *result = moving->sum;
    return MW_OK;
}

static mw_status moving_mean(const mw_call *call, mw_value *result)
{
    MW_TRY(moving_sum(call, result));
    mw_value rows = mw_widen(&call->args[1], call->type);
    return mw_is_null(result) ? MW_OK : mw_divide(result, &rows, result, &call->eval->error);
}

static mw_status check_window(mw_preparation *preparation)
{
    const mw_value *rows = mw_argument_constant(preparation, 1);
    if (mw_is_null(rows) || rows->integer < 1 || rows->integer > MAX_WINDOW)
        return mw_refuse(preparation, 1, "a window holds from 1 row to the limit of %d", MAX_WINDOW);
    mw_convert_argument(preparation, 0, preparation->type);
    return MW_OK;
}

static mw_status prepare_moving_sum(mw_preparation *preparation)
{
    preparation->type = mw_sum_type(preparation);
    return check_window(preparation);
}

static mw_status prepare_moving_mean(mw_preparation *preparation)
{
    preparation->type = mw_mean_type(preparation);
    return check_window(preparation);
}

#define WINDOW_PARAMS                                                                                                  \
    {                                                                                                                  \
        {"number", MW_TAKES_NUMBER}, {"rows", MW_TAKES_INTEGER, MW_CONSTANT},                                          \
        {                                                                                                              \
            "filter", MW_TAKES_NUMBER, MW_OPTIONAL | MW_CHOOSES                                                        \
        }                                                                                                              \
    }
#define WINDOW_DOUBTS "A row that is NULL or filtered out takes no place in the window, and repeats the last result."

static const mw_function functions[] = {
    {.name = "CUME",
     .params = {{"number", MW_TAKES_NUMBER}, {"filter", MW_TAKES_NUMBER, MW_OPTIONAL | MW_CHOOSES}},
     .flags = MW_FN_NEEDS_ORDER,
     .call = cume,
     .prepare = prepare_cume,
     .help = "The total of the numbers so far. A row that is NULL or filtered out repeats the last total.",
     .examples = {{"CUME(x)", "10, 10, 30", "10, NULL, 20"}, {"CUME(x, x > 15)", "NULL, 20, 50", "10, 20, 30"}}},
    {.name = "MOVINGSUM",
     .params = WINDOW_PARAMS,
     .flags = MW_FN_NEEDS_ORDER,
     .call = moving_sum,
     .prepare = prepare_moving_sum,
     .help = "The total of the last so many numbers. It is NULL until that many have arrived.",
     .unconfirmed = WINDOW_DOUBTS,
     .examples = {{"MOVINGSUM(x, 3)", "NULL, NULL, 7, 14, 14, 28", "1, 2, 4, 8, NULL, 16"}}},
    {.name = "MOVINGAVG",
     .params = WINDOW_PARAMS,
     .flags = MW_FN_NEEDS_ORDER,
     .call = moving_mean,
     .prepare = prepare_moving_mean,
     .help = "The mean of the last so many numbers. It is NULL until that many have arrived.",
     .unconfirmed = WINDOW_DOUBTS,
     .examples = {{"MOVINGAVG(x, 2)", "NULL, 1.5, 3, 6", "1, 2, 4, 8"}}},
};

const mw_family mw_running_functions = {"Running totals", functions, MW_COUNT(functions)};
