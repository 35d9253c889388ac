/* Finds the lines at the end of a file that are no rows. */
#pragma once

#include "engine/io/formats/delimited/likeness/likeness.h"

enum { MW_LONGEST_FOOTER = 64 << 10 };

/* Where the last `lines` lines that have text start, whatever their quotes. 0 when there are fewer. */
size_t mw_start_of_last_lines(const mw_dialect *dialect, mw_str text, size_t lines);
/* How many lines have text: more than delimiters, quotes and blanks. */
size_t mw_count_lines_with_text(const mw_dialect *dialect, mw_str text);

typedef struct mw_footer_guess {
    size_t start;          /* of the closing remarks; the text's size when there are none */
    size_t doubtful_start; /* the same, with the totals and other lines before them that may be rows or not */
} mw_footer_guess;

/* `text` runs from the start of a record to the end of the file. */
mw_footer_guess mw_guess_footer(const mw_profile *profile, const mw_dialect *dialect, mw_str text);
