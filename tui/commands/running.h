/* Running the mapping for real. */
#pragma once

#include "engine/analysis/replay/replay.h"
#include "tui/workspace/designer.h"

/* Lists what will be written, and runs once that is accepted. During a run, shows its progress again. */
void running_start(designer *app);
/* The same for the rows of a reject file, which is then rewritten. */
void running_replay(designer *app, const mw_replay_request *replay);
/* Shows the summary, if the run has ended. */
void running_collect(designer *app);
/* For the top line. */
const char *running_describe(designer *app);
void running_cancel(designer *app);
