/* Makes a test of rows that a preview shows. */
#pragma once

#include "engine/run/run.h"

/* Of one source. A group of more rows is kept only in part. */
enum { MW_MOST_KEPT_ROWS = 200 };

typedef struct mw_keeping {
    const char *name;
    const mw_output *output;
    const uint64_t *places; /* among the output's rows, from 0 and rising */
    size_t count;

    /* Set on success. */
    mw_document *document; /* a copy of the plan's with the test in it, which the caller releases */
    size_t given_rows;
    bool is_cut; /* the rows came from more than were kept */
} mw_keeping;

/* The test gives the source rows that the chosen ones came from, and expects what the mapping makes of those alone. */
mw_status mw_keep_as_test(mw_keeping *keeping, mw_run_options options, mw_error *error);
