/* Signs, rounding and powers, and text as numbers. */
#include "engine/convert/sql/functions/functions.h"

enum { FURTHEST_PLACE = 38 };

static mw_sql_term absolute(mw_sql *g, const mw_expr *call)
{
    mw_sql_term term = mw_sql_operand(g, call, 0);
    if (mw_sql_has_own_scale(term))
        term.sql = MW_SQL(g, "replace($1, '-', '')", term.sql);
    else if (term.type == MW_DECIMAL)
        term.sql = MW_SQL(g, "greatest($1, 0 - $1)", mw_sql_bind(g, term.sql));
    else if (term.type == MW_DOUBLE)
        term.sql = MW_SQL(g, "abs($1)", term.sql);
    else if (term.type == MW_INTEGER) {
        term = mw_sql_bound(g, term);
        term.sql = MW_SQL(g, "greatest($1, $2)", term.sql, mw_sql_negate(g, term).sql);
    }
    return term;
}

static mw_sql_term sign(mw_sql *g, const mw_expr *call)
{
    const char *real = mw_sql_widen(g, mw_sql_operand(g, call, 0), MW_DOUBLE).sql;
    return mw_sql_of(MW_INTEGER, MW_SQL(g, "CAST(sign($1) AS BIGINT)", real));
}

static mw_sql_term mod(mw_sql *g, const mw_expr *call)
{
    mw_sql_term number = mw_sql_operand(g, call, 0), divisor = mw_sql_operand(g, call, 1);
    return mw_sql_arithmetic(g, MW_OP_REMAINDER, number, divisor, call->type);
}

/* A double is rounded from its first 15 digits, unless the place to round at lies beyond them. */
static mw_sql_term round_real(mw_sql *g, const char *real, const char *places, mw_rounding rounding)
{
    real = mw_sql_bind(g, real);
    if (rounding == MW_UPWARDS || rounding == MW_DOWNWARDS)
        return mw_sql_of(MW_DOUBLE,
                         MW_SQL(g, "CASE WHEN abs($1) < 4503599627370496e0 THEN CAST($2($1) AS DOUBLE) ELSE $1 END",
                                real, rounding == MW_UPWARDS ? "ceil" : "floor"));
    int64_t known;
    if (!mw_parse_int(places, &known) || known < 0) {
        const char *is_beyond = MW_SQL(g, "(abs($1) >= 1e37 AND $2 < 0)", real, places);
        mw_sql_fail_job_where(g, is_beyond, MW_SQL(g, "CAST($1 AS @text)", real), "is too large to be rounded");
        real = MW_SQL_BIND(g, "CASE WHEN NOT $1 THEN $2 END", is_beyond, real);
    }
    const char *text = mw_sql_real_shortest(g, real);
    if (rounding == MW_HALF_AWAY) {
        const char *seen =
            mw_sql_bind(g, mw_sql_real_significant(g, MW_SQL(g, "CASE WHEN abs($1) < 1e15 THEN $1 END", real)));
        const char *is_rounded =
            MW_SQL(g, "CASE WHEN $1 LIKE '%.%' THEN $2 ELSE length(trim(TRAILING '0' FROM $1)) - length($1) END > $3",
                   seen, mw_sql_places(g, seen), places);
        text = MW_SQL(g, "CASE WHEN $1 THEN $2 ELSE $3 END", is_rounded, seen, text);
    }
    return mw_sql_of(MW_DOUBLE, MW_SQL(g, "CAST($1 AS DOUBLE)", mw_sql_round_text(g, text, places, rounding)));
}

static mw_sql_term round_by_port(mw_sql *g, mw_sql_term term, const char *given, mw_rounding rounding)
{
    mw_sql_fail_job_where(g, MW_SQL(g, "$1 NOT BETWEEN -38 AND 38", given), NULL,
                          "a number cannot be rounded to so many places");
    const char *places = MW_SQL_BIND(g, "CAST(CASE WHEN $1 BETWEEN -38 AND 38 THEN $1 ELSE 0 END AS INT)", given);
    term.sql = MW_SQL(g, "CASE WHEN $1 IS NOT NULL THEN $2 END", given, term.sql);
    if (term.type == MW_DOUBLE)
        return round_real(g, term.sql, places, rounding);
    mw_sql_term rounded = mw_sql_of(MW_DECIMAL, mw_sql_round_text(g, mw_sql_decimal_text(g, term), places, rounding));
    rounded.is_long = term.is_long;
    return rounded;
}

