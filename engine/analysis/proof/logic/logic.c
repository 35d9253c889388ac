/* Building formulas. */
#include "engine/analysis/proof/logic/logic.h"

#include "engine/value/order/compare.h"

#include <stdlib.h>

/* In steps of the search, which each judge one gate. */
enum { GATE_COST = 8, CUT_COST = 200, ROUNDED_CUT_COST = 3000 };
enum { UNSET = UINT32_MAX };

struct mw_comparison {
    mw_formula formula;
    unsigned orders;
    const mw_cut *cuts;
    size_t count;
};

static mw_formula add_gate(mw_logic *logic, mw_gate gate)
{
    logic->budget -= GATE_COST + gate.part_count;
    gate.certain[0][0] = gate.certain[0][1] = gate.certain[1][0] = gate.certain[1][1] = UNSET;
    MW_PUSH(logic->arena, &logic->gates, gate);
    return 2 * (mw_formula)(logic->gates.count - 1);
}

void mw_logic_start(mw_logic *logic)
{
    add_gate(logic, (mw_gate){0}); /* MW_ALWAYS: all of nothing */
}

static void add_cut(mw_logic *logic, mw_unknown *unknown, mw_cut cut)
{
    bool is_rounded = unknown->type.type == MW_DECIMAL && cut.value.type == MW_DOUBLE;
    logic->budget -= is_rounded ? ROUNDED_CUT_COST : CUT_COST;
    MW_PUSH(logic->arena, &unknown->cuts, cut);
}

void mw_hint(mw_logic *logic, mw_unknown *unknown, mw_cut cut)
{
    enum { LOOKED_BACK = 16 };
    for (size_t i = unknown->cuts.count, looked = 0; i-- > 0 && looked < LOOKED_BACK; looked++) {
        const mw_cut *known = &unknown->cuts.items[i];
        if (known->as_double == cut.as_double && known->value.type == cut.value.type &&
            mw_value_same(&known->value, &cut.value))
            return;
    }
    add_cut(logic, unknown, (mw_cut){.value = cut.value, .as_double = cut.as_double, .is_hint = true});
}

mw_formula mw_compares(mw_logic *logic, mw_unknown *unknown, unsigned orders, const mw_cut *cuts, size_t count)
{
    mw_formula formula = add_gate(logic, (mw_gate){.unknown = unknown});
    MW_PUSH(logic->arena, &logic->comparisons, {formula, orders, cuts, count});
    unknown->is_compared |= count && !logic->is_hinting;
    unknown->is_ranged |= !(orders & MW_BELOW) != !(orders & MW_ABOVE) && !logic->is_hinting;
    for (size_t i = 0; i < count; i++)
        (logic->is_hinting ? mw_hint : add_cut)(logic, unknown, cuts[i]);
    return formula;
}

void mw_add_fact(mw_logic *logic, mw_formula fact)
{
    MW_PUSH(logic->arena, &logic->facts, fact);
}

void mw_add_link(mw_logic *logic, mw_link link)
{
    mw_link *kept = MW_NEW(logic->arena, mw_link);
    *kept = link;
    kept->room = mw_new_points(logic, link.to);
    link.to->source = kept;
    MW_PUSH(logic->arena, &link.from->links, kept);
    MW_PUSH(logic->arena, &link.to->links, kept);
}

mw_unknown *mw_unknown_new(mw_logic *logic, mw_datatype type, bool may_be_null)
{
    mw_unknown *unknown = MW_NEW(logic->arena, mw_unknown);
    *unknown = (mw_unknown){.number = logic->unknowns.count, .type = type};
    MW_PUSH(logic->arena, &logic->unknowns, unknown);
    unknown->is_present = may_be_null ? mw_compares(logic, unknown, MW_ANY_ORDER, NULL, 0) : MW_ALWAYS;
    return unknown;
}

mw_point_word *mw_new_points(mw_logic *logic, const mw_unknown *unknown)
{
    logic->budget -= (int64_t)unknown->words;
    return MW_NEW_ARRAY(logic->arena, mw_point_word, unknown->words);
}

void mw_add_points(mw_point_word *points, size_t first, size_t end)
{
    while (first < end) {
        size_t bit = first % MW_POINTS_A_WORD, count = MW_MIN(end - first, MW_POINTS_A_WORD - bit);
        points[first / MW_POINTS_A_WORD] |= UINT64_MAX >> (MW_POINTS_A_WORD - count) << bit;
        first += count;
    }
}

