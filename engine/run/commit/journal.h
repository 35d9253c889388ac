/* A run's lock, and its record of what to undo if it dies.
 *
 * Each thing is recorded before it is done. New contents and old ones wait beside their targets under hidden names that
 * hold the run's token. Until "done" is recorded, settling puts the old files back; after it, settling only tidies up.
 * Undoing is preferred so that a scheduler can repeat a run that did not report success. Settling can itself be killed
 * and repeated. */
#pragma once

#include "engine/run/commit/commit.h"

#include <sys/stat.h>

typedef enum mw_change_kind { MW_CREATES, MW_REPLACES, MW_REMOVES } mw_change_kind;

typedef struct mw_change {
    mw_change_kind kind;
    const char *path; /* absolute, through no link */
    size_t number;    /* in its hidden names */
    /* Of the new file, so that undoing leaves alone one that somebody has changed since. */
    long long size, seconds, nanoseconds;
    const char *dated; /* where the old file stays for good, in place of a hidden name; or NULL */
} mw_change;

typedef struct mw_journal {
    mw_arena arena;
    const char *path;
    const char *base; /* the mapping's folder: paths below it are recorded as relative, so that it can be moved */
    const char *token;
    int fd, mapping_fd;
    size_t size;
    mw_strings folders;      /* that may hold hidden files */
    mw_strings made_folders; /* outermost first */
    mw_strings databases;    /* that may have committed */
    MW_VEC(mw_change) changes;
    mw_change secured; /* a new file that undoing puts in place all the same, if its path is not NULL */
    bool is_done, is_torn;
    const char *recovery; /* what was done about an interrupted run, or NULL */
} mw_journal;

/* Waits for the lock, settles what an earlier run left, and starts a new journal. Close it even after a failure. */
mw_status mw_journal_open(mw_journal *journal, const mw_commit_options *options, mw_error *error);
/* Settles, and removes the journal unless that fails. */
void mw_journal_close(mw_journal *journal);

mw_status mw_journal_note_folder(mw_journal *journal, const char *folder, mw_error *error);
mw_status mw_journal_note_made_folder(mw_journal *journal, const char *folder, mw_error *error);
/* These four are durable. By the last three, so is every name in the noted folders. */
mw_status mw_journal_note_database(mw_journal *journal, const char *database, mw_error *error);
mw_status mw_journal_note_secured(mw_journal *journal, const char *path, size_t number, mw_error *error);
mw_status mw_journal_note_changes(mw_journal *journal, mw_error *error);
mw_status mw_journal_note_done(mw_journal *journal, mw_error *error);

/* A folder that cannot be read, or whose file system cannot sync folders, is as durable as it can be made. */
mw_status mw_sync_folder(const char *folder, mw_error *error);

/* Fills a zeroed journal, whose `path` and `base` are set, from its file. */
mw_status mw_journal_load(mw_journal *journal, mw_error *error);
/* Puts back the old files. */
mw_status mw_journal_undo(mw_journal *journal, mw_error *error);
/* Undoes the changes unless they are done, then removes hidden files and folders that stayed empty. */
mw_status mw_journal_settle(mw_journal *journal, mw_error *error);

typedef enum mw_version { MW_NEW_VERSION, MW_OLD_VERSION } mw_version;

const char *mw_journal_hidden_path(mw_journal *journal, const char *path, size_t number, mw_version version);

/* keep.c */
/* A free name for the file at `path`, with its date. NULL when there is no such file, or when the same bytes are in
 * another dated file or in `successor`, which may be NULL. */
const char *mw_dated_path(mw_arena *arena, const char *path, const char *successor);
/* Gives the file its dated name. With a successor that is about to replace it, it may keep the old name too. */
mw_status mw_keep_aside(const char *path, const char *dated, bool has_successor, mw_error *error);
