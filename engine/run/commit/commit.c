/* A commit from start to end: making staged files durable, keeping the old ones, and swapping them. */
#include "engine/base/file.h"
#include "engine/run/commit/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Past this many files, one sync of each file system is quicker than one of each file. */
enum { MOST_SINGLE_SYNCS = 64 };

mw_status mw_commit_begin(const mw_commit_options *options, mw_commit **commit, mw_error *error)
{
    mw_commit *begun = mw_calloc(1, sizeof *begun);
    begun->arena = &begun->journal.arena;
    begun->cancel = options->cancel;
    pthread_mutex_init(&begun->mutex, NULL);
    mw_status status = mw_journal_open(&begun->journal, options, error);
    if (status == MW_OK) {
        mw_commit_protect(begun, &(mw_read){.path = options->mapping, .role = "the mapping itself"});
        mw_commit_protect(begun, &(mw_read){.path = begun->journal.path, .role = "the run's journal"});
    } else {
        mw_commit_end(begun);
    }
    *commit = status == MW_OK ? begun : NULL;
    return status;
}

const char *mw_commit_recovery(const mw_commit *commit)
{
    return commit->journal.recovery;
}

mw_status mw_commit_note_database(mw_commit *commit, const char *database, mw_error *error)
{
    pthread_mutex_lock(&commit->mutex);
    mw_status status = mw_journal_note_database(&commit->journal, database, error);
    pthread_mutex_unlock(&commit->mutex);
    return status;
}

mw_status mw_staged_publish_alone(mw_staged *staged, mw_error *error)
{
    mw_status status = MW_OK;
    if (staged->is_stream || fsync(staged->fd) != 0 || rename(staged->hidden, staged->path) != 0)
        status = mw_fail_errno(error, "cannot write %s", staged->name);
    mw_staged_discard(staged);
    mw_arena arena = {0};
    if (status == MW_OK)
        status = mw_sync_folder(mw_path_folder(&arena, staged->path), error);
    mw_arena_free(&arena);
    return status;
}

static mw_status gather_followers(mw_staged *staged, mw_error *error)
{
    for (mw_staged *follower = staged->follower; follower; follower = follower->follower) {
        if (follower->is_discarded)
            continue;
        if (staged->is_discarded)
            return mw_fail(error, "%s appends to %s after %s, which gave the file up", follower->writer, staged->name,
                           staged->writer);
        MW_TRY(mw_staged_reopen(follower, error));
        MW_TRY(mw_staged_copy(staged, follower->fd, error));
        mw_staged_discard(follower);
    }
    return MW_OK;
}

/* On a file system without hard links it is a copy. */
static mw_status keep_old_file(mw_staged *staged, bool *exists, mw_error *error)
{
    mw_staged copy = {.commit = staged->commit, .name = staged->name, .path = staged->path, .existed = true};
    copy.hidden = mw_journal_hidden_path(&staged->commit->journal, staged->path, staged->number, MW_OLD_VERSION);
    *exists = lstat(staged->path, &copy.old) == 0;
    if (!*exists)
        return errno == ENOENT ? MW_OK : mw_fail_errno(error, "cannot replace %s", staged->name);
    if (link(staged->path, copy.hidden) == 0)
        return MW_OK;
    mw_status status = mw_staged_create(&copy, true, error);
    if (status == MW_OK) {
        futimens(copy.fd, (struct timespec[]){copy.old.st_atim, copy.old.st_mtim});
        if (fsync(copy.fd) != 0)
            status = mw_fail_errno(error, "cannot keep a copy of %s", staged->name);
    }
    if (copy.fd >= 0)
        close(copy.fd);
    return status;
}

static mw_status describe_new_file(mw_staged *staged, mw_change *change, mw_error *error)
{
    struct stat file;
    bool exists = true;
    if (stat(staged->hidden, &file) != 0)
        return mw_fail_errno(error, "cannot write %s", staged->name);
    if (!staged->dated)
        MW_TRY(keep_old_file(staged, &exists, error));
    change->kind = exists ? MW_REPLACES : MW_CREATES;
    change->size = file.st_size;
    change->seconds = file.st_mtim.tv_sec;
    change->nanoseconds = file.st_mtim.tv_nsec;
    return MW_OK;
}

static mw_status sync_files(mw_commit *commit, mw_error *error)
{
    bool are_many = commit->changed.count > MOST_SINGLE_SYNCS;
    MW_VEC(dev_t) synced = {0};
    MW_EACH (each, &commit->changed) {
        mw_staged *staged = *each;
        struct stat file;
        if (!staged->writer)
            continue;
        MW_TRY(mw_commit_check_cancel(commit, error));
        MW_TRY(mw_staged_reopen(staged, error));
        if (fstat(staged->fd, &file) != 0)
            return mw_fail_errno(error, "cannot write %s", staged->name);
        bool is_synced = false;
        MW_EACH (device, &synced)
            is_synced |= *device == file.st_dev;
        if (!is_synced && (are_many ? syncfs(staged->fd) : fsync(staged->fd)) != 0)
            return mw_fail_errno(error, "cannot write %s", staged->name);
        if (!is_synced && are_many)
            MW_PUSH(commit->arena, &synced, file.st_dev);
        MW_TRY(mw_staged_close(staged, error));
    }
    return MW_OK;
}

