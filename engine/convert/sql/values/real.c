/* Doubles as decimal figures. Java prints a double by rounding its shortest digits again, which is wrong for a
 * next digit of 5, so the digits are worked out here with exact arithmetic on doubles. */
#include "engine/value/numbers/real.h"
#include "engine/convert/sql/values/values.h"

/* A magnitude of d.ddd times 10^exponent. */
typedef struct numeral {
    const char *real, *figures, *exponent;
} numeral;

static const char *exponent_of(mw_sql *g, const char *printed)
{
    return MW_SQL_BIND(g, "CAST(split_part($1, 'e', 2) AS INT)", printed);
}

static const char *figures_of(mw_sql *g, const char *printed)
{
    return MW_SQL(g, "replace(split_part($1, 'e', 1), '.', '')", printed);
}

/* Overflow is reported where it happens, and must not stop the figures from being read. */
static const char *magnitude_of(mw_sql *g, const char *real)
{
    return MW_SQL_BIND(g, "CASE WHEN @is_finite($1) THEN abs($1) END", real);
}

static const char *print(mw_sql *g, const char *magnitude, const char *places)
{
    return MW_SQL(g, "CASE WHEN $1 IS NOT NULL THEN @printf('%.$2e', $1) END", magnitude, places);
}

/* Its first 26 bits, so that products of halves are exact. */
static const char *upper_half(mw_sql *g, const char *real)
{
    return MW_SQL_BIND(g, "$1 * 134217729e0 - ($1 * 134217729e0 - $1)", real);
}

/* The magnitude times 10^(14 - exponent), as a whole number and the rest. Both are NULL where the power of ten is not
 * exact, or where a local run too leaves the rounding to the C library. */
typedef struct scaled {
    const char *real, *magnitude, *printed, *exponent, *whole, *rest;
} scaled;

/* Dekker's product gives what the multiplication lost. */
static scaled scale(mw_sql *g, const char *real)
{
    scaled s = {.real = mw_sql_bind(g, real)};
    s.magnitude = magnitude_of(g, s.real);
    s.printed = mw_sql_bind(g, print(g, s.magnitude, "16"));
    s.exponent = exponent_of(g, s.printed);
    const char *power =
        MW_SQL_BIND(g, "CASE WHEN $1 BETWEEN $2 AND 14 THEN CAST('1e' || CAST(14 - $1 AS @text) AS DOUBLE) END",
                    s.exponent, g->dialect->has_c_maths ? "-5" : "-8");
    const char *product = MW_SQL(g, "($1 * $2)", s.magnitude, power);
    const char *lost = MW_SQL(g, "((($1 * $2 - $5) + $1 * ($4 - $2)) + ($3 - $1) * $2) + ($3 - $1) * ($4 - $2)",
                              upper_half(g, s.magnitude), upper_half(g, power), s.magnitude, power, product);
    s.whole = MW_SQL_BIND(g, "CAST(floor($1) AS BIGINT)", product);
    s.rest = MW_SQL_BIND(g, "($1 - floor($1)) + ($2)", product, lost);
    return s;
}

/* The magnitude rounded half up to 15, 16 or 17 digits, as DIGITSeEXPONENT. */
static const char *rounded(mw_sql *g, const scaled *s, int more_digits)
{
    static const char *const powers[] = {"1", "10", "100"};
    const char *places = mw_sql_number(g, MW_REAL_DIGITS - 1 + more_digits), *printed = print(g, s->magnitude, places);
    return MW_SQL_BIND(
        g,
        "coalesce(CAST($1 * $3 + CAST(floor($2 * $3 + 5e-1) AS BIGINT) AS @text) || 'e' || CAST($4 - $5 AS @text), "
        "$6 || 'e' || CAST(CAST(split_part($7, 'e', 2) AS INT) - $5 AS @text))",
        s->whole, s->rest, powers[more_digits], s->exponent, places, figures_of(g, printed), printed);
}

static numeral numeral_of(mw_sql *g, const scaled *s, const char *digits)
{
    const char *figures = MW_SQL(g, "split_part($1, 'e', 1)", digits);
    return (numeral){s->real, figures,
                     MW_SQL(g, "CASE WHEN $1 = 0 THEN 0 ELSE CAST(split_part($2, 'e', 2) AS INT) + length($3) - 1 END",
                            s->magnitude, digits, figures)};
}

