/* Reads the start of a delimited file: which delimiter it has, where its data starts, and which column each port reads.
 */
#pragma once

#include "engine/io/delimited/blocks.h"
#include "engine/io/delimited/headings.h"
#include "engine/io/delimited/settings.h"

typedef struct mw_csv_layout {
    mw_dialect dialect;
    mw_strings headings;    /* tidy; empty without a header */
    size_t width;           /* fields in a row */
    const int32_t *columns; /* for each want */
    uint64_t skipped;       /* lines before the header or the data */
    bool has_header;
    bool quotes_headings; /* every one of them */
    bool quotes_by_habit; /* some heading has quotes that it does not need */
} mw_csv_layout;

/* Leaves the file at its data. Without a header, every want has a position. With no heading to look for, the layout is
 * guessed; `may_lack_header` then lets the guess be that there is none. */
mw_status mw_csv_read_layout(mw_csv_file *file, const mw_csv_settings *settings, const mw_csv_wants *wants,
                             bool may_lack_header, mw_op *op, mw_arena *arena, mw_csv_layout *layout, mw_error *error);

/* Whether a record stands for no row: it is empty, or a line of spaces or an end-of-file mark among wider rows. */
bool mw_csv_is_blank(const mw_csv_layout *layout, const mw_csv_record *record);
/* Whether a cell holds the text for NULL, which may be empty. Within quotes it is a string, unless the file quotes
 * everything. */
bool mw_csv_is_null_text(const mw_csv_layout *layout, const mw_csv_record *record, const mw_cell *cell, mw_str null);
