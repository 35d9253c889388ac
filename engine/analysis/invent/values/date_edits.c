/* Changing some parts of a date, and keeping the rest as far as the calendar allows. */
#include "engine/analysis/invent/values/date_edits.h"

#include "engine/analysis/invent/values/text_edits.h"
#include "engine/value/dates/scan.h"
#include "engine/value/dates/tokens.h"

enum { HALF_DAY = 12, SIXTY = 60, MONTHS_IN_QUARTER = 3, NO_WEEKDAY = -1 };
enum { LONGEST_MONTH = 31, LEAP_DAY = 29, LEAP_YEAR_DAYS = 366 };

typedef struct edited_date {
    mw_civil civil;
    unsigned given; /* a bit for each mw_date_part that must stay */
    int weekday;
} edited_date;

static int *member_for(mw_civil *civil, mw_date_part part)
{
    int *members[] = {&civil->year,   &civil->month,  &civil->day,       &civil->hour,
                      &civil->minute, &civil->second, &civil->nanosecond};
    return members[MW_MIN(part, (mw_date_part)MW_MILLISECOND)];
}

static int64_t nanos_in_fraction(mw_date_part part)
{
    return part > MW_SECOND ? mw_date_part_nanos(part) : 1;
}

int64_t mw_part_of_date(mw_date date, mw_date_part part)
{
    mw_civil civil = mw_date_to_civil(date);
    return *member_for(&civil, part) / nanos_in_fraction(part);
}

static void set_part(edited_date *edited, mw_date_part part, int64_t number)
{
    static const int highest[] = {MW_LAST_YEAR, MW_MONTHS, LONGEST_MONTH, 2 * HALF_DAY - 1, SIXTY - 1, SIXTY - 1};
    int64_t unit = nanos_in_fraction(part), most = part > MW_SECOND ? MW_NANOS_PER_SECOND / unit - 1 : highest[part];
    *member_for(&edited->civil, part) = (int)(MW_MAX(MW_MIN(number, most), (int64_t)(part <= MW_DAY)) * unit);
    edited->given |= 1U << part;
}

static bool is_given(const edited_date *edited, mw_date_part part)
{
    return edited->given >> part & 1;
}

static mw_value date_of(mw_civil civil)
{
    mw_date date;
    return mw_date_from_civil(&civil, &date) ? mw_date_value(date, MW_DATETIME) : mw_null();
}

/* The nearest in the direction of `step`, if the calendar has one. */
static int leap_year_from(int year, int step)
{
    while (year > 1 && year < MW_LAST_YEAR && !mw_day_exists(year, 2, LEAP_DAY))
        year += step;
    return year;
}

static edited_date present_date(const mw_guesser *guesser)
{
    return (edited_date){.civil = mw_date_to_civil(mw_operand_or_ordinary(guesser, guesser->index).date),
                         .weekday = NO_WEEKDAY};
}

/* Where the month lacks the day, each part gives way in turn. Returns the date that is nearest. */
static mw_value offer_edited(const mw_guesser *guesser, const edited_date *edited)
{
    mw_civil civil = edited->civil, leap = civil, later = civil, shorter = civil;
    shorter.day = MW_MIN(civil.day, mw_days_in_month(civil.year, civil.month));
    mw_value date = date_of(shorter);
    if (edited->weekday != NO_WEEKDAY && !is_given(edited, MW_DAY)) {
        int ahead = (edited->weekday - mw_date_weekday(date.date) + MW_WEEKDAYS) % MW_WEEKDAYS;
        int first = shorter.day + ahead > mw_days_in_month(civil.year, civil.month) ? ahead - MW_WEEKDAYS : ahead;
        mw_offer(guesser, mw_date_moved(date, MW_DAY, first));
        mw_offer(guesser, mw_date_moved(date, MW_DAY, first == ahead ? ahead - MW_WEEKDAYS : ahead));
        return mw_date_moved(date, MW_DAY, first);
    }
    if (shorter.day != civil.day) {
        later.month++;
        if (!is_given(edited, MW_DAY))
            mw_offer(guesser, date);
        /* Even a year that is given may be only a bound. */
        for (int step = -1; step <= 1; step += 2) {
            leap.year = leap_year_from(civil.year, step);
            mw_offer(guesser, date_of(leap));
        }
        if (!is_given(edited, MW_MONTH))
            mw_offer(guesser, date_of(later));
    }
    mw_offer(guesser, date);
    return date;
}

