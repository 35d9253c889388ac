/* What staging files and publishing them share. */
#pragma once

#include "engine/base/tree.h"
#include "engine/run/commit/journal.h"

#include <pthread.h>

/* One writer's bytes. */
struct mw_staged {
    mw_commit *commit;
    const char *name;   /* the path as it was given */
    const char *writer; /* or NULL for a file to be removed */
    const char *path;   /* absolute and through no link; for a stream, its identity */
    const char *hidden; /* where the bytes wait; NULL for a stream */
    size_t number;
    int fd;
    mw_stage_mode mode;
    bool is_stream, is_discarded, has_earlier_bytes;
    bool existed;
    bool needs_old_file; /* the commit fails unless the file is still as `old` says */
    struct stat old;     /* the file as it was when staged */
    off_t size, size_sent_to_disk;
    off_t size_secured;
    const char *dated; /* where the earlier file is kept, or NULL */
    /* Of those that append to one file: the first, unless this is it; the next; and for the first, the last. */
    mw_staged *leader, *follower, *last_follower;
};

typedef struct mw_protected_pattern {
    const char *real, *shown, *role;
} mw_protected_pattern;

typedef struct mw_locked_folder {
    const char *path;
    int fd;
} mw_locked_folder;

struct mw_commit {
    mw_journal journal;
    mw_arena *arena;
    pthread_mutex_t mutex;
    const atomic_bool *cancel;
    void *protected_files, *protected_paths, *sources_by_path; /* tsearch trees */
    MW_VEC(struct mw_protected *) sources;
    MW_VEC(mw_protected_pattern) protected_patterns;
    MW_VEC(struct mw_written_list *) written_lists;
    MW_VEC(mw_staged *) staged;
    MW_VEC(mw_staged *) changed;   /* in step with journal.changes */
    void *by_path, *noted_folders; /* tsearch trees */
    MW_VEC(mw_locked_folder) locked_folders;
    bool is_prepared;
};

/* Opens the hidden file again if it was closed. */
mw_status mw_staged_reopen(mw_staged *staged, mw_error *error);
/* Appends all of the file that `from` has open. */
mw_status mw_staged_copy(mw_staged *staged, int from, mw_error *error);
/* Creates staged->hidden with the permissions of the old file, and with its contents if `with_contents`. */
mw_status mw_staged_create(mw_staged *staged, bool with_contents, mw_error *error);
/* Opens a pipe or a device, waiting for its reader. */
mw_status mw_staged_open_stream(mw_staged *staged, mw_error *error);
mw_status mw_commit_check_cancel(const mw_commit *commit, mw_error *error);

/* check.c */
/* Locks the file's folder until the commit ends, so that no other mapping's run lands between a look and the swap. */
void mw_commit_lock_folder(mw_commit *commit, const char *path);
/* Fails if putting the file in place would. */
mw_status mw_staged_check(mw_staged *staged, mw_error *error);
mw_status mw_staged_check_unchanged(const mw_staged *staged, mw_error *error);

/* protect.c */
/* Fails if changing the file would spoil something that the run reads. */
mw_status mw_staged_check_protection(const mw_staged *staged, mw_error *error);
/* Fails if a source's file has been written to since it was protected. */
mw_status mw_commit_check_sources(const mw_commit *commit, mw_error *error);

/* stage.c */
/* Fails if another writer has the file, unless both append to it or share it. */
mw_status mw_staged_check_rivals(const mw_staged *staged, mw_error *error);
/* The removal is discarded from the start if there is no plain file, or if the run writes one there. */
mw_status mw_commit_stage_removal(mw_commit *commit, const char *path, mw_stage_mode mode, mw_staged **removal,
                                  mw_error *error);

/* written_files.c */
/* Once every listed file has all its bytes. */
mw_status mw_written_stage(struct mw_written_list *list, mw_error *error);
void mw_written_free(struct mw_written_list *list);
