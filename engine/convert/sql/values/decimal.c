/* Exact arithmetic in SQL. Decimals of one known scale use the engine's own, which fails on overflow. The others are
 * text, and are worked on as digits and a scale, as engine/value/numbers/decimal.c does. Spark's abs() and unary minus
 * round a decimal to 34 digits, so neither is used on one. */
#include "engine/convert/sql/values/values.h"

/* A quotient has 40 digits after its first, in steps of 10. Past SHORT_PLACES a product may not fit 38 digits. */
enum { QUOTIENT_STEPS = 4, SHORT_PLACES = 9, DECIMAL_BASE = 10 };

static bool is_native(mw_sql_term term)
{
    return !mw_sql_has_own_scale(term);
}

const char *mw_sql_decimal_text(mw_sql *g, mw_sql_term term)
{
    return is_native(term) ? MW_SQL(g, "CAST($1 AS @text)", term.sql) : term.sql;
}

const char *mw_sql_places(mw_sql *g, const char *text)
{
    return MW_SQL(g, "length(split_part($1, '.', 2))", text);
}

static const char *places_of(mw_sql *g, mw_sql_term term, const char *text)
{
    return is_native(term) ? mw_sql_number(g, term.scale) : mw_sql_places(g, text);
}

static const char *figures_of(mw_sql *g, const char *text)
{
    return MW_SQL(g, "replace(replace($1, '.', ''), '-', '')", text);
}

static const char *is_negative(mw_sql *g, const char *text)
{
    return MW_SQL(g, "($1 LIKE '-%')", text);
}

const char *mw_sql_digits_at(mw_sql *g, const char *text, const char *scale)
{
    return MW_SQL(g, "CAST(replace($1, '.', '') || repeat('0', $2 - $3) AS DECIMAL(38, 0))", text, scale,
                  mw_sql_places(g, text));
}

const char *mw_sql_spell_figures(mw_sql *g, const char *is_minus, const char *figures, const char *scale)
{
    scale = mw_sql_bind(g, scale);
    const char *bare = MW_SQL_BIND(g, "trim(LEADING '0' FROM $1)", figures);
    return MW_SQL(g,
                  "(CASE WHEN $1 AND $2 <> '' THEN '-' ELSE '' END || CASE WHEN length($2) > $3 THEN left($2, "
                  "length($2) - $3) WHEN $2 IS NOT NULL THEN '0' END || CASE WHEN $3 > 0 THEN '.' || "
                  "right(repeat('0', $3) || $2, $3) ELSE '' END)",
                  is_minus, bare, scale);
}

const char *mw_sql_spell_digits(mw_sql *g, const char *digits, const char *scale)
{
    digits = mw_sql_bind(g, digits);
    return mw_sql_spell_figures(g, MW_SQL(g, "$1 < 0", digits),
                                MW_SQL(g, "replace(CAST($1 AS @text), '-', '')", digits), scale);
}

const char *mw_sql_strip_zeros(mw_sql *g, const char *text)
{
    return MW_SQL(g, "CASE WHEN $1 LIKE '%.%' THEN trim(TRAILING '.' FROM trim(TRAILING '0' FROM $1)) ELSE $1 END",
                  mw_sql_bind(g, text));
}

const char *mw_sql_tidy_number(mw_sql *g, const char *text)
{
    text = mw_sql_bind(g, text);
    return mw_sql_spell_figures(g, is_negative(g, text), MW_SQL(g, "translate($1, '+-.', '')", text),
                                mw_sql_places(g, text));
}

const char *mw_sql_plain_number(mw_sql *g, const char *text)
{
    text = MW_SQL(g, "lower($1)", mw_sql_bind(g, text));
    const char *start = MW_SQL(g, "split_part($1, 'e', 1)", text);
    const char *given =
        MW_SQL(g, "($1 - coalesce(try_cast(split_part($2, 'e', 2) AS DOUBLE), 0))", mw_sql_places(g, start), text);
    const char *scale = MW_SQL_BIND(g, "CAST(greatest(least($1, 39), -39) AS INT)", given);
    mw_sql_fail_job_where(g, MW_SQL(g, "abs($1) > 38 AND $2 IS NOT NULL", scale, text), text, "has too many digits");
    return mw_sql_bind(
        g, mw_sql_spell_figures(g, is_negative(g, text),
                                MW_SQL(g, "translate($1, '+-.', '') || repeat('0', greatest(-$2, 0))", start, scale),
                                MW_SQL(g, "greatest($1, 0)", scale)));
}

