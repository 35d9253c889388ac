/* A real run from start to end, for the command and the designer alike: take the mapping's lock, settle what a killed
 * run left, check the mapping, and execute it. */
#pragma once

#include "engine/run/run.h"

typedef struct mw_run_request {
    const mw_document *document;
    mw_bindings bindings;
    mw_run_options options; /* but for `commit` */
    void *context;
    /* For news that should not wait for the outcome: that another run must finish first, or what was done about a
     * killed one. NULL: the second is in outcome->recovery, and nothing is said of the first. */
    void (*announce)(void *context, const char *news);
    /* In place of mw_execute, or NULL. It returns NULL after adding to the plan's errors why it cannot run. */
    mw_report *(*execute)(void *context, mw_plan *plan, const mw_run_options *options);
} mw_run_request;

typedef struct mw_run_outcome {
    mw_plan *plan;     /* NULL when the lock could not be taken */
    mw_report *report; /* NULL when the plan's errors kept it from running */
    mw_buf recovery;   /* what was done about a killed run, unless that was announced */
} mw_run_outcome;

/* Fails at once for bindings with source_texts. */
mw_run_outcome mw_run_mapping(const mw_run_request *request);
void mw_run_outcome_free(mw_run_outcome *outcome);
/* Of a run that was cancelled, or failed for this reason, before it began. It has no counts. */
mw_report *mw_report_unstarted(mw_status status, const mw_error *error);
