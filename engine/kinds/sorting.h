/* What the Sorter and Rank share at run time: lanes turn rows into records, and hand them to one sort in their turn. */
#pragma once

#include "engine/run/op.h"
#include "engine/run/spill/sort.h"
#include "engine/value/bytes/codec.h"
#include "engine/value/order/key.h"

typedef struct mw_sort_key {
    uint32_t slot;
    mw_key_order order;
} mw_sort_key;

typedef MW_VEC(mw_sort_key) mw_sort_keys;

/* A node's `ranking`. */
typedef struct mw_ranking {
    const mw_sort_keys *value; /* one key */
    uint32_t place_slot;       /* from 1 */
    uint64_t most_rows;        /* of each group */
} mw_ranking;

/* For a node's `rival_keys`. */
const mw_slots *mw_sort_key_slots(mw_arena *arena, const mw_sort_keys *keys);

/* op->state and op->local start with these. */
typedef struct mw_sorting {
    mw_sort *sort;
} mw_sorting;

typedef struct mw_sorting_lane {
    mw_buf key, payload, batch;
} mw_sorting_lane;

static inline void mw_sort_keys_pack(mw_buf *out, const mw_sort_keys *keys, const mw_row *row)
{
    MW_EACH (key, keys)
        mw_key_pack(out, &row->values[key->slot], key->order);
}

void mw_sorting_open(mw_op *op, const char *folder, bool is_distinct);
/* Holds the lane's key and payload as a record. */
void mw_sorting_hold(mw_op *op);
mw_status mw_sorting_commit(mw_op *op);
/* Sorts, then sends what the feed makes of the records down the node's output. */
mw_status mw_sorting_finish(mw_op *op, const mw_feed *feed);
void mw_sorting_close_local(mw_op *op);
void mw_sorting_close(mw_op *op);