mw_sql_term mw_sql_at_scale(mw_sql *g, mw_sql_term term, int scale)
{
    if (term.type == MW_DECIMAL && term.scale == scale)
        return term;
    return (mw_sql_term){.sql = MW_SQL(g, "CAST($1 AS DECIMAL(38, $2))", term.sql, mw_sql_number(g, scale)),
                         .type = MW_DECIMAL,
                         .scale = scale};
}

/* Rounds a result of more than 38 figures, or of a scale past 38, as a local run does. */
static const char *fit(mw_sql *g, const char *is_minus, const char *figures, const char *scale)
{
    figures = mw_sql_bind(g, figures);
    const char *dropped =
        MW_SQL_BIND(g, "greatest(length(trim(LEADING '0' FROM $1)) - 38, $2 - 38, 0)", figures, scale);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 > $2 AND $3 IS NOT NULL", dropped, scale, figures), NULL,
                      "overflow: the result is too large for a decimal of 38 digits");
    const char *kept = MW_SQL(g,
                              "CAST(CAST(CAST('0' || left($1, length($1) - $2) AS DECIMAL(38, 0)) + CASE WHEN "
                              "right($1, $2) >= '5' THEN 1 ELSE 0 END AS DECIMAL(38, 0)) AS @text)",
                              figures, dropped);
    return mw_sql_spell_figures(g, is_minus, kept, MW_SQL(g, "greatest($1 - $2, 0)", scale, dropped));
}

/* In two halves of 37 figures. The low half borrows one from the high, so that it is never negative. */
static const char *add_long(mw_sql *g, const char *const texts[2], const char *sign, const char *scale)
{
    const char *high[2], *low[2];
    for (size_t i = 0; i < 2; i++) {
        const char *figures =
            MW_SQL_BIND(g, "$1 || repeat('0', $2 - $3)", figures_of(g, texts[i]), scale, mw_sql_places(g, texts[i]));
        mw_sql_fail_job_where(g, MW_SQL(g, "length($1) > 73", figures), texts[i], "has too many digits to be added");
        const char *minus = MW_SQL(g, "CASE WHEN $1 THEN '-' ELSE '' END", is_negative(g, texts[i]));
        high[i] = MW_SQL(g, "CAST($1 || left(lpad($2, 74, '0'), 37) AS DECIMAL(38, 0))", minus, figures);
        low[i] = MW_SQL(g, "CAST($1 || right($2, 37) AS DECIMAL(38, 0))", minus, figures);
    }
    const char *upper = MW_SQL_BIND(g, "$1 $2 $3", high[0], sign, high[1]);
    const char *lower = MW_SQL_BIND(g, "$1 $2 $3", low[0], sign, low[1]);
    const char *is_minus = MW_SQL(g, "($1 < 0 OR ($1 = 0 AND $2 < 0))", upper, lower);
    const char *carried = MW_SQL_BIND(g,
                                      "lpad(CAST(CASE WHEN $1 THEN 0 - $2 ELSE $2 END + CAST('1' || repeat('0', 37) AS "
                                      "DECIMAL(38, 0)) AS @text), 38, '0')",
                                      is_minus, lower);
    return fit(g, is_minus,
               MW_SQL(g, "CAST(greatest($1, 0 - $1) + CAST(left($2, 1) AS INT) - 1 AS @text) || right($2, 37)", upper,
                      carried),
               scale);
}

