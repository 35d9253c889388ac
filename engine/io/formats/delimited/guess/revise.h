/* Revises a guess by what the rows showed when they were read with it. */
#pragma once

#include "engine/io/formats/delimited/guess/guess.h"
#include "engine/io/formats/delimited/guess/widths.h"

/* Sets the mark of comments by the lines from that one on. */
void mw_choose_comment(mw_layout_guess *guess, const mw_lines *lines, size_t from);
/* `text` starts with a record that puts the quoting in doubt. */
void mw_revise_quoting(mw_layout_guess *guess, mw_str text);
/* The same for the mark of comments. */
void mw_revise_comment(mw_layout_guess *guess, mw_str text);
/* Fails where only a person can choose. */
mw_status mw_revise_widths(mw_layout_guess *guess, const mw_width_tally *widths, bool are_of_all_rows, mw_error *error);
