/* Working back through arithmetic and the functions of numbers. */
#include "engine/analysis/invent/values/guesser.h"
#include "engine/value/numbers/arithmetic.h"

#include <math.h>

static mw_value negated(mw_value number)
{
    return mw_computed(mw_integer(0), MW_OP_SUBTRACT, number);
}

static double real_operand(const mw_guesser *guesser, size_t index)
{
    mw_value operand = mw_operand_or_ordinary(guesser, index);
    return mw_is_null(&operand) ? 1 : mw_to_double(&operand);
}

static bool is_negative(mw_value number)
{
    return !mw_is_null(&number) && mw_to_double(&number) < 0;
}

static mw_value without_sign(mw_value number)
{
    return is_negative(number) ? negated(number) : number;
}

static mw_value other_operand(const mw_guesser *guesser)
{
    return mw_operand_or_ordinary(guesser, 1 - guesser->index);
}

/* The exact answer, and the whole numbers on both sides of it. */
static void offer_solution(const mw_guesser *guesser, mw_value solution)
{
    mw_offer(guesser, solution);
    mw_offer(guesser, mw_rounded(solution, 0, MW_DOWNWARDS));
    mw_offer(guesser, mw_rounded(solution, 0, MW_UPWARDS));
}

static void offer_real(const mw_guesser *guesser, double real)
{
    offer_solution(guesser, mw_finite_double(real));
}

static void plus(const mw_guesser *guesser)
{
    offer_solution(guesser, guesser->count == 1 ? guesser->wanted
                                                : mw_computed(guesser->wanted, MW_OP_SUBTRACT, other_operand(guesser)));
}

static void minus(const mw_guesser *guesser)
{
    offer_solution(guesser, guesser->count == 1 ? negated(guesser->wanted)
                            : guesser->index == 0
                                ? mw_computed(guesser->wanted, MW_OP_ADD, other_operand(guesser))
                                : mw_computed(other_operand(guesser), MW_OP_SUBTRACT, guesser->wanted));
}

static void times(const mw_guesser *guesser)
{
    const mw_expr *left = guesser->expr->children[0], *right = guesser->expr->children[1];
    if (left->kind == MW_EXPR_PORT && right->kind == MW_EXPR_PORT && left->slot == right->slot)
        offer_real(guesser, sqrt(mw_to_double(&guesser->wanted)));
    mw_value other = other_operand(guesser);
    offer_solution(guesser, mw_is_true(&other) ? mw_computed(guesser->wanted, MW_OP_DIVIDE, other) : guesser->wanted);
}

static void divided(const mw_guesser *guesser)
{
    enum { A_LARGE_DIVISOR = 1000 };
    mw_value other = other_operand(guesser);
    if (guesser->index == 0)
        offer_solution(guesser, mw_computed(guesser->wanted, MW_OP_MULTIPLY, other));
    else if (!mw_is_true(&other))
        mw_offer(guesser, mw_integer(1));
    else if (mw_is_true(&guesser->wanted))
        offer_solution(guesser, mw_computed(other, MW_OP_DIVIDE, guesser->wanted));
    else
        offer_solution(guesser, mw_computed(other, MW_OP_MULTIPLY, mw_integer(A_LARGE_DIVISOR)));
}

static void remainder_of(const mw_guesser *guesser)
{
    mw_value left = without_sign(guesser->wanted), number = without_sign(mw_operand_or_ordinary(guesser, 0));
    if (guesser->index == 1) {
        mw_value multiple = mw_computed(number, MW_OP_SUBTRACT, left);
        if (mw_is_true(&multiple))
            mw_offer(guesser, multiple);
        mw_offer(guesser, mw_computed(left, MW_OP_ADD, mw_integer(1)));
        mw_offer(guesser, mw_computed(left, MW_OP_ADD, mw_integer(2)));
        return;
    }
    /* Several multiples near the present value, since another condition may rule some out. */
    static const int steps[] = {0, 1, -1, 2, 3};
    mw_value divisor = without_sign(other_operand(guesser));
    mw_value below = mw_computed(number, MW_OP_SUBTRACT, mw_computed(number, MW_OP_REMAINDER, divisor));
    mw_value nearest = mw_computed(below, MW_OP_ADD, left);
    bool is_below_zero = is_negative(mw_is_true(&guesser->wanted) ? guesser->wanted : guesser->present);
    for (size_t i = 0; i < MW_COUNT(steps); i++) {
        mw_value guess = mw_computed(nearest, MW_OP_ADD, mw_computed(divisor, MW_OP_MULTIPLY, mw_integer(steps[i])));
        if (!is_negative(guess))
            mw_offer(guesser, is_below_zero ? negated(guess) : guess);
    }
    mw_offer(guesser, guesser->wanted);
}

