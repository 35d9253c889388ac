#include "engine/analysis/profile/histogram.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/digits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The widest step of each unit brings so many fine bins down to MW_MOST_BUCKETS. */
enum { WIDEST_SPAN = 192, STEP_COUNT = 6 };
enum { SECONDS, MINUTES, HOURS, DAYS, MONTHS, YEARS, DECADES, CENTURIES };
enum { FINEST_DOUBLE = -300, DOUBLE_DIGITS = 15, EXACT_DOUBLE_POWER = 22 };

static const int64_t nanos_in[] = {[SECONDS] = MW_NANOS_PER_SECOND,
                                   [MINUTES] = MW_NANOS_PER_MINUTE,
                                   [HOURS] = MW_NANOS_PER_HOUR,
                                   [DAYS] = MW_NANOS_PER_DAY};
static const int months_in[] = {
    [MONTHS] = 1, [YEARS] = MW_MONTHS, [DECADES] = 10 * MW_MONTHS, [CENTURIES] = 100 * MW_MONTHS};

static mw_int128 divide_down(mw_int128 number, mw_int128 divisor)
{
    if (MW_LIKELY(((mw_uint128)number | (mw_uint128)divisor) >> 64 == 0))
        return (uint64_t)number / (uint64_t)divisor;
    return number / divisor - (number % divisor < 0);
}

static int64_t date_bin(mw_date date, int level)
{
    if (level <= DAYS)
        return date.day * (MW_NANOS_PER_DAY / nanos_in[level]) + date.nanos / nanos_in[level];
    mw_civil civil = mw_civil_day(date.day);
    return (civil.year * MW_MONTHS + civil.month - 1) / months_in[level];
}

static mw_date date_edge(int64_t bin, int level)
{
    if (level <= DAYS) {
        int64_t in_a_day = MW_NANOS_PER_DAY / nanos_in[level];
        return (mw_date){.day = bin / in_a_day, .nanos = bin % in_a_day * nanos_in[level]};
    }
    int months = MW_MAX((int)bin * months_in[level], MW_MONTHS); /* there is no year 0 */
    return (mw_date){.day = mw_day_number(months / MW_MONTHS, months % MW_MONTHS + 1, 1)};
}

/* The double that a file's number of these digits is read as. With an exact power, one operation rounds as reading
 * does. */
static double double_edge(int64_t bin, int level)
{
    if (MW_LIKELY(abs(level) <= EXACT_DOUBLE_POWER)) {
        double power = (double)mw_powers_of_ten[abs(level)];
        return level < 0 ? (double)bin / power : (double)bin * power;
    }
    char text[sizeof "-9223372036854775808e-2147483648"];
    snprintf(text, sizeof text, "%" PRId64 "e%d", bin, level);
    return strtod(text, NULL);
}

static bool double_bin(double real, int level, mw_int128 *bin)
{
    *bin = 0;
    if (real == 0)
        return true;
    double scaled = floor(real / double_edge(1, level));
    if (fabs(scaled) >= double_edge(1, DOUBLE_DIGITS))
        return false;
    int64_t near = (int64_t)scaled;
    *bin = near + (real >= double_edge(near + 1, level)) - (real < double_edge(near, level));
    return true;
}

static bool decimal_bin(mw_int128 digits, int exponent, mw_int128 *bin)
{
    if (exponent <= 0) {
        bool fits = !digits || mw_digit_count(mw_magnitude(digits)) - exponent < MW_DECIMAL_DIGITS;
        *bin = fits ? digits * (mw_int128)mw_powers_of_ten[-exponent] : 0;
        return fits;
    }
    *bin = exponent > MW_DECIMAL_DIGITS ? -(digits < 0) : divide_down(digits, (mw_int128)mw_powers_of_ten[exponent]);
    return true;
}

/* False when the bins are too fine to number the value's. */
static bool find_bin(const mw_value *value, int level, mw_int128 *bin)
{
    if (value->type == MW_INTEGER)
        return decimal_bin(value->integer, level, bin);
    if (value->type == MW_DECIMAL)
        return decimal_bin(value->digits, level + value->scale, bin);
    if (value->type == MW_DOUBLE)
        return double_bin(value->real, level, bin);
    *bin = date_bin(value->date, level);
    return true;
}

