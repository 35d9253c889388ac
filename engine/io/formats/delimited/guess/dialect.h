/* Finds the delimiter, quote and escape under which a sample is most like a table. */
#pragma once

#include "engine/io/formats/delimited/guess/quotes.h"

typedef struct mw_parses {
    mw_parse best;
    mw_parse rival; /* the best under another delimiter, if it comes close; or else it has no lines */
} mw_parses;

/* Keeps to the settings that are firm, and to a delimiter that the settings have. */
mw_parses mw_weigh_dialects(mw_arena *arena, const mw_file_start *start, const mw_csv_settings *settings);
/* The delimiter that a first line such as Excel's sep=; names; otherwise nothing. It borrows the line. */
mw_str mw_named_delimiter(mw_str line);
