/* Functions of dates and their parts. A constant part is looked up once, before the first row. */
#include "engine/value/dates/date.h"
#include "engine/expr/function.h"
#include "engine/expr/functions/date_parts.h"
#include "engine/value/fields/field.h"
#include "engine/value/quote.h"

#include <strings.h>

static const struct part_name {
    const char *name;
    mw_date_part part;
} part_names[] = {
    {"YYYY", MW_YEAR},     {"YYY", MW_YEAR},    {"YY", MW_YEAR},   {"Y", MW_YEAR},         {"MM", MW_MONTH},
    {"MON", MW_MONTH},     {"MONTH", MW_MONTH}, {"DD", MW_DAY},    {"D", MW_DAY},          {"DDD", MW_DAY},
    {"DY", MW_DAY},        {"DAY", MW_DAY},     {"J", MW_DAY},     {"HH", MW_HOUR},        {"HH12", MW_HOUR},
    {"HH24", MW_HOUR},     {"MI", MW_MINUTE},   {"SS", MW_SECOND}, {"MS", MW_MILLISECOND}, {"US", MW_MICROSECOND},
    {"NS", MW_NANOSECOND},
};

/* Where a function takes its part, which parts it allows, and which it means when none is given. */
typedef struct part_rule {
    size_t argument;
    mw_date_part largest, smallest, usual;
    const char *choices;
} part_rule;

static const char all_parts[] = "YYYY, MM, DD, HH, MI, SS, MS, US or NS";
static const part_rule any_part = {.argument = 1, .smallest = MW_NANOSECOND, .choices = all_parts};
static const part_rule difference_part = {.argument = 2, .smallest = MW_NANOSECOND, .choices = all_parts};
static const part_rule rounding_part = {
    .argument = 1, .smallest = MW_MICROSECOND, .usual = MW_DAY, .choices = "YYYY, MM, DD, HH, MI, SS, MS or US"};
static const part_rule clock_part = {.argument = 0,
                                     .largest = MW_SECOND,
                                     .smallest = MW_NANOSECOND,
                                     .usual = MW_MICROSECOND,
                                     .choices = "SS, MS, US or NS"};

const mw_date_part *mw_date_part_named(mw_str text)
{
    mw_str name = mw_str_trim(text);
    for (const struct part_name *known = part_names; known < part_names + MW_COUNT(part_names); known++)
        if (strlen(known->name) == name.size && strncasecmp(known->name, name.data, name.size) == 0)
            return &known->part;
    return NULL;
}

static const mw_date_part *find_part(mw_str text, const part_rule *rule, mw_error *error)
{
    const mw_date_part *part = mw_date_part_named(text);
    if (part && *part >= rule->largest && *part <= rule->smallest)
        return part;
    mw_row_error(error, "%s is not a date part that this function takes; use %s", mw_quote(text).text, rule->choices);
    return NULL;
}

static mw_status prepare_part(mw_preparation *preparation, const part_rule *rule)
{
    const mw_value *name = mw_argument_constant(preparation, rule->argument);
    mw_error error;
    if (preparation->count <= rule->argument)
        preparation->prepared = &rule->usual;
    if (!name || mw_is_null(name))
        return MW_OK;
    preparation->prepared = find_part(name->text, rule, &error);
    return preparation->prepared ? MW_OK : mw_refuse(preparation, rule->argument, "%s", error.text);
}

static mw_status part_of(const mw_call *call, const part_rule *rule, mw_date_part *part)
{
    const mw_date_part *found =
        call->prepared ? call->prepared : find_part(call->args[rule->argument].text, rule, &call->eval->error);
    if (!found)
        return MW_ROW_ERROR;
    *part = *found;
    return MW_OK;
}

/* A date stays a date only when the part that changes is known to be a day or larger. */
static mw_status prepare_change(mw_preparation *preparation)
{
    MW_TRY(prepare_part(preparation, &any_part));
    const mw_date_part *part = preparation->prepared;
    if (part && *part <= MW_DAY && mw_argument_type(preparation, 0) == MW_DATE)
        preparation->type = MW_DATE;
    return MW_OK;
}

