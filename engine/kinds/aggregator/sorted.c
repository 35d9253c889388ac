/* Runs an Aggregator on rows that come sorted by its keys, holding one group at a time.
 *
 * Each key may ascend or descend, with NULL at either end: its first change says which. Rows that keep to that are in
 * one strict order, so no group can come twice. */
#include "engine/kinds/aggregator/arguments.h"
#include "engine/kinds/aggregator/tracing_level.h"
#include "engine/value/bytes/codec.h"
#include "engine/value/order/compare.h"

#include <inttypes.h>
#include <stdlib.h>

/* The sort order of one key, as the input shows it: 1 or -1, and 0 until it is known. */
typedef struct direction {
    int among_values, towards_null;
} direction;

typedef struct state {
    mw_groups groups;
    mw_group_trace trace;
    bool has_group;
    direction *directions; /* by key */
    mw_buf key, last_row, packed;
    mw_row *row;
} state;

static mw_status open_sorted(mw_op *op)
{
    const mw_aggregation *aggregation = op->node->data;
    state *s = op->state;
    s->trace.aggregation = aggregation;
    s->directions = mw_calloc(aggregation->keys.count + 1, sizeof *s->directions);
    s->row = mw_own_row(op);
    mw_groups_init(&s->groups, op, &aggregation->inner, op->node->holds_rows ? mw_memory_share(op) : 0);
    return MW_OK;
}

static bool keeps_to(int *known, int step)
{
    if (!*known)
        *known = step;
    return *known == step;
}

/* The keys differ. */
static bool follows(direction *directions, const char *earlier, const char *later)
{
    for (;; directions++) {
        mw_value from, to;
        earlier = mw_value_unpack(earlier, &from);
        later = mw_value_unpack(later, &to);
        if (mw_is_null(&from) != mw_is_null(&to))
            return keeps_to(&directions->towards_null, mw_is_null(&to) ? 1 : -1);
        int order = mw_is_null(&to) ? 0 : mw_value_compare(&to, &from);
        if (order)
            return keeps_to(&directions->among_values, order > 0 ? 1 : -1);
    }
}

static mw_status out_of_order(mw_op *op, const mw_row *row)
{
    state *s = op->state;
    mw_arena *arena = op->eval->scratch;
    const char *where = row->tag.source && row->tag.line
                            ? mw_printf(arena, " at line %" PRIu64 " of %s", row->tag.line, row->tag.source->name)
                            : "";
    return mw_fail(op->error, "a row is out of order%s: %s comes after %s; sort the input, or turn sorted-input off",
                   where, mw_key_describe(arena, s->groups.keys, mw_buf_str(&s->key)),
                   mw_key_describe(arena, s->groups.keys, mw_buf_str(&s->groups.key)));
}

static mw_status emit_group(mw_op *op)
{
    state *s = op->state;
    if (!s->has_group)
        return MW_OK;
    s->has_group = false;
    s->packed.size = 0;
    MW_TRY(mw_group_take(&s->groups, &s->packed, op->error));
    mw_trace_group(&s->trace, mw_buf_str(&s->packed).data);
    mw_group_restore(&s->groups, mw_buf_str(&s->packed).data, s->row->values);
    return mw_emit(op, op->node->outputs.items[0], s->row);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const mw_aggregation *aggregation = op->node->data;
    state *s = op->state;
    MW_TRY(mw_arguments_of(op, &aggregation->inner, row, &s->last_row, s->groups.arguments));
    s->key.size = 0;
    mw_key_add(&s->key, &aggregation->keys, row->values);
    if (aggregation->is_by_transaction && row->tag.transaction != s->row->tag.transaction) {
        MW_TRY(emit_group(op));
        memset(s->directions, 0, aggregation->keys.count * sizeof *s->directions);
        s->row->tag.transaction = row->tag.transaction;
    }
    if (s->has_group && !mw_str_equal(mw_buf_str(&s->key), mw_buf_str(&s->groups.key))) {
        if (!follows(s->directions, s->groups.key.data, s->key.data))
            return out_of_order(op, row);
        MW_TRY(emit_group(op));
    }
    if (!s->has_group)
        mw_group_start(&s->groups, mw_buf_str(&s->key));
    s->has_group = true;
    return mw_group_add(&s->groups, s->groups.arguments, op->error);
}

static mw_status finish(mw_op *op)
{
    state *s = op->state;
    MW_TRY(emit_group(op));
    mw_trace_report(&s->trace, op, &s->groups);
    return MW_OK;
}

static void close_sorted(mw_op *op)
{
    state *s = op->state;
    mw_groups_free(&s->groups);
    mw_arena_free(&s->trace.arena);
    free(s->directions);
    mw_buf_free(&s->key);
    mw_buf_free(&s->last_row);
    mw_buf_free(&s->packed);
}

const mw_op_type mw_op_aggregate_sorted = {
    .state_size = sizeof(state),
    .open = open_sorted,
    .push = push,
    .finish = finish,
    .close = close_sorted,
};
