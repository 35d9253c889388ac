#include "engine/run/spill/table.h"

#include "engine/run/spill/hashed_rows.h"
#include "engine/run/spill/slab.h"
#include "engine/run/spill/sorted_rows.h"

#include <stdlib.h>

struct mw_table {
    mw_table_options options;
    mw_store added; /* in the order that they came */
    uint64_t count;
    mw_buf payload;
    bool is_on_disk, is_hashed;
    mw_hashed_rows hashed;
    mw_sorted_rows sorted;
};

mw_table *mw_table_new(mw_table_options options)
{
    mw_table *table = mw_calloc(1, sizeof *table);
    table->options = options;
    table->added = (mw_store){.memory = options.memory, .folder = options.folder};
    return table;
}

/* As a stored row, but for its ordinal. */
void mw_table_batch_add(mw_buf *batch, mw_table_row row)
{
    char head[MW_LONGEST_RECORD_HEAD], bound_head[MW_LONGEST_SIZE];
    size_t bound_head_size = (size_t)(mw_size_write(bound_head, row.bound.size) - bound_head);
    char *end = mw_size_write(mw_size_write(head, row.key.size), bound_head_size + row.bound.size + row.payload.size);
    mw_buf_add(batch, head, (size_t)(end - head));
    mw_buf_add_str(batch, row.key);
    mw_buf_add(batch, bound_head, bound_head_size);
    mw_buf_add_str(batch, row.bound);
    mw_buf_add_str(batch, row.payload);
}

/* What sealing would take, if the rows stayed in memory. */
static uint64_t memory_needed(const mw_table *table)
{
    uint64_t size = mw_store_size(&table->added);
    if (table->options.has_ranges)
        return size + 2 * size + table->count * MW_SORTED_ROW_COST;
    return size + table->count * MW_HASHED_ROW_COST;
}

mw_status mw_table_add_batch(mw_table *table, mw_str batch, mw_error *error)
{
    for (mw_record record; mw_batch_next(&batch, &record);) {
        table->payload.size = 0;
        char *start = mw_buf_reserve(&table->payload, MW_LONGEST_SIZE);
        table->payload.size = (size_t)(mw_size_write(start, table->count++) - start);
        mw_buf_add_str(&table->payload, record.payload);
        MW_TRY(mw_store_add(&table->added, record.key, mw_buf_str(&table->payload), error));
    }
    return memory_needed(table) > table->options.memory ? mw_store_evict(&table->added, error) : MW_OK;
}

/* Only while there is room for both copies. */
static void move_to_slab(mw_table *table)
{
    mw_buf *held = &table->added.held;
    if (held->size < MW_HUGE_PAGE || held->size > table->options.memory / 2)
        return;
    char *slab = memcpy(mw_slab_new(held->size), held->data, held->size);
    free(held->data);
    *held = (mw_buf){.data = slab, .size = held->size, .capacity = held->size};
}

mw_status mw_table_seal(mw_table *table, mw_error *error)
{
    MW_TRY(mw_store_flush(&table->added, error));
    table->is_on_disk = table->added.is_on_disk;
    table->is_hashed = !table->is_on_disk && !table->options.has_ranges;
    if (table->is_hashed) {
        move_to_slab(table);
        table->hashed = mw_hashed_rows_of(mw_buf_str(&table->added.held), table->count, table->options.is_reversed);
        return MW_OK;
    }
    MW_TRY(mw_sorted_rows_build(&table->sorted, table->options, &table->added, table->count, error));
    if (!table->options.is_scanned)
        mw_store_clear(&table->added);
    return MW_OK;
}

uint64_t mw_table_count(const mw_table *table)
{
    return table->count;
}

bool mw_table_is_on_disk(const mw_table *table)
{
    return table->is_on_disk;
}

void mw_table_free(mw_table *table)
{
    if (!table)
        return;
    mw_hashed_rows_free(&table->hashed);
    mw_sorted_rows_free(&table->sorted);
    mw_store_clear(&table->added);
    mw_buf_free(&table->payload);
    free(table);
}

void mw_table_search(const mw_table *table, mw_table_cursor *cursor, const mw_table_query *query)
{
    if (table->is_hashed)
        mw_hashed_rows_search(&table->hashed, cursor, query->least, query->ring_index);
    else
        mw_sorted_rows_search(&table->sorted, cursor, query);
}

mw_status mw_table_next(const mw_table *table, mw_table_cursor *cursor, mw_table_row *row, mw_error *error)
{
    if (table->is_hashed)
        return mw_hashed_rows_next(&table->hashed, cursor, row) ? MW_OK : MW_END;
    return mw_sorted_rows_next(&table->sorted, cursor, row, error);
}

void mw_table_cursor_free(mw_table_cursor *cursor)
{
    mw_buf_free(&cursor->space);
    mw_buf_free(&cursor->waiting);
    *cursor = (mw_table_cursor){0};
}

bool mw_table_gains_by_prefetch(const mw_table *table)
{
    enum { CACHE_SIZE = 1 << 20 };
    return table->is_hashed && memory_needed(table) > CACHE_SIZE;
}

void mw_table_prefetch(const mw_table *table, mw_table_cursor *cursor, mw_str key, size_t ring_index)
{
    mw_hashed_rows_prefetch(&table->hashed, cursor, key, ring_index);
}

mw_store_reader mw_table_scan(const mw_table *table)
{
    return (mw_store_reader){.store = &table->added, .end = mw_store_size(&table->added)};
}
