/* Counts the rows that are wider or narrower than their header, to tell a file that is written that way from a damaged
 * one. */
#pragma once

#include "engine/io/formats/delimited/likeness/likeness.h"

/* A bit for each of the first columns in which some rows have words, and the same for numbers and dates. */
typedef struct mw_column_kinds {
    uint64_t words, figures;
} mw_column_kinds;

/* Zeroed, it has seen no row. */
typedef struct mw_width_tally {
    uint64_t fitting, full; /* rows of the header's width, and those of them whose last field has text */
    uint64_t trailing;      /* wider, but only by empty fields */
    uint64_t wide, short_rows;
    uint64_t odd_wide, odd_short; /* those among them whose values are not in their usual columns */
    uint64_t halves;              /* short rows that complete the one before, as if a value held a line break */
    uint64_t named_short;         /* short rows that lack a column with a heading */
    size_t widest, least_wide, narrowest, most_short;       /* in fields */
    mw_column_kinds fitting_kinds, wide_kinds, short_kinds; /* of a few rows of each block */
    uint64_t first_wide_line, first_short_line;
    bool is_first_wide_odd; /* as the header of another table would be */
    bool has_fitting_after_wide, has_short_after_fitting;
    size_t last_short; /* the fields of the last row, if it was short */
} mw_width_tally;

/* What a row is measured against. */
typedef struct mw_row_shape {
    const mw_profile *profile;
    size_t width, named; /* the columns, and the number of the last that has a heading */
    char delimiter;
} mw_row_shape;

void mw_add_column_kinds(mw_column_kinds *kinds, const mw_csv_record *record);

static inline void mw_tally_fitting_row(mw_width_tally *tally, const mw_csv_record *record)
{
    enum { FIRST_ROWS = 8 };
    if (MW_UNLIKELY(tally->fitting++ < FIRST_ROWS))
        mw_add_column_kinds(&tally->fitting_kinds, record);
    tally->full += record->cells[record->count - 1].size > 0;
    tally->has_fitting_after_wide |= tally->wide > 0;
    tally->last_short = 0;
}

void mw_tally_misfit(mw_width_tally *tally, const mw_row_shape *shape, const mw_csv_record *record, mw_arena *scratch);
/* `later` has the rows that follow. */
void mw_merge_widths(mw_width_tally *tally, const mw_width_tally *later);

bool mw_rows_end_in_delimiters(const mw_width_tally *tally);
bool mw_rows_are_all_wider(const mw_width_tally *tally);
/* As by a value that holds the delimiter. */
bool mw_wide_rows_are_shifted(const mw_width_tally *tally);
/* From some row on, every one has the same further columns. */
bool mw_rows_grow_wider(const mw_width_tally *tally);
bool mw_rows_lack_only_blank_headings(const mw_width_tally *tally);
/* As those of writers that stop at a row's last value. */
bool mw_rows_leave_out_last_fields(const mw_width_tally *tally);
