/* Rows that are found by key, for a Joiner's master and a Lookup's table. Add them all, seal, then search from any
 * number of threads. While they fit they are hashed; beyond the limit they are sorted into a file, of which a search
 * reads only the pages that it needs. Matches come in the order that they were added either way. */
#pragma once

#include "engine/run/spill/store.h"

#include <stdatomic.h>

typedef struct mw_table mw_table;

typedef struct mw_table_options {
    size_t memory;
    const char *folder;        /* borrowed; NULL: $TMPDIR, or /tmp */
    const atomic_bool *cancel; /* or NULL */
    bool has_ranges;           /* searches use all of mw_table_query, not only `least` */
    bool is_reversed;          /* the match that was added last comes first */
    bool is_scanned;           /* mw_table_scan will be called */
} mw_table_options;

typedef struct mw_table_row {
    mw_str key;
    mw_str bound; /* a second value that a search may limit */
    mw_str payload;
    uint64_t ordinal; /* how many rows were added before it */
} mw_table_row;

/* With ranges, the rows whose key lies from `least` to `most` and whose bound is at most `bound`, all compared as
 * bytes. Without, the rows whose key is `least`. */
typedef struct mw_table_query {
    mw_str least, most, bound;
    size_t ring_index; /* at which its key may have been prefetched */
} mw_table_query;

/* Fewer would wait for each page to be looked up in turn, and of many more the processor drops some. */
enum { MW_PREFETCHED_TOGETHER = 7, MW_PREFETCH_POSITIONS = 16 };

typedef struct mw_prefetched_key {
    uint64_t hash;
    size_t ring_index;
} mw_prefetched_key;

/* One thread's place in a search. Zeroed at first, and used again for each search. */
typedef struct mw_table_cursor {
    mw_table_query query;
    uint64_t link;      /* hashed: the next match */
    size_t page;        /* sorted: the next page to read */
    mw_str unread;      /* what is left of the one before */
    mw_buf space;       /* for a page from disk */
    mw_str loaded;      /* the page read last, */
    size_t loaded_page; /* and its number */
    mw_buf waiting;     /* with ranges: a heap of the parts that may hold further matches */
    mw_prefetched_key older[MW_PREFETCHED_TOGETHER], newer[MW_PREFETCHED_TOGETHER];
    size_t newer_count;
    uint64_t guesses[MW_PREFETCH_POSITIONS]; /* the links that prefetching found, or 0 */
} mw_table_cursor;

mw_table *mw_table_new(mw_table_options options);
/* A lane gathers rows in a batch, then adds the batch in its turn. The row's ordinal is ignored. */
void mw_table_batch_add(mw_buf *batch, mw_table_row row);
mw_status mw_table_add_batch(mw_table *table, mw_str batch, mw_error *error);
mw_status mw_table_seal(mw_table *table, mw_error *error);
uint64_t mw_table_count(const mw_table *table);
bool mw_table_is_on_disk(const mw_table *table);
/* Accepts NULL. */
void mw_table_free(mw_table *table);

/* The query's bytes are borrowed until the last call of mw_table_next. */
void mw_table_search(const mw_table *table, mw_table_cursor *cursor, const mw_table_query *query);
/* MW_END after the last match. The row lasts as long as the table, or if that is on disk, until the next call. */
mw_status mw_table_next(const mw_table *table, mw_table_cursor *cursor, mw_table_row *row, mw_error *error);
void mw_table_cursor_free(mw_table_cursor *cursor);

/* Whether it is sealed, hashed and larger than a processor's cache. If so, searches are faster when their keys are
 * prefetched over twice MW_PREFETCHED_TOGETHER searches before. */
bool mw_table_gains_by_prefetch(const mw_table *table);
void mw_table_prefetch(const mw_table *table, mw_table_cursor *cursor, mw_str key, size_t ring_index);

/* A reader of every row in the order added, as records for mw_table_row_of. */
mw_store_reader mw_table_scan(const mw_table *table);

/* A stored row's payload is its ordinal, the size of its bound, its bound and its own payload. */
static inline mw_table_row mw_table_row_of(mw_record record)
{
    uint64_t ordinal, bound_size;
    const char *bound = mw_size_read(mw_size_read(record.payload.data, &ordinal), &bound_size);
    const char *payload = bound + bound_size, *end = record.payload.data + record.payload.size;
    return (mw_table_row){record.key, {bound, bound_size}, {payload, (size_t)(end - payload)}, ordinal};
}
