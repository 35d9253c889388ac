/* A table's rows while they fit in memory: a hash of their keys, with the rows of one key in a chain. */
#pragma once

#include "engine/run/spill/table.h"

/* What each row adds to its record: two slots and a link. */
enum { MW_HASHED_ROW_COST = 3 * sizeof(uint64_t) };

typedef struct mw_hashed_rows {
    const char *records;
    uint64_t *slots; /* a link to the first row of each key, or 0 */
    size_t slot_count;
    uint64_t *links; /* by ordinal: a link to the next row of its key */
} mw_hashed_rows;

/* Borrows the records. */
mw_hashed_rows mw_hashed_rows_of(mw_str records, size_t count, bool is_reversed);
void mw_hashed_rows_search(const mw_hashed_rows *rows, mw_table_cursor *cursor, mw_str key, size_t ring_index);
void mw_hashed_rows_prefetch(const mw_hashed_rows *rows, mw_table_cursor *cursor, mw_str key, size_t ring_index);
bool mw_hashed_rows_next(const mw_hashed_rows *rows, mw_table_cursor *cursor, mw_table_row *row);
void mw_hashed_rows_free(mw_hashed_rows *rows);