/* The earlier file is looked at only now, since another mapping with the same name may have just written it. */
static void choose_dated_path(mw_staged *staged)
{
    mw_commit_lock_folder(staged->commit, staged->path);
    staged->existed = stat(staged->path, &staged->old) == 0;
    staged->needs_old_file = true;
    staged->dated = mw_dated_path(staged->commit->arena, staged->path, staged->hidden);
}

static mw_status complete_files(mw_commit *commit, mw_error *error)
{
    MW_EACH (staged, &commit->staged)
        if (!(*staged)->leader)
            MW_TRY(gather_followers(*staged, error));
    MW_EACH (list, &commit->written_lists)
        MW_TRY(mw_written_stage(*list, error));
    MW_EACH (staged, &commit->staged)
        if (!(*staged)->is_discarded && !(*staged)->is_stream)
            MW_PUSH(commit->arena, &commit->changed, *staged);
    return sync_files(commit, error);
}

static mw_status check_files(mw_commit *commit, mw_error *error)
{
    MW_EACH (staged, &commit->changed)
        if ((*staged)->mode == MW_SUCCEED)
            choose_dated_path(*staged);
    MW_EACH (staged, &commit->staged)
        if (!(*staged)->is_discarded)
            MW_TRY(mw_staged_check(*staged, error));
    return mw_commit_check_sources(commit, error);
}

mw_status mw_commit_prepare(mw_commit *commit, mw_error *error)
{
    if (commit->is_prepared)
        return MW_OK;
    MW_TRY(complete_files(commit, error));
    MW_TRY(check_files(commit, error));
    MW_EACH (each, &commit->changed) {
        mw_staged *staged = *each;
        mw_change change = {.kind = MW_REMOVES, .path = staged->path, .number = staged->number, .dated = staged->dated};
        if (staged->writer)
            MW_TRY(describe_new_file(staged, &change, error));
        MW_PUSH(commit->arena, &commit->journal.changes, change);
    }
    if (commit->changed.count)
        MW_TRY(mw_journal_note_changes(&commit->journal, error));
    commit->is_prepared = true;
    return mw_commit_check_cancel(commit, error);
}

const char *mw_commit_kept_name(const mw_commit *commit)
{
    MW_EACH (staged, &commit->changed)
        if ((*staged)->dated)
            return mw_path_base((*staged)->dated);
    return NULL;
}

static mw_status put_in_place(mw_staged *staged, mw_error *error)
{
    MW_TRY(mw_staged_check_unchanged(staged, error));
    if (staged->dated)
        MW_TRY(mw_keep_aside(staged->path, staged->dated, staged->writer != NULL, error));
    if (staged->writer)
        return rename(staged->hidden, staged->path) == 0 ? MW_OK
                                                         : mw_fail_errno(error, "cannot replace %s", staged->name);
    const char *old = mw_journal_hidden_path(&staged->commit->journal, staged->path, staged->number, MW_OLD_VERSION);
    return staged->dated || rename(staged->path, old) == 0 || errno == ENOENT
               ? MW_OK
               : mw_fail_errno(error, "cannot remove %s", staged->name);
}

static mw_status put_all_in_place(mw_commit *commit, mw_error *error)
{
    MW_EACH (staged, &commit->changed)
        MW_TRY(put_in_place(*staged, error));
    return commit->changed.count ? mw_journal_note_done(&commit->journal, error) : MW_OK;
}

mw_status mw_commit_publish(mw_commit *commit, mw_error *error)
{
    MW_TRY(mw_commit_prepare(commit, error));
    if (put_all_in_place(commit, error) == MW_OK)
        return MW_OK;
    mw_error undoing;
    if (mw_journal_undo(&commit->journal, &undoing) != MW_OK)
        mw_fail(error, "%s; the next run will put back the earlier files", error->text);
    return MW_FAILED;
}

void mw_commit_end(mw_commit *commit)
{
    if (!commit)
        return;
    MW_EACH (staged, &commit->staged) {
        if ((*staged)->fd >= 0)
            close((*staged)->fd);
        if ((*staged)->hidden && !(*staged)->size_secured && !commit->journal.changes.count)
            unlink((*staged)->hidden);
    }
    MW_EACH (list, &commit->written_lists)
        mw_written_free(*list);
    void *trees[] = {commit->by_path, commit->noted_folders, commit->protected_files, commit->protected_paths,
                     commit->sources_by_path};
    for (size_t i = 0; i < MW_COUNT(trees); i++)
        mw_tree_free(trees[i]);
    pthread_mutex_destroy(&commit->mutex);
    MW_EACH (folder, &commit->locked_folders)
        close(folder->fd);
    mw_journal_close(&commit->journal);
    free(commit);
}