static numeral significant(mw_sql *g, const char *real)
{
    scaled s = scale(g, real);
    if (!g->dialect->has_c_maths)
        mw_sql_fail_job_where(g, MW_SQL(g, "$1 IS NULL AND right($2, 2) = '50'", s.whole, figures_of(g, s.printed)),
                              s.printed, "cannot be rounded to 15 digits");
    return numeral_of(g, &s, rounded(g, &s, 0));
}

static numeral shortest(mw_sql *g, const char *real)
{
    scaled s = scale(g, real);
    const char *short_one = rounded(g, &s, 0), *middle = rounded(g, &s, 1), *long_one = rounded(g, &s, 2);
    /* Java's digits for a large whole number are not always the nearest. */
    if (!g->dialect->has_c_maths)
        mw_sql_fail_job_where(
            g,
            MW_SQL(g, "$1 BETWEEN 1e15 AND 1e25 AND try_cast($2 AS DOUBLE) <> $1 AND ($1 > 9e15 OR $1 % 1 <> 0)",
                   s.magnitude, short_one),
            s.printed, "cannot be written with all its digits");
    return numeral_of(
        g, &s,
        MW_SQL_BIND(
            g, "CASE WHEN try_cast($2 AS DOUBLE) = $1 THEN $2 WHEN try_cast($3 AS DOUBLE) = $1 THEN $3 ELSE $4 END",
            s.magnitude, short_one, middle, long_one));
}

static const char *fixed(mw_sql *g, numeral number, const char *exponent)
{
    const char *figures = MW_SQL_BIND(g, "trim(TRAILING '0' FROM $1)", number.figures);
    const char *places = MW_SQL(g, "(length($1) - 1 - $2)", figures, exponent);
    return mw_sql_spell_figures(g, MW_SQL(g, "$1 < 0", number.real),
                                MW_SQL(g, "$1 || repeat('0', greatest(-$2, 0))", figures, places),
                                MW_SQL(g, "greatest($1, 0)", places));
}

const char *mw_sql_real_significant(mw_sql *g, const char *real)
{
    numeral number = significant(g, real);
    return fixed(g, number, number.exponent);
}

const char *mw_sql_real_shortest(mw_sql *g, const char *real)
{
    numeral number = shortest(g, real);
    return fixed(g, number, number.exponent);
}

mw_sql_term mw_sql_real_as_decimal(mw_sql *g, const char *real)
{
    real = mw_sql_bind(g, real);
    const char *is_beyond = MW_SQL(g, "(abs($1) >= 1e15 OR ($1 <> 0 AND abs($1) < 1e-23))", real);
    mw_sql_fail_job_where(g, is_beyond, MW_SQL(g, "CAST($1 AS @text)", real),
                          "is too large or small to become a decimal");
    return mw_sql_of(MW_DECIMAL,
                     mw_sql_real_significant(g, MW_SQL(g, "CASE WHEN NOT $1 THEN $2 END", is_beyond, real)));
}

const char *mw_sql_real_text(mw_sql *g, const char *real, mw_sql_spelling spelling)
{
    numeral number = spelling == MW_SQL_AS_TO_CHAR ? significant(g, real) : shortest(g, real);
    const char *exponent = mw_sql_bind(g, number.exponent), *is_plain = MW_SQL(g, "$1 BETWEEN -16 AND 15", exponent);
    return MW_SQL(g,
                  "($1 || CASE WHEN $2 THEN '' ELSE CASE WHEN $3 < 0 THEN 'e-' ELSE 'e+' END || CASE WHEN abs($3) < "
                  "100 THEN $4 ELSE '' END || CAST(abs($3) AS @text) END)",
                  fixed(g, number, MW_SQL(g, "CASE WHEN $1 THEN $2 ELSE 0 END", is_plain, exponent)), is_plain,
                  exponent, spelling == MW_SQL_AS_FIELD ? "''" : "'0'");
}

mw_sql_term mw_sql_finite(mw_sql *g, const char *real)
{
    real = mw_sql_bind(g, real);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "NOT @is_finite($1)", real), NULL,
                      "overflow: the result is too large for a double");
    return mw_sql_of(MW_DOUBLE, real);
}
