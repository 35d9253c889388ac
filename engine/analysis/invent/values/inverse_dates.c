/* Working back through the functions of dates and time zones. */
#include "engine/analysis/invent/values/date_edits.h"
#include "engine/analysis/proof/meaning/parts.h"
#include "engine/expr/functions/date_parts.h"
#include "engine/value/numbers/arithmetic.h"

#include <math.h>
#include <stdlib.h>

static mw_date_part part_at(const mw_guesser *guesser, size_t index)
{
    const mw_date_part *part = mw_date_part_named(mw_text_operand(guesser, index, "DD"));
    return part ? *part : MW_DAY;
}

/* True if the operand that may change names a part. */
static bool offer_part_names(const mw_guesser *guesser)
{
    static const char *const names[] = {"DD", "MM", "YYYY", "HH", "MI", "SS"};
    for (size_t i = 0; i < MW_COUNT(names); i++)
        mw_offer_text(guesser, mw_str_of(names[i]));
    return guesser->type == MW_STRING;
}

/* A fraction of a part is taken in a smaller one. */
static mw_value moved_by(mw_value date, mw_date_part part, double count)
{
    enum { DAYS_IN_MONTH = 30 };
    double whole = trunc(count), fraction = count - whole;
    date = mw_date_moved(date, part, mw_nearest_whole(&(mw_value){.type = MW_DOUBLE, .real = whole}));
    if (part == MW_YEAR)
        return moved_by(date, MW_MONTH, fraction * MW_MONTHS);
    if (part == MW_MONTH)
        return mw_date_moved(date, MW_DAY, llround(fraction * DAYS_IN_MONTH));
    return mw_date_moved(date, MW_SECOND, llround(fraction * (double)mw_date_part_nanos(part) / MW_NANOS_PER_SECOND));
}

static void add_to_date(const mw_guesser *guesser)
{
    mw_date_part part = part_at(guesser, 1);
    mw_value start = mw_operand_or_ordinary(guesser, 0);
    if (offer_part_names(guesser) || mw_is_null(&start))
        return;
    if (guesser->index == 2) {
        mw_offer(guesser, mw_double(mw_date_difference(guesser->wanted.date, start.date, part)));
        return;
    }
    start = mw_date_moved(guesser->wanted, part, -mw_whole_operand(guesser, 2, 1));
    mw_offer(guesser, start);
    /* Months differ in length, so some days cannot be reached. */
    if (part <= MW_MONTH)
        mw_offer_neighbours(guesser, start);
}

static void date_diff(const mw_guesser *guesser)
{
    if (offer_part_names(guesser))
        return;
    mw_date_part part = part_at(guesser, 2);
    mw_value other = mw_operand_or_ordinary(guesser, 1 - guesser->index);
    double count = mw_to_double(&guesser->wanted) * (guesser->index ? -1 : 1);
    mw_value exact = moved_by(other, part, count);
    mw_offer(guesser, exact);
    mw_offer(guesser, moved_by(other, part, floor(count)));
    mw_offer(guesser, moved_by(other, part, ceil(count)));
    mw_offer_neighbours(guesser, exact);
}

static void date_compare(const mw_guesser *guesser)
{
    double order = mw_to_double(&guesser->wanted) * (guesser->index ? -1 : 1);
    mw_value other = mw_operand_or_ordinary(guesser, 1 - guesser->index);
    mw_offer(guesser, mw_date_moved(other, MW_DAY, (order > 0) - (order < 0)));
    mw_offer(guesser, mw_date_moved(other, MW_MONTH, (order > 0) - (order < 0)));
}

static void get_date_part(const mw_guesser *guesser)
{
    if (!offer_part_names(guesser))
        mw_offer_with_part(guesser, part_at(guesser, 1), mw_nearest_whole(&guesser->wanted));
}

static void set_date_part(const mw_guesser *guesser)
{
    mw_date_part part = part_at(guesser, 1);
    if (offer_part_names(guesser))
        return;
    mw_offer(guesser, guesser->wanted);
    mw_offer(guesser, mw_integer(mw_part_of_date(guesser->wanted.date, part)));
}

static mw_date_part part_made_by(size_t index)
{
    return index <= MW_SECOND ? (mw_date_part)index : MW_NANOSECOND;
}