/* In halves of 19 figures, so that no partial product has more than 38. */
static const char *multiply_long(mw_sql *g, const char *const texts[2], const char *scale)
{
    static const char product[] = "lpad(CAST(CAST($1 AS DECIMAL(38, 0)) * CAST($2 AS DECIMAL(38, 0)) + CAST($3 AS "
                                  "DECIMAL(38, 0)) + CAST($4 AS DECIMAL(38, 0)) AS @text), 38, '0')";
    static const char high[] = "left($1, 19)", low[] = "right($1, 19)";
    const char *a = MW_SQL_BIND(g, "right(repeat('0', 38) || $1, 38)", figures_of(g, texts[0]));
    const char *b = MW_SQL_BIND(g, "right(repeat('0', 38) || $1, 38)", figures_of(g, texts[1]));
    const char *first = MW_SQL_BIND(g, product, MW_SQL(g, low, a), MW_SQL(g, low, b), "0", "0");
    const char *second = MW_SQL_BIND(g, product, MW_SQL(g, high, a), MW_SQL(g, low, b), MW_SQL(g, high, first), "0");
    const char *third = MW_SQL_BIND(g, product, MW_SQL(g, low, a), MW_SQL(g, high, b), MW_SQL(g, low, second), "0");
    const char *fourth =
        MW_SQL(g, product, MW_SQL(g, high, a), MW_SQL(g, high, b), MW_SQL(g, high, second), MW_SQL(g, high, third));
    return fit(g, MW_SQL(g, "$1 <> $2", is_negative(g, texts[0]), is_negative(g, texts[1])),
               MW_SQL(g, "$1 || right($2, 19) || right($3, 19)", fourth, third, first), scale);
}

/* A number's 38 figures from its first that is not 0, as two halves. */
typedef struct halves {
    const char *high, *low, *length;
} halves;

static halves halves_of(mw_sql *g, const char *text)
{
    const char *figures = MW_SQL_BIND(g, "trim(LEADING '0' FROM $1)", figures_of(g, text));
    return (halves){MW_SQL_BIND(g, "CAST(rpad($1, 19, '0') AS DECIMAL(38, 0))", figures),
                    MW_SQL_BIND(g, "CAST(rpad(substr($1, 20), 19, '0') AS DECIMAL(38, 0))", figures),
                    MW_SQL(g, "length($1)", figures)};
}

/* Long division, to enough figures for the 38 that are kept and one to round by. Doubles guess each step's digits, and
 * what is left over is exact, so the next step makes up for a guess that was one too high. */
static const char *divide(mw_sql *g, const char *const texts[2], const char *const places[2])
{
    static const char as_real[] = "(CAST($1 AS DOUBLE) * 1e19 + CAST($2 AS DOUBLE))";
    halves rest = halves_of(g, texts[0]), divisor = halves_of(g, texts[1]);
    const char *scale = MW_SQL(g, "(40 + $1 - $2 + $3 - $4)", places[0], places[1], divisor.length, rest.length);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 = 0 AND $2 IS NOT NULL", divisor.length, texts[0]), NULL,
                      "division by zero");
    const char *unit = MW_SQL_BIND(g, "nullif($1, 0) / 1e10", MW_SQL(g, as_real, divisor.high, divisor.low));
    const char *digits[QUOTIENT_STEPS];
    for (size_t step = 0; step < QUOTIENT_STEPS; step++) {
        digits[step] = MW_SQL_BIND(g, "CAST(floor($1 / $2 + 5e-1) AS DECIMAL(38, 0))",
                                   MW_SQL(g, as_real, rest.high, rest.low), unit);
        const char *low = MW_SQL(g, "($1 * 10000000000 - $2 * $3)", rest.low, digits[step], divisor.low);
        rest.high =
            MW_SQL_BIND(g, "CAST($1 * 10000000000 - $2 * $3 + @quotient($4, 10000000000000000000) AS DECIMAL(38, 0))",
                        rest.high, digits[step], divisor.high, low);
        rest.low = MW_SQL_BIND(g, "CAST(@remainder($1, 10000000000000000000) AS DECIMAL(38, 0))", low);
    }
    const char *last =
        MW_SQL_BIND(g, "$1 * 10000000000 + $2 - CASE WHEN $3 < 0 OR ($3 = 0 AND $4 < 0) THEN 1 ELSE 0 END", digits[2],
                    digits[3], rest.high, rest.low);
    const char *figures =
        MW_SQL(g,
               "lpad(CAST($1 * 10000000000 + $2 - CASE WHEN $3 < 0 THEN 1 ELSE 0 END AS @text), 60, '0') || "
               "right(CAST($3 + CAST('200000000000000000000' AS DECIMAL(38, 0)) AS @text), 20)",
               digits[0], digits[1], last);
    const char *is_minus = MW_SQL(g, "$1 <> $2", is_negative(g, texts[0]), is_negative(g, texts[1]));
    return mw_sql_strip_zeros(g, fit(g, is_minus, figures, scale));
}