static void absolute(const mw_guesser *guesser)
{
    mw_value wanted = guesser->wanted;
    mw_offer(guesser, is_negative(guesser->present) ? negated(wanted) : wanted);
    mw_offer(guesser, wanted);
    mw_offer(guesser, negated(wanted));
}

static void sign(const mw_guesser *guesser)
{
    mw_value unit = mw_integer(is_negative(guesser->wanted) ? -1 : mw_is_true(&guesser->wanted));
    if (mw_is_true(&guesser->present))
        mw_offer(guesser, mw_computed(without_sign(guesser->present), MW_OP_MULTIPLY, unit));
    mw_offer(guesser, unit);
}

/* ROUND, TRUNC, CEIL and FLOOR. */
static void rounding(const mw_guesser *guesser)
{
    if (guesser->index) {
        for (int places = -1; places < MW_MOST_GUESSES - 1; places++)
            mw_offer(guesser, mw_integer(places));
        return;
    }
    int places = (int)MW_MAX(MW_MIN(mw_whole_operand(guesser, 1, 0), MW_DECIMAL_DIGITS - 1), -MW_DECIMAL_DIGITS);
    mw_value wanted = guesser->wanted, nearest = mw_rounded(wanted, places, MW_HALF_AWAY);
    /* What is rounded off may matter elsewhere, as the month does in TRUNC(period / 100). */
    mw_value rest = mw_computed(guesser->present, MW_OP_SUBTRACT, mw_result_with(guesser, guesser->present));
    mw_offer(guesser, mw_computed(nearest, MW_OP_ADD, rest));
    mw_offer(guesser, wanted);
    mw_offer(guesser, mw_rounded(wanted, places, MW_DOWNWARDS));
    mw_offer(guesser, mw_rounded(wanted, places, MW_UPWARDS));
    /* For a test of whether the rounding changes anything. */
    if (places >= 0 && guesser->type != MW_INTEGER)
        mw_offer(guesser, mw_computed(nearest, MW_OP_ADD, mw_decimal(is_negative(wanted) ? -1 : 1, places + 1)));
}

static void power(const mw_guesser *guesser)
{
    double wanted = mw_to_double(&guesser->wanted), other = real_operand(guesser, 1 - guesser->index);
    offer_real(guesser,
               guesser->index ? log(fabs(wanted)) / log(fabs(other)) : copysign(pow(fabs(wanted), 1 / other), wanted));
}

static void logarithm(const mw_guesser *guesser)
{
    double wanted = mw_to_double(&guesser->wanted), other = real_operand(guesser, 1 - guesser->index);
    offer_real(guesser, pow(other, guesser->index ? wanted : 1 / wanted));
}

static double squared(double real)
{
    return real * real;
}

static void undo_real_function(const mw_guesser *guesser)
{
    static const struct {
        const char *name;
        double (*inverse)(double);
    } inverses[] = {{"SQRT", squared}, {"EXP", log},    {"LN", exp},     {"SIN", asin},  {"COS", acos},
                    {"TAN", atan},     {"SINH", asinh}, {"COSH", acosh}, {"TANH", atanh}};
    for (size_t i = 0; i < MW_COUNT(inverses); i++)
        if (strcmp(inverses[i].name, guesser->expr->function->name) == 0)
            offer_real(guesser, inverses[i].inverse(mw_to_double(&guesser->wanted)));
}

