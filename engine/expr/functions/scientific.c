/* Powers, logarithms and trigonometry, always in doubles. No result is infinite or NaN: those are row errors. */
#include "engine/expr/function.h"
#include "engine/value/fields/field.h"
#include "engine/value/quote.h"

#include <math.h>

static mw_status give(const mw_call *call, double real, mw_value *result)
{
    if (!isfinite(real))
        return mw_row_error(&call->eval->error, "overflow: the result is too large for a double");
    *result = mw_double(real);
    return MW_OK;
}

#define OF_ANY_NUMBER(name)                                                                                            \
    static mw_status fn_##name(const mw_call *call, mw_value *result)                                                  \
    {                                                                                                                  \
        return give(call, name(call->args[0].real), result);                                                           \
    }

OF_ANY_NUMBER(cos)
OF_ANY_NUMBER(cosh)
OF_ANY_NUMBER(exp)
OF_ANY_NUMBER(sin)
OF_ANY_NUMBER(sinh)
OF_ANY_NUMBER(tan)
OF_ANY_NUMBER(tanh)

static mw_status check_logarithm(const mw_call *call, const mw_value *number)
{
    if (number->real > 0)
        return MW_OK;
    return mw_row_error(&call->eval->error, "%s has no logarithm; the number must be above 0",
                        mw_quote_value(number).text);
}

static mw_status fn_ln(const mw_call *call, mw_value *result)
{
    MW_TRY(check_logarithm(call, &call->args[0]));
    return give(call, log(call->args[0].real), result);
}

static mw_status fn_log(const mw_call *call, mw_value *result)
{
    const mw_value *base = &call->args[0], *number = &call->args[1];
    if (base->real <= 0 || base->real == 1)
        return mw_row_error(&call->eval->error, "%s is no base for a logarithm; it must be above 0, and not 1",
                            mw_quote_value(base).text);
    MW_TRY(check_logarithm(call, number));
    /* The longer type makes LOG(10, 1000) exactly 3. */
    return give(call, (double)(logl(number->real) / logl(base->real)), result);
}

static mw_status fn_power(const mw_call *call, mw_value *result)
{
    double base = call->args[0].real, exponent = call->args[1].real;
    if (base == 0 && exponent < 0)
        return mw_row_error(&call->eval->error, "division by zero: 0 to the power %s",
                            mw_quote_value(&call->args[1]).text);
    return give(call, pow(base, base < 0 ? round(exponent) : exponent), result);
}

static mw_status fn_sqrt(const mw_call *call, mw_value *result)
{
    if (call->args[0].real < 0)
        return mw_row_error(&call->eval->error, "%s is negative, and has no square root",
                            mw_quote_value(&call->args[0]).text);
    return give(call, sqrt(call->args[0].real), result);
}

#define OF_ONE(parameter) .params = {{parameter, MW_TAKES_DOUBLE, 0}}, .result = MW_DOUBLE, .flags = MW_FN_STRICT
#define OF_TWO(first, second)                                                                                          \
    .params = {{first, MW_TAKES_DOUBLE, 0}, {second, MW_TAKES_DOUBLE, 0}}, .result = MW_DOUBLE, .flags = MW_FN_STRICT

static const char in_radians[] = "The angle is in radians.";
static const char overflow_fails[] = "A result too large for a double is a row error.";

static const mw_function functions[] = {
    {.name = "COS",
     OF_ONE("radians"),
     .call = fn_cos,
     .help = "The cosine of an angle.",
     .unconfirmed = in_radians,
     .examples = {{"ROUND(COS(1), 4)", "0.5403", NULL}}},
    {.name = "COSH",
     OF_ONE("number"),
     .call = fn_cosh,
     .help = "The hyperbolic cosine.",
     .unconfirmed = overflow_fails,
     .examples = {{"ROUND(COSH(1), 4)", "1.5431", NULL}}},
    {.name = "EXP",
     OF_ONE("exponent"),
     .call = fn_exp,
     .help = "The number e raised to a power.",
     .examples = {{"ROUND(EXP(1), 4)", "2.7183", NULL}}},
    {.name = "LN",
     OF_ONE("number"),
     .call = fn_ln,
     .help = "The natural logarithm. A number that is not above 0 is a row error.",
     .examples = {{"ROUND(LN(10), 4)", "2.3026", NULL}}},
    {.name = "LOG",
     OF_TWO("base", "number"),
     .call = fn_log,
     .help =
         "The logarithm in a base, which comes first. It is a row error unless both are above 0 and the base is not 1.",
     .examples = {{"LOG(10, 1000)", "3", NULL}}},
    {.name = "POWER",
     OF_TWO("base", "exponent"),
     .call = fn_power,
     .help = "The base raised to a power. With a negative base, the exponent is first rounded to a whole number.",
     .examples = {{"POWER(2, 10)", "1024", NULL}, {"POWER(-3, 5.5)", "729", NULL}}},
    {.name = "SIN",
     OF_ONE("radians"),
     .call = fn_sin,
     .help = "The sine of an angle.",
     .unconfirmed = in_radians,
     .examples = {{"ROUND(SIN(1), 4)", "0.8415", NULL}}},
    {.name = "SINH",
     OF_ONE("number"),
     .call = fn_sinh,
     .help = "The hyperbolic sine.",
     .unconfirmed = overflow_fails,
     .examples = {{"ROUND(SINH(1), 4)", "1.1752", NULL}}},
    {.name = "SQRT",
     OF_ONE("number"),
     .call = fn_sqrt,
     .help = "The square root. A negative number is a row error.",
     .examples = {{"SQRT(6.25)", "2.5", NULL}}},
    {.name = "TAN",
     OF_ONE("radians"),
     .call = fn_tan,
     .help = "The tangent of an angle.",
     .unconfirmed = in_radians,
     .examples = {{"ROUND(TAN(1), 4)", "1.5574", NULL}}},
    {.name = "TANH",
     OF_ONE("number"),
     .call = fn_tanh,
     .help = "The hyperbolic tangent.",
     .examples = {{"ROUND(TANH(1), 4)", "0.7616", NULL}}},
};

const mw_family mw_scientific_functions = {"Powers and trigonometry", functions, MW_COUNT(functions)};
