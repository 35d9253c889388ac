/* A job that invents rows for one revision of the mapping. */
#pragma once

#include "engine/analysis/invent/invent.h"
#include "tui/jobs/invented_rows.h"
#include "tui/jobs/job.h"

typedef struct row_search {
    job job;
    const mw_document *document;
    const mw_bindings *bindings;
    mw_progress progress;

    /* Read once it is done. */
    mw_arena arena;
    const char *failure; /* or NULL. The rest is then as it was before, or empty */
    invented_rows *rows;
    bool has_other_rows; /* than it started from */
    mw_coverage coverage;
    mw_invention *invention;
} row_search;

/* It retains the document. The bindings must outlast it. */
row_search *row_search_start(const mw_document *document, const mw_bindings *bindings, const invented_rows *before);
