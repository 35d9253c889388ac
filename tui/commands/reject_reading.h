/* A reject file, read and mended in the background. */
#pragma once

#include "engine/analysis/replay/mending.h"
#include "tui/workspace/designer.h"

enum { REJECT_WINDOW_ROWS = 200 };

typedef struct reject_reading {
    job job;
    mw_arena arena;
    const char *path;
    mw_reject_group group; /* whose rows are wanted */
    uint64_t first;

    /* Once the job is done */
    mw_status status;
    mw_error error;
    mw_reject_groups groups;
    mw_browsed_rejects rows;
} reject_reading;

/* The caller drops the job. */
reject_reading *rejects_read_groups(const char *path);
reject_reading *rejects_read_rows(const char *path, const mw_reject_group *group, uint64_t first);

/* Asks for the new text, and saves it in the file. With no quoted value to mend, it asks for a whole cell.
 * Returns what to tell the user, or NULL. */
const char *rejects_mend(designer *app, const char *path, const mw_browsed_reject *row, mw_mended_part part);