size_t mw_first_point(const mw_unknown *unknown, const mw_cut *cut, int order)
{
    size_t low = 0, high = mw_value_count(unknown);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mw_cut_order(&unknown->points.items[middle].value, cut) >= order)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void match_caseless(mw_logic *logic, const struct mw_comparison *comparison, const mw_gate *gate)
{
    mw_str *items = MW_NEW_ARRAY(logic->arena, mw_str, comparison->count);
    for (size_t i = 0; i < comparison->count; i++)
        items[i] = comparison->cuts[i].value.text;
    qsort(items, comparison->count, sizeof *items, mw_order_caseless);
    logic->budget -= (int64_t)gate->unknown->points.count;
    for (size_t i = 0; i < mw_value_count(gate->unknown); i++)
        if (bsearch(&gate->unknown->points.items[i].value.text, items, comparison->count, sizeof *items,
                    mw_order_caseless))
            mw_add_points(gate->points, i, i + 1);
}

static void find_points(mw_logic *logic, const struct mw_comparison *comparison)
{
    mw_gate *gate = mw_gate_of(logic, comparison->formula);
    const mw_unknown *unknown = gate->unknown;
    gate->points = mw_new_points(logic, unknown);
    if (comparison->orders == MW_ANY_ORDER)
        mw_add_points(gate->points, 0, mw_value_count(unknown));
    if (comparison->count && comparison->cuts[0].ignores_case) {
        match_caseless(logic, comparison, gate);
        return;
    }
    for (const mw_cut *cut = comparison->cuts; cut && cut < comparison->cuts + comparison->count; cut++) {
        size_t same = mw_first_point(unknown, cut, 0), above = mw_first_point(unknown, cut, 1);
        if (comparison->orders & MW_BELOW)
            mw_add_points(gate->points, 0, same);
        if (comparison->orders & MW_SAME)
            mw_add_points(gate->points, same, above);
        if (comparison->orders & MW_ABOVE)
            mw_add_points(gate->points, above, mw_value_count(unknown));
    }
}

void mw_close_unknown(mw_logic *logic, mw_unknown *unknown)
{
    if (unknown->allowed)
        return;
    unknown->points = mw_domain_points(logic->arena, unknown->type, &unknown->cuts, &logic->budget);
    if (unknown->is_present != MW_ALWAYS)
        MW_PUSH(logic->arena, &unknown->points, {.value = mw_null(), .rank = MW_ABSENT});
    unknown->words = (unknown->points.count + MW_POINTS_A_WORD - 1) / MW_POINTS_A_WORD;
    unknown->allowed = mw_new_points(logic, unknown);
    mw_add_points(unknown->allowed, 0, unknown->points.count);
}

void mw_logic_close(mw_logic *logic)
{
    for (size_t i = 0; i < logic->unknowns.count && logic->budget > 0; i++)
        mw_close_unknown(logic, logic->unknowns.items[i]);
    for (size_t i = 0; i < logic->comparisons.count && logic->budget > 0; i++)
        find_points(logic, &logic->comparisons.items[i]);
    for (size_t i = 0; i < logic->facts.count && logic->budget > 0; i++) {
        mw_unknowns mentioned = mw_unknowns_of(logic, logic->facts.items[i]);
        MW_EACH (unknown, &mentioned)
            MW_PUSH(logic->arena, &(*unknown)->facts, logic->facts.items[i]);
    }
    if (logic->budget > 0)
        mw_settle(logic);
}

mw_formula mw_among(mw_logic *logic, mw_unknown *unknown, size_t first, size_t end)
{
    mw_point_word *points = mw_new_points(logic, unknown);
    mw_add_points(points, first, end);
    return add_gate(logic, (mw_gate){.unknown = unknown, .points = points});
}

mw_formula mw_has_rank_up_to(mw_logic *logic, mw_unknown *unknown, mw_example_rank least)
{
    mw_point_word *points = mw_new_points(logic, unknown);
    for (size_t i = 0; i < unknown->points.count; i++)
        if (unknown->points.items[i].rank <= least)
            mw_add_points(points, i, i + 1);
    return add_gate(logic, (mw_gate){.unknown = unknown, .points = points});
}

/* All of the parts, each negated if `sign` is 1. */
static mw_formula conjoin(mw_logic *logic, const mw_formula *parts, size_t count, mw_formula sign)
{
    mw_formula *kept = mw_alloc(logic->arena, count * sizeof *kept);
    uint32_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        if ((parts[i] ^ sign) == MW_NEVER)
            return MW_NEVER;
        if ((parts[i] ^ sign) != MW_ALWAYS)
            kept[kept_count++] = parts[i] ^ sign;
    }
    if (kept_count <= 1)
        return kept_count ? kept[0] : MW_ALWAYS;
    return add_gate(logic, (mw_gate){.parts = kept, .part_count = kept_count});
}

mw_formula mw_all(mw_logic *logic, const mw_formula *parts, size_t count)
{
    return conjoin(logic, parts, count, 0);
}

