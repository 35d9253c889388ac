/* The files in one folder that a mapping's targets wrote under names which the mapping does not spell. Only those may
 * be replaced, added to or removed, and only while they are as they were written. The list is a hidden file in that
 * folder, and is committed with the run's other files.
 *
 * For the lane whose turn it is. `name` is a file's name in the folder. */
#pragma once

#include "engine/model/plan/plan.h"
#include "engine/run/commit/commit.h"

typedef struct mw_written_list mw_written_list;

/* One target's use of its folder's list. */
typedef struct mw_written {
    mw_written_list *list; /* lasts as long as the commit */
    const mw_plan *plan;
    const char *target;
    bool appends;
} mw_written;

/* Sets written->list. `mapping` is the mapping's file. */
mw_status mw_written_open(mw_written *written, mw_commit *commit, const char *mapping, const char *folder,
                          mw_error *error);
/* Comes first for a name from data. MW_ROW_ERROR when the run reads that file, or writes it for something else. */
mw_status mw_written_check_name(const mw_written *written, const char *name, mw_error *error);
/* MW_ROW_ERROR, with the reason, when something has this name that is not the target's own. */
mw_status mw_written_check(const mw_written *written, const char *name, mw_error *error);
/* Lists a staged file once it is complete. If its name fails the check, it is discarded; that is MW_ROW_ERROR unless
 * it would have replaced the very same bytes. */
mw_status mw_written_add(const mw_written *written, const char *name, mw_staged *staged, mw_error *error);
/* Lists a staged file whose name the mapping does spell, whatever it replaces. */
void mw_written_add_spelt(const mw_written *written, const char *name, mw_staged *staged);
/* The file is removed with the commit. MW_ROW_ERROR as for the check; MW_END if there is none, or it is this run's. */
mw_status mw_written_remove(const mw_written *written, const char *name, mw_error *error);

/* The names of the target's files that earlier runs left, and that this one has so far neither written nor removed. */
mw_strings mw_written_earlier(mw_arena *arena, const mw_written *written);
/* For the summary: where a user can hand files over to the target. NULL unless a check has kept it from one. */
const char *mw_written_advice(mw_arena *arena, const mw_written *written);
