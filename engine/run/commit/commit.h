/* The files that one run changes, which all change together or not at all. */
#pragma once

#include "engine/model/plan/reads.h"

#include <stdatomic.h>
#include <sys/stat.h>

typedef struct mw_commit mw_commit;
typedef struct mw_staged mw_staged;

typedef struct mw_commit_options {
    const char *mapping; /* its file, or the one that it would have */
    /* Called once if another run of the mapping must finish first. May be NULL. */
    void (*waiting)(void *context);
    void *context;
    const atomic_bool *cancel; /* or NULL */
    bool settles_itself;       /* the interrupted run is this one, started afresh only to tidy up */
} mw_commit_options;

/* Takes the mapping's lock, then completes or undoes what a killed run left. Call it before checking the plan, which
 * reads saved state. It leaves nothing behind if nothing is staged. */
mw_status mw_commit_begin(const mw_commit_options *options, mw_commit **commit, mw_error *error);
/* A line for the user on what was done about an interrupted run, or NULL. It lasts until mw_commit_end. */
const char *mw_commit_recovery(const mw_commit *commit);

/* Says that the run reads this, so that staging it is refused. Call it before staging anything. */
void mw_commit_protect(mw_commit *commit, const mw_read *read);
/* Fails if the file that has been opened at `path` is not as it was when it was protected. */
mw_status mw_commit_check_source(mw_commit *commit, const char *path, const struct stat *opened, mw_error *error);

typedef enum mw_stage_mode {
    MW_REPLACE,
    MW_SHARE,  /* replaces it, together with the other writers that have this mode */
    MW_REVISE, /* with a file that was made from it. Like MW_APPEND, it fails if the file changes meanwhile */
    MW_APPEND,
    MW_SUCCEED, /* the earlier file is moved aside with its date, and only their owner may read either */
} mw_stage_mode;

/* Starts a file that appears at `path` on success, creating folders as needed. "-", pipes and devices are written at
 * once. A link is written through, and a replaced file keeps its permissions. Staging one file twice is refused, unless
 * both append or share it: then the second's bytes follow the first's. `writer` names the node in messages. */
mw_status mw_commit_stage(mw_commit *commit, const char *path, mw_stage_mode mode, const char *writer,
                          mw_staged **staged, mw_error *error);
/* Whether bytes will stand before this writer's, so that it should write no header. */
bool mw_staged_has_earlier_bytes(const mw_staged *staged);
/* Only its owner may read the file, as far as its file system can see to that. */
void mw_staged_make_private(mw_staged *staged);
/* Unbuffered. One thread at a time. */
mw_status mw_staged_write(mw_staged *staged, mw_str bytes, mw_error *error);
/* Optional, for a writer of many files: gives back the descriptor. */
mw_status mw_staged_close(mw_staged *staged, mw_error *error);
/* Puts the file in place at once and durably, outside the set, so that nothing undoes it. It may be staged again. */
mw_status mw_staged_publish_alone(mw_staged *staged, mw_error *error);
/* The file is not wanted after all. */
void mw_staged_discard(mw_staged *staged);
/* Saved state that starts afresh: the file, if there is one, is removed on success. */
mw_status mw_commit_remove(mw_commit *commit, const char *path, mw_error *error);
/* As MW_SUCCEED, with no new file. */
mw_status mw_commit_move_aside(mw_commit *commit, const char *path, mw_error *error);
/* For a file staged with MW_SUCCEED, before a step that cannot be undone: what it holds is made durable, and is put in
 * place even if the run fails or is killed. */
mw_status mw_staged_secure(mw_staged *staged, mw_error *error);
/* The step was not taken after all, nor was any before it. */
void mw_staged_unsecure(mw_staged *staged);
bool mw_staged_is_secured(const mw_staged *staged);
/* Once it is prepared: the name, without its folder, that an earlier file is moved aside to; or NULL. */
const char *mw_commit_kept_name(const mw_commit *commit);

/* Before a database commits in mid-run: whether what is staged so far could be put in place. */
mw_status mw_commit_check(mw_commit *commit, mw_error *error);
/* Before a database first commits, so that after a kill the next run can say that it may have. */
mw_status mw_commit_note_database(mw_commit *commit, const char *database, mw_error *error);
/* Makes everything staged durable, and makes every check that publishing could fail, such as whether a file that is
 * appended to has changed. Call it before any database commits. */
mw_status mw_commit_prepare(mw_commit *commit, mw_error *error);
/* Puts every file in place. */
mw_status mw_commit_publish(mw_commit *commit, mw_error *error);
/* Removes what was not published, and folders made for it, and gives up the lock. Accepts NULL. */
void mw_commit_end(mw_commit *commit);
