/* Guesses how a delimited file is laid out, for `new`, the designer and dynamic sources. Two rules bind the guess: it
 * never skips a line that looks like a row, and where another reading comes close, it says so. */
#pragma once

#include "engine/io/delimited/layout/dialect.h"
#include "engine/io/delimited/layout/widths.h"
#include "engine/io/inference.h"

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

/* Each revises the guess by what the rows showed when they were read with it. */

/* `text` starts with a record that puts the quoting in doubt. */
void mw_revise_quoting(mw_layout_guess *guess, mw_str text);
/* The same for the mark of comments. */
void mw_revise_comment(mw_layout_guess *guess, mw_str text);
/* Fails where only a person can choose. */
mw_status mw_revise_widths(mw_layout_guess *guess, const mw_width_tally *widths, bool are_of_all_rows, mw_error *error);
/* Notes what is odd about the quoting as it now stands. */
void mw_note_dialect(const mw_layout_guess *guess, mw_inference *inference);
