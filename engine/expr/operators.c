/* The operators at run time. Each node gets the function for its types, so that a row pays for no dispatch. */
#include "engine/expr/node.h"

#include "engine/base/bytes.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

#include <math.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum { PIECES_ON_STACK = 16 };

/* Logic. It stops at the first operand that settles the answer. */

const mw_value *mw_run_not(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    const mw_value *value = mw_value_of(expr->operands[0], eval, room);
    return !value || mw_is_null(value) ? value : &mw_truth[!mw_is_true(value)];
}

SPECIALISED const mw_value *run_logic(const mw_expr *expr, mw_eval *eval, bool settles)
{
    const mw_value *result = &mw_truth[!settles];
    for (size_t i = 0; i < expr->child_count; i++) {
        mw_value own;
        const mw_value *value = mw_value_of(expr->operands[i], eval, &own);
        if (MW_UNLIKELY(!value))
            return NULL;
        if (mw_is_null(value))
            result = &mw_null_value;
        else if (mw_is_true(value) == settles)
            return &mw_truth[settles];
    }
    return result;
}

const mw_value *mw_run_and(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    (void)room;
    return run_logic(expr, eval, false);
}

const mw_value *mw_run_or(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    (void)room;
    return run_logic(expr, eval, true);
}

const mw_value *mw_run_concat(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    mw_str nearby[PIECES_ON_STACK];
    size_t count = 0, size = 0;
    mw_str *pieces =
        expr->child_count <= PIECES_ON_STACK ? nearby : mw_alloc(eval->scratch, expr->child_count * sizeof *pieces);
    for (size_t i = 0; i < expr->child_count; i++) {
        mw_value own;
        const mw_value *value = mw_value_of(expr->operands[i], eval, &own);
        if (MW_UNLIKELY(!value))
            return NULL;
        if (mw_is_null(value))
            continue;
        pieces[count++] = (mw_str){value->text.data, value->text.size};
        size += value->text.size;
    }
    if (!count)
        return &mw_null_value;
    char *end = mw_eval_text(eval, size);
    if (MW_UNLIKELY(!end))
        return mw_fail_at(expr, eval, MW_ROW_ERROR);
    *room = mw_string((mw_str){end, size});
    for (size_t i = 0; i < count; i++)
        end = mw_put_text(end, pieces[i]);
    return room;
}

/* Integers and decimals that fit 64 bits, which is nearly all of them, need no check for overflow in 128. */

static const int64_t powers_of_ten[] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

typedef struct small {
    int64_t digits;
    int32_t scale;
} small;

static inline bool as_small(const mw_value *number, small *out)
{
    if (number->type == MW_INTEGER) {
        *out = (small){number->integer, 0};
        return true;
    }
    *out = (small){(int64_t)number->digits, number->scale};
    return out->digits == number->digits;
}

typedef struct aligned {
    mw_int128 a, b;
    int32_t scale;
} aligned;

static inline bool align(const mw_value *a, const mw_value *b, aligned *out)
{
    small x, y;
    if (!as_small(a, &x) || !as_small(b, &y))
        return false;
    int32_t scale = MW_MAX(x.scale, y.scale);
    if (scale - MW_MIN(x.scale, y.scale) >= (int32_t)MW_COUNT(powers_of_ten))
        return false;
    *out = (aligned){(mw_int128)x.digits * powers_of_ten[scale - x.scale],
                     (mw_int128)y.digits * powers_of_ten[scale - y.scale], scale};
    return true;
}

/* Comparisons. Each way of ordering gives the bit of `outcomes` to test. */

enum { BELOW, SAME, ABOVE };

#define OUTCOME(a, b) (((a) >= (b)) + ((a) > (b)))

static inline int order_integers(const mw_value *a, const mw_value *b)
{
    return OUTCOME(a->integer, b->integer);
}

static inline int order_doubles(const mw_value *a, const mw_value *b)
{
    return OUTCOME(a->real, b->real);
}

static inline int order_any(const mw_value *a, const mw_value *b)
{
    int order = mw_value_compare(a, b);
    return OUTCOME(order, 0);
}

static inline int order_decimals(const mw_value *a, const mw_value *b)
{
    aligned both;
    return align(a, b, &both) ? OUTCOME(both.a, both.b) : order_any(a, b);
}

static inline int order_dates(const mw_value *a, const mw_value *b)
{
    return a->date.day == b->date.day ? OUTCOME(a->date.nanos, b->date.nanos) : OUTCOME(a->date.day, b->date.day);
}

static inline int order_texts(const mw_value *a, const mw_value *b)
{
    int order = mw_str_compare(a->text, b->text);
    return OUTCOME(order, 0);
}

