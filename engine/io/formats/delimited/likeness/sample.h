/* A stretch of a file, split by one dialect, with the kind of each cell. */
#pragma once

#include "engine/io/formats/delimited/dialect/split.h"
#include "engine/io/headings/cell_kind.h"

typedef struct mw_sampled_cell {
    mw_str text; /* without padding */
    mw_cell_kind kind;
    bool is_quoted, follows_space;
} mw_sampled_cell;

/* A record that has some text. It borrows the sample's text. */
typedef struct mw_line {
    mw_str text;
    uint64_t number;
    const mw_sampled_cell *cells;
    size_t count;                /* at least 1, and at most MW_MAX_COLUMNS + 1 */
    size_t filled, first, reach; /* cells with text, the index of the first of them, and the number of the last */
    bool follows_gap;
    bool is_broken;  /* its quotes make no sense, so it is one line of the file, split as if it had none */
    bool hides_rows; /* see mw_quotes_hide_rows */
} mw_line;

typedef MW_VEC(mw_line) mw_lines;

/* `text` starts at a record, on line `number`. Unless it `is_final`, its last record is left out if it has no end.
 * Comments are lines like any other. Stops after `most` lines. */
mw_lines mw_sample_lines(mw_arena *arena, const mw_dialect *dialect, mw_str text, bool is_final, uint64_t number,
                         size_t most);
/* Borrows the record's text. */
mw_line mw_sample_record(mw_arena *arena, const mw_csv_record *record);
/* The start of a line, for a message. */
const char *mw_line_excerpt(mw_arena *arena, mw_str text);

size_t mw_count_delimiters(const mw_dialect *dialect, mw_str text);
/* Whether a record of so many fields spans lines that each look like a whole row, as when two stray quotes meet. */
bool mw_quotes_hide_rows(const mw_dialect *dialect, mw_str record, size_t fields);
