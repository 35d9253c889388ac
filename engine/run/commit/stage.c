/* Working out what a path really leads to, and whether the run may write there. */
#include "engine/base/file.h"
#include "engine/model/document/schema.h"
#include "engine/run/commit/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static mw_status make_real_folder(mw_commit *commit, const char *folder, char real[PATH_MAX], mw_error *error)
{
    if (realpath(folder, real))
        return MW_OK;
    const char *above = mw_path_folder(commit->arena, folder);
    if (errno != ENOENT || strcmp(above, folder) == 0)
        return mw_fail_errno(error, "cannot use the folder %s", folder);
    MW_TRY(make_real_folder(commit, above, real, error));
    const char *wanted = mw_printf(commit->arena, "%s/%s", real, mw_path_base(folder));
    if (realpath(wanted, real))
        return MW_OK;
    MW_TRY(mw_journal_note_made_folder(&commit->journal, wanted, error));
    if ((mkdir(wanted, 0777) != 0 && errno != EEXIST) || !realpath(wanted, real))
        return mw_fail_errno(error, "cannot create the folder %s", folder);
    return MW_OK;
}

/* The descriptor that a path such as /dev/stdout has led to, or -1. Its file is the shell's to open, not ours. */
static int own_descriptor(mw_arena *arena, const char *folder, const char *name)
{
    int64_t number;
    bool is_own = strncmp(folder, "/proc/", strlen("/proc/")) == 0 &&
                  strcmp(folder, mw_printf(arena, "/proc/%ld/fd", (long)getpid())) == 0;
    return is_own && mw_parse_int(name, &number) && number <= INT_MAX ? (int)number : -1;
}

/* Follows links, dangling ones too, to staged->path or to a descriptor. MW_END when a removal has no folder. */
static mw_status resolve(mw_staged *staged, int *descriptor, mw_error *error)
{
    mw_arena *arena = staged->commit->arena;
    const char *path = staged->name;
    for (int links = 0; links < MOST_LINKS; links++) {
        char folder[PATH_MAX], target[PATH_MAX];
        if (staged->writer)
            MW_TRY(make_real_folder(staged->commit, mw_path_folder(arena, path), folder, error));
        else if (!realpath(mw_path_folder(arena, path), folder))
            return MW_END;
        *descriptor = own_descriptor(arena, folder, mw_path_base(path));
        staged->path = mw_printf(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, mw_path_base(path));
        ssize_t size = *descriptor < 0 ? readlink(staged->path, target, sizeof target) : -1;
        if (size <= 0)
            return MW_OK;
        path = mw_printf(arena, "%s%s%.*s", target[0] == '/' ? "" : folder, target[0] == '/' ? "" : "/", (int)size,
                         target);
    }
    return mw_fail(error, "cannot write %s: its links go round in a circle", staged->name);
}

static mw_status inspect(mw_staged *staged, int *descriptor, mw_error *error)
{
    if (strcmp(staged->name, "-") == 0) {
        *descriptor = STDOUT_FILENO;
        staged->name = "standard output";
    } else {
        MW_TRY(resolve(staged, descriptor, error));
    }
    if (*descriptor >= 0 && mw_descriptor_is_closed(*descriptor))
        return mw_fail(error, "cannot write %s: it is closed", staged->name);
    staged->existed = (*descriptor >= 0 ? fstat(*descriptor, &staged->old) : stat(staged->path, &staged->old)) == 0;
    if (!staged->existed && (errno != ENOENT || *descriptor >= 0))
        return mw_fail_errno(error, "cannot write %s", staged->name);
    if (staged->existed && S_ISDIR(staged->old.st_mode))
        return mw_fail(error, "cannot write %s: it is a folder; name a file", staged->name);
    staged->is_stream = *descriptor >= 0 || (staged->existed && !S_ISREG(staged->old.st_mode));
    if (staged->is_stream)
        staged->path =
            mw_printf(staged->commit->arena, "%ju:%ju", (uintmax_t)staged->old.st_dev, (uintmax_t)staged->old.st_ino);
    return MW_OK;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const mw_staged *)a)->path, ((const mw_staged *)b)->path);
}

static mw_status note_folder(mw_commit *commit, const char *path, mw_error *error)
{
    const char *folder = mw_path_folder(commit->arena, path);
    bool is_new = *mw_tree_add(folder, &commit->noted_folders, mw_tree_compare_text) == folder;
    return is_new ? mw_journal_note_folder(&commit->journal, folder, error) : MW_OK;
}

static bool is_null_device(const mw_staged *staged)
{
    struct stat null;
    return staged->is_stream && S_ISCHR(staged->old.st_mode) && stat("/dev/null", &null) == 0 &&
           null.st_rdev == staged->old.st_rdev;
}

static bool is_vacant(const mw_staged *first)
{
    return !first->writer || (first->is_discarded && !first->follower);
}

mw_status mw_staged_check_rivals(const mw_staged *staged, mw_error *error)
{
    void **place = tfind(staged, &staged->commit->by_path, compare_paths);
    const mw_staged *first = place ? *place : NULL;
    if (!first || is_vacant(first) ||
        (first->mode == staged->mode && (staged->mode == MW_APPEND || staged->mode == MW_SHARE)))
        return MW_OK;
    return mw_fail(error, "%s and %s both write %s; give each its own file, or set shared or append on both",
                   first->writer, staged->writer, staged->name);
}

