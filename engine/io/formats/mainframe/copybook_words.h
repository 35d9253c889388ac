/* The words of a copybook, without its comments and whatever stands in its margins. */
#pragma once

#include "engine/base/arena.h"

typedef struct mw_cobol_word {
    const char *text; /* "." ends an entry */
    int line;
} mw_cobol_word;

typedef MW_VEC(mw_cobol_word) mw_cobol_words;

/* Which columns hold no code. With neither, the form is free. */
typedef struct mw_cobol_form {
    bool has_sequence_area; /* columns 1 to 6, before an indicator in column 7 */
    bool has_right_margin;  /* from column 73 */
} mw_cobol_form;

mw_cobol_words mw_copybook_words(mw_arena *arena, mw_str text, mw_cobol_form form);
