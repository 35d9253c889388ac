/* What the domains of all types share, and the domain of dates. */
#include "engine/analysis/proof/logic/domain.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/digits.h"
#include "engine/value/order/compare.h"

#include <math.h>
#include <stdlib.h>

static const mw_domain_family *family_of(mw_type type)
{
    if (mw_type_has_bytes(type))
        return &mw_text_domain;
    return mw_type_is_date(type) ? &mw_date_domain : type == MW_DOUBLE ? &mw_real_domain : &mw_exact_domain;
}

int mw_cut_order(const mw_value *value, const mw_cut *cut)
{
    mw_value compared = cut->as_double ? mw_widen(value, MW_DOUBLE) : *value;
    return mw_value_compare(&compared, &cut->value);
}

void mw_domain_mark(mw_domain *domain, mw_point mark)
{
    MW_PUSH(domain->arena, &domain->marks, mark);
}

static bool is_round(const mw_value *value)
{
    if (value->type == MW_DECIMAL)
        return value->digits % (mw_int128)mw_powers_of_ten[value->scale] == 0;
    if (value->type == MW_DOUBLE)
        return value->real == trunc(value->real);
    return mw_type_is_date(value->type) ? value->date.nanos == 0 : value->text.size > 0;
}

void mw_domain_mark_cut(mw_domain *domain, const mw_cut *cut, mw_value value)
{
    mw_example_rank rank = !cut->is_hint ? MW_NAMED : is_round(&value) ? MW_ROUND : MW_ODD;
    mw_domain_mark(domain, (mw_point){.value = value, .rank = rank, .is_other = cut->is_hint, .is_alone = true});
}

static int order_points(const void *left, const void *right)
{
    const mw_point *a = left, *b = right;
    int order = mw_value_compare(&a->value, &b->value);
    return order ? order : (int)a->rank - (int)b->rank;
}

void mw_domain_sort(mw_domain *domain)
{
    mw_point *marks = domain->marks.items;
    if (!domain->marks.count)
        return;
    qsort(marks, domain->marks.count, sizeof *marks, order_points);
    size_t kept = 1;
    for (size_t i = 1; i < domain->marks.count; i++) {
        if (!mw_value_same(&marks[i].value, &marks[kept - 1].value))
            marks[kept++] = marks[i];
        marks[kept - 1].is_alone |= marks[i].is_alone;
        marks[kept - 1].is_other &= marks[i].is_other;
    }
    domain->marks.count = kept;
}

bool mw_gap_contains(mw_gap gap, const mw_value *value)
{
    return (!gap.low || mw_value_compare(gap.low, value) < 0) && (!gap.high || mw_value_compare(value, gap.high) < 0);
}

bool mw_domain_offer(const mw_domain *domain, mw_gap gap, mw_point offered, mw_point *point)
{
    if (!mw_gap_contains(gap, &offered.value) || !family_of(domain->type.type)->holds(domain, &offered.value))
        return false;
    *point = offered;
    return true;
}

mw_points mw_domain_points(mw_arena *arena, mw_datatype type, const mw_cuts *cuts, int64_t *budget)
{
    mw_points points = {0};
    if (type.type == MW_NULL)
        return points;
    const mw_domain_family *family = family_of(type.type);
    mw_domain domain = {.arena = arena, .type = type};
    domain.budget = budget;
    family->mark(&domain, cuts);
    if (*budget <= 0)
        return points;
    mw_domain_sort(&domain);
    for (size_t i = 0; i <= domain.marks.count; i++) {
        const mw_point *next = i < domain.marks.count ? &domain.marks.items[i] : NULL;
        mw_gap gap = {.low = i ? &domain.marks.items[i - 1].value : NULL, .high = next ? &next->value : NULL};
        mw_point point;
        if (family->pick(&domain, gap, &point))
            MW_PUSH(arena, &points, {.value = point.value, .rank = point.rank, .is_other = true, .gap = gap});
        if (next && mw_domain_offer(&domain, (mw_gap){0}, *next, &point))
            MW_PUSH(arena, &points, point);
    }
    return points;
}

static void mark_dates(mw_domain *domain, const mw_cuts *cuts)
{
    MW_EACH (cut, cuts)
        mw_domain_mark_cut(domain, cut, cut->value);
}

static bool holds_date(const mw_domain *domain, mw_value *value)
{
    value->type = domain->type.type;
    return value->type == MW_DATETIME || value->date.nanos == 0;
}

static bool offer_date(const mw_domain *domain, mw_gap gap, const mw_value *near, mw_date_part part, int steps,
                       mw_point *point)
{
    mw_date date;
    mw_example_rank rank = part == MW_DAY ? MW_ROUND : part <= MW_SECOND ? MW_NEARBY : MW_ODD;
    return near && mw_date_add(mw_date_truncate(near->date, part), part, steps, &date) &&
           mw_domain_offer(domain, gap, (mw_point){.value = mw_date_value(date, MW_DATETIME), .rank = rank}, point);
}

static bool pick_date(const mw_domain *domain, mw_gap gap, mw_point *point)
{
    enum { ROUND_YEAR = 2000 };
    for (mw_date_part part = MW_DAY; part <= MW_NANOSECOND; part++)
        if (offer_date(domain, gap, gap.low, part, 1, point) || offer_date(domain, gap, gap.high, part, 0, point) ||
            offer_date(domain, gap, gap.high, part, -1, point))
            return true;
    mw_value any = mw_date_value((mw_date){.day = mw_day_number(ROUND_YEAR, 1, 1)}, MW_DATE);
    return mw_domain_offer(domain, gap, (mw_point){.value = any, .rank = MW_ROUND}, point);
}

const mw_domain_family mw_date_domain = {.mark = mark_dates, .holds = holds_date, .pick = pick_date};