mw_formula mw_any(mw_logic *logic, const mw_formula *parts, size_t count)
{
    return mw_not(conjoin(logic, parts, count, 1));
}

/* The same comparison, as one of the function's argument. */
static mw_formula trace_back(mw_logic *logic, const mw_gate *gate, bool sign)
{
    const mw_link *link = gate->unknown->source;
    mw_point_word *points = mw_new_points(logic, link->from);
    for (size_t i = 0; i < link->from->points.count; i++)
        if (link->images[i].example != MW_NO_POINT && mw_has_point(gate->points, link->images[i].example) != sign)
            mw_add_points(points, i, i + 1);
    logic->budget -= (int64_t)link->from->points.count;
    bool takes_null =
        gate->unknown->is_present != MW_ALWAYS && mw_has_point(gate->points, mw_value_count(gate->unknown)) != sign;
    mw_formula sampled = add_gate(logic, (mw_gate){.unknown = link->from, .points = points, .is_sampled = true});
    return MW_OR(logic, MW_AND(logic, link->when, sampled), takes_null ? mw_not(link->when) : MW_NEVER);
}

static mw_formula make_certain(mw_logic *logic, mw_gate gate, bool sign)
{
    if (gate.unknown)
        return gate.unknown->source ? mw_certainly(logic, trace_back(logic, &gate, sign)) : MW_NEVER;
    mw_formula *parts = MW_NEW_ARRAY(logic->arena, mw_formula, gate.part_count);
    for (size_t i = 0; i < gate.part_count; i++)
        parts[i] = mw_certainly(logic, gate.parts[i] ^ sign);
    return (sign ? mw_any : mw_all)(logic, parts, gate.part_count);
}

mw_formula mw_certainly(mw_logic *logic, mw_formula formula)
{
    mw_gate gate = *mw_gate_of(logic, formula);
    bool sign = mw_is_negated(formula);
    if (gate.unknown && gate.unknown->port && !(logic->names_sources && gate.unknown->source))
        return formula;
    if (gate.certain[logic->names_sources][sign] != UNSET)
        return gate.certain[logic->names_sources][sign];
    mw_formula certain = make_certain(logic, gate, sign);
    return mw_gate_of(logic, formula)->certain[logic->names_sources][sign] = certain;
}

static mw_formula fix_point(mw_logic *logic, mw_formula formula, const mw_unknown *unknown, size_t point)
{
    mw_gate *gate = mw_gate_of(logic, formula);
    mw_formula sign = mw_is_negated(formula);
    if (--logic->budget <= 0 || (gate->unknown && gate->unknown != unknown))
        return formula;
    if (gate->unknown)
        return (mw_has_point(gate->points, point) ? MW_ALWAYS : MW_NEVER) ^ sign;
    if (gate->visited[0] == logic->pass)
        return gate->fixed ^ sign;
    gate->visited[0] = logic->pass;
    const mw_formula *before = gate->parts;
    size_t count = gate->part_count;
    mw_formula *parts = MW_NEW_ARRAY(logic->arena, mw_formula, count);
    bool is_changed = false;
    for (size_t i = 0; i < count; i++) {
        parts[i] = fix_point(logic, before[i], unknown, point);
        is_changed |= parts[i] != before[i];
    }
    mw_formula fixed = is_changed ? mw_all(logic, parts, count) : formula ^ sign;
    mw_gate_of(logic, formula)->fixed = fixed;
    return fixed ^ sign;
}

mw_formula mw_with_point(mw_logic *logic, mw_formula formula, const mw_unknown *unknown, size_t point)
{
    logic->pass++;
    return fix_point(logic, formula, unknown, point);
}

static void gather_unknowns(mw_logic *logic, mw_formula formula, mw_unknowns *found)
{
    mw_gate *gate = mw_gate_of(logic, formula);
    if (gate->visited[0] == logic->pass)
        return;
    gate->visited[0] = logic->pass;
    logic->budget--;
    if (gate->unknown && gate->unknown->seen != logic->pass) {
        gate->unknown->seen = logic->pass;
        MW_PUSH(logic->arena, found, gate->unknown);
    }
    for (size_t i = 0; i < gate->part_count; i++)
        gather_unknowns(logic, gate->parts[i], found);
}

static int order_unknowns(const void *left, const void *right)
{
    const mw_unknown *const *a = left, *const *b = right;
    return ((*a)->number > (*b)->number) - ((*a)->number < (*b)->number);
}

mw_unknowns mw_unknowns_of(mw_logic *logic, mw_formula formula)
{
    mw_unknowns found = {0};
    logic->pass++;
    gather_unknowns(logic, formula, &found);
    if (found.count)
        qsort(found.items, found.count, sizeof(mw_unknown *), order_unknowns);
    return found;
}
