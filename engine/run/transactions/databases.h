/* What a run does around each commit of a database, which cannot be undone with its files. All in the lane's turn. */
#pragma once

#include "engine/run/run.h"

/* Starts the report's account of one connection. `name` is for people, and holds no secret. */
mw_database_commits *mw_track_database(mw_op *op, const char *name);
void mw_add_database_user(mw_op *op, mw_database_commits *database);
/* From `prepare`. */
void mw_report_column_losses(mw_op *op, mw_port_losses losses);
/* Saves, durably, that no later run may draw the numbers drawn so far. Before the last commits, call it from `prepare`.
 */
mw_status mw_reserve_numbers(mw_op *op, bool more_will_follow);
/* Before the first commit in mid-run: whether the run's files and saved state could still be put in place. */
mw_status mw_check_files(mw_op *op);
mw_status mw_before_commit(mw_op *op, mw_database_commits *database);
/* `is_sure` is false when the database did not say whether it committed. */
void mw_after_commit(mw_op *op, mw_database_commits *database, mw_commit_part part, bool is_sure);
