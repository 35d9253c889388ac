/* Functions that keep a number's own type: signs, rounding and remainders. Also RAND and CONVERT_BASE. */
#include "engine/expr/tree.h"
#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"
#include "engine/value/quote.h"

#include <float.h>
#include <math.h>

/* No number has digits further from its point than this. */
enum { FURTHEST_PLACE = 400 };

static int sign_of(const mw_value *number)
{
    if (number->type == MW_INTEGER)
        return (number->integer > 0) - (number->integer < 0);
    if (number->type == MW_DECIMAL)
        return (number->digits > 0) - (number->digits < 0);
    return (number->real > 0) - (number->real < 0);
}

static mw_status fn_sign(const mw_call *call, mw_value *result)
{
    *result = mw_integer(sign_of(&call->args[0]));
    return MW_OK;
}

static mw_status fn_abs(const mw_call *call, mw_value *result)
{
    if (sign_of(&call->args[0]) < 0)
        return mw_negate(&call->args[0], result, &call->eval->error);
    *result = call->args[0];
    return MW_OK;
}

/* Rounds the digits that people see, so that 1.005 is a tie although the double lies just below it. */
static double round_double(double real, int places, mw_rounding rounding)
{
    if (rounding == MW_UPWARDS || rounding == MW_DOWNWARDS)
        return rounding == MW_UPWARDS ? ceil(real) : floor(real);
    mw_numeral numeral = rounding == MW_HALF_AWAY ? mw_real_as_decimal(real) : mw_real_shortest(real);
    if (!mw_numeral_round(&numeral, places, rounding) && rounding == MW_HALF_AWAY) {
        numeral = mw_real_shortest(real);
        mw_numeral_round(&numeral, places, rounding);
    }
    return mw_numeral_to_real(&numeral);
}

static mw_status round_number(const mw_call *call, mw_rounding rounding, mw_value *result)
{
    const mw_value number = call->args[0];
    int places = call->count > 1 ? (int)MW_MAX(MW_MIN(call->args[1].integer, FURTHEST_PLACE), -FURTHEST_PLACE) : 0;
    bool fits;
    if (number.type == MW_DOUBLE) {
        *result = mw_double(round_double(number.real, places, rounding));
        fits = isfinite(result->real);
    } else if (number.type == MW_DECIMAL) {
        fits = mw_decimal_round(&number, places, rounding, result);
    } else {
        mw_value whole = mw_decimal(number.integer, 0);
        fits = mw_decimal_round(&whole, places, rounding, &whole) && whole.digits == (int64_t)whole.digits;
        *result = mw_integer((int64_t)whole.digits);
    }
    return fits ? MW_OK
                : mw_row_error(&call->eval->error, "overflow: %s is too large for its type once rounded",
                               mw_quote_value(&number).text);
}

static mw_status fn_ceil(const mw_call *call, mw_value *result)
{
    return round_number(call, MW_UPWARDS, result);
}

static mw_status fn_floor(const mw_call *call, mw_value *result)
{
    return round_number(call, MW_DOWNWARDS, result);
}

static mw_status fn_round(const mw_call *call, mw_value *result)
{
    return round_number(call, MW_HALF_AWAY, result);
}

static mw_status fn_trunc(const mw_call *call, mw_value *result)
{
    return round_number(call, MW_TOWARDS_ZERO, result);
}

static mw_status prepare_mod(mw_preparation *preparation)
{
    mw_type_common(mw_argument_type(preparation, 0), mw_argument_type(preparation, 1), &preparation->type);
    return MW_OK;
}

static mw_status fn_mod(const mw_call *call, mw_value *result)
{
    return mw_remainder(&call->args[0], &call->args[1], result, &call->eval->error);
}

typedef struct generator {
    bool is_seeded;
    uint64_t state;
} generator;

/* SplitMix64. Seeded runs depend on this sequence. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* With no seed, the run's time stands for one, so that setting the time makes a run repeat. */
static uint64_t seed_of(const mw_call *call)
{
    uint64_t seed;
    if (call->count) {
        memcpy(&seed, &call->args[0].real, sizeof seed);
        return seed;
    }
    mw_date now = call->eval->settings->now;
    seed = (uint64_t)now.day * MW_NANOS_PER_DAY + now.nanos;
    return next_random(&seed) + call->node->state;
}

static mw_status fn_rand(const mw_call *call, mw_value *result)
{
    generator *random = mw_call_state(call, sizeof *random);
    if (!random->is_seeded)
        *random = (generator){.is_seeded = true, .state = seed_of(call)};
    *result = mw_double(ldexp((double)(next_random(&random->state) >> (64 - DBL_MANT_DIG)), -DBL_MANT_DIG));
    return MW_OK;
}

static const char base_digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
enum { LOWEST_BASE = 2, HIGHEST_BASE = sizeof base_digits - 1, BASE_BITS = 128 };

static mw_status read_in_base(mw_str text, unsigned base, mw_uint128 *number, mw_error *error)
{
    mw_str digits = mw_str_trim(text);
    size_t done = 0;
    for (*number = 0; done < digits.size; done++) {
        char byte = digits.data[done];
        const char *digit = memchr(base_digits, byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte, base);
        if (!digit)
            break;
        if (__builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, digit - base_digits, number))
            return mw_row_error(error, "overflow: %s needs more than %d bits", mw_quote(text).text, BASE_BITS);
    }
    if (done == 0 || done < digits.size)
        return mw_row_error(error, "%s is not a whole number without a sign in base %u", mw_quote(text).text, base);
    return MW_OK;
}