static mw_status prepare_same_type(mw_preparation *preparation)
{
    if (mw_argument_type(preparation, 0) == MW_DATE)
        preparation->type = MW_DATE;
    return MW_OK;
}

static mw_status prepare_rounding(mw_preparation *preparation)
{
    MW_TRY(prepare_same_type(preparation));
    return prepare_part(preparation, &rounding_part);
}

static mw_status prepare_get(mw_preparation *preparation)
{
    return prepare_part(preparation, &any_part);
}

static mw_status prepare_difference(mw_preparation *preparation)
{
    return prepare_part(preparation, &difference_part);
}

static mw_status prepare_clock(mw_preparation *preparation)
{
    return prepare_part(preparation, &clock_part);
}

static mw_status give(const mw_call *call, mw_date date, mw_value *result)
{
    *result = mw_date_value(date, call->type);
    return MW_OK;
}

static mw_status outside_calendar(const mw_call *call)
{
    return mw_row_error(&call->eval->error, "the result for %s is outside the years 1 to %d",
                        mw_quote_value(&call->args[0]).text, MW_LAST_YEAR);
}

static mw_status give_civil(const mw_call *call, const mw_civil *civil, mw_value *result)
{
    mw_date date;
    if (mw_date_from_civil(civil, &date))
        return give(call, date, result);
    mw_civil_fault(civil, &call->eval->error);
    mw_error_prefix(&call->eval->error, "there is no such date");
    return MW_ROW_ERROR;
}

static mw_status fn_add_to_date(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    mw_date date;
    MW_TRY(part_of(call, &any_part, &part));
    return mw_date_add(call->args[0].date, part, call->args[2].integer, &date) ? give(call, date, result)
                                                                               : outside_calendar(call);
}

static mw_status fn_date_compare(const mw_call *call, mw_value *result)
{
    *result = mw_integer(mw_date_compare(call->args[0].date, call->args[1].date));
    return MW_OK;
}

static mw_status fn_date_diff(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    MW_TRY(part_of(call, &difference_part, &part));
    *result = mw_double(mw_date_difference(call->args[0].date, call->args[1].date, part));
    return MW_OK;
}

/* The three fractions share one member. */
static int *member_of(mw_civil *civil, mw_date_part part)
{
    int *members[] = {[MW_YEAR] = &civil->year, [MW_MONTH] = &civil->month,   [MW_DAY] = &civil->day,
                      [MW_HOUR] = &civil->hour, [MW_MINUTE] = &civil->minute, [MW_SECOND] = &civil->second};
    return part <= MW_SECOND ? members[part] : &civil->nanosecond;
}

/* A number too large for any part becomes -1, which no part takes either. */
static int as_member(int64_t number, mw_date_part part)
{
    int member;
    return __builtin_mul_overflow(number, part > MW_SECOND ? mw_date_part_nanos(part) : 1, &member) ? -1 : member;
}

static mw_status fn_get_date_part(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    MW_TRY(part_of(call, &any_part, &part));
    mw_civil civil = mw_date_to_civil(call->args[0].date);
    *result = mw_integer(part > MW_SECOND ? civil.nanosecond / mw_date_part_nanos(part) : *member_of(&civil, part));
    return MW_OK;
}

static mw_status fn_set_date_part(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    MW_TRY(part_of(call, &any_part, &part));
    mw_civil civil = mw_date_to_civil(call->args[0].date);
    *member_of(&civil, part) = as_member(call->args[2].integer, part);
    return give_civil(call, &civil, result);
}

static mw_status fn_make_date_time(const mw_call *call, mw_value *result)
{
    static const mw_date_part parts[] = {MW_YEAR, MW_MONTH, MW_DAY, MW_HOUR, MW_MINUTE, MW_SECOND, MW_NANOSECOND};
    mw_civil civil = {0};
    for (size_t i = 0; i < MW_MIN(call->count, MW_COUNT(parts)); i++) {
        if (!mw_is_null(&call->args[i])) {
            *member_of(&civil, parts[i]) = as_member(call->args[i].integer, parts[i]);
        } else if (parts[i] <= MW_DAY) {
            *result = mw_null();
            return MW_OK;
        }
    }
    return give_civil(call, &civil, result);
}