static mw_sql_term round_number(mw_sql *g, const mw_expr *call, mw_rounding rounding)
{
    const mw_value *places = call->child_count > 1 ? call->operands[1]->constant : &(mw_value){.type = MW_INTEGER};
    bool is_known = places && places->integer >= -FURTHEST_PLACE && places->integer <= FURTHEST_PLACE;
    mw_sql_term term = is_known && rounding == MW_HALF_AWAY
                           ? mw_sql_to_be_rounded(g, call->operands[0], (int)places->integer)
                           : mw_sql_operand(g, call, 0);
    if (term.type == MW_NULL)
        return term;
    if (!is_known)
        term = round_by_port(g, term, mw_sql_argument(g, call, 1, NULL), rounding);
    else if (term.type == MW_DOUBLE)
        term = round_real(g, term.sql, mw_sql_number(g, places->integer), rounding);
    else
        term = mw_sql_decimal_round(g, term, (int)places->integer, rounding);
    return call->type == MW_INTEGER ? mw_sql_cast(g, term, (mw_datatype){.type = MW_INTEGER}) : term;
}

static mw_sql_term ceiling(mw_sql *g, const mw_expr *call)
{
    return round_number(g, call, MW_UPWARDS);
}

static mw_sql_term floor_of(mw_sql *g, const mw_expr *call)
{
    return round_number(g, call, MW_DOWNWARDS);
}

static bool takes_date(const mw_expr *call)
{
    return call->function->params[0].takes == MW_TAKES_DATE;
}

static mw_sql_term round_either(mw_sql *g, const mw_expr *call)
{
    return takes_date(call) ? mw_sql_round_date(g, call, true) : round_number(g, call, MW_HALF_AWAY);
}

static mw_sql_term truncate_either(mw_sql *g, const mw_expr *call)
{
    return takes_date(call) ? mw_sql_round_date(g, call, false) : round_number(g, call, MW_TOWARDS_ZERO);
}

/* The argument, or NULL where it fails `test` and is a row error. */
static const char *in_domain(mw_sql *g, const char *real, const char *test, const char *reason)
{
    const char *fits = MW_SQL(g, test, real);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "NOT ($1)", fits), MW_SQL(g, "CAST($1 AS @text)", real), reason);
    return MW_SQL(g, "CASE WHEN $1 THEN $2 END", fits, real);
}

static mw_sql_term square_root(mw_sql *g, const mw_expr *call)
{
    const char *real =
        in_domain(g, mw_sql_argument(g, call, 0, NULL), "$1 >= 0", "is negative, and has no square root");
    return mw_sql_of(MW_DOUBLE, MW_SQL(g, "sqrt($1)", real));
}

static const char *logarithm_of(mw_sql *g, const char *real)
{
    return MW_SQL(g, "ln($1)", in_domain(g, real, "$1 > 0", "has no logarithm; the number must be above 0"));
}

static mw_sql_term natural_logarithm(mw_sql *g, const mw_expr *call)
{
    return mw_sql_of(MW_DOUBLE, logarithm_of(g, mw_sql_argument(g, call, 0, NULL)));
}

/* A local run divides with more bits than an engine has. */
static mw_sql_term logarithm(mw_sql *g, const mw_expr *call)
{
    if (!g->is_rounded)
        return mw_sql_refuse(g, "the last digit of LOG may differ; put it inside ROUND");
    g->is_inexact = true;
    const char *base = mw_sql_argument(g, call, 0, NULL), *number = mw_sql_argument(g, call, 1, NULL);
    mw_sql_where *outer = mw_sql_only_where(g, MW_SQL(g, "$1 IS NOT NULL AND $2 IS NOT NULL", base, number));
    base = in_domain(g, base, "$1 > 0 AND $1 <> 1", "is no base for a logarithm");
    number = logarithm_of(g, number);
    g->where = outer;
    return mw_sql_of(MW_DOUBLE, MW_SQL(g, "($1 / ln($2))", number, base));
}

