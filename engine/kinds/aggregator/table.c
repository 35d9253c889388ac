/* Open addressing with linear probing, at most half full. Look-ups jump all over both arrays, so they lie in mappings
 * of their own, which can ask for huge pages and grow without being copied. */
#include "engine/kinds/aggregator/table.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 64, FIRST_RECORDS = 4 << 10, HUGE_PAGE = 2 << 20 };

/* New bytes are zero. `old` may be NULL. */
static void *map(void *old, size_t old_size, size_t size)
{
    void *memory = old ? mremap(old, old_size, size, MREMAP_MAYMOVE)
                       : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        mw_out_of_memory();
    if (size >= HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

static void unmap(void *memory, size_t size)
{
    if (memory)
        munmap(memory, size);
}

static void place(mw_group_table *table, mw_group_entry entry)
{
    size_t at = entry.hash;
    while (table->entries[at & (table->capacity - 1)].place)
        at++;
    table->entries[at & (table->capacity - 1)] = entry;
}

static bool grow_index(mw_group_table *table)
{
    mw_group_entry *old = table->entries;
    size_t old_capacity = table->capacity;
    size_t capacity = MW_MAX(2 * old_capacity, FIRST_CAPACITY);
    if ((old_capacity + capacity) * sizeof *old > table->index_limit || capacity > UINT32_MAX)
        return false;
    table->entries = map(NULL, 0, capacity * sizeof *old);
    table->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].place)
            place(table, old[i]);
    unmap(old, old_capacity * sizeof *old);
    return true;
}

static size_t record_size(const mw_group_table *table, size_t key_size)
{
    size_t size = table->totals_size + sizeof(uint32_t) + key_size;
    return (size + MW_GROUP_ALIGNMENT - 1) / MW_GROUP_ALIGNMENT * MW_GROUP_ALIGNMENT;
}

static char *new_record(mw_group_table *table, size_t size)
{
    size_t capacity = MW_MAX(table->records_capacity, FIRST_RECORDS);
    while (capacity < table->records_size + size)
        capacity *= 2;
    if (capacity > table->records_capacity)
        table->records = map(table->records, table->records_capacity, capacity);
    table->records_capacity = capacity;
    table->records_size += size;
    return table->records + table->records_size - size;
}

char *mw_group_table_add(mw_group_table *table, uint32_t hash, mw_str key)
{
    size_t next_place = table->records_size / MW_GROUP_ALIGNMENT + 1;
    if (mw_group_table_data_size(table) >= table->data_limit || next_place > UINT32_MAX || key.size > UINT32_MAX ||
        (2 * table->count >= table->capacity && !grow_index(table)))
        return NULL;
    char *totals = new_record(table, record_size(table, key.size));
    uint32_t key_size = (uint32_t)key.size;
    memcpy(totals + table->totals_size, &key_size, sizeof key_size);
    memcpy(totals + table->totals_size + sizeof key_size, key.data, key.size);
    place(table, (mw_group_entry){.hash = hash, .place = (uint32_t)next_place});
    table->count++;
    return totals;
}

const char *mw_group_table_next(const mw_group_table *table, const char *totals)
{
    if (!totals)
        return table->records;
    totals += record_size(table, mw_group_key(table, totals).size);
    return totals < table->records + table->records_size ? totals : NULL;
}

void mw_group_table_clear(mw_group_table *table)
{
    mw_arena_free(&table->text);
    unmap(table->records, table->records_capacity);
    unmap(table->entries, table->capacity * sizeof *table->entries);
    *table = (mw_group_table){
        .totals_size = table->totals_size, .data_limit = table->data_limit, .index_limit = table->index_limit};
}
