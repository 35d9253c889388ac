/* Dates and their parts, and dates to and from text. Formats and parts are those that checking prepared. */
#include "engine/value/dates/date.h"
#include "engine/convert/sql/functions/functions.h"

enum { NANOS_PER_MICRO = 1000, PART = 1, FORMAT = 1 };

static const char *const part_names[] = {"year",   "month",  "day",         "hour",
                                         "minute", "second", "millisecond", "microsecond"};

static bool is_prepared(mw_sql *g, const mw_expr *call, size_t index)
{
    return call->prepared || mw_sql_need_constant(g, call, index);
}

/* The day, after refusing the call, when the part is not a constant. */
static mw_date_part part_of(mw_sql *g, const mw_expr *call, size_t index)
{
    return is_prepared(g, call, index) ? *(const mw_date_part *)call->prepared : MW_DAY;
}

static mw_date_part part_within_micros(mw_sql *g, const mw_expr *call, size_t index)
{
    mw_date_part part = part_of(g, call, index);
    if (part == MW_NANOSECOND)
        mw_sql_refuse(g, "%s cannot work in nanoseconds, as a time has microseconds there", call->function->name);
    return MW_MIN(part, MW_MICROSECOND);
}

static const char *micros_in(mw_sql *g, mw_date_part part)
{
    return mw_sql_number(g, mw_date_part_nanos(part) / NANOS_PER_MICRO);
}

static const char *month_number(mw_sql *g, const char *date)
{
    return MW_SQL(g, "(year($1) * 12 + month($1) - 1)", date);
}

static const char *add(mw_sql *g, const char *date, mw_date_part part, const char *count)
{
    date = mw_sql_bind(g, date);
    const char *unit = part == MW_YEAR ? "12" : part == MW_MONTH ? "1" : micros_in(g, part);
    const char *step = MW_SQL_BIND(g, "CAST($1 AS DECIMAL(38, 0)) * $2", count, unit);
    const char *reached =
        MW_SQL(g, part <= MW_MONTH ? "$1 + $3" : "@micros($2) + $3", month_number(g, date), date, step);
    const char *fits = MW_SQL(
        g, part <= MW_MONTH ? "$1 BETWEEN 12 AND 119999" : "$1 BETWEEN -62135596800000000 AND 253402300799999999",
        reached);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "NOT ($1)", fits), NULL,
                      "the result is outside the years 1 to 9999");
    return MW_SQL(g,
                  part <= MW_MONTH ? "CASE WHEN $1 THEN @add_months($2, $3) END"
                                   : "CASE WHEN $1 THEN @of_micros(CAST($4 AS BIGINT)) END",
                  fits, date, step, reached);
}

static mw_sql_term add_to_date(mw_sql *g, const mw_expr *call)
{
    const char *date = mw_sql_argument(g, call, 0, NULL), *count = mw_sql_argument(g, call, 2, NULL);
    return mw_sql_of(call->type, add(g, date, part_within_micros(g, call, PART), count));
}

static const char *start_of(mw_sql *g, const char *date, mw_date_part part)
{
    return MW_SQL(g, "@start_of('$1', $2)", part_names[part], date);
}

static const char *micros_into(mw_sql *g, const char *date, mw_date_part part)
{
    return MW_SQL(g, "(@micros($1) - @micros($2))", date, start_of(g, date, part));
}

mw_sql_term mw_sql_round_date(mw_sql *g, const mw_expr *call, bool to_nearest)
{
    const char *date = mw_sql_argument(g, call, 0, NULL);
    mw_date_part part = part_of(g, call, PART);
    if (!to_nearest)
        return mw_sql_of(call->type, start_of(g, date, part));
    const char *goes_up = part == MW_YEAR ? MW_SQL(g, "month($1) >= 7", date)
                          : part == MW_MONTH
                              ? MW_SQL(g, "day($1) >= 16", date)
                              : MW_SQL(g, "$1 * 2 >= $2", micros_into(g, date, part), micros_in(g, part));
    return mw_sql_of(call->type,
                     add(g, start_of(g, date, part), part, MW_SQL(g, "CASE WHEN $1 THEN 1 ELSE 0 END", goes_up)));
}

static mw_sql_term difference(mw_sql *g, const mw_expr *call)
{
    const char *a = mw_sql_argument(g, call, 0, NULL), *b = mw_sql_argument(g, call, 1, NULL);
    mw_date_part part = part_within_micros(g, call, 2);
    if (part >= MW_DAY)
        return mw_sql_of(MW_DOUBLE,
                         MW_SQL(g, "(CAST(@micros($1) - @micros($2) AS DOUBLE) / $3)", a, b, micros_in(g, part)));
    const char *length = MW_SQL_BIND(g, "day(last_day(CAST(greatest($1, $2) AS DATE))) * 86400000000", a, b);
    return mw_sql_of(MW_DOUBLE, MW_SQL(g, "(CAST(($1 - $2) * $5 + $3 - $4 AS DOUBLE) / ($5 * $6))", month_number(g, a),
                                       month_number(g, b), micros_into(g, a, MW_MONTH), micros_into(g, b, MW_MONTH),
                                       length, part == MW_YEAR ? "12" : "1"));
}

static const char *get(mw_sql *g, const char *date, mw_date_part part)
{
    if (part <= MW_SECOND)
        return MW_SQL(g, "$1($2)", part_names[part], date);
    return MW_SQL(g, "CAST(@quotient(($1 * 1000), $2) AS BIGINT)", micros_into(g, date, MW_SECOND),
                  mw_sql_number(g, mw_date_part_nanos(part)));
}

static mw_sql_term get_part(mw_sql *g, const mw_expr *call)
{
    return mw_sql_of(MW_INTEGER, get(g, mw_sql_argument(g, call, 0, NULL), part_of(g, call, PART)));
}

