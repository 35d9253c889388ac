/* The first rows of a source that is not invented, for invented rows to match. */
#pragma once

#include "engine/analysis/test_table.h"

enum { MW_REAL_ROWS = 200 };

typedef struct mw_real_rows {
    mw_test_table table;
    bool is_partial; /* the source has more rows, or longer values */
} mw_real_rows;

/* Fills `rows`, which is zeroed, in `arena`. No pipe is read, as that would empty it. */
mw_status mw_read_real_rows(mw_arena *arena, const mw_node *source, const atomic_bool *cancel, mw_real_rows *rows,
                            mw_error *error);
