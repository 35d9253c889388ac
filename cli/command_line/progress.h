/* A progress bar on standard error. */
#pragma once

#include "engine/run/run.h"

typedef struct cli_progress_bar cli_progress_bar;

/* NULL when standard error is not a terminal. */
cli_progress_bar *cli_progress_start(const mw_progress *progress);
/* For work whose "bytes" are other things, such as branches. */
cli_progress_bar *cli_progress_start_counting(const mw_progress *progress, const char *things);
/* Wipes the bar. Accepts NULL. */
void cli_progress_stop(cli_progress_bar *bar);
