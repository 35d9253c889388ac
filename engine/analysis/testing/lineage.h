/* The source rows that some rows came from: their own, those that they matched, and those that were merged into them.
 */
#pragma once

#include "engine/analysis/numbering.h"
#include "engine/analysis/test_table.h"

typedef struct mw_ancestors {
    mw_test_table *tables; /* by node; a source that the rows' way depends on has a header */
    bool is_cut;
} mw_ancestors;

/* `rows` leave `output`. At most `limit` rows of each source are kept. */
mw_status mw_find_ancestors(mw_arena *arena, const mw_output *output, const mw_row_id *rows, size_t count, size_t limit,
                            mw_run_options options, mw_ancestors *found, mw_error *error);