/* The parts run from the year to the second, and then comes the nanosecond. */
enum { FRACTION = MW_SECOND + 1, CIVIL_PARTS };

static mw_sql_term make(mw_sql *g, const char *const parts[CIVIL_PARTS], const char *has_all, mw_type type)
{
    const char *date = MW_SQL_BIND(
        g,
        "CASE WHEN $1 BETWEEN 1 AND 9999 AND $2 BETWEEN 1 AND 12 AND $3 BETWEEN 1 AND 31 AND $4 BETWEEN 0 AND 23 AND "
        "$5 BETWEEN 0 AND 59 AND $6 BETWEEN 0 AND 59 AND $7 BETWEEN 0 AND 999999999 THEN try_cast(lpad(CAST($1 AS "
        "@text), 4, '0') "
        "|| concat_ws('-', '', $2, $3) || ' ' || concat_ws(':', $4, $5, $6) || '.' || left(lpad(CAST($7 AS @text), 9, "
        "'0'), 6) "
        "AS @moment) END",
        parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[FRACTION]);
    mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 IS NULL AND $2", date, has_all), NULL,
                      "there is no such date");
    mw_sql_fail_job_where(g, MW_SQL(g, "$1 IS NOT NULL AND $2 % 1000 <> 0", date, parts[FRACTION]), NULL,
                          "a time cannot be finer than a microsecond");
    return mw_sql_of(type, date);
}

static mw_sql_term make_date_time(mw_sql *g, const mw_expr *call)
{
    const char *parts[CIVIL_PARTS];
    for (size_t i = 0; i < CIVIL_PARTS; i++)
        parts[i] =
            MW_SQL(g, i > MW_DAY && i < call->child_count ? "coalesce($1, 0)" : "$1", mw_sql_argument(g, call, i, "0"));
    return make(g, parts,
                MW_SQL(g, "$1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL", parts[0], parts[1], parts[2]),
                call->type);
}

static mw_sql_term set_part(mw_sql *g, const mw_expr *call)
{
    const char *date = mw_sql_argument(g, call, 0, NULL), *value = mw_sql_argument(g, call, 2, NULL),
               *parts[CIVIL_PARTS];
    mw_date_part changed = part_of(g, call, PART);
    for (mw_date_part part = MW_YEAR; part <= MW_SECOND; part++)
        parts[part] = part == changed ? value : get(g, date, part);
    parts[FRACTION] = changed > MW_SECOND ? MW_SQL(g, "(CAST($1 AS DECIMAL(38, 0)) * $2)", value,
                                                   mw_sql_number(g, mw_date_part_nanos(changed)))
                                          : mw_sql_bind(g, get(g, date, MW_NANOSECOND));
    return make(g, parts, MW_SQL(g, "$1 IS NOT NULL AND $2 IS NOT NULL", date, value), call->type);
}

static mw_sql_term timestamp(mw_sql *g, const mw_expr *call)
{
    return mw_sql_of(MW_DATETIME, start_of(g, mw_sql_clock(g).sql, MW_MIN(part_of(g, call, 0), MW_MICROSECOND)));
}

static mw_sql_term to_char(mw_sql *g, const mw_expr *call)
{
    if (call->function->params[0].takes != MW_TAKES_DATE)
        return mw_sql_of(MW_STRING, mw_sql_text(g, mw_sql_operand(g, call, 0)));
    const char *date = mw_sql_argument(g, call, 0, NULL);
    return mw_sql_of(MW_STRING, is_prepared(g, call, FORMAT) ? mw_sql_date_text(g, date, call->prepared) : "NULL");
}

static mw_sql_term to_date(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 0, NULL);
    return is_prepared(g, call, FORMAT) ? mw_sql_read_date(g, text, call->prepared, call->child_count == 1, call->type)
                                        : mw_sql_of(MW_NULL, "NULL");
}

static mw_sql_term is_date(mw_sql *g, const mw_expr *call)
{
    const char *text = mw_sql_argument(g, call, 0, NULL);
    const char *date =
        is_prepared(g, call, FORMAT) ? mw_sql_try_date(g, text, call->prepared, call->child_count == 1) : "NULL";
    return mw_sql_test(MW_SQL(g, "CASE WHEN $1 IS NOT NULL THEN $2 IS NOT NULL END", text, date));
}

#define CONSTANT_PART .limits = "constant date part"
#define COARSE_PART .limits = "constant date part, not `NS`"
#define READ_FORMAT .limits = "constant format, with each part once and no `J`, `DDD` or `SSSSS`"

const mw_sql_function mw_sql_date_functions[] = {
    {.name = "TO_CHAR", .translate = to_char, .limits = "constant format"},
    {.name = "TO_DATE", .translate = to_date, READ_FORMAT},
    {.name = "IS_DATE", .translate = is_date, READ_FORMAT},
    {.name = "ADD_TO_DATE", .translate = add_to_date, COARSE_PART},
    {.name = "DATE_COMPARE", .template = "CASE WHEN $1 < $2 THEN -1 WHEN $1 > $2 THEN 1 WHEN $1 = $2 THEN 0 END"},
    {.name = "DATE_DIFF", .translate = difference, COARSE_PART},
    {.name = "GET_DATE_PART", .translate = get_part, CONSTANT_PART},
    {.name = "LAST_DAY",
     .template = "@of_micros(@micros($1) + (day(last_day(CAST($1 AS DATE))) - day($1)) * 86400000000)"},
    {.name = "MAKE_DATE_TIME", .translate = make_date_time},
    {.name = "SET_DATE_PART", .translate = set_part, CONSTANT_PART},
    {.name = "SYSTIMESTAMP", .translate = timestamp, CONSTANT_PART},
    {0},
};
