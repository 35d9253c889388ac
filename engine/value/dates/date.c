/* Calendar arithmetic. */
#include "engine/value/dates/date.h"

#include <time.h>

const char *const mw_month_names[MW_MONTHS] = {"January", "February", "March",     "April",   "May",      "June",
                                               "July",    "August",   "September", "October", "November", "December"};
const char *const mw_weekday_names[MW_WEEKDAYS] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                   "Thursday", "Friday", "Saturday"};

int64_t mw_date_part_nanos(mw_date_part part)
{
    static const int64_t nanos[] = {
        [MW_DAY] = MW_NANOS_PER_DAY,
        [MW_HOUR] = MW_NANOS_PER_HOUR,
        [MW_MINUTE] = MW_NANOS_PER_MINUTE,
        [MW_SECOND] = MW_NANOS_PER_SECOND,
        [MW_MILLISECOND] = 1000000,
        [MW_MICROSECOND] = 1000,
        [MW_NANOSECOND] = 1,
    };
    return nanos[part];
}

mw_civil mw_date_to_civil(mw_date date)
{
    mw_civil civil = mw_civil_day(date.day);
    if (!date.nanos)
        return civil;
    int seconds = (int)(date.nanos / MW_NANOS_PER_SECOND);
    civil.hour = seconds / 3600;
    civil.minute = seconds / 60 % 60;
    civil.second = seconds % 60;
    civil.nanosecond = (int)(date.nanos % MW_NANOS_PER_SECOND);
    return civil;
}

bool mw_date_from_civil(const mw_civil *civil, mw_date *date)
{
    if (!mw_day_exists(civil->year, civil->month, civil->day) || (unsigned)civil->hour >= 24 ||
        (unsigned)civil->minute >= 60 || (unsigned)civil->second >= 60 ||
        (unsigned)civil->nanosecond >= MW_NANOS_PER_SECOND)
        return false;
    date->day = mw_day_number(civil->year, civil->month, civil->day);
    date->nanos = ((civil->hour * 60 + civil->minute) * 60 + civil->second) * MW_NANOS_PER_SECOND + civil->nanosecond;
    return true;
}

mw_status mw_civil_fault(const mw_civil *civil, mw_error *error)
{
    if (civil->year < 1 || civil->year > MW_LAST_YEAR)
        return mw_row_error(error, "years run from 1 to %d", MW_LAST_YEAR);
    if (civil->month < 1 || civil->month > MW_MONTHS)
        return mw_row_error(error, "months run from 1 to %d", MW_MONTHS);
    if (!mw_day_exists(civil->year, civil->month, civil->day))
        return mw_row_error(error, "%s %d has days 1 to %d", mw_month_names[civil->month - 1], civil->year,
                            mw_days_in_month(civil->year, civil->month));
    if ((unsigned)civil->nanosecond >= MW_NANOS_PER_SECOND)
        return mw_row_error(error, "a fraction of a second runs from 0 to below 1 second");
    return mw_row_error(error, "times run from 00:00:00 to 23:59:59");
}

int mw_date_weekday(mw_date date)
{
    return (int)((date.day + 1) % MW_WEEKDAYS);
}

mw_date mw_date_now(void)
{
    enum { TM_FIRST_YEAR = 1900, NANOS_PER_MICROSECOND = 1000 };
    struct timespec now;
    struct tm local;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_nsec -= now.tv_nsec % NANOS_PER_MICROSECOND; /* so that a database's TIMESTAMP holds it */
    localtime_r(&now.tv_sec, &local);
    int seconds = (local.tm_hour * 60 + local.tm_min) * 60 + MW_MIN(local.tm_sec, 59);
    return (mw_date){.day = mw_day_number(local.tm_year + TM_FIRST_YEAR, local.tm_mon + 1, local.tm_mday),
                     .nanos = seconds * MW_NANOS_PER_SECOND + now.tv_nsec};
}

static int month_number(const mw_civil *civil)
{
    return civil->year * MW_MONTHS + civil->month - 1;
}

static bool add_months(mw_date date, mw_int128 count, mw_date *out)
{
    mw_civil civil = mw_civil_day(date.day);
    mw_int128 months = month_number(&civil) + count;
    if (months < MW_MONTHS || months >= (MW_LAST_YEAR + 1) * MW_MONTHS)
        return false;
    int year = (int)months / MW_MONTHS, month = (int)months % MW_MONTHS + 1, last = mw_days_in_month(year, month);
    *out = (mw_date){.day = mw_day_number(year, month, MW_MIN(civil.day, last)), .nanos = date.nanos};
    return true;
}

bool mw_date_add(mw_date date, mw_date_part part, int64_t count, mw_date *out)
{
    if (part <= MW_MONTH)
        return add_months(date, (mw_int128)count * (part == MW_YEAR ? MW_MONTHS : 1), out);
    int64_t unit = mw_date_part_nanos(part), per_day = MW_NANOS_PER_DAY / unit;
    int64_t nanos = date.nanos + count % per_day * unit, carry = (nanos >= MW_NANOS_PER_DAY) - (nanos < 0);
    mw_int128 day = (mw_int128)date.day + count / per_day + carry;
    if (day < 0 || day > MW_LAST_DAY)
        return false;
    *out = (mw_date){.day = (int64_t)day, .nanos = nanos - carry * MW_NANOS_PER_DAY};
    return true;
}

mw_date mw_date_truncate(mw_date date, mw_date_part part)
{
    if (part >= MW_DAY)
        return (mw_date){.day = date.day, .nanos = date.nanos - date.nanos % mw_date_part_nanos(part)};
    mw_civil civil = mw_civil_day(date.day);
    return (mw_date){.day = mw_day_number(civil.year, part == MW_YEAR ? 1 : civil.month, 1)};
}

static bool reaches_half(mw_date date, mw_date_part part)
{
    enum { JULY = 7, MID_MONTH = 16 };
    if (part == MW_YEAR)
        return mw_civil_day(date.day).month >= JULY;
    if (part == MW_MONTH)
        return mw_civil_day(date.day).day >= MID_MONTH;
    return date.nanos % mw_date_part_nanos(part) * 2 >= mw_date_part_nanos(part);
}

bool mw_date_round(mw_date date, mw_date_part part, mw_date *out)
{
    return mw_date_add(mw_date_truncate(date, part), part, reaches_half(date, part), out);
}

/* Whole microseconds are divided as doubles, which rounds once, and as the SQL engines can. */
static double ratio(mw_int128 nanos, int64_t unit)
{
    const int64_t micro = mw_date_part_nanos(MW_MICROSECOND);
    if (nanos % micro || unit % micro)
        return (double)((long double)nanos / unit);
    const int64_t micros = (int64_t)(nanos / micro), unit_micros = unit / micro;
    return (double)micros / (double)unit_micros;
}

double mw_date_difference(mw_date a, mw_date b, mw_date_part part)
{
    if (mw_date_compare(a, b) < 0)
        return -mw_date_difference(b, a, part);
    int64_t nanos = a.nanos - b.nanos;
    if (part >= MW_DAY)
        return ratio((mw_int128)(a.day - b.day) * MW_NANOS_PER_DAY + nanos, mw_date_part_nanos(part));
    mw_civil later = mw_civil_day(a.day), earlier = mw_civil_day(b.day);
    int64_t length = mw_days_in_month(later.year, later.month) * MW_NANOS_PER_DAY;
    mw_int128 months = month_number(&later) - month_number(&earlier);
    return ratio(months * length + (later.day - earlier.day) * MW_NANOS_PER_DAY + nanos,
                 part == MW_YEAR ? length * MW_MONTHS : length);
}