static mw_sql_term of_any_real(mw_sql *g, const mw_expr *call)
{
    const char *real = mw_sql_argument(g, call, 0, NULL);
    return mw_sql_finite(g, MW_SQL(g, "$1(CASE WHEN @is_finite($2) THEN $2 END)", call->function->name, real));
}

/* Every library gives a whole result, or a power of two, exactly. */
static mw_sql_term power(mw_sql *g, const mw_expr *call)
{
    const char *base = mw_sql_argument(g, call, 0, NULL), *exponent = mw_sql_argument(g, call, 1, NULL);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 = 0 AND $2 < 0", base, exponent), NULL, "division by zero");
    exponent = MW_SQL_BIND(
        g, "CASE WHEN $1 < 0 THEN $2 - $2 % 1 + CASE WHEN abs($2 % 1) >= 5e-1 THEN sign($2) ELSE 0 END ELSE $2 END",
        base, exponent);
    mw_sql_term result = mw_sql_finite(g, MW_SQL(g, "power($1, $2)", base, exponent));
    g->is_inexact |= !g->dialect->has_c_maths && g->is_rounded;
    if (!g->dialect->has_c_maths && !g->is_rounded)
        mw_sql_fail_job_where(g,
                              MW_SQL(g, "$1 % 1 <> 0 OR $2 % 1 <> 0 OR (abs($1) <> 2 AND ($2 < 0 OR abs($3) > 9e15))",
                                     base, exponent, result.sql),
                              NULL, "outside ROUND, POWER gives only whole numbers up to 9e15");
    return result;
}

static const char *spells_number(mw_sql *g, const char *text)
{
    return MW_SQL(g, "@matches($1, $2)", text,
                  mw_sql_string(g, "\\A[" MW_SQL_BLANKS "]*[+-]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)"
                                   "(?:[eE][+-]?[0-9]+)?[" MW_SQL_BLANKS "]*\\z"));
}

static mw_sql_term is_number(mw_sql *g, const mw_expr *call)
{
    return mw_sql_test(spells_number(g, mw_sql_argument(g, call, 0, NULL)));
}

static mw_sql_term to_bigint(mw_sql *g, const mw_expr *call)
{
    mw_sql_term term = mw_sql_operand(g, call, 0);
    const mw_value *truncates = call->child_count > 1 ? mw_sql_need_constant(g, call, 1) : NULL;
    if (term.type == MW_STRING)
        term = mw_sql_leading_decimal(g, term.sql, NULL);
    if (truncates && mw_is_true(truncates) && term.type == MW_DOUBLE)
        term.sql = MW_SQL(g, "($1 - $1 % 1)", mw_sql_bind(g, term.sql));
    else if (truncates && mw_is_true(truncates) && term.type == MW_DECIMAL)
        term = mw_sql_of(MW_DECIMAL, MW_SQL(g, "split_part($1, '.', 1)", mw_sql_decimal_text(g, term)));
    return mw_sql_cast(g, term, (mw_datatype){.type = MW_INTEGER});
}

static mw_sql_term to_integer(mw_sql *g, const mw_expr *call)
{
    mw_sql_term term = mw_sql_bound(g, mw_sql_widen(g, to_bigint(g, call), MW_INTEGER));
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 NOT BETWEEN -2147483648 AND 2147483647", term.sql),
                      mw_sql_decimal_text(g, term), "is too large for TO_INTEGER's 32 bits; use TO_BIGINT");
    return term;
}

static mw_sql_term to_float(mw_sql *g, const mw_expr *call)
{
    mw_sql_term term = mw_sql_operand(g, call, 0);
    return term.type == MW_STRING ? mw_sql_cast(g, term, (mw_datatype){.type = MW_DOUBLE})
                                  : mw_sql_widen(g, term, MW_DOUBLE);
}