static mw_status fn_last_day(const mw_call *call, mw_value *result)
{
    mw_date date = call->args[0].date;
    mw_civil civil = mw_civil_day(date.day);
    date.day += mw_days_in_month(civil.year, civil.month) - civil.day;
    return give(call, date, result);
}

static mw_status fn_round(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    mw_date date;
    MW_TRY(part_of(call, &rounding_part, &part));
    return mw_date_round(call->args[0].date, part, &date) ? give(call, date, result) : outside_calendar(call);
}

static mw_status fn_trunc(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    MW_TRY(part_of(call, &rounding_part, &part));
    return give(call, mw_date_truncate(call->args[0].date, part), result);
}

static mw_status fn_systimestamp(const mw_call *call, mw_value *result)
{
    mw_date_part part;
    MW_TRY(part_of(call, &clock_part, &part));
    return give(call, mw_date_truncate(call->prepared ? call->eval->settings->now : mw_date_now(), part), result);
}

#define DAY(text) "TO_DATE('" text "', 'YYYY-MM-DD')"
#define DAY_AND_TIME(text) "TO_DATE('" text "', 'YYYY-MM-DD HH24:MI')"
#define PARTS " The part is 'YYYY', 'MM', 'DD', 'HH', 'MI', 'SS', 'MS', 'US' or 'NS'."
#define ROUNDING_PARTS " The part is 'YYYY', 'MM', 'DD', 'HH', 'MI', 'SS', 'MS' or 'US', and the day if left out."