static mw_value edge_of(const mw_histogram *histogram, mw_int128 bin)
{
    int level = histogram->level;
    if (mw_type_is_date(histogram->type))
        return mw_date_value(date_edge((int64_t)bin, level), histogram->type);
    if (histogram->type == MW_DOUBLE)
        return mw_double(double_edge((int64_t)bin, level));
    for (; level < 0 && bin % 10 == 0; level++)
        bin /= 10;
    mw_int128 digits = level > 0 ? bin * (mw_int128)mw_powers_of_ten[level] : bin;
    return histogram->type == MW_INTEGER ? mw_integer((int64_t)digits) : mw_decimal(digits, MW_MAX(-level, 0));
}

static size_t place_of(mw_int128 bin)
{
    return (size_t)bin % MW_FINE_BINS;
}

static mw_int128 wider_bin(const mw_histogram *histogram, mw_int128 bin)
{
    return mw_type_is_date(histogram->type) ? date_bin(date_edge((int64_t)bin, histogram->level), histogram->level + 1)
                                            : divide_down(bin, 10);
}

static void widen(mw_histogram *histogram)
{
    mw_histogram wider = {.type = histogram->type,
                          .level = histogram->level + 1,
                          .lowest = wider_bin(histogram, histogram->lowest),
                          .highest = wider_bin(histogram, histogram->highest)};
    for (mw_int128 bin = histogram->lowest; bin <= histogram->highest; bin++)
        wider.counts[place_of(wider_bin(histogram, bin))] += histogram->counts[place_of(bin)];
    *histogram = wider;
}

static void start(mw_histogram *histogram, const mw_value *first)
{
    static const int finest[] = {[MW_INTEGER] = 0,
                                 [MW_DECIMAL] = -MW_DECIMAL_DIGITS,
                                 [MW_DOUBLE] = FINEST_DOUBLE,
                                 [MW_DATE] = DAYS,
                                 [MW_DATETIME] = SECONDS};
    histogram->type = first->type;
    histogram->level = finest[first->type];
    while (!find_bin(first, histogram->level, &histogram->lowest))
        histogram->level++;
    histogram->highest = histogram->lowest;
}

void mw_histogram_add(mw_histogram *histogram, const mw_value *value)
{
    if (MW_UNLIKELY(histogram->type == MW_NULL))
        start(histogram, value);
    mw_int128 bin = 0;
    while (MW_UNLIKELY(!find_bin(value, histogram->level, &bin) || bin - histogram->lowest >= WIDEST_SPAN ||
                       histogram->highest - bin >= WIDEST_SPAN))
        widen(histogram);
    histogram->lowest = MW_MIN(histogram->lowest, bin);
    histogram->highest = MW_MAX(histogram->highest, bin);
    histogram->counts[place_of(bin)]++;
}

/* How many fine bins make a bucket. */
static int choose_step(const mw_histogram *histogram)
{
    static const int of_numbers[STEP_COUNT] = {1, 2, 5, 10, 20, 50};
    static const int of_times[YEARS][STEP_COUNT] = {[SECONDS] = {1, 2, 5, 10, 15, 30},
                                                    [MINUTES] = {1, 2, 5, 10, 15, 30},
                                                    [HOURS] = {1, 2, 3, 6, 12, 24},
                                                    [DAYS] = {1, 2, 2, 7, 14, 28},
                                                    [MONTHS] = {1, 2, 3, 6, 12, 24}};
    bool is_time = mw_type_is_date(histogram->type) && histogram->level < YEARS;
    const int *step = is_time ? of_times[histogram->level] : of_numbers;
    while (divide_down(histogram->highest, *step) - divide_down(histogram->lowest, *step) >= MW_MOST_BUCKETS)
        step++;
    return *step;
}

size_t mw_histogram_buckets(const mw_histogram *histogram, const mw_value *least, mw_bucket *buckets)
{
    if (histogram->type == MW_NULL)
        return 0;
    int step = choose_step(histogram);
    size_t count = 1;
    buckets[0] = (mw_bucket){.from = *least};
    for (mw_int128 bin = histogram->lowest; bin <= histogram->highest; bin++) {
        if (bin != histogram->lowest && bin % step == 0)
            buckets[count++] = (mw_bucket){.from = edge_of(histogram, bin)};
        buckets[count - 1].count += histogram->counts[place_of(bin)];
    }
    return count;
}
