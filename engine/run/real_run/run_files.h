/* What a real run settles about its files before it starts, on any engine. */
#pragma once

#include "engine/run/run.h"

/* options->rejects, or NAME.rejects.csv. */
const char *mw_reject_path(mw_arena *arena, const mw_plan *plan, const mw_run_options *options);
/* Protects all that the plan reads, and fails if the reject file's path holds anything but a reject file. */
mw_status mw_protect_files(const mw_plan *plan, const mw_run_options *options, mw_error *error);
/* After a run that succeeded: says where the earlier reject file went, if anywhere. */
void mw_notice_kept_rejects(const struct mw_commit *commit, mw_report *report);
