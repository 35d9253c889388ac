/* The domains of integers, decimals and doubles. */
#include "engine/analysis/proof/logic/domain.h"

#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"

#include <math.h>

static bool has_fixed_scale(const mw_domain *domain)
{
    return domain->type.type == MW_INTEGER || domain->type.has_scale;
}

static int most_places(const mw_domain *domain)
{
    return domain->type.type == MW_INTEGER ? 0 : domain->type.has_scale ? domain->type.scale : MW_DECIMAL_DIGITS;
}

/* Marks the least decimal of this scale whose order with the cut is at least `order`. */
static void mark_edge(mw_domain *domain, const mw_cut *cut, int scale, int order)
{
    bool is_integer = domain->type.type == MW_INTEGER;
    mw_int128 high = is_integer ? INT64_MAX : (mw_int128)mw_powers_of_ten[MW_DECIMAL_DIGITS] - 1;
    mw_int128 low = is_integer ? INT64_MIN : -high;
    while (low < high) {
        mw_int128 middle = low + (mw_int128)(((mw_uint128)high - (mw_uint128)low) / 2);
        mw_value value = mw_decimal(middle, scale);
        if (mw_cut_order(&value, cut) >= order)
            high = middle;
        else
            low = middle + 1;
    }
    mw_example_rank rank = has_fixed_scale(domain) ? MW_ROUND : MW_ODD;
    mw_domain_mark(
        domain, (mw_point){.value = mw_decimal(low, scale), .rank = rank, .is_other = cut->is_hint, .is_alone = true});
}

/* Many decimals round to one double, so a comparison with it changes at the two ends of that run. */
static void mark_double(mw_domain *domain, const mw_cut *cut)
{
    mw_value real = mw_widen(&cut->value, MW_DOUBLE), written;
    mw_numeral numeral = mw_real_shortest(real.real);
    bool rounded = false;
    if (mw_numeral_to_decimal(&numeral, MW_DECIMAL_DIGITS, MW_HALF_AWAY, &written, &rounded))
        mw_domain_mark_cut(domain, cut, written);
    /* With no scale, the places that are left differ on the two sides of a power of ten. */
    int spread = !has_fixed_scale(domain);
    int whole_digits = fabs(real.real) < 1 ? 0 : (int)log10(fabs(real.real)) + 1;
    int places = spread ? MW_DECIMAL_DIGITS - whole_digits : most_places(domain);
    for (int scale = MW_MAX(places - spread, 0); scale <= MW_MIN(places + spread, MW_DECIMAL_DIGITS); scale++) {
        mark_edge(domain, cut, scale, 0);
        mark_edge(domain, cut, scale, 1);
    }
}

static void mark_exact(mw_domain *domain, const mw_cuts *cuts)
{
    MW_EACH (cut, cuts) {
        if (cut->as_double || cut->value.type == MW_DOUBLE)
            mark_double(domain, cut);
        else
            mw_domain_mark_cut(domain, cut, mw_as_decimal(&cut->value));
    }
}

static bool holds_exact(const mw_domain *domain, mw_value *value)
{
    bool rounded = false;
    if (has_fixed_scale(domain) && (!mw_decimal_rescale(value, most_places(domain), &rounded) || rounded))
        return false;
    if (!mw_decimal_fits(value, &domain->type))
        return false;
    if (domain->type.type == MW_DECIMAL)
        return true;
    mw_int128 whole = value->digits;
    *value = mw_integer((int64_t)whole);
    return value->integer == whole;
}

static mw_example_rank rank_of(int places)
{
    enum { CENTS = 2 };
    return places == 0 ? MW_ROUND : places <= CENTS ? MW_NEARBY : MW_ODD;
}

/* Offers the next number with so many places above or below `near`. */
static bool offer_exact(const mw_domain *domain, mw_gap gap, const mw_value *near, int places, int direction,
                        mw_point *point)
{
    mw_value step = mw_decimal(direction, places), next;
    return near && mw_decimal_round(near, places, direction > 0 ? MW_DOWNWARDS : MW_UPWARDS, &next) &&
           mw_decimal_add(&next, &step, &next) &&
           mw_domain_offer(domain, gap, (mw_point){.value = next, .rank = rank_of(places)}, point);
}

static bool pick_exact(const mw_domain *domain, mw_gap gap, mw_point *point)
{
    for (int places = 0; places <= most_places(domain); places++)
        if (offer_exact(domain, gap, gap.low, places, 1, point) ||
            offer_exact(domain, gap, gap.high, places, -1, point))
            return true;
    return mw_domain_offer(domain, gap, (mw_point){.value = mw_decimal(0, 0), .rank = MW_ROUND}, point);
}

const mw_domain_family mw_exact_domain = {.mark = mark_exact, .holds = holds_exact, .pick = pick_exact};

static void mark_real(mw_domain *domain, const mw_cuts *cuts)
{
    MW_EACH (cut, cuts)
        mw_domain_mark_cut(domain, cut, mw_widen(&cut->value, MW_DOUBLE));
}

static bool holds_real(const mw_domain *domain, mw_value *value)
{
    (void)domain;
    return isfinite(value->real);
}

static bool offer_real(const mw_domain *domain, mw_gap gap, double real, mw_example_rank rank, mw_point *point)
{
    return mw_domain_offer(domain, gap, (mw_point){.value = mw_double(real), .rank = rank}, point);
}

static bool pick_real(const mw_domain *domain, mw_gap gap, mw_point *point)
{
    for (int places = 0; places <= MW_REAL_DIGITS; places++) {
        double unit = mw_real_powers_of_ten[places];
        if ((gap.low && offer_real(domain, gap, (floor(gap.low->real * unit) + 1) / unit, rank_of(places), point)) ||
            (gap.high && offer_real(domain, gap, (ceil(gap.high->real * unit) - 1) / unit, rank_of(places), point)))
            return true;
    }
    return offer_real(domain, gap, 0, MW_ROUND, point) ||
           (gap.low && offer_real(domain, gap, nextafter(gap.low->real, INFINITY), MW_ODD, point)) ||
           (gap.high && offer_real(domain, gap, nextafter(gap.high->real, -INFINITY), MW_ODD, point));
}

const mw_domain_family mw_real_domain = {.mark = mark_real, .holds = holds_real, .pick = pick_real};
