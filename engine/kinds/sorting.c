#include "engine/kinds/sorting.h"

#include "engine/run/run.h"

void mw_sorting_open(mw_op *op, const char *folder, bool is_distinct)
{
    mw_sorting *sorting = op->state;
    sorting->sort = mw_sort_new((mw_sort_options){.memory = mw_memory_share(op),
                                                  .folder = folder,
                                                  .cancel = mw_options(op)->cancel,
                                                  .is_distinct = is_distinct,
                                                  .has_helper = mw_lane_count(op) > 1});
}

void mw_sorting_hold(mw_op *op)
{
    mw_sorting_lane *lane = op->local;
    mw_batch_add(&lane->batch, mw_buf_str(&lane->key), mw_buf_str(&lane->payload));
    mw_hold(op, lane->key.size + lane->payload.size);
}

mw_status mw_sorting_commit(mw_op *op)
{
    mw_sorting *sorting = op->state;
    mw_sorting_lane *lane = op->local;
    mw_str batch = mw_buf_str(&lane->batch);
    lane->batch.size = 0;
    return mw_sort_add_batch(sorting->sort, batch, op->error);
}

mw_status mw_sorting_finish(mw_op *op, const mw_feed *feed)
{
    mw_sorting *sorting = op->state;
    MW_TRY(mw_sort_finish(sorting->sort, op->error));
    mw_count(op, MW_TALLY_SPILLED, mw_sort_spilled(sorting->sort));
    MW_TRY(mw_pump(op, op->node->outputs.items[0], feed));
    mw_count(op, MW_TALLY_DROPPED, mw_sort_repeats(sorting->sort));
    mw_sorting_close(op);
    return MW_OK;
}

void mw_sorting_close_local(mw_op *op)
{
    mw_sorting_lane *lane = op->local;
    mw_buf_free(&lane->key);
    mw_buf_free(&lane->payload);
    mw_buf_free(&lane->batch);
}

void mw_sorting_close(mw_op *op)
{
    mw_sorting *sorting = op->state;
    mw_sort_free(sorting->sort);
    sorting->sort = NULL;
}

const mw_slots *mw_sort_key_slots(mw_arena *arena, const mw_sort_keys *keys)
{
    mw_slots *slots = MW_NEW(arena, mw_slots);
    MW_EACH (key, keys)
        MW_PUSH(arena, slots, key->slot);
    return slots;
}
