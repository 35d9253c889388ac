/* Getting one writer's bytes into its hidden file or its stream. */
#include "engine/base/file.h"
#include "engine/run/commit/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { WRITE_BACK_STEP = 4 << 20, COPY_STEP = 1 << 20, CANCEL_CHECK_MILLISECONDS = 20 };

mw_status mw_commit_check_cancel(const mw_commit *commit, mw_error *error)
{
    if (!commit->cancel || !*commit->cancel)
        return MW_OK;
    mw_fail(error, "the run was cancelled");
    return MW_CANCELLED;
}

static mw_status cannot_write(const mw_staged *staged, mw_error *error)
{
    return mw_fail_errno(error, "cannot write %s", staged->name);
}

/* Only root can give a file away, so the group alone is tried next. Another group gets no more than everybody has. */
static mw_status keep_permissions(const mw_staged *staged, mw_error *error)
{
    enum { GROUP_SHIFT = 3 };
    static const char access_list[] = "system.posix_acl_access";
    mode_t mode = staged->old.st_mode & 07777;
    if (fchown(staged->fd, staged->old.st_uid, staged->old.st_gid) != 0 &&
        fchown(staged->fd, (uid_t)-1, staged->old.st_gid) != 0)
        mode &= ~(mode_t)(S_ISUID | S_ISGID | (S_IRWXG & ~(mode << GROUP_SHIFT)));
    char entries[4096];
    ssize_t size = getxattr(staged->path, access_list, entries, sizeof entries);
    if (size > 0)
        fsetxattr(staged->fd, access_list, entries, (size_t)size, 0);
    else
        fremovexattr(staged->fd, access_list);
    if (fchmod(staged->fd, mode) == 0 || errno == EPERM || errno == EOPNOTSUPP)
        return MW_OK;
    return mw_fail_errno(error, "cannot keep the permissions of %s", staged->name);
}

mw_status mw_staged_create(mw_staged *staged, bool with_contents, mw_error *error)
{
    bool is_private = staged->mode == MW_SUCCEED;
    staged->fd =
        open(staged->hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, staged->existed || is_private ? 0600 : 0666);
    if (staged->fd < 0)
        return mw_fail_errno(error, "cannot create a file in the folder of %s", staged->name);
    if (!staged->existed || is_private)
        return MW_OK;
    MW_TRY(keep_permissions(staged, error));
    if (!with_contents)
        return MW_OK;
    int old = open(staged->path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return mw_fail_errno(error, "cannot read %s", staged->name);
    mw_status status = mw_staged_copy(staged, old, error);
    close(old);
    return status;
}

void mw_staged_make_private(mw_staged *staged)
{
    fchmod(staged->fd, S_IRUSR | S_IWUSR);
}

mw_status mw_staged_open_stream(mw_staged *staged, mw_error *error)
{
    while ((staged->fd = open(staged->name, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0) {
        if (errno != ENXIO || !S_ISFIFO(staged->old.st_mode))
            return cannot_write(staged, error);
        MW_TRY(mw_commit_check_cancel(staged->commit, error));
        poll(NULL, 0, CANCEL_CHECK_MILLISECONDS);
    }
    return MW_OK;
}

mw_status mw_staged_reopen(mw_staged *staged, mw_error *error)
{
    if (staged->fd >= 0)
        return MW_OK;
    staged->fd = open(staged->hidden, O_RDWR | O_CLOEXEC);
    return staged->fd >= 0 && lseek(staged->fd, 0, SEEK_END) >= 0 ? MW_OK : cannot_write(staged, error);
}

static mw_status write_stream(mw_staged *staged, mw_str bytes, mw_error *error)
{
    while (bytes.size) {
        MW_TRY(mw_commit_check_cancel(staged->commit, error));
        ssize_t written = write(staged->fd, bytes.data, bytes.size);
        if (written >= 0)
            bytes = (mw_str){bytes.data + written, bytes.size - (size_t)written};
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = staged->fd, .events = POLLOUT}, 1, CANCEL_CHECK_MILLISECONDS);
        else if (errno != EINTR)
            return cannot_write(staged, error);
    }
    return MW_OK;
}

/* The disk then works while the run does, and the last sync has little to wait for. That sync reports any failure. */
static void start_write_back(mw_staged *staged)
{
    off_t whole_steps = staged->size - staged->size % WRITE_BACK_STEP;
    if (whole_steps == staged->size_sent_to_disk || staged->leader)
        return;
    sync_file_range(staged->fd, staged->size_sent_to_disk, whole_steps - staged->size_sent_to_disk,
                    SYNC_FILE_RANGE_WRITE);
    staged->size_sent_to_disk = whole_steps;
}

mw_status mw_staged_write(mw_staged *staged, mw_str bytes, mw_error *error)
{
    if (staged->is_stream)
        return write_stream(staged, bytes, error);
    MW_TRY(mw_staged_reopen(staged, error));
    MW_TRY(mw_write_all(staged->fd, bytes, staged->name, error));
    staged->size += (off_t)bytes.size;
    start_write_back(staged);
    return MW_OK;
}

mw_status mw_staged_copy(mw_staged *staged, int from, mw_error *error)
{
    char *bytes = mw_realloc(NULL, COPY_STEP);
    mw_status status = MW_OK;
    ssize_t got;
    for (off_t at = 0; status == MW_OK && (got = pread(from, bytes, COPY_STEP, at)) != 0; at += got) {
        status = got < 0 ? mw_fail_errno(error, "cannot read %s", staged->name)
                         : mw_staged_write(staged, (mw_str){bytes, (size_t)got}, error);
        if (status == MW_OK)
            status = mw_commit_check_cancel(staged->commit, error);
    }
    free(bytes);
    return status;
}

mw_status mw_staged_secure(mw_staged *staged, mw_error *error)
{
    mw_journal *journal = &staged->commit->journal;
    if (staged->is_stream || staged->size == staged->size_secured)
        return MW_OK;
    MW_TRY(mw_staged_reopen(staged, error));
    if (fsync(staged->fd) != 0)
        return cannot_write(staged, error);
    if (!staged->size_secured)
        MW_TRY(mw_journal_note_secured(journal, staged->path, staged->number, error));
    staged->size_secured = staged->size;
    return MW_OK;
}

void mw_staged_unsecure(mw_staged *staged)
{
    staged->size_secured = 0;
    staged->commit->journal.secured.path = NULL;
}

bool mw_staged_is_secured(const mw_staged *staged)
{
    return staged->size_secured;
}

bool mw_staged_has_earlier_bytes(const mw_staged *staged)
{
    return staged->has_earlier_bytes;
}

mw_status mw_staged_close(mw_staged *staged, mw_error *error)
{
    if (staged->fd < 0 || !staged->hidden)
        return MW_OK;
    int closed = close(staged->fd);
    staged->fd = -1;
    return closed == 0 ? MW_OK : cannot_write(staged, error);
}

void mw_staged_discard(mw_staged *staged)
{
    staged->is_discarded = true;
    if (staged->fd >= 0)
        close(staged->fd);
    staged->fd = -1;
    if (staged->hidden)
        unlink(staged->hidden);
}
