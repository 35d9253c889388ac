/* Joining at run time: each row leaves once for each of its matches, and the table's unmatched rows may follow. */
#include "engine/kinds/matching/search.h"
#include "engine/run/run.h"

#include <stdlib.h>

enum { WORD_BITS = 64 };

typedef struct join {
    mw_search_state search;
    uint64_t *matched; /* a bit for each table row */
} join;

typedef struct join_lane {
    mw_search search;
    mw_buf matches; /* ordinals, whose bits are set together so that their cache misses overlap */
} join_lane;

static bool is_matched(const join *state, uint64_t ordinal)
{
    return state->matched[ordinal / WORD_BITS] >> ordinal % WORD_BITS & 1;
}

static void mark_matched(mw_op *op, uint64_t ordinal)
{
    mw_buf_add(&((join_lane *)op->local)->matches, &ordinal, sizeof ordinal);
    mw_hold(op, sizeof ordinal);
}

static mw_status commit(mw_op *op)
{
    uint64_t *matched = ((join *)op->state)->matched;
    mw_buf *matches = &((join_lane *)op->local)->matches;
    const uint64_t *ordinals = (const uint64_t *)matches->data;
    for (size_t i = 0, count = matches->size / sizeof *ordinals; i < count; i++)
        matched[ordinals[i] / WORD_BITS] |= (uint64_t)1 << ordinals[i] % WORD_BITS;
    matches->size = 0;
    return mw_search_commit(op);
}

static mw_status end_input(mw_op *op, const mw_input *input)
{
    const mw_match *match = op->node->data;
    join *state = op->state;
    if (input == match->table)
        state->matched = mw_calloc(mw_table_count(state->search.table) / WORD_BITS + 1, sizeof *state->matched);
    return mw_search_end_input(op, input);
}

static mw_status emit_unmatched_row(mw_op *op, mw_row *row)
{
    const mw_match *match = op->node->data;
    mw_count(op, MW_TALLY_MISSED, 1);
    if (!match->keeps_unmatched_rows) {
        mw_count(op, MW_TALLY_DROPPED, 1);
        return MW_OK;
    }
    mw_search_clear(match, row);
    return mw_emit(op, op->node->outputs.items[0], row);
}

static mw_status emit_match(mw_op *op, mw_row *row, uint64_t ordinal)
{
    const mw_observer *observer = mw_options(op)->observer;
    if (MW_LIKELY(!observer || !observer->found))
        return mw_emit(op, op->node->outputs.items[0], row);
    mw_row_tag tag = row->tag;
    observer->found(observer->context, op->node, ordinal, row);
    mw_status status = mw_emit(op, op->node->outputs.items[0], row);
    row->tag = tag;
    return status;
}

/* A pair on which the condition fails rejects the row, once, and costs it none of its other matches. */
static mw_status emit_matches(mw_op *op, mw_row *row)
{
    mw_arena *scratch = op->eval->scratch;
    mw_error first_error;
    bool has_match = false, has_error = false;
    for (mw_arena_mark mark = mw_arena_here(scratch);; mw_arena_rewind(scratch, mark)) {
        uint64_t ordinal;
        mw_status status = mw_search_next(op, row, &ordinal);
        if (status == MW_OK) {
            if (has_match && mw_is_cancelled(op))
                return MW_CANCELLED;
            has_match = true;
            mark_matched(op, ordinal);
            MW_TRY(emit_match(op, row, ordinal));
        } else if (status == MW_END) {
            break;
        } else if (status != MW_ROW_ERROR) {
            return status;
        } else if (!has_error) {
            has_error = true;
            first_error = *op->error;
        }
    }
    mw_count(op, MW_TALLY_MATCHED, has_match);
    if (has_error)
        return mw_row_error(op->error, "%s", first_error.text);
    return has_match ? MW_OK : emit_unmatched_row(op, row);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    const mw_match *match = op->node->data;
    if (input == match->table)
        return mw_search_hold(op, input, row);
    MW_TRY(mw_search_start(op, row));
    return emit_matches(op, row);
}

static mw_status emit_unmatched_table(mw_op *op)
{
    const join *state = op->state;
    mw_row *row = mw_own_row(op);
    mw_store_reader reader = mw_table_scan(state->search.table);
    mw_arena_mark mark = mw_arena_here(op->eval->scratch);
    mw_status status = MW_OK;
    for (mw_record record; status == MW_OK && (status = mw_store_next(&reader, &record, op->error)) == MW_OK;) {
        mw_table_row held = mw_table_row_of(record);
        if (is_matched(state, held.ordinal))
            continue;
        mw_search_restore(op, held.payload, row);
        status = mw_is_cancelled(op) ? MW_CANCELLED : mw_emit(op, op->node->outputs.items[0], row);
        mw_arena_rewind(op->eval->scratch, mark);
    }
    bool is_complete = reader.offset == reader.end;
    mw_store_reader_free(&reader);
    return status == MW_END && is_complete ? MW_OK : status;
}

static void count_table(mw_op *op)
{
    const mw_match *match = op->node->data;
    const join *state = op->state;
    uint64_t count = mw_table_count(state->search.table), matched = 0;
    for (uint64_t word = 0; word <= count / WORD_BITS; word++)
        matched += (uint64_t)__builtin_popcountll(state->matched[word]);
    mw_count(op, MW_TALLY_MASTER_MATCHED, matched);
    mw_count(op, MW_TALLY_MASTER_MISSED, count - matched);
    if (!match->keeps_unmatched_table)
        mw_count(op, MW_TALLY_DROPPED, count - matched);
}

static mw_status finish(mw_op *op)
{
    const mw_match *match = op->node->data;
    if (match->keeps_unmatched_table)
        MW_TRY(emit_unmatched_table(op));
    if (match->counts_dropped_table)
        count_table(op);
    mw_search_close(op);
    return MW_OK;
}

static void close_lane(mw_op *op)
{
    mw_buf_free(&((join_lane *)op->local)->matches);
    mw_search_close_local(op);
}

static void close_join(mw_op *op)
{
    free(((join *)op->state)->matched);
    mw_search_close(op);
}

const mw_op_type mw_join_op = {
    .state_size = sizeof(join),
    .local_size = sizeof(join_lane),
    .open = mw_search_open,
    .push = push,
    .commit = commit,
    .end_input = end_input,
    .finish = finish,
    .can_prefetch = mw_search_can_prefetch,
    .prefetch = mw_search_prefetch,
    .close_local = close_lane,
    .close = close_join,
};
