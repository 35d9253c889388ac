/* Pairs old rows with new ones in three rounds, each a sort that may spill. Rows that find no partner go on to the next
 * round, and those left after the last were lost or gained. */
#include "engine/analysis/diff/differ.h"

typedef enum pairing_round {
    SAME_ROW,    /* the same thing, with the same values */
    SAME_VALUES, /* whichever row they came from, a reader of the target cannot tell them apart */
    SAME_THING,  /* so it has changed */
    ROUNDS
} pairing_round;

enum { SORT_SHARE = 3, QUEUE_SHARE = 16 }; /* of the memory: one sort is read while the next fills */

typedef struct pairer {
    mw_differ *differ;
    pairing_round round;
    mw_buf group;  /* the key that the rows in hand share */
    mw_store olds; /* of the group, which sort before its new rows */
    mw_store_reader unpaired;
} pairer;

static size_t memory_of(const mw_differ *differ)
{
    return differ->options->run.memory ? differ->options->run.memory : MW_DEFAULT_MEMORY;
}

mw_sort *mw_new_row_sort(const mw_differ *differ)
{
    return mw_sort_new(
        (mw_sort_options){.memory = memory_of(differ) / SORT_SHARE, .cancel = differ->options->run.cancel});
}

static mw_status enter(mw_differ *differ, pairing_round round, mw_version version, mw_str record)
{
    mw_row_head head = mw_head_of(record);
    mw_buf *key = &differ->key;
    key->size = 0;
    if (round != SAME_VALUES)
        mw_buf_add(key, &head.identity, sizeof head.identity);
    if (round != SAME_THING)
        mw_buf_add(key, &head.content, sizeof head.content);
    mw_buf_add(key, &head.target, sizeof head.target);
    mw_buf_add_byte(key, (char)version);
    return mw_sort_add(differ->sort, mw_buf_str(key), record, &differ->error);
}

static mw_status leave_single(mw_differ *differ, pairing_round round, mw_version version, mw_str record)
{
    if (round + 1 < ROUNDS)
        return enter(differ, round + 1, version, record);
    mw_str records[MW_VERSIONS] = {0};
    records[version] = record;
    mw_note_difference(differ, records);
    return MW_OK;
}

mw_status mw_offer_row(mw_differ *differ, mw_version version, mw_str record)
{
    bool is_in_both = differ->diff->targets.items[mw_head_of(record).target].nodes[!version];
    return is_in_both ? enter(differ, SAME_ROW, version, record) : leave_single(differ, ROUNDS - 1, version, record);
}

/* MW_END when the group has no more. */
static mw_status next_old(pairer *self, mw_record *old)
{
    if (!self->unpaired.store) {
        MW_TRY(mw_store_flush(&self->olds, &self->differ->error));
        self->unpaired = (mw_store_reader){.store = &self->olds, .end = mw_store_size(&self->olds)};
    }
    return mw_store_next(&self->unpaired, old, &self->differ->error);
}

static mw_status end_group(pairer *self)
{
    mw_record old;
    mw_status status;
    while ((status = next_old(self, &old)) == MW_OK)
        MW_TRY(leave_single(self->differ, self->round, MW_OLD, old.payload));
    mw_store_reader_free(&self->unpaired);
    mw_store_clear(&self->olds);
    return status == MW_END ? MW_OK : status;
}

static mw_status take(pairer *self, mw_record record)
{
    mw_str group = {record.key.data, record.key.size - 1};
    if (!mw_str_equal(group, mw_buf_str(&self->group))) {
        MW_TRY(end_group(self));
        self->group.size = 0;
        mw_buf_add_str(&self->group, group);
    }
    if (record.key.data[group.size] == MW_OLD)
        return mw_store_add(&self->olds, (mw_str){0}, record.payload, &self->differ->error);
    mw_record old;
    mw_status status = next_old(self, &old);
    if (status == MW_END)
        return leave_single(self->differ, self->round, MW_NEW, record.payload);
    if (status == MW_OK && self->round == SAME_THING)
        mw_note_difference(self->differ, (mw_str[]){old.payload, record.payload});
    return status;
}

static mw_status play_round(mw_differ *differ, pairing_round round)
{
    pairer self = {.differ = differ, .round = round, .olds.memory = memory_of(differ) / QUEUE_SHARE};
    mw_sort *rows = differ->sort;
    differ->sort = mw_new_row_sort(differ);
    mw_status status = mw_sort_finish(rows, &differ->error);
    for (mw_record record; status == MW_OK && (status = mw_sort_next(rows, &record, &differ->error)) == MW_OK;)
        status = take(&self, record);
    if (status == MW_END)
        status = end_group(&self);
    mw_store_reader_free(&self.unpaired);
    mw_store_clear(&self.olds);
    mw_buf_free(&self.group);
    mw_sort_free(rows);
    return status;
}

mw_status mw_pair_rows(mw_differ *differ)
{
    for (pairing_round round = 0; round < ROUNDS; round++)
        MW_TRY(play_round(differ, round));
    return MW_OK;
}
