/* Finds how a sample is quoted, once its delimiter is known. */
#pragma once

#include "engine/io/formats/delimited/guess/table.h"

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

/* Tries quotes, an escape and trimming on the dialect, where their settings are not firm. Leaves the table unset. */
mw_parse mw_weigh_quoting(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings,
                          mw_dialect dialect);
/* Whether a cell has quotes around it that the dialect did not take off. */
bool mw_is_wrapped(const mw_sampled_cell *cell);