/* How far the result is from what is wanted. NAN where the call fails. */
static double miss_at(const mw_guesser *guesser, double operand)
{
    mw_value result = mw_result_with(guesser, mw_finite_double(operand));
    return mw_is_null(&result) ? NAN : mw_to_double(&result) - mw_to_double(&guesser->wanted);
}

/* By the secant method, for the formulas of finance. */
static void solve_numerically(const mw_guesser *guesser)
{
    enum { MOST_STEPS = 30 };
    const double first_step = 1.0 / 64;
    if (guesser->type != MW_DOUBLE)
        return;
    double last = real_operand(guesser, guesser->index), last_miss = miss_at(guesser, last);
    double next = last ? last + last * first_step : first_step;
    for (int step = 0; step < MOST_STEPS; step++) {
        double miss = miss_at(guesser, next);
        if (isnan(miss)) {
            next = (last + next) / 2;
            continue;
        }
        double further = next - miss * (next - last) / (miss - last_miss);
        last = next;
        last_miss = miss;
        if (!isfinite(further))
            break;
        next = further;
    }
    offer_real(guesser, last);
}

/* 2 serves as a divisor, a base and an exponent, and is too small to overflow. */
static void accept_small(const mw_guesser *guesser)
{
    mw_offer(guesser, mw_integer(2));
    mw_offer(guesser, mw_integer(1));
}

static void accept_divisor(const mw_guesser *guesser)
{
    if (guesser->index == 1) {
        mw_offer(guesser, mw_integer(1));
        mw_offer(guesser, mw_integer(2));
    }
}

static void accept_finance(const mw_guesser *guesser)
{
    enum { TERMS = 12, PAYMENT = -100, AMOUNT = 1000 };
    const char *name = mw_function_param(guesser->expr->function, guesser->index, guesser->count)->name;
    mw_offer(guesser, strcmp(name, "rate") == 0      ? mw_decimal(1, 2)
                      : strcmp(name, "terms") == 0   ? mw_integer(TERMS)
                      : strcmp(name, "payment") == 0 ? mw_integer(PAYMENT)
                      : strcmp(name, "present") == 0 ? mw_integer(AMOUNT)
                                                     : mw_integer(0));
}

const mw_inverse mw_number_inverses[] = {
    {.name = "+", .guess = plus},
    {.name = "-", .guess = minus},
    {.name = "*", .guess = times, .accept = accept_small},
    {.name = "/", .guess = divided, .accept = accept_divisor},
    {.name = "MOD", .guess = remainder_of, .accept = accept_divisor},
    {.name = "ABS", .guess = absolute},
    {.name = "SIGN", .guess = sign},
    {.name = "ROUND", .guess = rounding},
    {.name = "TRUNC", .guess = rounding},
    {.name = "CEIL", .guess = rounding},
    {.name = "FLOOR", .guess = rounding},
    {.name = "POWER", .guess = power, .accept = accept_small},
    {.name = "LOG", .guess = logarithm, .accept = accept_small},
    {.name = "SQRT", .guess = undo_real_function, .accept = accept_small},
    {.name = "EXP", .guess = undo_real_function, .accept = accept_small},
    {.name = "LN", .guess = undo_real_function, .accept = accept_small},
    {.name = "SIN", .guess = undo_real_function},
    {.name = "COS", .guess = undo_real_function},
    {.name = "TAN", .guess = undo_real_function},
    {.name = "SINH", .guess = undo_real_function, .accept = accept_small},
    {.name = "COSH", .guess = undo_real_function, .accept = accept_small},
    {.name = "TANH", .guess = undo_real_function},
    {.name = "FV", .guess = solve_numerically, .accept = accept_finance},
    {.name = "NPER", .guess = solve_numerically, .accept = accept_finance},
    {.name = "PMT", .guess = solve_numerically, .accept = accept_finance},
    {.name = "PV", .guess = solve_numerically, .accept = accept_finance},
    {.name = "RATE", .guess = solve_numerically, .accept = accept_finance},
    {0},
};
