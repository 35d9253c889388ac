#include "engine/run/rejects/key_order.h"

#include "engine/run/lanes.h"

#include <inttypes.h>

/* Of the rows with one key that this replay has sent, whose fate is not known yet. */
typedef struct sent_key {
    uint64_t last_line;
    const mw_reentry *goal; /* the file has the rows of one place in their order */
} sent_key;

typedef struct mw_sent_keys {
    mw_name_index sums;
    MW_VEC(sent_key) list;
} mw_sent_keys;

bool mw_minds_key_order(const mw_op *op)
{
    return op->run->replay && op->run->replay->knows_keys;
}

bool mw_may_overtake(const mw_op *op)
{
    return op->run->replay ? mw_minds_key_order(op) : op->run->ledger || op->lane->reject_count;
}

void mw_note_taken_key(mw_op *op, mw_ledger_key key)
{
    mw_ledger_add_key(&op->lane->reject_ids, key);
}

/* `line` is that of the other row, or 0 where the order is not known. */
static mw_status refuse(mw_op *op, uint64_t line)
{
    if (line)
        return mw_row_error(op->error,
                            "a later row with this key, of line %" PRIu64
                            ", has gone to the table; this one would undo it, so delete it",
                            line);
    return op->run->replay->is_trusted ? MW_OK
                                       : mw_row_error(op->error, "another row with this key has gone to the table, and "
                                                                 "may be the later; if it is not, add --replay-anyway");
}

static mw_status check_taken(mw_op *op, mw_ledger_key key)
{
    size_t count;
    const mw_ledger_key *taken = mw_ledger_find_keys(&op->run->replay->ledger, key.sum, &count);
    if (!count)
        return MW_OK;
    uint64_t last = taken[count - 1].line;
    if (key.line && last > key.line)
        return refuse(op, last);
    return key.line && taken->line && last < key.line ? MW_OK : refuse(op, 0);
}

mw_status mw_check_key_order(mw_op *op, mw_ledger_key key, bool is_insert)
{
    mw_run *run = op->run;
    MW_TRY(check_taken(op, key));
    mw_sent_keys *sent = run->replaying.sent_keys = run->replaying.sent_keys ?: MW_NEW(&run->arena, mw_sent_keys);
    const char *name = mw_printf(&run->arena, "%" PRIx64, key.sum);
    const mw_reentry *goal = run->replaying.route->goal;
    size_t at = sent->list.count;
    if (!mw_name_index_find(&sent->sums, mw_str_of(name), &at)) {
        mw_name_index_add(&run->arena, &sent->sums, name, at);
        MW_PUSH(&run->arena, &sent->list, {key.line, goal});
    }
    sent_key *earlier = &sent->list.items[at];
    /* An insert overwrites nothing, and the other row may be an update that finds no row without it. */
    if (!is_insert && (key.line ? earlier->last_line > key.line : earlier->goal != goal))
        MW_TRY(refuse(op, key.line ? earlier->last_line : 0));
    earlier->last_line = MW_MAX(earlier->last_line, key.line);
    return MW_OK;
}