void mw_offer_with_part(const mw_guesser *guesser, mw_date_part part, int64_t number)
{
    edited_date edited = present_date(guesser);
    set_part(&edited, part, number);
    offer_edited(guesser, &edited);
}

static void set_day_number(edited_date *edited, int64_t day)
{
    mw_civil civil = mw_civil_day(MW_MAX(MW_MIN(day, (int64_t)MW_LAST_DAY), 0));
    edited->civil.year = civil.year;
    set_part(edited, MW_MONTH, civil.month);
    set_part(edited, MW_DAY, civil.day);
}

/* The year nearest to the present one that ends in these digits. */
static int year_ending_in(int present, int digits, int width)
{
    int span = (int)mw_powers_of_ten[width], year = present - present % span + digits;
    return span > MW_LAST_YEAR ? digits : year - present > span / 2 ? year - span : year;
}

static void set_token(edited_date *edited, const mw_date_token *token, int number)
{
    mw_civil *civil = &edited->civil;
    int64_t new_year = mw_day_number(civil->year, 1, 1);
    switch (token->kind) {
    case MW_TOKEN_YEAR:
    case MW_TOKEN_NEAR_YEAR:
        set_part(edited, MW_YEAR, year_ending_in(civil->year, number, token->width));
        break;
    case MW_TOKEN_MONTH:
        set_part(edited, MW_MONTH, number);
        break;
    case MW_TOKEN_DAY:
        set_part(edited, MW_DAY, number);
        break;
    case MW_TOKEN_DAY_OF_YEAR:
        if (number == LEAP_YEAR_DAYS && !is_given(edited, MW_YEAR))
            new_year = mw_day_number(leap_year_from(civil->year, -1), 1, 1);
        set_day_number(edited, new_year + number - 1);
        break;
    case MW_TOKEN_JULIAN:
        set_day_number(edited, number - MW_JULIAN_OF_DAY_0);
        break;
    case MW_TOKEN_WEEKDAY:
        edited->weekday = MW_MAX(MW_MIN(number, MW_WEEKDAYS), 1) - 1;
        break;
    case MW_TOKEN_QUARTER:
        set_part(edited, MW_MONTH, (number - 1) * MONTHS_IN_QUARTER + (civil->month - 1) % MONTHS_IN_QUARTER + 1);
        break;
    case MW_TOKEN_WEEK_OF_MONTH:
        set_part(edited, MW_DAY, (number - 1) * MW_WEEKDAYS + 1);
        break;
    case MW_TOKEN_WEEK_OF_YEAR:
        set_day_number(edited, new_year + (number - 1) * MW_WEEKDAYS);
        break;
    case MW_TOKEN_HOUR_24:
        set_part(edited, MW_HOUR, number);
        break;
    case MW_TOKEN_HOUR_12:
        set_part(edited, MW_HOUR, civil->hour / HALF_DAY * HALF_DAY + number % HALF_DAY);
        break;
    case MW_TOKEN_MINUTE:
        set_part(edited, MW_MINUTE, number);
        break;
    case MW_TOKEN_SECOND:
        set_part(edited, MW_SECOND, number);
        break;
    case MW_TOKEN_SECOND_OF_DAY:
        set_part(edited, MW_HOUR, number / SIXTY / SIXTY);
        set_part(edited, MW_MINUTE, number / SIXTY % SIXTY);
        set_part(edited, MW_SECOND, number % SIXTY);
        break;
    default:
        set_part(edited, MW_NANOSECOND, number * (int64_t)mw_powers_of_ten[MW_FRACTION_DIGITS - token->width]);
    }
}