/* Makes it the file's writer, or puts it behind those that append to it or share it already. */
static mw_status take_place(mw_staged *staged, mw_error *error)
{
    void **place = mw_tree_add(staged, &staged->commit->by_path, compare_paths);
    mw_staged *first = *place;
    if (first == staged || is_null_device(staged))
        return MW_OK;
    if (is_vacant(first)) {
        first->is_discarded = true;
        *place = staged;
        return MW_OK;
    }
    MW_TRY(mw_staged_check_rivals(staged, error));
    staged->leader = first;
    (first->last_follower ? first->last_follower : first)->follower = staged;
    first->last_follower = staged;
    return MW_OK;
}

/* A stream has no folder, so a second writer's bytes wait in a temporary file. */
static mw_status open_spool(mw_staged *staged, mw_error *error)
{
    char *path = mw_printf(staged->commit->arena, "%s/mapwright-XXXXXX", mw_temporary_folder());
    staged->is_stream = false;
    staged->fd = mkostemp(path, O_CLOEXEC);
    if (staged->fd < 0)
        return mw_fail_errno(error, "cannot create %s", path);
    unlink(path);
    return MW_OK;
}

static mw_status open_staged(mw_staged *staged, int descriptor, mw_error *error)
{
    mw_commit *commit = staged->commit;
    bool follows_old = staged->mode == MW_APPEND && staged->existed && S_ISREG(staged->old.st_mode);
    staged->has_earlier_bytes = staged->leader || (follows_old && staged->old.st_size > 0);
    if (staged->is_stream && staged->leader)
        return open_spool(staged, error);
    if (descriptor >= 0) {
        staged->fd = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
        return staged->fd >= 0 ? MW_OK : mw_fail_errno(error, "cannot write %s", staged->name);
    }
    if (staged->is_stream)
        return mw_staged_open_stream(staged, error);
    if (staged->existed && staged->mode != MW_SUCCEED && access(staged->path, W_OK) != 0)
        return mw_fail_errno(error, "cannot write %s", staged->name);
    MW_TRY(note_folder(commit, staged->path, error));
    staged->hidden = mw_journal_hidden_path(&commit->journal, staged->path, staged->number, MW_NEW_VERSION);
    return mw_staged_create(staged, follows_old && !staged->leader, error);
}

static mw_staged *new_staged(mw_commit *commit, const char *path, const char *writer)
{
    mw_staged *staged = MW_NEW(commit->arena, mw_staged);
    *staged = (mw_staged){.commit = commit,
                          .name = mw_strdup(commit->arena, path),
                          .writer = mw_strdup(commit->arena, writer),
                          .number = commit->staged.count,
                          .fd = -1};
    MW_PUSH(commit->arena, &commit->staged, staged);
    return staged;
}

static mw_status start_writing(mw_staged *staged, mw_error *error)
{
    int descriptor = -1;
    MW_TRY(inspect(staged, &descriptor, error));
    MW_TRY(mw_staged_check_protection(staged, error));
    MW_TRY(take_place(staged, error));
    return open_staged(staged, descriptor, error);
}

mw_status mw_commit_stage(mw_commit *commit, const char *path, mw_stage_mode mode, const char *writer,
                          mw_staged **staged, mw_error *error)
{
    pthread_mutex_lock(&commit->mutex);
    mw_staged *started = new_staged(commit, path, writer ? writer : "the run");
    started->mode = mode;
    started->needs_old_file = mode == MW_REVISE || mode == MW_APPEND;
    mw_status status = start_writing(started, error);
    if (status != MW_OK)
        mw_staged_discard(started);
    *staged = status == MW_OK ? started : NULL;
    pthread_mutex_unlock(&commit->mutex);
    return status;
}

static mw_status start_removal(mw_staged *removal, mw_error *error)
{
    int descriptor = -1;
    mw_error nothing_to_remove;
    if (inspect(removal, &descriptor, &nothing_to_remove) != MW_OK || !removal->existed || removal->is_stream)
        return MW_OK;
    MW_TRY(mw_staged_check_protection(removal, error));
    void **place = mw_tree_add(removal, &removal->commit->by_path, compare_paths);
    const mw_staged *first = *place;
    if (first->is_discarded && !first->follower)
        *place = removal;
    if (*place != removal)
        return MW_OK;
    removal->is_discarded = false;
    return note_folder(removal->commit, removal->path, error);
}

mw_status mw_commit_stage_removal(mw_commit *commit, const char *path, mw_stage_mode mode, mw_staged **removal,
                                  mw_error *error)
{
    pthread_mutex_lock(&commit->mutex);
    *removal = new_staged(commit, path, NULL);
    (*removal)->mode = mode;
    (*removal)->is_discarded = true;
    mw_status status = start_removal(*removal, error);
    pthread_mutex_unlock(&commit->mutex);
    return status;
}

mw_status mw_commit_remove(mw_commit *commit, const char *path, mw_error *error)
{
    mw_staged *removal;
    return mw_commit_stage_removal(commit, path, MW_REVISE, &removal, error);
}

mw_status mw_commit_move_aside(mw_commit *commit, const char *path, mw_error *error)
{
    mw_staged *removal;
    return mw_commit_stage_removal(commit, path, MW_SUCCEED, &removal, error);
}
