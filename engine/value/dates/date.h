/* The Gregorian calendar from 0001-01-01 to 9999-12-31, and arithmetic on it. */
#pragma once

#include "engine/value/value.h"

enum { MW_LAST_YEAR = 9999, MW_LAST_DAY = 3652058, MW_MONTHS = 12, MW_WEEKDAYS = 7 };

#define MW_NANOS_PER_SECOND INT64_C(1000000000)
#define MW_NANOS_PER_MINUTE (60 * MW_NANOS_PER_SECOND)
#define MW_NANOS_PER_HOUR (60 * MW_NANOS_PER_MINUTE)
#define MW_NANOS_PER_DAY (24 * MW_NANOS_PER_HOUR)

/* A date as people count it: months and days start at 1. */
typedef struct mw_civil {
    int year, month, day, hour, minute, second, nanosecond;
} mw_civil;

typedef enum mw_date_part {
    MW_YEAR,
    MW_MONTH,
    MW_DAY,
    MW_HOUR,
    MW_MINUTE,
    MW_SECOND,
    MW_MILLISECOND,
    MW_MICROSECOND,
    MW_NANOSECOND
} mw_date_part;

extern const char *const mw_month_names[MW_MONTHS];
extern const char *const mw_weekday_names[MW_WEEKDAYS]; /* from Sunday */

static inline mw_value mw_date_value(mw_date date, mw_type type)
{
    mw_value value;
    value.date.day = date.day;
    value.date.nanos = date.nanos;
    value.type = type;
    value.scale = 0;
    return value;
}

static inline int mw_date_compare(mw_date a, mw_date b)
{
    if (a.day != b.day)
        return a.day < b.day ? -1 : 1;
    return (a.nanos > b.nanos) - (a.nanos < b.nanos);
}

static inline int mw_days_in_month(int year, int month)
{
    static const uint8_t days[MW_MONTHS] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static inline bool mw_day_exists(int year, int month, int day)
{
    return year >= 1 && year <= MW_LAST_YEAR && month >= 1 && month <= MW_MONTHS && day >= 1 &&
           day <= mw_days_in_month(year, month);
}

/* Both directions count years from March, which puts the leap day last and makes each five months 153 days. */
enum { MW_MARCH_TO_JANUARY = 306, MW_DAYS_IN_5_MONTHS = 153 };

/* The day must exist. */
static inline int64_t mw_day_number(int year, int month, int day)
{
    unsigned years = year - (month <= 2), months = month <= 2 ? month + 9 : month - 3;
    return years * 365 + years / 4 - years / 100 + years / 400 + (MW_DAYS_IN_5_MONTHS * months + 2) / 5 + day - 1 -
           MW_MARCH_TO_JANUARY;
}

/* The year, month and day, with no time. */
static inline mw_civil mw_civil_day(int64_t day_number)
{
    enum { DAYS_IN_400_YEARS = 146097, DAYS_IN_4_YEARS = 1461 };
    unsigned quarters = 4 * ((unsigned)day_number + MW_MARCH_TO_JANUARY) + 3;
    unsigned in_century = quarters % DAYS_IN_400_YEARS | 3;
    unsigned years = 100 * (quarters / DAYS_IN_400_YEARS) + in_century / DAYS_IN_4_YEARS;
    unsigned fifths = 5 * (in_century % DAYS_IN_4_YEARS / 4) + 2, months = fifths / MW_DAYS_IN_5_MONTHS;
    return (mw_civil){.year = (int)(years + (months >= 10)),
                      .month = (int)(months >= 10 ? months - 9 : months + 3),
                      .day = (int)(fifths % MW_DAYS_IN_5_MONTHS / 5 + 1)};
}

mw_civil mw_date_to_civil(mw_date date);
/* False when there is no such day or time. */
bool mw_date_from_civil(const mw_civil *civil, mw_date *date);
/* Why mw_date_from_civil refused, as in "February 2023 has 28 days". Returns MW_ROW_ERROR. */
mw_status mw_civil_fault(const mw_civil *civil, mw_error *error);
/* Sunday is 0. */
int mw_date_weekday(mw_date date);
/* The local time. */
mw_date mw_date_now(void);

/* Those that return bool give false when the result is outside the calendar. A month that is too short for the day
 * gives its last. */
bool mw_date_add(mw_date date, mw_date_part part, int64_t count, mw_date *out);
mw_date mw_date_truncate(mw_date date, mw_date_part part);
bool mw_date_round(mw_date date, mw_date_part part, mw_date *out);
/* a - b, with a fraction. Part of a month is measured by the month of the later date. */
double mw_date_difference(mw_date a, mw_date b, mw_date_part part);
/* The length of a day or a smaller part. */
int64_t mw_date_part_nanos(mw_date_part part);
