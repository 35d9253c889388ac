/* Reads the plain spellings of a date inline, eight bytes at a time. */
#pragma once

#include "engine/value/dates/date.h"
#include "engine/value/numbers/eight_digits.h"

enum { MW_ISO_DAY_SIZE = sizeof "2024-12-31" - 1, MW_ISO_TIME_SIZE = sizeof " 23:59:59" - 1 };

/* Eight bytes at once, each a digit where `pattern` has a 0 and the pattern's own byte elsewhere. Gives the digits'
 * values in their places. */
static inline bool mw_match_eight(const char *text, const char *pattern, const char *highest, uint8_t values[8])
{
    const uint64_t top_bits = MW_EACH_BYTE(0x80);
    uint64_t bytes, expected, limits;
    memcpy(&bytes, text, sizeof bytes);
    memcpy(&expected, pattern, sizeof expected);
    memcpy(&limits, highest, sizeof limits);
    bytes ^= expected;
    memcpy(values, &bytes, sizeof bytes);
    return ((bytes | ~(((limits ^ expected) | top_bits) - bytes)) & top_bits) == 0;
}

static inline bool mw_read_iso_time(const char *text, int64_t *nanos)
{
    uint8_t digit[8];
    if (!mw_match_eight(text, "00:00:00", "29:59:59", digit))
        return false;
    int hour = digit[0] * 10 + digit[1];
    *nanos = (hour * 3600 + digit[3] * 600 + digit[4] * 60 + digit[6] * 10 + digit[7]) * MW_NANOS_PER_SECOND;
    return hour < 24;
}

/* A day, perhaps with a blank or a T and a time to the second. */
static inline __attribute__((always_inline)) bool mw_read_iso_date(mw_str text, mw_date *date)
{
    bool has_time = text.size == MW_ISO_DAY_SIZE + MW_ISO_TIME_SIZE;
    const char *at = text.data;
    uint8_t digit[8];
    if ((text.size != MW_ISO_DAY_SIZE && !has_time) || !mw_match_eight(at, "0000-00-", "9999-19-", digit) ||
        !mw_is_digit(at[8]) || !mw_is_digit(at[9]))
        return false;
    int year = digit[0] * 1000 + digit[1] * 100 + digit[2] * 10 + digit[3], month = digit[5] * 10 + digit[6];
    int day = (at[8] - '0') * 10 + (at[9] - '0');
    int64_t nanos = 0;
    at += MW_ISO_DAY_SIZE;
    if (!mw_day_exists(year, month, day) ||
        (has_time && ((*at != ' ' && *at != 'T') || !mw_read_iso_time(at + 1, &nanos))))
        return false;
    *date = (mw_date){.day = mw_day_number(year, month, day), .nanos = nanos};
    return true;
}