static mw_sql_term as_decimal(mw_sql *g, const mw_expr *call, mw_sql_term term)
{
    const mw_value *scale = call->child_count > 1 ? mw_sql_need_constant(g, call, 1) : NULL;
    if (term.type == MW_NULL)
        return term;
    term = term.type == MW_STRING   ? mw_sql_leading_decimal(g, term.sql, NULL)
           : term.type == MW_DOUBLE ? mw_sql_real_as_decimal(g, term.sql)
                                    : mw_sql_widen(g, term, MW_DECIMAL);
    if (call->type == MW_DECIMAL)
        return scale
                   ? mw_sql_cast(g, term,
                                 (mw_datatype){.type = MW_DECIMAL, .has_scale = true, .scale = (uint8_t)scale->integer})
                   : term;
    term = mw_sql_bound(g, term);
    const char *text = mw_sql_decimal_text(g, term);
    if (strcmp(call->function->name, "TO_DECIMAL") == 0)
        mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "length(split_part(replace($1, '-', ''), '.', 1)) > 28", text),
                          text, "is too large for the 28 digits that TO_DECIMAL allows under double arithmetic");
    return mw_sql_widen(g, scale ? mw_sql_decimal_round(g, term, (int)scale->integer, MW_HALF_AWAY) : term, MW_DOUBLE);
}

static mw_sql_term to_decimal(mw_sql *g, const mw_expr *call)
{
    return as_decimal(g, call, mw_sql_operand(g, call, 0));
}

static mw_sql_term to_decimal38(mw_sql *g, const mw_expr *call)
{
    mw_sql_term term = mw_sql_bound(g, mw_sql_operand(g, call, 0));
    if (term.type == MW_STRING) {
        const char *fits = spells_number(g, term.sql);
        mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "NOT $1", fits), term.sql, "is not a number");
        term.sql = mw_sql_plain_number(g, MW_SQL(g, "CASE WHEN $1 THEN trim(BOTH $2 FROM $3) END", fits,
                                                 mw_sql_string(g, " \t\n\v\f\r"), term.sql));
    }
    return as_decimal(g, call, term);
}

const mw_sql_function mw_sql_number_functions[] = {
    {.name = "ABS", .translate = absolute},
    {.name = "CEIL", .translate = ceiling},
    {.name = "FLOOR", .translate = floor_of},
    {.name = "MOD", .translate = mod},
    {.name = "ROUND", .translate = round_either, .limits = "constant date part"},
    {.name = "SIGN", .translate = sign},
    {.name = "TRUNC", .translate = truncate_either, .limits = "constant date part"},
    {.name = "SQRT", .translate = square_root},
    {.name = "POWER", .translate = power, .limits = "on Spark, when rounded or whole"},
    {.name = "LN", .translate = natural_logarithm, .needs_c_maths = true},
    {.name = "LOG", .translate = logarithm, .limits = "when rounded"},
    {.name = "EXP", .translate = of_any_real, .needs_c_maths = true},
    {.name = "COS", .translate = of_any_real, .needs_c_maths = true},
    {.name = "COSH", .translate = of_any_real, .needs_c_maths = true},
    {.name = "SIN", .translate = of_any_real, .needs_c_maths = true},
    {.name = "SINH", .translate = of_any_real, .needs_c_maths = true},
    {.name = "TAN", .translate = of_any_real, .needs_c_maths = true},
    {.name = "TANH", .translate = of_any_real, .needs_c_maths = true},
    {.name = "IS_NUMBER", .translate = is_number},
    {.name = "TO_BIGINT", .translate = to_bigint, .limits = "constant flag"},
    {.name = "TO_INTEGER", .translate = to_integer, .limits = "constant flag"},
    {.name = "TO_FLOAT", .translate = to_float},
    {.name = "TO_DECIMAL", .translate = to_decimal},
    {.name = "TO_DECIMAL38", .translate = to_decimal38},
    {0},
};