static void make_date_time(const mw_guesser *guesser)
{
    mw_value number = mw_integer(mw_part_of_date(guesser->wanted.date, part_made_by(guesser->index)));
    mw_offer(guesser, number);
    mw_offer_neighbours(guesser, number);
}

static void last_day(const mw_guesser *guesser)
{
    mw_offer(guesser, guesser->wanted);
    mw_offer(guesser, mw_date_moved(guesser->wanted, MW_MONTH, -1));
    mw_offer(guesser, mw_date_moved(guesser->wanted, MW_DAY, -1));
}

/* ROUND and TRUNC. */
static void rounding(const mw_guesser *guesser)
{
    if (offer_part_names(guesser))
        return;
    mw_date_part part = part_at(guesser, 1);
    mw_value start = mw_date_value(mw_date_truncate(guesser->wanted.date, part), MW_DATETIME);
    mw_value now = mw_result_with(guesser, guesser->present);
    /* What is rounded off may matter elsewhere. */
    if (!mw_is_null(&now) && part <= MW_SECOND)
        mw_offer(guesser,
                 mw_date_moved(guesser->present, part, llround(mw_date_difference(start.date, now.date, part))));
    mw_offer(guesser, guesser->wanted);
    if (mw_date_compare(start.date, guesser->wanted.date))
        mw_offer(guesser, mw_date_moved(start, part, 1));
    if (part < MW_SECOND)
        mw_offer(guesser, mw_date_moved(start, part + 1, 1));
}

static void accept_zone(const mw_guesser *guesser)
{
    enum { CHOICE = 3 };
    mw_offer_text(guesser, mw_str_of(guesser->index == CHOICE ? "earlier" : "UTC"));
    if (mw_type_is_date(guesser->type))
        mw_offer(guesser, mw_date_moved(guesser->present, MW_DAY, 1));
}

/* The zones differ by about as much at the wanted time as at the one that gives it. */
static void change_zone(const mw_guesser *guesser)
{
    if (!mw_type_is_date(guesser->type)) {
        accept_zone(guesser);
        return;
    }
    mw_value there = mw_result_with(guesser, guesser->wanted);
    if (!mw_is_null(&there))
        mw_offer(guesser,
                 moved_by(guesser->wanted, MW_SECOND, mw_date_difference(guesser->wanted.date, there.date, MW_SECOND)));
}

static void accept_part_name(const mw_guesser *guesser)
{
    offer_part_names(guesser);
}

static void offer_usual_number(const mw_guesser *guesser, mw_date_part part)
{
    enum { A_LEAP_YEAR = 2024, SHORTEST_MONTH = 28 };
    int64_t present = llabs(mw_whole_operand(guesser, guesser->index, 0));
    mw_offer(guesser,
             mw_integer(part == MW_YEAR ? A_LEAP_YEAR : present % (part == MW_DAY ? SHORTEST_MONTH : MW_MONTHS) + 1));
    if (part != MW_YEAR)
        mw_offer(guesser, mw_integer(1));
}

static void accept_change(const mw_guesser *guesser)
{
    if (offer_part_names(guesser))
        return;
    if (guesser->index == 0)
        mw_offer(guesser, mw_ordinary_value(MW_DATE));
    else
        offer_usual_number(guesser, mw_is_call_of(guesser->expr, "ADD_TO_DATE") ? MW_DAY : part_at(guesser, 1));
}

static void accept_made_part(const mw_guesser *guesser)
{
    offer_usual_number(guesser, part_made_by(guesser->index));
}

const mw_inverse mw_date_inverses[] = {
    {.name = "ADD_TO_DATE", .guess = add_to_date, .accept = accept_change},
    {.name = "DATE_DIFF", .guess = date_diff, .accept = accept_part_name},
    {.name = "DATE_COMPARE", .guess = date_compare},
    {.name = "GET_DATE_PART", .guess = get_date_part, .accept = accept_part_name},
    {.name = "SET_DATE_PART", .guess = set_date_part, .accept = accept_change},
    {.name = "MAKE_DATE_TIME", .guess = make_date_time, .accept = accept_made_part},
    {.name = "LAST_DAY", .guess = last_day},
    {.name = "ROUND", .guess = rounding, .accept = accept_part_name},
    {.name = "TRUNC", .guess = rounding, .accept = accept_part_name},
    {.name = "CONVERT_TIMEZONE", .guess = change_zone, .accept = accept_zone},
    {.name = "TO_UTC", .guess = change_zone},
    {0},
};
