/* A question about the mapping that takes dry runs to answer. One that is slow can go on in the background. */
#pragma once

#include "engine/analysis/outline.h"
#include "tui/workspace/designer.h"

/* The first member of a struct that holds the question. */
typedef struct analysis {
    job job;
    checked_plan *checked;
    mw_progress progress;
    mw_run_options options;
    const char *doing; /* "Comparing" */

    /* The work sets these. */
    mw_arena arena;
    const char *title;
    mw_outline answer;
    const char *failure; /* or NULL */
    mw_document *edited; /* or NULL; it is released with the analysis */
} analysis;

/* `size` is that of the struct. */
void *analysis_new(checked_plan *shared, size_t size, const char *doing, void (*work)(job *own));
/* Waits for it and shows the answer, unless the user sends it to the background, in place of any that is there. */
void analysis_show(designer *app, analysis *asked);
/* Waits for it. False, after saying why, when it failed or was cancelled. The caller drops it. */
bool analysis_await(designer *app, analysis *asked);
/* Shows the answer of the one in the background, once there is one. */
void analysis_collect(designer *app);
void analysis_cancel(designer *app);
