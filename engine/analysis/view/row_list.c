#include "engine/analysis/view/row_list.h"

#include "engine/run/spill/sort.h"
#include "engine/run/spill/store.h"
#include "engine/value/bytes/codec.h"
#include "engine/value/order/key.h"

#include <stdlib.h>

enum { ROWS_PER_OFFSET = 4096 };

struct mw_row_list {
    mw_arena arena;
    mw_row_list_options options;
    mw_slots slots;
    mw_sort *sort; /* until it is finished; or NULL */
    mw_store store;
    MW_VEC(uint64_t) offsets; /* in the store, of every ROWS_PER_OFFSET-th row */
    uint64_t count;
    mw_buf key, payload;
};

mw_row_list *mw_row_list_new(mw_row_list_options options)
{
    mw_row_list *list = mw_calloc(1, sizeof *list);
    list->options = options;
    list->slots = mw_ports_slots(&list->arena, &options.output->ports);
    list->store.memory = options.memory / 4;
    if (options.sort_by)
        list->sort =
            mw_sort_new((mw_sort_options){.memory = options.memory - list->store.memory, .cancel = options.cancel});
    return list;
}

static mw_status append(mw_row_list *list, mw_str payload, mw_error *error)
{
    if (list->count++ % ROWS_PER_OFFSET == 0)
        MW_PUSH(&list->arena, &list->offsets, mw_store_size(&list->store));
    return mw_store_add(&list->store, mw_str_of(""), payload, error);
}

mw_status mw_row_list_add(mw_row_list *list, mw_listed_row added, mw_error *error)
{
    list->payload.size = list->key.size = 0;
    mw_pack_unsigned(&list->payload, added.place);
    mw_pack_unsigned(&list->payload, added.number);
    mw_values_pack(&list->payload, added.row->values, list->slots.items, list->slots.count);
    if (!list->sort)
        return append(list, mw_buf_str(&list->payload), error);
    bool is_descending = list->options.is_descending;
    mw_key_pack(&list->key, &added.row->values[list->options.sort_by->slot],
                (mw_key_order){.descending = is_descending, .null_low = is_descending});
    return mw_sort_add(list->sort, mw_buf_str(&list->key), mw_buf_str(&list->payload), error);
}

static mw_status append_sorted(mw_row_list *list, mw_error *error)
{
    mw_status status = mw_sort_finish(list->sort, error);
    for (mw_record record; status == MW_OK && (status = mw_sort_next(list->sort, &record, error)) == MW_OK;)
        status = mw_is_raised(list->options.cancel) ? MW_CANCELLED : append(list, record.payload, error);
    mw_sort_free(list->sort);
    list->sort = NULL;
    return status == MW_END ? MW_OK : status;
}

mw_status mw_row_list_finish(mw_row_list *list, mw_error *error)
{
    if (list->sort)
        MW_TRY(append_sorted(list, error));
    return mw_store_flush(&list->store, error);
}

uint64_t mw_row_list_count(const mw_row_list *list)
{
    return list->count;
}

mw_status mw_row_list_read(const mw_row_list *list, uint64_t first,
                           mw_status (*visit)(void *context, mw_listed_row row), void *context, mw_error *error)
{
    if (first >= list->count)
        return MW_OK;
    mw_store_reader reader = {.store = &list->store,
                              .offset = list->offsets.items[first / ROWS_PER_OFFSET],
                              .end = mw_store_size(&list->store)};
    mw_row row = {.values = mw_calloc(list->options.output->node->plan->slot_count + 1, sizeof(mw_value))};
    mw_status status = MW_OK;
    mw_record record;
    for (uint64_t at = first - first % ROWS_PER_OFFSET;
         status == MW_OK && (status = mw_store_next(&reader, &record, error)) == MW_OK; at++) {
        if (at < first)
            continue;
        mw_listed_row listed = {.row = &row};
        const char *values = mw_unpack_unsigned(mw_unpack_unsigned(record.payload.data, &listed.place), &listed.number);
        mw_values_unpack(values, row.values, list->slots.items, list->slots.count);
        status = visit(context, listed);
    }
    free(row.values);
    mw_store_reader_free(&reader);
    return status == MW_END ? MW_OK : status;
}

void mw_row_list_free(mw_row_list *list)
{
    if (!list)
        return;
    mw_sort_free(list->sort);
    mw_store_clear(&list->store);
    mw_buf_free(&list->key);
    mw_buf_free(&list->payload);
    mw_arena_free(&list->arena);
    free(list);
}
