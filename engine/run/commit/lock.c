/* Where a mapping's journal lives, and waiting for it. The journal is also the lock: whoever holds flock on the file of
 * that name owns it. The mapping's own file is locked too, which covers users who keep their journals apart. */
#include "engine/base/file.h"
#include "engine/run/commit/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { RETRY_MILLISECONDS = 20 };

/* For a mapping in a read-only folder. They do not depend on the environment, which a scheduler's and a shell's differ
 * in. */
static const char *const spare_folders[] = {"/var/tmp", "/tmp"};

typedef struct locker {
    mw_journal *journal;
    const mw_commit_options *options;
    bool has_said_so;
    mw_error *error;
} locker;

/* A file system without locks lets the run go on. */
static mw_status wait_for_lock(locker *self, int fd)
{
    const mw_commit_options *options = self->options;
    while (flock(fd, LOCK_EX | LOCK_NB) != 0 && (errno == EWOULDBLOCK || errno == EINTR)) {
        if (!self->has_said_so && options->waiting)
            options->waiting(options->context);
        self->has_said_so = true;
        if (mw_is_raised(options->cancel)) {
            mw_fail(self->error, "cancelled while waiting for another run of %s", options->mapping);
            return MW_CANCELLED;
        }
        poll(NULL, 0, RETRY_MILLISECONDS);
    }
    return MW_OK;
}

