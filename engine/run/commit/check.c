/* Finding out, before anything is committed, whether each staged file can be put in place. */
#include "engine/base/file.h"
#include "engine/run/commit/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The wait is bounded because a script may hold the folder's lock around this very run. */
void mw_commit_lock_folder(mw_commit *commit, const char *path)
{
    enum { MOST_TRIES = 100, TRY_MICROSECONDS = 10000 };
    const char *folder = mw_path_folder(commit->arena, path);
    MW_EACH (locked, &commit->locked_folders)
        if (strcmp(locked->path, folder) == 0)
            return;
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    for (int tries = 0; tries < MOST_TRIES && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++)
        usleep(TRY_MICROSECONDS);
    MW_PUSH(commit->arena, &commit->locked_folders, {folder, fd});
}

mw_status mw_staged_check_unchanged(const mw_staged *staged, mw_error *error)
{
    struct stat now;
    if (!staged->needs_old_file)
        return MW_OK;
    bool exists = stat(staged->path, &now) == 0;
    if (exists == staged->existed && !(exists && mw_file_change(&staged->old, &now, false)))
        return MW_OK;
    return mw_fail(error, "%s changed while this run was %s it", staged->name,
                   staged->mode == MW_APPEND ? "adding to" : "about to replace");
}

/* The ways in which a rename fails although the folder took a new file. */
static mw_status check_rename(const mw_staged *staged, mw_error *error)
{
    struct statx file;
    struct stat about_folder;
    if (statx(AT_FDCWD, staged->path, AT_SYMLINK_NOFOLLOW, STATX_TYPE | STATX_UID, &file) != 0)
        return MW_OK;
    const char *folder = mw_path_folder(staged->commit->arena, staged->path), *cause = NULL;
    uid_t user = geteuid();
    if (S_ISDIR(file.stx_mode))
        cause = "it is a folder";
    else if (file.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        cause = "it is mounted there; mount its folder instead";
    else if (file.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND))
        cause = "it is marked immutable or append-only";
    else if (access(folder, W_OK) != 0)
        cause = "its folder is read-only";
    else if (user && file.stx_uid != user && stat(folder, &about_folder) == 0 && about_folder.st_mode & S_ISVTX &&
             about_folder.st_uid != user)
        cause = "it is another user's, in a shared folder";
    return cause ? mw_fail(error, "cannot %s %s: %s", staged->writer ? "replace" : "remove", staged->name, cause)
                 : MW_OK;
}

/* A write to a pipe succeeds even if its reader then exits without reading, so look for unread bytes. */
static mw_status check_pipe(const mw_staged *staged, mw_error *error)
{
    struct pollfd end = {.fd = staged->fd, .events = POLLOUT};
    int unread = 0;
    if (S_ISFIFO(staged->old.st_mode) && poll(&end, 1, 0) > 0 && end.revents & POLLERR &&
        ioctl(staged->fd, FIONREAD, &unread) == 0 && unread)
        return mw_fail(error, "cannot write %s: its reader left before the last rows", staged->name);
    return MW_OK;
}

mw_status mw_staged_check(mw_staged *staged, mw_error *error)
{
    if (staged->is_stream)
        return check_pipe(staged, error);
    if (staged->needs_old_file)
        mw_commit_lock_folder(staged->commit, staged->path);
    MW_TRY(mw_staged_check_unchanged(staged, error));
    return check_rename(staged, error);
}

mw_status mw_commit_check(mw_commit *commit, mw_error *error)
{
    mw_status status = MW_OK;
    pthread_mutex_lock(&commit->mutex);
    MW_EACH (staged, &commit->staged) {
        if (status != MW_OK || (*staged)->is_discarded || (*staged)->is_stream)
            continue;
        status = mw_staged_check_unchanged(*staged, error);
        if (status == MW_OK)
            status = check_rename(*staged, error);
    }
    if (status == MW_OK)
        status = mw_commit_check_sources(commit, error);
    pthread_mutex_unlock(&commit->mutex);
    return status;
}
