/* Order is transitive: a < b AND b < c leaves no room for c < a, and a < b AND b < 5 none for a > 9. */
#include "engine/analysis/proof/meaning/derivation.h"

enum { MAX_PAIRS = 24, MAX_CHAINS = 48, MAX_CUTS = 12 };
enum { AT_MOST = MW_BELOW | MW_SAME };

static void imply(mw_logic *logic, mw_formula a, mw_formula b, mw_formula conclusion)
{
    mw_add_fact(logic, MW_OR(logic, mw_not(a), mw_not(b), conclusion));
}

static void add_rising_chain(mw_reader *reader, const mw_case *low, const mw_case *middle, const mw_case *high)
{
    mw_formula first = mw_compare_two(reader, low, middle, AT_MOST),
               second = mw_compare_two(reader, middle, high, AT_MOST);
    mw_formula rises = mw_compare_two(reader, low, high, MW_BELOW);
    imply(reader->logic, first, second, mw_compare_two(reader, low, high, AT_MOST));
    imply(reader->logic, mw_compare_two(reader, low, middle, MW_BELOW), second, rises);
    imply(reader->logic, first, mw_compare_two(reader, middle, high, MW_BELOW), rises);
}

static void add_chain(mw_reader *reader, const mw_case *a, const mw_case *middle, const mw_case *b)
{
    add_rising_chain(reader, a, middle, b);
    add_rising_chain(reader, b, middle, a);
}

static unsigned drift_of(const mw_case *value)
{
    const mw_derivation *derivation = value->unknown->derivation;
    return derivation && derivation->from.unknown && !value->as_double ? mw_trend_of(value->unknown).drift : 0;
}

static void chain_with_constants(mw_reader *reader, const mw_case *a, const mw_case *middle)
{
    const mw_cuts cuts = middle->unknown->cuts;
    for (size_t i = 0; i < MW_MIN(cuts.count, (size_t)MAX_CUTS) && mw_can_afford_relations(reader->logic); i++)
        if (!cuts.items[i].is_hint)
            add_chain(reader, a, middle, &(mw_case){.constant = cuts.items[i].value});
}

/* As x + 1 lies above x. This makes a pair of the two, whose turn comes later. */
static void add_drift(mw_reader *reader, const mw_case *value)
{
    unsigned drift = drift_of(value);
    if (!drift)
        return;
    const mw_case *from = &value->unknown->derivation->from;
    imply(reader->logic, value->unknown->is_present, from->unknown->is_present,
          mw_compare_two(reader, value, from, drift));
}

static bool are_same(const mw_case *a, const mw_case *b)
{
    return a->unknown == b->unknown && a->as_double == b->as_double;
}

/* Returns whether they share a value. */
static bool chain_pairs(mw_reader *reader, mw_case_pair one, mw_case_pair other)
{
    const mw_case *first[] = {&one.a, &one.b}, *second[] = {&other.a, &other.b};
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < 2; j++)
            if (are_same(first[i], second[j]) && first[!i]->unknown != second[!j]->unknown) {
                add_chain(reader, first[!i], first[i], second[!j]);
                return true;
            }
    return false;
}

/* A port would have rejected the row. */
static bool may_overflow(const mw_case *value)
{
    return drift_of(value) && value->unknown->derivation->expr;
}

void mw_relate_orders(mw_reader *reader)
{
    size_t compared = MW_MIN(reader->pairs.count, (size_t)MAX_PAIRS), chains = 0;
    for (size_t i = 0; i < reader->pairs.count && i < MAX_PAIRS && mw_can_afford_relations(reader->logic); i++) {
        mw_case_pair pair = reader->pairs.items[i];
        add_drift(reader, &pair.a);
        add_drift(reader, &pair.b);
        /* No integer is above the greatest, but a row that has that one and never computes x + 1 is not impossible. */
        if (i < compared && !may_overflow(&pair.a) && !may_overflow(&pair.b)) {
            chain_with_constants(reader, &pair.a, &pair.b);
            chain_with_constants(reader, &pair.b, &pair.a);
        }
    }
    for (size_t i = 1; i < reader->pairs.count && i < MAX_PAIRS; i++)
        for (size_t j = 0; j < i && chains < MAX_CHAINS && mw_can_afford_relations(reader->logic); j++)
            chains += chain_pairs(reader, reader->pairs.items[i], reader->pairs.items[j]);
}
