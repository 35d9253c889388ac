/* A condition on one row, as a tree with its values filled in. */
#pragma once

#include "engine/analysis/display.h"

enum { MW_MOST_TRACED_PARTS = 300, MW_DEEPEST_TRACED_PART = 24 };

typedef struct mw_part {
    const char *text;
    const char *filled; /* the text with its operands' values in their place; NULL when that says nothing more */
    mw_display_value value;
    bool is_known; /* false when it fails, or remembers earlier rows and so cannot be evaluated again */
    bool is_test, is_true;
    const char *error; /* why it fails, or NULL */
    MW_VEC(struct mw_part *) parts;
    size_t left_out; /* parts past the limits */
} mw_part;

/* `result` is what the run got, or NULL if it failed. `eval` is the caller's own. */
const mw_part *mw_explain(mw_arena *arena, const mw_expr *condition, bool is_test, const mw_value *result,
                          mw_eval *eval);
/* "TRUE", "FALSE" or "NULL"; NULL for a part that is no test, or is not known. */
const char *mw_part_verdict(const mw_part *part);
