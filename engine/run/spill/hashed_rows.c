#include "engine/run/spill/hashed_rows.h"

#include "engine/base/bytes.h"
#include "engine/run/spill/slab.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A link says in one word where a row is, whether another of its key follows, and enough of its key's hash that a
 * search seldom looks at a row in vain. */
enum { HAS_NEXT = 1, IS_LINK = 2, OFFSET_SHIFT = 2, HASH_BITS = 18, HASH_SHIFT = 64 - HASH_BITS };

static const uint64_t HASH_MASK = UINT64_MAX << HASH_SHIFT;

static inline const char *address_of(const mw_hashed_rows *rows, uint64_t link)
{
    return rows->records + ((link & ~HASH_MASK) >> OFFSET_SHIFT);
}

static inline mw_record record_at(const mw_hashed_rows *rows, uint64_t link)
{
    mw_record record;
    mw_record_read(address_of(rows, link), &record);
    return record;
}

static inline size_t home_of(const mw_hashed_rows *rows, uint64_t hash)
{
    return (size_t)((mw_uint128)(hash << HASH_BITS) * rows->slot_count >> (HASH_BITS + HASH_SHIFT));
}

/* The first slot from `at`, going round, that is empty or may hold a key with this hash. */
static inline size_t likely_slot(const mw_hashed_rows *rows, size_t at, uint64_t hash)
{
    for (;; at++) {
        at = at == rows->slot_count ? 0 : at;
        if (!rows->slots[at] || ((rows->slots[at] ^ hash) & HASH_MASK) == 0)
            return at;
    }
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline uint64_t *find_slot(const mw_hashed_rows *rows, mw_str key, uint64_t hash)
{
    size_t at = likely_slot(rows, home_of(rows, hash), hash);
    while (rows->slots[at] && !mw_short_equal(record_at(rows, rows->slots[at]).key, key))
        at = likely_slot(rows, at + 1, hash);
    return &rows->slots[at];
}

/* Puts the row, whose own link is in rows->links, before the others of its key. */
static void insert(mw_hashed_rows *rows, size_t ordinal)
{
    uint64_t link = rows->links[ordinal];
    mw_str key = record_at(rows, link).key;
    uint64_t hash = XXH3_64bits(key.data, key.size);
    uint64_t *slot = find_slot(rows, key, hash);
    rows->links[ordinal] = *slot;
    *slot = link | (hash & HASH_MASK) | (*slot ? HAS_NEXT : 0);
}

mw_hashed_rows mw_hashed_rows_of(mw_str records, size_t count, bool is_reversed)
{
    mw_hashed_rows rows = {.records = records.data, .slot_count = 2 * count + 1};
    rows.slots = memset(mw_slab_new(rows.slot_count * sizeof *rows.slots), 0, rows.slot_count * sizeof *rows.slots);
    rows.links = mw_calloc(count + 1, sizeof *rows.links);
    mw_record record;
    for (size_t i = 0; i < count; i++) {
        rows.links[i] = (uint64_t)(records.data - rows.records) << OFFSET_SHIFT | IS_LINK;
        mw_batch_next(&records, &record);
    }
    enum { LOOK_AHEAD = 8 };
    for (size_t i = 0; i < count; i++) {
        size_t later = MW_MIN(i + LOOK_AHEAD, count - 1);
        mw_str key = record_at(&rows, rows.links[is_reversed ? later : count - 1 - later]).key;
        __builtin_prefetch(&rows.slots[home_of(&rows, XXH3_64bits(key.data, key.size))]);
        insert(&rows, is_reversed ? i : count - 1 - i);
    }
    return rows;
}

void mw_hashed_rows_search(const mw_hashed_rows *rows, mw_table_cursor *cursor, mw_str key, size_t ring_index)
{
    cursor->link = cursor->guesses[ring_index];
    cursor->guesses[ring_index] = 0;
    if (!cursor->link || !mw_short_equal(record_at(rows, cursor->link).key, key))
        cursor->link = *find_slot(rows, key, XXH3_64bits(key.data, key.size));
}

/* For a group of keys, asks for their slots, and for the rows that the slots of the group before lead to. Each loop
 * does one thing, so that nothing stands between the waits that should overlap. */
void mw_hashed_rows_prefetch(const mw_hashed_rows *rows, mw_table_cursor *cursor, mw_str key, size_t ring_index)
{
    enum { USUAL_RECORD = 40 };
    cursor->newer[cursor->newer_count++] = (mw_prefetched_key){XXH3_64bits(key.data, key.size), ring_index};
    if (cursor->newer_count < MW_PREFETCHED_TOGETHER)
        return;
    const char *records[MW_PREFETCHED_TOGETHER];
    for (size_t i = 0; i < MW_PREFETCHED_TOGETHER; i++) {
        uint64_t hash = cursor->older[i].hash, link = rows->slots[likely_slot(rows, home_of(rows, hash), hash)];
        cursor->guesses[cursor->older[i].ring_index] = link;
        records[i] = address_of(rows, link);
    }
    for (size_t i = 0; i < MW_PREFETCHED_TOGETHER; i++)
        __builtin_prefetch(&rows->slots[home_of(rows, cursor->newer[i].hash)]);
    for (size_t i = 0; i < MW_PREFETCHED_TOGETHER; i++) {
        __builtin_prefetch(records[i]);
        __builtin_prefetch(records[i] + USUAL_RECORD);
    }
    memcpy(cursor->older, cursor->newer, sizeof cursor->older);
    cursor->newer_count = 0;
}

bool mw_hashed_rows_next(const mw_hashed_rows *rows, mw_table_cursor *cursor, mw_table_row *row)
{
    if (!cursor->link)
        return false;
    *row = mw_table_row_of(record_at(rows, cursor->link));
    cursor->link = cursor->link & HAS_NEXT ? rows->links[row->ordinal] : 0;
    return true;
}

void mw_hashed_rows_free(mw_hashed_rows *rows)
{
    free(rows->slots);
    free(rows->links);
    *rows = (mw_hashed_rows){0};
}
