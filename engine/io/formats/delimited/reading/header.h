/* Reads the start of a delimited file under its source's settings: where its data starts, and which column each port
 * reads. */
#pragma once

#include "engine/io/formats/delimited/dialect/settings.h"
#include "engine/io/formats/delimited/likeness/likeness.h"
#include "engine/io/formats/delimited/reading/blocks.h"
#include "engine/io/formats/delimited/reading/repeats.h"
#include "engine/io/headings/headings.h"

enum { MW_LAYOUT_SAMPLE = 64 << 10, MW_LONGEST_HEADER = 4 << 20 };

typedef struct mw_csv_layout {
    mw_dialect dialect;
    mw_strings headings;    /* tidy; empty without a header */
    size_t width;           /* fields in a row */
    const int32_t *columns; /* for each want; MW_NO_COLUMN for an optional one that the file lacks */
    uint64_t skipped;       /* lines before the header or the data */
    mw_header_lines header;
    const char
        *doubtful_title; /* the start of one of those that has the width of a row and was skipped on a guess; or NULL */
    uint64_t doubtful_line;
    mw_profile profile; /* of its rows, if a setting that skips lines is a guess */
    bool has_header, lacks_columns;
    bool quotes_headings;   /* every one of them */
    bool quotes_needlessly; /* some heading has quotes that it does not need */
} mw_csv_layout;

/* Leaves the file at its data. Without a header, every want has a position. With no heading to look for, the header is
 * the first line after those to skip. */
mw_status mw_csv_read_layout(mw_csv_file *file, const mw_csv_settings *settings, const mw_csv_wants *wants, mw_op *op,
                             mw_arena *arena, mw_csv_layout *layout, mw_error *error);
/* Reads enough of the file to guess its layout by, and leaves that ahead. */
mw_status mw_csv_peek_start(mw_csv_file *file, mw_op *op, mw_error *error);
