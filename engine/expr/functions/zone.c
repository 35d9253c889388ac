/* Converts between time zones. A constant zone is read once, before the first row. Each thread keeps those that ports
 * name. */
#include "engine/expr/node.h"
#include "engine/value/fields/field.h"
#include "engine/value/zones/catalog.h"

#include <time.h>

enum { FROM, TO, DATE, CHOICE };

typedef enum choice { NEITHER, EARLIER, LATER } choice;

typedef struct conversion {
    mw_zone zones[2];
    bool is_constant[2];
    choice when_unclear;
} conversion;

static mw_status prepare_zone(mw_preparation *preparation, mw_zone_catalog *catalog, size_t index, conversion *how)
{
    const mw_value *name = mw_argument_constant(preparation, index);
    mw_error error;
    how->is_constant[index] = name && !mw_is_null(name);
    if (!how->is_constant[index])
        return MW_OK;
    mw_status status = mw_zone_find(catalog, name->text, &how->zones[index], &error);
    if (status == MW_OK)
        return MW_OK;
    const char *nearest =
        status == MW_ROW_ERROR ? mw_zone_nearest(catalog, mw_str_copy(preparation->arena, name->text)) : NULL;
    return nearest ? mw_refuse(preparation, index, "%s is not a time zone; did you mean '%s'?",
                               mw_quote(name->text).text, nearest)
                   : mw_refuse(preparation, index, "%s", error.text);
}

static mw_status prepare_conversion(mw_preparation *preparation)
{
    conversion *how = MW_NEW(preparation->arena, conversion);
    preparation->prepared = how;
    mw_zone_catalog catalog = {.arena = preparation->arena};
    MW_TRY(prepare_zone(preparation, &catalog, FROM, how));
    MW_TRY(prepare_zone(preparation, &catalog, TO, how));
    const mw_value *word = mw_argument_constant(preparation, CHOICE);
    if (!word || mw_is_null(word))
        return MW_OK;
    how->when_unclear = mw_name_equal_str(word->text, mw_str_of("earlier")) ? EARLIER
                        : mw_name_equal_str(word->text, mw_str_of("later")) ? LATER
                                                                            : NEITHER;
    return how->when_unclear
               ? MW_OK
               : mw_refuse(preparation, CHOICE, "%s is no choice; use 'earlier' or 'later'", mw_quote(word->text).text);
}

static mw_status zone_of(const mw_call *call, size_t index, mw_zone *zone)
{
    const conversion *how = call->prepared;
    if (how->is_constant[index]) {
        *zone = how->zones[index];
        return MW_OK;
    }
    struct mw_eval_cache *cache = mw_eval_cache(call->eval);
    if (!cache->zones) {
        cache->zones = MW_NEW(&cache->arena, mw_zone_catalog);
        cache->zones->arena = &cache->arena;
    }
    return mw_zone_find(cache->zones, call->args[index].text, zone, &call->eval->error);
}

static mw_status fn_convert_timezone(const mw_call *call, mw_value *result)
{
    const conversion *how = call->prepared;
    mw_zone from, to;
    MW_TRY(zone_of(call, FROM, &from));
    MW_TRY(zone_of(call, TO, &to));
    mw_date date = call->args[DATE].date;
    int64_t shown = mw_seconds_since_1970(date);
    mw_meant_instants meant = mw_zone_instants_of(&from, shown);
    if (meant.reading != MW_SHOWN_ONCE && !how->when_unclear)
        return mw_row_error(&call->eval->error, "the clocks of %s %s; add 'earlier' or 'later' to choose an instant",
                            mw_quote(call->args[FROM].text).text,
                            meant.reading == MW_SKIPPED ? "skipped that time as they went forward"
                                                        : "showed that time twice as they went back");
    int64_t instant = how->when_unclear == LATER ? meant.later : meant.earlier;
    if (!mw_date_add(date, MW_SECOND, instant + mw_zone_offset_at(&to, instant) - shown, &date))
        return mw_row_error(&call->eval->error, "the result is outside the years 1 to %d", MW_LAST_YEAR);
    *result = mw_date_value(date, MW_DATETIME);
    return MW_OK;
}

static mw_status fn_to_utc(const mw_call *call, mw_value *result)
{
    mw_date date = call->args[0].date;
    time_t shown = mw_seconds_since_1970(date);
    struct tm local;
    gmtime_r(&shown, &local);
    local.tm_isdst = -1;
    if (!mw_date_add(date, MW_SECOND, mktime(&local) - shown, &date))
        return mw_row_error(&call->eval->error, "the result is outside the years 1 to %d", MW_LAST_YEAR);
    *result = mw_date_value(date, MW_DATETIME);
    return MW_OK;
}

static const mw_function functions[] = {
    {.name = "CONVERT_TIMEZONE",
     .params = {{"from", MW_TAKES_STRING, 0},
                {"to", MW_TAKES_STRING, 0},
                {"date", MW_TAKES_DATE, 0},
                {"choice", MW_TAKES_STRING, MW_OPTIONAL | MW_CONSTANT}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_convert_timezone,
     .prepare = prepare_conversion,
     .help =
         "The time in the second zone when the clocks of the first show the date. A zone is a name such as "
         "'Europe/Paris', or 'UTC', or an offset such as '+05:30'. A time that the first zone's clocks skipped or "
         "showed twice is a row error, unless the choice is 'earlier' or 'later'. PowerCenter has no such function.",
     .examples =
         {{"TO_CHAR(CONVERT_TIMEZONE('UTC', 'Asia/Tokyo', MAKE_DATE_TIME(2024, 3, 5, 20, 15)), 'DD MON HH24:MI')",
           "'06 Mar 05:15'", NULL},
          {"TO_CHAR(CONVERT_TIMEZONE('Europe/Paris', 'UTC', MAKE_DATE_TIME(2024, 10, 27, 2, 30), 'later'), 'HH24:MI')",
           "'01:30'", NULL}}},
    {.name = "TO_UTC",
     .params = {{"date", MW_TAKES_DATE, 0}},
     .result = MW_DATETIME,
     .flags = MW_FN_STRICT,
     .call = fn_to_utc,
     .help =
         "The time in UTC when this machine's clocks show the date. TO_UTC(SYSDATE) suits a column that has a zone. "
         "A time that they showed twice may be taken for either. PowerCenter has no such function.",
     .examples = {{"ABS(DATE_DIFF(TO_UTC(SYSDATE), SYSDATE, 'HH')) <= 14", "1", NULL}}},
};

const mw_family mw_zone_functions = {"Time zones", functions, MW_COUNT(functions)};
