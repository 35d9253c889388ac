/* A question about the mapping that takes dry runs to answer. One that is slow can go on behind. */
#pragma once

#include "engine/analysis/outline.h"
#include "tui/workspace/designer.h"

/* The first member of a struct that holds the question. */
typedef struct inquiry {
    job job;
    checked *checked;
    mw_progress progress;
    mw_run_options options;
    const char *doing; /* "Comparing" */

    /* The work sets these. */
    mw_arena arena;
    const char *title;
    mw_outline answer;
    const char *failure; /* or NULL */
    mw_document *edited; /* or NULL; it is released with the inquiry */
} inquiry;

/* `size` is that of the struct. */
void *inquiry_new(checked *shared, size_t size, const char *doing, void (*work)(job *own));
/* Waits for it and shows the answer, unless the user sends it behind, in place of any that is there. */
void inquiry_pursue(designer *app, inquiry *asked);
/* Waits for it. False, after saying why, when it failed or was cancelled. The caller drops it. */
bool inquiry_await(designer *app, inquiry *asked);
/* Shows the answer of the one behind, once there is one. */
void inquiry_collect(designer *app);
void inquiry_cancel(designer *app);

/* The preview's window, if it holds the row under the cursor; otherwise NULL, after saying why. */
const survey *inquiry_window(designer *app);
