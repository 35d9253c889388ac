/* Compares two versions of a mapping on invented rows, and finds the fewest that show each difference. */
#pragma once

#include "engine/analysis/coverage/coverage.h"
#include "engine/analysis/diff/diff.h"

typedef struct mw_shown_source {
    const char *name;
    MW_VEC(mw_display_row) rows;
} mw_shown_source;

/* Input rows, and what the versions make of those alone. */
typedef struct mw_diff_case {
    MW_VEC(mw_shown_source) sources; /* those that have any */
    mw_diff *diff;
} mw_diff_case;

typedef struct mw_invented_diff {
    mw_arena arena;
    mw_diff *diff; /* on the first set of rows that gives other rows, or else on the first of all; never NULL */
    size_t rows;   /* in that set if it does, or else in all the sets */
    bool has_found;
    MW_VEC(mw_diff_case) cases;        /* at most as many as the options' `examples` */
    mw_coverage coverage[MW_VERSIONS]; /* by all the sets that were tried */
    mw_strings read_sources;           /* that were given a file, and so have no invented rows */
    mw_strings unread_settings;        /* the sources that the versions read differently, which no invented row shows */
} mw_invented_diff;

/* Never NULL. Saved state is ignored. `run.progress` counts branches. */
mw_invented_diff *mw_compare_on_invented(const mw_diff_options *options);
/* Accepts NULL. */
void mw_invented_diff_free(mw_invented_diff *found);

/* In place of mw_diff_outline. */
void mw_invented_diff_outline(const mw_invented_diff *found, mw_outline *outline);
/* Adds the member "invented" to an open object. */
void mw_invented_diff_json(const mw_invented_diff *found, mw_json *json);
