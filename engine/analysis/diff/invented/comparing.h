/* A comparison on invented rows while it runs, for the files of this folder. */
#pragma once

#include "engine/analysis/diff/invented/inputs.h"
#include "engine/analysis/diff/invented/invented_diff.h"

/* A row of more columns is shown with only those that matter. */
enum { MW_WIDEST_WHOLE_ROW = 8 };
/* By all the tries of one kind, which matters where a source is a real file. */
enum { MW_MOST_REREAD_ROWS = 5000000 };

typedef struct mw_comparing {
    mw_invented_diff *found;
    mw_arena *arena;
    mw_diff_options options;           /* its documents are those of the checked versions */
    mw_bindings bindings[MW_VERSIONS]; /* with no invented rows in them */
    mw_shared_sources sources;         /* those that get invented rows */
    mw_progress reading;               /* by all the comparisons so far */
    uint64_t rows_of_one_try;
} mw_comparing;

/* cases.c. `tables` has one for each source. What the comparison points to, beyond itself, lives in `arena`. */
mw_diff *mw_compare_on(mw_comparing *comparing, mw_arena *arena, const mw_test_table *tables, size_t examples);
/* Whether the rows made a difference, unlike a new column or another file name. */
bool mw_rows_show_difference(const mw_diff *diff);
/* Of found->diff, which was made on these rows. */
void mw_find_diff_cases(mw_comparing *comparing, const mw_test_table *tables);