static const mw_function functions[] = {
    {.name = "ADD_TO_DATE",
     .params = {{"date", MW_TAKES_DATE, 0}, {"part", MW_TAKES_STRING, 0}, {"count", MW_TAKES_INTEGER, 0}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_add_to_date,
     .prepare = prepare_change,
     .help = "The date so many years, months, days or smaller parts later, or earlier for a negative count. A month "
             "that is too short for the day gives its last day." PARTS,
     .unconfirmed = "A result outside the years 1 to 9999 is a row error. A count with a fraction is rounded.",
     .examples = {{"TO_CHAR(ADD_TO_DATE(" DAY("2024-01-31") ", 'MM', 1), 'DD MON')", "'29 Feb'", NULL}}},
    {.name = "DATE_COMPARE",
     .params = {{"first", MW_TAKES_DATE, 0}, {"second", MW_TAKES_DATE, 0}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_date_compare,
     .help = "-1, 0 or 1, as the first date is earlier than the second, the same or later.",
     .examples = {{"DATE_COMPARE(" DAY("2024-01-31") ", " DAY("2024-02-01") ")", "-1", NULL}}},
    {.name = "DATE_DIFF",
     .params = {{"first", MW_TAKES_DATE, 0}, {"second", MW_TAKES_DATE, 0}, {"part", MW_TAKES_STRING, 0}},
     .result = MW_DOUBLE,
     .flags = MW_FN_STRICT,
     .call = fn_date_diff,
     .prepare = prepare_difference,
     .help = "The first date minus the second, counted in a part, with a fraction." PARTS,
     .unconfirmed = "Part of a month is measured by the month of the later date, and a year is 12 months.",
     .examples = {{"DATE_DIFF(" DAY_AND_TIME("2024-03-01 12:00") ", " DAY("2024-02-01") ", 'DD')", "29.5", NULL}}},
    {.name = "GET_DATE_PART",
     .params = {{"date", MW_TAKES_DATE, 0}, {"part", MW_TAKES_STRING, 0}},
     .result = MW_INTEGER,
     .flags = MW_FN_STRICT,
     .call = fn_get_date_part,
     .prepare = prepare_get,
     .help = "One part of a date, as a number. The year is always in full, the day is that of the month, and hours run "
             "from 0 to 23." PARTS,
     .examples = {{"GET_DATE_PART(" DAY("2024-02-29") ", 'YY')", "2024", NULL}}},
    {.name = "LAST_DAY",
     .params = {{"date", MW_TAKES_DATE, 0}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_last_day,
     .prepare = prepare_same_type,
     .help = "The last day of the date's month, at the same time of day.",
     .examples = {{"TO_CHAR(LAST_DAY(" DAY("2024-02-10") "), 'DD MON')", "'29 Feb'", NULL}}},
    {.name = "MAKE_DATE_TIME",
     .params = {{"year", MW_TAKES_INTEGER, 0},
                {"month", MW_TAKES_INTEGER, 0},
                {"day", MW_TAKES_INTEGER, 0},
                {"hour", MW_TAKES_INTEGER, MW_OPTIONAL},
                {"minute", MW_TAKES_INTEGER, MW_OPTIONAL},
                {"second", MW_TAKES_INTEGER, MW_OPTIONAL},
                {"nanosecond", MW_TAKES_INTEGER, MW_OPTIONAL}},
     .result = MW_DATETIME,
     .flags = MW_FN_PURE,
     .call = fn_make_date_time,
     .help = "The datetime with these parts. A date that does not exist is a row error.",
     .unconfirmed = "A NULL year, month or day gives NULL. A part of the time that is NULL or left out is 0.",
     .examples = {{"TO_CHAR(MAKE_DATE_TIME(2024, 2, 29, 8, 30), 'YYYY-MM-DD HH24:MI:SS')", "'2024-02-29 08:30:00'",
                   NULL}}},
    {.name = "ROUND",
     .params = {{"date", MW_TAKES_DATE, 0}, {"part", MW_TAKES_STRING, MW_OPTIONAL}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_round,
     .prepare = prepare_rounding,
     .help = "The nearest start of a year, month, day or smaller part. A year goes up from 1 July, a month from the "
             "16th, and other parts from their half." ROUNDING_PARTS,
     .unconfirmed = "The day is the default, and seconds and their fractions go up from their half.",
     .examples = {{"TO_CHAR(ROUND(" DAY("2024-02-16") ", 'MM'), 'DD MON')", "'01 Mar'", NULL}}},
    {.name = "SET_DATE_PART",
     .params = {{"date", MW_TAKES_DATE, 0}, {"part", MW_TAKES_STRING, 0}, {"value", MW_TAKES_INTEGER, 0}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_set_date_part,
     .prepare = prepare_change,
     .help = "The date with one part replaced. A date that does not exist is a row error." PARTS,
     .unconfirmed = "'MS', 'US' and 'NS' each replace the whole fraction of the second.",
     .examples = {{"TO_CHAR(SET_DATE_PART(" DAY("2024-02-10") ", 'MM', 6), 'DD MON')", "'10 Jun'", NULL}}},
    {.name = "SYSTIMESTAMP",
     .params = {{"part", MW_TAKES_STRING, MW_OPTIONAL}},
     .result = MW_DATETIME,
     .flags = MW_FN_NULL_IN_NULL_OUT,
     .call = fn_systimestamp,
     .prepare = prepare_clock,
     .help = "The time at which the run started, cut to 'SS', 'MS', 'US' or 'NS'. The default is 'US'. With a part "
             "that comes from a port, it reads the clock for each row instead.",
     .examples = {{"SYSTIMESTAMP('SS') = TRUNC(SYSDATE, 'SS')", "1", NULL}}},
    {.name = "TRUNC",
     .params = {{"date", MW_TAKES_DATE, 0}, {"part", MW_TAKES_STRING, MW_OPTIONAL}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_trunc,
     .prepare = prepare_rounding,
     .help = "The start of the date's year, month, day or smaller part." ROUNDING_PARTS,
     .examples = {{"TO_CHAR(TRUNC(" DAY_AND_TIME("2024-02-29 23:59") ", 'MM'), 'DD MON HH24:MI')", "'01 Feb 00:00'",
                   NULL}}},
};

const mw_family mw_date_functions = {"Dates", functions, MW_COUNT(functions)};