static bool scan_weekday(mw_str *text, int *weekday)
{
    for (int day = 0; day < MW_WEEKDAYS; day++)
        if (mw_scan_word(text, mw_str_of(mw_weekday_names[day])) ||
            mw_scan_word(text, (mw_str){mw_weekday_names[day], MW_SHORT_NAME_SIZE})) {
            *weekday = day;
            return true;
        }
    return false;
}

static bool read_part(edited_date *edited, const mw_date_token *token, mw_str *text)
{
    int number = 0;
    bool is_afternoon = false;
    if (mw_token_is_fixed(token->kind)) {
        mw_scan_skip(text, MW_MIN(token->text.size, text->size));
    } else if (token->kind == MW_TOKEN_WEEKDAY_NAME) {
        return scan_weekday(text, &edited->weekday);
    } else if (token->kind == MW_TOKEN_MONTH_NAME && mw_scan_month(text, &number)) {
        set_part(edited, MW_MONTH, number);
    } else if (token->kind == MW_TOKEN_MERIDIAN && mw_scan_meridian(text, &is_afternoon)) {
        set_part(edited, MW_HOUR, edited->civil.hour % HALF_DAY + is_afternoon * HALF_DAY);
    } else if (mw_token_is_digits(token->kind) && mw_scan_digits(text, token->width, &number)) {
        set_token(edited, token, number);
    } else {
        return false;
    }
    return true;
}

void mw_offer_date_written_as(const mw_guesser *guesser, mw_str text, const mw_date_format *format)
{
    edited_date edited = present_date(guesser);
    /* Text that was made from a number has lost the zeros in front. */
    if (text.size + 1 == format->width && format->tokens.items[0].is_packed)
        text = mw_text_joined(guesser->arena, mw_str_of("0"), text, mw_str_of(""));
    MW_EACH (token, &format->tokens)
        if (!read_part(&edited, token, &text))
            break;
    mw_value date = offer_edited(guesser, &edited);
    mw_date_part part = MW_MIN(mw_smallest_part(format), guesser->type == MW_DATE ? MW_DAY : MW_SECOND);
    mw_offer(guesser, mw_date_moved(date, part, 1));
    mw_offer(guesser, mw_date_moved(date, part, -1));
}

mw_date_part mw_smallest_part(const mw_date_format *format)
{
    static const mw_date_part parts[MW_TOKEN_KINDS] = {
        [MW_TOKEN_MONTH] = MW_MONTH,       [MW_TOKEN_MONTH_NAME] = MW_MONTH,
        [MW_TOKEN_QUARTER] = MW_MONTH,     [MW_TOKEN_DAY] = MW_DAY,
        [MW_TOKEN_DAY_OF_YEAR] = MW_DAY,   [MW_TOKEN_JULIAN] = MW_DAY,
        [MW_TOKEN_WEEKDAY] = MW_DAY,       [MW_TOKEN_WEEKDAY_NAME] = MW_DAY,
        [MW_TOKEN_WEEK_OF_MONTH] = MW_DAY, [MW_TOKEN_WEEK_OF_YEAR] = MW_DAY,
        [MW_TOKEN_HOUR_24] = MW_HOUR,      [MW_TOKEN_HOUR_12] = MW_HOUR,
        [MW_TOKEN_MERIDIAN] = MW_HOUR,     [MW_TOKEN_MINUTE] = MW_MINUTE,
        [MW_TOKEN_SECOND] = MW_SECOND,     [MW_TOKEN_SECOND_OF_DAY] = MW_SECOND,
        [MW_TOKEN_FRACTION] = MW_SECOND};
    mw_date_part smallest = MW_YEAR;
    MW_EACH (token, &format->tokens)
        smallest = MW_MAX(smallest, parts[token->kind]);
    return smallest;
}