static mw_status fn_convert_base(const mw_call *call, mw_value *result)
{
    int64_t from = call->args[1].integer, to = call->args[2].integer;
    if (MW_MIN(from, to) < LOWEST_BASE || MW_MAX(from, to) > HIGHEST_BASE)
        return mw_row_error(&call->eval->error, "bases run from %d to %d", LOWEST_BASE, HIGHEST_BASE);
    mw_uint128 number;
    MW_TRY(read_in_base(call->args[0].text, from, &number, &call->eval->error));
    char *end = (char *)mw_alloc(call->eval->scratch, BASE_BITS) + BASE_BITS, *at = end;
    do {
        *--at = base_digits[number % (unsigned)to];
        number /= (unsigned)to;
    } while (number);
    *result = mw_string((mw_str){at, end - at});
    return MW_OK;
}

static const mw_function functions[] = {
    {.name = "ABS",
     .params = {{"number", MW_TAKES_NUMBER, 0}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_abs,
     .prepare = mw_type_of_first,
     .help = "The number without its sign.",
     .examples = {{"ABS(-2.50)", "2.50", NULL}}},
    {.name = "CEIL",
     .params = {{"number", MW_TAKES_NUMBER, 0}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_ceil,
     .prepare = mw_type_of_first,
     .help = "The lowest whole number that is not below the number.",
     .examples = {{"CEIL(3.14)", "4", NULL}, {"CEIL(-3.14)", "-3", NULL}}},
    {.name = "CONVERT_BASE",
     .params = {{"digits", MW_TAKES_TEXT, 0}, {"from", MW_TAKES_INTEGER, 0}, {"to", MW_TAKES_INTEGER, 0}},
     .result = MW_STRING,
     .flags = MW_FN_STRICT,
     .call = fn_convert_base,
     .help = "A whole number of up to 128 bits, written in another base. Bases run from 2 to 36. Letters are read in "
             "either case, and written in capitals.",
     .unconfirmed = "A sign, or a digit that the base lacks, is a row error.",
     .examples = {{"CONVERT_BASE('ff', 16, 10)", "'255'", NULL}, {"CONVERT_BASE('10', 10, 2)", "'1010'", NULL}}},
    {.name = "FLOOR",
     .params = {{"number", MW_TAKES_NUMBER, 0}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_floor,
     .prepare = mw_type_of_first,
     .help = "The highest whole number that is not above the number.",
     .examples = {{"FLOOR(3.98)", "3", NULL}, {"FLOOR(-3.14)", "-4", NULL}}},
    {.name = "MOD",
     .params = {{"number", MW_TAKES_NUMBER, 0}, {"divisor", MW_TAKES_NUMBER, 0}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_mod,
     .prepare = prepare_mod,
     .help = "The remainder of a division, with the sign of the number. A divisor of 0 is a row error.",
     .examples = {{"MOD(-7, 3)", "-1", NULL}, {"MOD(7.5, 2)", "1.5", NULL}}},
    {.name = "RAND",
     .params = {{"seed", MW_TAKES_DOUBLE, MW_OPTIONAL}},
     .result = MW_DOUBLE,
     .flags = MW_FN_NULL_IN_NULL_OUT | MW_FN_NEEDS_ORDER,
     .call = fn_rand,
     .help = "A random number from 0 to below 1, new for each row. One seed always gives one sequence, and only the "
             "first row's seed counts. With no seed, the sequence follows from SYSDATE. It is not fit for secrets.",
     .unconfirmed = "A seed does not give the numbers that it gives in PowerCenter.",
     .examples = {{"RAND(7) = RAND(7)", "1", NULL}, {"FLOOR(RAND())", "0", NULL}}},
    {.name = "ROUND",
     .params = {{"number", MW_TAKES_NUMBER, 0}, {"places", MW_TAKES_INTEGER, MW_OPTIONAL}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_round,
     .prepare = mw_type_of_first,
     .help = "The number rounded to so many places after the point, or to a whole number. Halves go away from zero. "
             "Places below 0 round to tens, hundreds and so on.",
     .unconfirmed = "A double is rounded as its 15 digits read, so 1.005 becomes 1.01.",
     .examples = {{"ROUND(2.5)", "3", NULL},
                  {"ROUND(-18.8675, 3)", "-18.868", NULL},
                  {"ROUND(1450, -2)", "1500", NULL}}},
    {.name = "SIGN",
     .params = {{"number", MW_TAKES_NUMBER, 0}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_sign,
     .help = "-1, 0 or 1, as the number is negative, zero or positive.",
     .examples = {{"SIGN(-0.5)", "-1", NULL}}},
    {.name = "TRUNC",
     .params = {{"number", MW_TAKES_NUMBER, 0}, {"places", MW_TAKES_INTEGER, MW_OPTIONAL}},
     .result = MW_DECIMAL,
     .flags = MW_FN_STRICT,
     .call = fn_trunc,
     .prepare = mw_type_of_first,
     .help = "The number cut to so many places after the point, or to a whole number. Places below 0 clear digits "
             "before the point.",
     .examples = {{"TRUNC(-12.99)", "-12", NULL},
                  {"TRUNC(12.9995, 3)", "12.999", NULL},
                  {"TRUNC(187.86, -1)", "180", NULL}}},
};

const mw_family mw_numeric_functions = {"Numbers", functions, MW_COUNT(functions)};