/* The run that held the lock has usually removed the file by the time that it lets go. */
static bool still_has_name(int fd, const char *path)
{
    struct stat held, named;
    return fstat(fd, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

/* Anyone can put a file in a folder such as /tmp, and a journal says which files to move. */
static bool is_trusted(mw_arena *arena, const char *path, const struct stat *file)
{
    struct stat folder;
    return S_ISREG(file->st_mode) && (file->st_uid == geteuid() ||
                                      (stat(mw_path_folder(arena, path), &folder) == 0 && !(folder.st_mode & S_ISVTX)));
}

static const char *warn_of_databases(mw_arena *arena, const char *run, const mw_strings *databases)
{
    mw_buf text = {0};
    mw_buf_printf(&text, "%s was interrupted and its files were put back, but ", run);
    MW_EACH (database, databases)
        mw_buf_printf(&text, "%s%s", database == databases->items ? "" : " and ", *database);
    mw_buf_add_text(&text, " may have committed its rows; look there to see which were loaded");
    return mw_buf_finish(&text, arena);
}

static mw_status recover(locker *self, const char *path)
{
    mw_journal left = {.path = path, .base = self->journal->base};
    mw_status status = mw_journal_load(&left, self->error);
    mw_arena *arena = &self->journal->arena;
    const char *run = self->options->settles_itself ? "this run" : "the last run";
    if (left.is_done)
        self->journal->recovery =
            mw_printf(arena, "%s was interrupted after it had put all its files in place, so it counts", run);
    else if (left.databases.count)
        self->journal->recovery = warn_of_databases(arena, run, &left.databases);
    else if (left.token)
        self->journal->recovery = mw_printf(arena, "%s was interrupted; its files are as they were before it", run);
    if (!left.is_done && left.secured.path)
        self->journal->recovery = mw_printf(arena, "%s. The rows that it rejected are kept as %s",
                                            self->journal->recovery, mw_path_base(left.secured.path));
    if (status == MW_OK)
        status = mw_journal_settle(&left, self->error);
    if (status == MW_OK && unlink(path) != 0)
        status = mw_fail_errno(self->error, "cannot remove %s", path);
    if (status != MW_OK)
        mw_error_prefix(self->error, "cannot recover from an interrupted run");
    mw_arena_free(&left.arena);
    return status;
}

/* Waits until no live run has a journal here, and settles a dead one's. MW_END when the place cannot be used. */
static mw_status clear_place(locker *self, const char *path)
{
    for (struct stat file; lstat(path, &file) == 0;) {
        if (!is_trusted(&self->journal->arena, path, &file))
            return MW_END;
        int fd = open(path, (access(path, W_OK) == 0 ? O_RDWR : O_RDONLY) | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0 && errno == ENOENT)
            continue;
        if (fd < 0)
            return mw_fail_errno(self->error, "cannot open %s, the journal of another run", path);
        mw_status status = wait_for_lock(self, fd);
        if (status == MW_OK && still_has_name(fd, path))
            status = recover(self, path);
        close(fd);
        MW_TRY(status);
    }
    return MW_OK;
}

/* MW_END when the place cannot be used. */
static mw_status claim_place(locker *self, const char *path)
{
    for (;;) {
        MW_TRY(clear_place(self, path));
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
        if (fd < 0 && errno == EEXIST)
            continue;
        if (fd < 0) {
            mw_fail_errno(self->error, "cannot create the run's journal %s", path);
            return MW_END;
        }
        mw_status status = wait_for_lock(self, fd);
        if (status == MW_OK && still_has_name(fd, path)) {
            self->journal->fd = fd;
            self->journal->path = path;
            return MW_OK;
        }
        close(fd);
        MW_TRY(status);
    }
}

static const char *real_mapping_path(mw_arena *arena, const char *mapping)
{
    char real[PATH_MAX];
    if (realpath(mapping, real))
        return mw_strdup(arena, real);
    if (realpath(mw_path_folder(arena, mapping), real))
        return mw_path_join(arena, real, mw_path_base(mapping));
    return mw_path_join(arena, getcwd(real, sizeof real) ? real : "/", mapping);
}

static const char *new_token(mw_arena *arena)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return mw_printf(arena, "%016" PRIx64, (uint64_t)XXH3_64bits_withSeed(&now, sizeof now, (uint64_t)gettid()));
}

static mw_strings places_for(mw_arena *arena, const char *mapping)
{
    mw_strings places = {0};
    const char *name = mw_path_base(mapping);
    MW_PUSH(arena, &places, mw_printf(arena, "%.*s.%.200s.journal", (int)(name - mapping), mapping, name));
    for (size_t i = 0; i < MW_COUNT(spare_folders); i++)
        MW_PUSH(arena, &places,
                mw_printf(arena, "%s/mapwright-%u-%016" PRIx64 ".journal", spare_folders[i], (unsigned)geteuid(),
                          (uint64_t)XXH3_64bits(mapping, strlen(mapping))));
    return places;
}

mw_status mw_journal_open(mw_journal *journal, const mw_commit_options *options, mw_error *error)
{
    *journal = (mw_journal){.fd = -1, .mapping_fd = -1};
    locker self = {.journal = journal, .options = options, .error = error};
    const char *mapping = real_mapping_path(&journal->arena, options->mapping);
    journal->base = mw_path_folder(&journal->arena, mapping);
    journal->token = new_token(&journal->arena);
    struct stat file;
    if (stat(mapping, &file) == 0 && S_ISREG(file.st_mode))
        journal->mapping_fd = open(mapping, O_RDONLY | O_CLOEXEC);
    if (journal->mapping_fd >= 0)
        MW_TRY(wait_for_lock(&self, journal->mapping_fd));

    mw_strings places = places_for(&journal->arena, mapping);
    mw_fail(error, "there is no folder in which to keep the run's journal");
    MW_EACH (place, &places) {
        mw_status status = journal->fd < 0 ? claim_place(&self, *place) : clear_place(&self, *place);
        if (status != MW_OK && status != MW_END)
            return status;
    }
    return journal->fd < 0 ? MW_FAILED : MW_OK;
}

void mw_journal_close(mw_journal *journal)
{
    mw_error left_for_next_run;
    if (journal->fd >= 0) {
        if (mw_journal_settle(journal, &left_for_next_run) == MW_OK)
            unlink(journal->path);
        close(journal->fd);
    }
    if (journal->mapping_fd >= 0)
        close(journal->mapping_fd);
    mw_arena_free(&journal->arena);
}