/* For = and <>, which need not know which is the greater. */
static inline int match_texts(const mw_value *a, const mw_value *b)
{
    return mw_short_equal(a->text, b->text) ? SAME : BELOW;
}

typedef int order_fn(const mw_value *a, const mw_value *b);

SPECIALISED const mw_value *compare(const mw_expr *expr, mw_eval *eval, order_fn *order)
{
    mw_value own[2];
    const mw_value *a = mw_value_of(expr->operands[0], eval, &own[0]);
    const mw_value *b = a ? mw_value_of(expr->operands[1], eval, &own[1]) : NULL;
    if (MW_UNLIKELY(!b))
        return NULL;
    return mw_is_null(a) || mw_is_null(b) ? &mw_null_value : &mw_truth[expr->outcomes >> order(a, b) & 1];
}

SPECIALISED const mw_value *compare_port(const mw_expr *expr, mw_eval *eval, order_fn *order)
{
    const mw_value *port = &eval->slots[expr->slot];
    return mw_is_null(port) ? &mw_null_value : &mw_truth[expr->outcomes >> order(port, expr->prepared) & 1];
}

typedef struct comparer {
    mw_run_fn *any_operands, *port_and_constant;
} comparer;

#define COMPARER(order)                                                                                                \
    static const mw_value *run_##order(const mw_expr *expr, mw_eval *eval, mw_value *room)                             \
    {                                                                                                                  \
        (void)room;                                                                                                    \
        return compare(expr, eval, order);                                                                             \
    }                                                                                                                  \
    static const mw_value *run_port_##order(const mw_expr *expr, mw_eval *eval, mw_value *room)                        \
    {                                                                                                                  \
        (void)room;                                                                                                    \
        return compare_port(expr, eval, order);                                                                        \
    }                                                                                                                  \
    static const comparer by_##order = {run_##order, run_port_##order}

COMPARER(order_integers);
COMPARER(order_decimals);
COMPARER(order_doubles);
COMPARER(order_dates);
COMPARER(order_texts);
COMPARER(match_texts);
COMPARER(order_any);

static const comparer *comparer_for(mw_operator op, mw_type a, mw_type b)
{
    if (mw_type_has_bytes(a))
        return op == MW_OP_EQUAL || op == MW_OP_NOT_EQUAL ? &by_match_texts : &by_order_texts;
    if (mw_type_is_date(a))
        return &by_order_dates;
    if (a == MW_DOUBLE || b == MW_DOUBLE)
        return a == b ? &by_order_doubles : &by_order_any;
    return a == MW_INTEGER && b == MW_INTEGER ? &by_order_integers : &by_order_decimals;
}

void mw_choose_comparison(mw_expr *expr)
{
    static const uint32_t outcomes[] = {
        [MW_OP_EQUAL] = 1 << SAME,    [MW_OP_NOT_EQUAL] = 1 << BELOW | 1 << ABOVE,
        [MW_OP_LESS] = 1 << BELOW,    [MW_OP_LESS_EQUAL] = 1 << BELOW | 1 << SAME,
        [MW_OP_GREATER] = 1 << ABOVE, [MW_OP_GREATER_EQUAL] = 1 << ABOVE | 1 << SAME,
    };
    const mw_expr *a = expr->operands[0], *b = expr->operands[1];
    const comparer *chosen = comparer_for(expr->op, a->type, b->type);
    expr->outcomes = outcomes[expr->op];
    expr->run = chosen->any_operands;
    if (a->kind == MW_EXPR_PORT && b->constant && !mw_is_null(b->constant)) {
        expr->run = chosen->port_and_constant;
        expr->slot = a->slot;
        expr->prepared = b->constant;
    }
}

/* Arithmetic. A fast path gives false for whatever it cannot do, errors included, and the general path takes over. */

static inline bool quick_integers(mw_operator op, const mw_value *a, const mw_value *b, mw_value *out)
{
    int64_t result;
    if (op == MW_OP_ADD        ? __builtin_add_overflow(a->integer, b->integer, &result)
        : op == MW_OP_SUBTRACT ? __builtin_sub_overflow(a->integer, b->integer, &result)
                               : __builtin_mul_overflow(a->integer, b->integer, &result))
        return false;
    *out = mw_integer(result);
    return true;
}

static inline bool quick_decimals(mw_operator op, const mw_value *a, const mw_value *b, mw_value *out)
{
    if (op == MW_OP_MULTIPLY) {
        small x, y;
        if (!as_small(a, &x) || !as_small(b, &y) || x.scale + y.scale > MW_DECIMAL_DIGITS)
            return false;
        *out = mw_decimal((mw_int128)x.digits * y.digits, x.scale + y.scale);
        return true;
    }
    aligned both;
    if (!align(a, b, &both))
        return false;
    *out = mw_decimal(op == MW_OP_ADD ? both.a + both.b : both.a - both.b, both.scale);
    return true;
}

