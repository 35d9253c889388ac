/* Finds the delimiter, quote and escape under which a sample is most like a table. */
#pragma once

#include "engine/io/delimited/layout/table.h"

/* The start of a file, from its first line that is not skipped for certain. */
typedef struct mw_file_start {
    const char *name;
    mw_str text;
    uint64_t line;
    bool is_final; /* it is the rest of the file */
} mw_file_start;

/* The sample as one dialect reads it. */
typedef struct mw_parse {
    mw_dialect dialect;
    mw_lines lines; /* without the comments of a firm setting. If there are none, nothing below is set */
    mw_table table;
    double score;
} mw_parse;

typedef struct mw_parses {
    mw_parse best;
    mw_parse rival; /* the best under another delimiter, if it comes close; or else it has no lines */
} mw_parses;

/* Keeps to the settings that are firm, and to a delimiter that the settings have. */
mw_parses mw_weigh_dialects(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings);
/* The same for the quote, the escape and trimming alone. */
mw_parse mw_weigh_quoting(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings,
                          mw_dialect dialect);
/* Whether a cell has quotes around it that the dialect did not take off. */
bool mw_is_wrapped(const mw_sampled_cell *cell);
/* The delimiter that a first line such as Excel's sep=; names; otherwise nothing. It borrows the line. */
mw_str mw_named_delimiter(mw_str line);
