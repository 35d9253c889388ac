#include "engine/analysis/profile/commonest.h"

#include "engine/value/order/compare.h"

#include <stdlib.h>

enum { SLOTS_PER_ITEM = 4 };

static uint16_t *slot_of(const mw_commonest *set, uint64_t hash)
{
    size_t mask = set->capacity * SLOTS_PER_ITEM - 1, at = hash & mask;
    while (set->index[at] && set->items[set->index[at] - 1].hash != hash)
        at = (at + 1) & mask;
    return &set->index[at];
}

/* Each rise of the floor takes one from every item, which adding has paid for: so this costs a constant for each add.
 */
static void forget_rarest(mw_commonest *set)
{
    while (set->count > set->capacity / 4 * 3) {
        size_t kept = 0;
        set->floor++;
        for (size_t i = 0; i < set->count; i++)
            if (set->items[i].count + set->items[i].unseen > set->floor && kept++ != i)
                set->items[kept - 1] = set->items[i];
        set->count = kept;
    }
    memset(set->index, 0, set->capacity * SLOTS_PER_ITEM * sizeof *set->index);
    for (size_t i = 0; i < set->count; i++)
        *slot_of(set, set->items[i].hash) = (uint16_t)(i + 1);
}

void mw_commonest_add(mw_commonest *set, uint64_t hash, const mw_value *example)
{
    if (MW_UNLIKELY(!set->index)) {
        set->index = mw_calloc(set->capacity * SLOTS_PER_ITEM, sizeof *set->index);
        set->items = mw_realloc(NULL, set->capacity * sizeof *set->items);
    }
    uint16_t *slot = slot_of(set, hash);
    if (*slot) {
        set->items[*slot - 1].count++;
        return;
    }
    if (MW_UNLIKELY(set->count == set->capacity)) {
        forget_rarest(set);
        slot = slot_of(set, hash);
    }
    mw_common *item = &set->items[set->count++];
    item->hash = hash;
    item->count = 1;
    item->unseen = set->floor;
    mw_excerpt_set(&item->example, example);
    *slot = (uint16_t)set->count;
}

static int commonest_first(const void *first, const void *second)
{
    const mw_common *a = first, *b = second;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    mw_value left = mw_excerpt_value(&a->example), right = mw_excerpt_value(&b->example);
    return mw_value_compare(&left, &right);
}

void mw_commonest_finish(mw_commonest *set, size_t most)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].count > set->floor && kept++ != i)
            set->items[kept - 1] = set->items[i];
    if (kept)
        qsort(set->items, kept, sizeof *set->items, commonest_first);
    set->count = MW_MIN(kept, most);
}

void mw_commonest_free(mw_commonest *set)
{
    free(set->items);
    free(set->index);
    *set = (mw_commonest){.capacity = set->capacity};
}
