/* Guesses how a delimited file is laid out, for `new`, the designer and dynamic sources. Two rules bind the guess: it
 * never skips a line that looks like a row, and where another reading comes close, it says so. */
#pragma once

#include "engine/io/formats/delimited/guess/dialect.h"
#include "engine/io/guess/inference.h"

typedef struct mw_layout_guess {
    mw_arena *arena;
    mw_csv_settings settings; /* the source's, with a guess for each that is not firm */
    mw_file_start start;
    mw_parse parse;
    size_t width;        /* the header's, or else that of most rows */
    mw_inference doubts; /* its notes */
} mw_layout_guess;

/* `start` is that of the whole file, and must outlive the guess. Fails where only a person can choose. */
mw_status mw_guess_layout(mw_arena *arena, mw_file_start start, const mw_csv_settings *settings, mw_layout_guess *guess,
                          mw_error *error);
/* Whether a file's start has too few lines to go by. */
bool mw_is_too_short_to_guess(mw_str start);

/* Its index among the lines of the parse. */
size_t mw_first_row_of(const mw_layout_guess *guess);