static inline bool quick_doubles(mw_operator op, const mw_value *a, const mw_value *b, mw_value *out)
{
    double x = a->real, y = b->real;
    double result = op == MW_OP_ADD ? x + y : op == MW_OP_SUBTRACT ? x - y : x * y;
    if (!isfinite(result))
        return false;
    *out = mw_double(result);
    return true;
}

static const mw_value *compute_generally(const mw_expr *expr, mw_eval *eval, const mw_value *a, const mw_value *b,
                                         mw_value *room)
{
    static mw_status (*const operations[])(const mw_value *, const mw_value *, mw_value *, mw_error *) = {
        [MW_OP_ADD] = mw_add,       [MW_OP_SUBTRACT] = mw_subtract,   [MW_OP_MULTIPLY] = mw_multiply,
        [MW_OP_DIVIDE] = mw_divide, [MW_OP_REMAINDER] = mw_remainder,
    };
    mw_value x = mw_widen(a, expr->type), y = mw_widen(b, expr->type), result;
    mw_status status = operations[expr->op](&x, &y, &result, &eval->error);
    if (status != MW_OK)
        return mw_fail_at(expr, eval, status);
    *room = result;
    return room;
}

typedef bool quick_fn(mw_operator op, const mw_value *a, const mw_value *b, mw_value *out);

SPECIALISED const mw_value *compute(const mw_expr *expr, mw_eval *eval, mw_value *room, mw_operator op, quick_fn *quick)
{
    mw_value own[2];
    const mw_value *a = mw_value_of(expr->operands[0], eval, &own[0]);
    const mw_value *b = a ? mw_value_of(expr->operands[1], eval, &own[1]) : NULL;
    if (MW_UNLIKELY(!b))
        return NULL;
    if (mw_is_null(a) || mw_is_null(b))
        return &mw_null_value;
    return quick && MW_LIKELY(quick(op, a, b, room)) ? room : compute_generally(expr, eval, a, b, room);
}

#define COMPUTER(name, op, quick)                                                                                      \
    static const mw_value *name(const mw_expr *expr, mw_eval *eval, mw_value *room)                                    \
    {                                                                                                                  \
        return compute(expr, eval, room, op, quick);                                                                   \
    }

COMPUTER(add_integers, MW_OP_ADD, quick_integers)
COMPUTER(add_decimals, MW_OP_ADD, quick_decimals)
COMPUTER(add_doubles, MW_OP_ADD, quick_doubles)
COMPUTER(subtract_integers, MW_OP_SUBTRACT, quick_integers)
COMPUTER(subtract_decimals, MW_OP_SUBTRACT, quick_decimals)
COMPUTER(subtract_doubles, MW_OP_SUBTRACT, quick_doubles)
COMPUTER(multiply_integers, MW_OP_MULTIPLY, quick_integers)
COMPUTER(multiply_decimals, MW_OP_MULTIPLY, quick_decimals)
COMPUTER(multiply_doubles, MW_OP_MULTIPLY, quick_doubles)
COMPUTER(compute_any, MW_OP_NONE, NULL)

void mw_choose_arithmetic(mw_expr *expr)
{
    static mw_run_fn *const quick[MW_OP_REMAINDER + 1][MW_DOUBLE + 1] = {
        [MW_OP_ADD] = {[MW_INTEGER] = add_integers, [MW_DECIMAL] = add_decimals, [MW_DOUBLE] = add_doubles},
        [MW_OP_SUBTRACT] =
            {[MW_INTEGER] = subtract_integers, [MW_DECIMAL] = subtract_decimals, [MW_DOUBLE] = subtract_doubles},
        [MW_OP_MULTIPLY] =
            {[MW_INTEGER] = multiply_integers, [MW_DECIMAL] = multiply_decimals, [MW_DOUBLE] = multiply_doubles},
    };
    expr->run = quick[expr->op][expr->type] ? quick[expr->op][expr->type] : compute_any;
}

const mw_value *mw_run_negate(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    mw_value own, result;
    const mw_value *value = mw_value_of(expr->operands[0], eval, &own);
    if (!value || mw_is_null(value))
        return value ? &mw_null_value : NULL;
    mw_status status = mw_negate(value, &result, &eval->error);
    if (status != MW_OK)
        return mw_fail_at(expr, eval, status);
    *room = result;
    return room;
}