static const char *operate_on_texts(mw_sql *g, mw_operator op, mw_sql_term a, mw_sql_term b)
{
    const char *texts[] = {mw_sql_bind(g, mw_sql_decimal_text(g, a)), mw_sql_bind(g, mw_sql_decimal_text(g, b))};
    const char *places[] = {places_of(g, a, texts[0]), places_of(g, b, texts[1])};
    bool is_long = a.is_long || b.is_long;
    if (op == MW_OP_DIVIDE)
        return divide(g, texts, places);
    const char *scale = MW_SQL_BIND(g, op == MW_OP_MULTIPLY ? "$1 + $2" : "greatest($1, $2)", places[0], places[1]);
    if (op == MW_OP_MULTIPLY && is_long)
        return multiply_long(g, texts, scale);
    if (op == MW_OP_MULTIPLY) {
        mw_sql_fail_job_where(g, MW_SQL(g, "$1 > 38", scale), texts[0], "has too many digits to be multiplied");
        return mw_sql_spell_digits(
            g,
            MW_SQL(g, "CAST(replace($1, '.', '') AS DECIMAL(38, 0)) * CAST(replace($2, '.', '') AS DECIMAL(38, 0))",
                   texts[0], texts[1]),
            scale);
    }
    const char *sign = op == MW_OP_ADD ? "+" : "-";
    if (op != MW_OP_REMAINDER && is_long)
        return add_long(g, texts, sign, scale);
    const char *left = mw_sql_digits_at(g, texts[0], scale), *right = mw_sql_digits_at(g, texts[1], scale);
    if (op != MW_OP_REMAINDER)
        return mw_sql_spell_digits(g, MW_SQL(g, "$1 $2 $3", left, sign, right), scale);
    right = mw_sql_bind(g, right);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 = 0 AND $2 IS NOT NULL", right, texts[0]), NULL,
                      "division by zero");
    return mw_sql_spell_digits(g, MW_SQL(g, "@remainder($1, nullif($2, 0))", left, right), scale);
}

/* Of a whole literal such as 100 or 8. False when it has none that is short. */
static bool find_reciprocal(mw_sql *g, mw_sql_term term, mw_sql_term *reciprocal)
{
    int64_t divisor, power = 1;
    if (term.type != MW_INTEGER || !mw_parse_int(term.sql, &divisor) || divisor < 1)
        return false;
    for (int scale = 0; scale <= SHORT_PLACES; scale++, power *= DECIMAL_BASE)
        if (power % divisor == 0) {
            mw_value value = mw_decimal(power / divisor, scale);
            *reciprocal = mw_sql_literal(g, &value);
            return true;
        }
    return false;
}

/* The engine fails on an overflow only if something reads the result, so a check finds those that a local run rejects.
 */
static void limit_size(mw_sql *g, mw_operator op, mw_sql_term a, mw_sql_term b)
{
    const char *size =
        MW_SQL(g, "abs(CAST($1 AS DOUBLE)) $2 abs(CAST($3 AS DOUBLE))", a.sql, op == MW_OP_MULTIPLY ? "*" : "+", b.sql);
    mw_sql_fail_job_where(g, MW_SQL(g, "$1 > 9.9e37", size), NULL,
                          "a result of 38 digits or more cannot be worked out");
}

