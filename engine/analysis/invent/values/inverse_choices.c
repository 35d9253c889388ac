/* Working back through the functions that test a value, choose among values, or pass one on. */
#include "engine/analysis/invent/values/guesser.h"
#include "engine/analysis/invent/values/text_edits.h"
#include "engine/expr/functions/letters.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

#include <math.h>

static size_t value_count(const mw_guesser *guesser)
{
    return guesser->count - mw_has_case_flag(guesser->expr);
}

/* True if the operand that may change is the case flag. */
static bool offer_case_flags(const mw_guesser *guesser)
{
    if (guesser->index < value_count(guesser))
        return false;
    mw_offer(guesser, mw_integer(0));
    mw_offer(guesser, mw_integer(1));
    return true;
}

static bool is_listed(const mw_guesser *guesser, const mw_value *value)
{
    size_t count = value_count(guesser);
    bool ignores_case = value->type == MW_STRING && mw_whole_operand(guesser, count, 1) == 0;
    for (const mw_value *item = guesser->operands + 1; item < guesser->operands + count; item++)
        if (!mw_is_null(item) &&
            (ignores_case ? mw_compare_caseless(item->text, value->text) : mw_value_compare(item, value)) == 0)
            return true;
    return false;
}

static void offer_if_unlisted(const mw_guesser *guesser, mw_value value)
{
    if (!mw_is_null(&value) && !is_listed(guesser, &value))
        mw_offer(guesser, value);
}

/* Values like the items, so that they fit where those do. */
static void offer_unlisted(const mw_guesser *guesser)
{
    enum { FURTHEST = 13 };
    offer_if_unlisted(guesser, guesser->present);
    const mw_value near[] = {mw_operand_or_ordinary(guesser, 0), guesser->operands[value_count(guesser) - 1]};
    for (int distance = 1; distance <= FURTHEST && guesser->guesses->count - guesser->first < 4; distance++)
        for (const mw_value *value = near; value < near + MW_COUNT(near); value++)
            for (int step = distance; step >= -distance; step -= 2 * distance)
                offer_if_unlisted(guesser, value->type == MW_STRING
                                               ? mw_string(mw_text_stepped(guesser->arena, value->text, step))
                                               : mw_stepped(*value, step));
    if (guesser->type == MW_STRING)
        offer_if_unlisted(guesser, mw_string(mw_str_of("?")));
    else
        offer_if_unlisted(guesser, mw_computed(near[1], MW_OP_MULTIPLY, mw_integer(2)));
}

/* For an item: the value that is sought, or another. */
static void offer_item(const mw_guesser *guesser, bool matches)
{
    mw_value sought = mw_operand_or_ordinary(guesser, 0);
    if (matches)
        mw_offer(guesser, sought);
    else
        mw_offer_neighbours(guesser, sought);
}

/* Of text, how many bytes differ. */
static double distance_between(const mw_value *a, const mw_value *b)
{
    if (mw_type_is_numeric(a->type))
        return fabs(mw_to_double(a) - mw_to_double(b));
    if (mw_type_is_date(a->type))
        return fabs(mw_date_difference(a->date, b->date, MW_DAY));
    size_t differences = MW_MAX(a->text.size, b->text.size);
    for (size_t i = 0; i < MW_MIN(a->text.size, b->text.size); i++)
        differences -= a->text.data[i] == b->text.data[i];
    return (double)differences;
}

/* Of a list that is too long to offer: the item most like the present value, which another condition may have shaped,
 * and then items from end to end. */
static void offer_listed(const mw_guesser *guesser)
{
    const mw_value *items = guesser->operands + 1, *present = &guesser->present, *nearest = NULL;
    size_t count = value_count(guesser) - 1, taken = count > MW_MOST_GUESSES ? MW_MOST_GUESSES - 1 : count;
    for (const mw_value *item = items; taken < count && !mw_is_null(present) && item < items + count; item++)
        if (!mw_is_null(item) && (!nearest || distance_between(item, present) < distance_between(nearest, present)))
            nearest = item;
    if (nearest)
        mw_offer(guesser, *nearest);
    for (size_t i = 0; i < taken; i++)
        mw_offer(guesser, items[i ? i * (count - 1) / (taken - 1) : 0]);
}

static void in(const mw_guesser *guesser)
{
    bool holds = mw_is_true(&guesser->wanted);
    if (offer_case_flags(guesser))
        return;
    if (guesser->index)
        offer_item(guesser, holds);
    else if (holds)
        offer_listed(guesser);
    else
        offer_unlisted(guesser);
}

static void index_of(const mw_guesser *guesser)
{
    int64_t place = mw_nearest_whole(&guesser->wanted);
    if (offer_case_flags(guesser))
        return;
    if (guesser->index)
        offer_item(guesser, place == (int64_t)guesser->index);
    else if (place < 1)
        offer_unlisted(guesser);
    else
        mw_offer(guesser, guesser->operands[MW_MIN((size_t)place, value_count(guesser) - 1)]);
}

static void extreme(const mw_guesser *guesser)
{
    if (offer_case_flags(guesser))
        return;
    mw_offer(guesser, guesser->wanted);
    mw_offer_neighbours(guesser, guesser->wanted);
}

static void is_null(const mw_guesser *guesser)
{
    if (mw_is_true(&guesser->wanted))
        mw_offer_null(guesser);
    else
        mw_offer(guesser, mw_operand_or_ordinary(guesser, 0));
}

static void pass_on(const mw_guesser *guesser)
{
    mw_offer(guesser, guesser->wanted);
}

const mw_inverse mw_choice_inverses[] = {
    {.name = "ISNULL", .guess = is_null},
    {.name = "IN", .guess = in},
    {.name = "INDEXOF", .guess = index_of},
    {.name = "GREATEST", .guess = extreme},
    {.name = "LEAST", .guess = extreme},
    {.name = "SETVARIABLE", .guess = pass_on},
    {.name = "SETMAXVARIABLE", .guess = pass_on},
    {.name = "SETMINVARIABLE", .guess = pass_on},
    {0},
};
