/* Finds the headings among the first lines of a fixed-width file. */
#pragma once

#include "engine/io/records/survey.h"

typedef struct mw_fixed_headings {
    mw_str line;        /* empty when there are none */
    uint64_t skip;      /* the lines before the data */
    mw_str underlining; /* where it has a stroke for each column; or empty */
} mw_fixed_headings;

/* Where the source has a `skip`, they can only be the last line that it passes over, not counting an underlining. */
mw_status mw_fixed_find_headings(const mw_record_survey *survey, mw_arena *arena, mw_fixed_headings *found);
/* Whether two blanks stand between its words, as between columns. */
bool mw_is_padded(mw_str line);