mw_sql_term mw_sql_decimal_operation(mw_sql *g, mw_operator op, mw_sql_term a, mw_sql_term b)
{
    if (op == MW_OP_DIVIDE && find_reciprocal(g, b, &b)) {
        mw_sql_term product = mw_sql_decimal_operation(g, MW_OP_MULTIPLY, a, b);
        product.sql = mw_sql_strip_zeros(g, mw_sql_decimal_text(g, product));
        product.scale = MW_SQL_OWN_SCALE;
        return product;
    }
    bool always_fits = a.type == MW_INTEGER && b.type == MW_INTEGER;
    if (op != MW_OP_DIVIDE && op != MW_OP_REMAINDER && !a.is_long && !b.is_long && !always_fits) {
        a.sql = mw_sql_shorten(g, a.sql);
        b.sql = mw_sql_shorten(g, b.sql);
        limit_size(g, op, a, b);
    }
    int scale = op == MW_OP_MULTIPLY ? a.scale + b.scale : MW_MAX(a.scale, b.scale);
    if (!is_native(a) || !is_native(b) || op == MW_OP_DIVIDE || op == MW_OP_REMAINDER || scale > MW_SQL_MOST_SCALE) {
        mw_sql_term result = mw_sql_of(MW_DECIMAL, operate_on_texts(g, op, a, b));
        result.is_long = op == MW_OP_DIVIDE || a.is_long || b.is_long;
        return result;
    }
    const char *left = mw_sql_at_scale(g, a, op == MW_OP_MULTIPLY ? a.scale : scale).sql;
    const char *right = mw_sql_at_scale(g, b, op == MW_OP_MULTIPLY ? b.scale : scale).sql;
    const char *sign = op == MW_OP_MULTIPLY ? "*" : op == MW_OP_ADD ? "+" : "-";
    return (mw_sql_term){.sql = MW_SQL(g, "($1 $2 $3)", left, sign, right), .type = MW_DECIMAL, .scale = scale};
}

const char *mw_sql_round_text(mw_sql *g, const char *text, const char *places, mw_rounding rounding)
{
    static const char *const goes_up[] = {
        [MW_HALF_AWAY] = "$1 >= '5'",
        [MW_TOWARDS_ZERO] = "FALSE",
        [MW_UPWARDS] = "replace($1, '0', '') <> '' AND NOT $2",
        [MW_DOWNWARDS] = "replace($1, '0', '') <> '' AND $2",
    };
    text = mw_sql_bind(g, text);
    const char *dropped = MW_SQL_BIND(g, "greatest($1 - $2, 0)", mw_sql_places(g, text), places);
    const char *figures = MW_SQL(g, "(repeat('0', $1 + 1) || $2)", dropped, figures_of(g, text));
    const char *up = MW_SQL(g, goes_up[rounding], MW_SQL(g, "right($1, $2)", figures, dropped), is_negative(g, text));
    const char *kept = MW_SQL(g,
                              "CASE WHEN $2 > 0 THEN CAST(CAST(left($1, length($1) - $2) AS DECIMAL(38, 0)) + CASE "
                              "WHEN $3 THEN 1 ELSE 0 END AS @text) || repeat('0', $4) END",
                              figures, dropped, up, MW_SQL(g, "greatest(-$1, 0)", places));
    return MW_SQL(g, "coalesce($1, $2)",
                  mw_sql_spell_figures(g, is_negative(g, text), kept, MW_SQL(g, "greatest($1, 0)", places)), text);
}

mw_sql_term mw_sql_decimal_round(mw_sql *g, mw_sql_term term, int places, mw_rounding rounding)
{
    if (is_native(term) && places >= term.scale)
        return term;
    if (is_native(term) && places >= 0 && rounding == MW_HALF_AWAY)
        return mw_sql_at_scale(g, term, places);
    mw_sql_term rounded =
        mw_sql_of(MW_DECIMAL, mw_sql_round_text(g, mw_sql_decimal_text(g, term), mw_sql_number(g, places), rounding));
    rounded.is_long = term.is_long && places > SHORT_PLACES;
    return is_native(term) || places <= 0 ? mw_sql_at_scale(g, rounded, MW_MAX(places, 0)) : rounded;
}
