/* Writing, reading and settling a journal. Its lines, after the heading:
 *   token TOKEN | made PATH | folder PATH | create|replace|remove NUMBER SIZE SECONDS NANOSECONDS PATH | done
 * Format 2 adds: database NAME | secured NUMBER PATH | dated PATH, which belongs to the change before it */
#include "engine/run/commit/journal.h"

#include "engine/base/file.h"
#include "engine/base/line_file.h"
#include "engine/model/document/schema.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { VERSION = 2, MOST_BYTES = 1 << 30 };

static const char *const change_words[] = {[MW_CREATES] = "create", [MW_REPLACES] = "replace", [MW_REMOVES] = "remove"};

static const char *hidden_prefix(mw_journal *journal)
{
    return mw_printf(&journal->arena, ".mapwright-%s-", journal->token);
}

const char *mw_journal_hidden_path(mw_journal *journal, const char *path, size_t number, mw_version version)
{
    return mw_printf(&journal->arena, "%.*s%s%zu.%s", (int)(mw_path_base(path) - path), path, hidden_prefix(journal),
                     number, version == MW_NEW_VERSION ? "new" : "old");
}

static void add_path_line(const mw_journal *journal, mw_buf *lines, const char *path)
{
    size_t shared = strlen(journal->base);
    if (strncmp(path, journal->base, shared) == 0 && (path[shared] == '/' || !path[shared]))
        mw_line_add_escaped(lines, path[shared] ? path + shared + 1 : ".");
    else
        mw_line_add_escaped(lines, path);
    mw_buf_add_byte(lines, '\n');
}

static mw_status append(mw_journal *journal, mw_str lines, mw_error *error)
{
    if (journal->is_torn)
        return mw_fail(error, "cannot write %s after an earlier failure", journal->path);
    mw_buf text = {0};
    if (!journal->size) {
        mw_line_add_heading(&text, "journal", VERSION);
        mw_buf_printf(&text, "token %s\n", journal->token);
    }
    mw_buf_add_str(&text, lines);
    mw_status status = mw_write_all(journal->fd, mw_buf_str(&text), journal->path, error);
    journal->is_torn = status != MW_OK;
    journal->size += text.size;
    mw_buf_free(&text);
    return status;
}

static mw_status note_path(mw_journal *journal, const char *word, const char *path, mw_strings *list, mw_error *error)
{
    mw_buf line = {0};
    mw_buf_printf(&line, "%s ", word);
    add_path_line(journal, &line, path);
    mw_status status = append(journal, mw_buf_str(&line), error);
    mw_buf_free(&line);
    MW_PUSH(&journal->arena, list, mw_strdup(&journal->arena, path));
    return status;
}

mw_status mw_journal_note_folder(mw_journal *journal, const char *folder, mw_error *error)
{
    return note_path(journal, "folder", folder, &journal->folders, error);
}

mw_status mw_journal_note_made_folder(mw_journal *journal, const char *folder, mw_error *error)
{
    return note_path(journal, "made", folder, &journal->made_folders, error);
}

mw_status mw_sync_folder(const char *folder, mw_error *error)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return MW_OK;
    mw_status status = fsync(fd) == 0 || errno == EINVAL ? MW_OK : mw_fail_errno(error, "cannot write to %s", folder);
    close(fd);
    return status;
}

static mw_status sync_folders(const mw_journal *journal, mw_error *error)
{
    MW_EACH (folder, &journal->folders)
        MW_TRY(mw_sync_folder(*folder, error));
    return MW_OK;
}

static mw_status sync_journal(const mw_journal *journal, mw_error *error)
{
    return fsync(journal->fd) == 0 ? MW_OK : mw_fail_errno(error, "cannot write %s", journal->path);
}

mw_status mw_journal_note_database(mw_journal *journal, const char *database, mw_error *error)
{
    mw_buf line = {0};
    mw_buf_add_text(&line, "database ");
    mw_line_add_escaped(&line, database);
    mw_buf_add_byte(&line, '\n');
    mw_status status = append(journal, mw_buf_str(&line), error);
    mw_buf_free(&line);
    MW_TRY(status);
    MW_TRY(sync_journal(journal, error));
    return mw_sync_folder(mw_path_folder(&journal->arena, journal->path), error);
}

/* Frees the lines. */
static mw_status append_durably(mw_journal *journal, mw_buf *lines, mw_error *error)
{
    mw_status status = append(journal, mw_buf_str(lines), error);
    mw_buf_free(lines);
    MW_TRY(status);
    MW_TRY(sync_journal(journal, error));
    MW_TRY(mw_sync_folder(mw_path_folder(&journal->arena, journal->path), error));
    MW_EACH (made, &journal->made_folders)
        MW_TRY(mw_sync_folder(mw_path_folder(&journal->arena, *made), error));
    return sync_folders(journal, error);
}

mw_status mw_journal_note_secured(mw_journal *journal, const char *path, size_t number, mw_error *error)
{
    mw_buf line = {0};
    mw_buf_printf(&line, "secured %zu ", number);
    add_path_line(journal, &line, path);
    MW_TRY(append_durably(journal, &line, error));
    journal->secured = (mw_change){.path = path, .number = number};
    return MW_OK;
}

mw_status mw_journal_note_changes(mw_journal *journal, mw_error *error)
{
    mw_buf lines = {0};
    MW_EACH (change, &journal->changes) {
        mw_buf_printf(&lines, "%s %zu %lld %lld %lld ", change_words[change->kind], change->number, change->size,
                      change->seconds, change->nanoseconds);
        add_path_line(journal, &lines, change->path);
        if (change->dated) {
            mw_buf_add_text(&lines, "dated ");
            add_path_line(journal, &lines, change->dated);
        }
    }
    return append_durably(journal, &lines, error);
}

mw_status mw_journal_note_done(mw_journal *journal, mw_error *error)
{
    MW_TRY(sync_folders(journal, error));
    size_t before = journal->size;
    MW_TRY(append(journal, mw_str_of("done\n"), error));
    /* If "done" cannot be removed again, the run counts as done. A kill while undoing would otherwise mix old and new.
     */
    journal->is_done = sync_journal(journal, error) == MW_OK || ftruncate(journal->fd, (off_t)before) != 0;
    return journal->is_done ? MW_OK : MW_FAILED;
}

static const char *take_path(mw_journal *journal, mw_str line)
{
    return mw_path_join(&journal->arena, journal->base,
                        mw_printf(&journal->arena, "%s%s", line.size && line.data[0] == '/' ? "" : "./",
                                  mw_line_unescape(&journal->arena, line)));
}

static bool load_change(mw_journal *journal, mw_change_kind kind, mw_str line)
{
    int64_t numbers[4];
    for (size_t i = 0; i < MW_COUNT(numbers); i++)
        if (!mw_parse_int(mw_str_copy(&journal->arena, mw_line_take_field(&line, ' ')), &numbers[i]))
            return false;
    MW_PUSH(&journal->arena, &journal->changes,
            {kind, take_path(journal, line), (size_t)numbers[0], numbers[1], numbers[2], numbers[3], NULL});
    return true;
}

static bool load_secured(mw_journal *journal, mw_str line)
{
    int64_t number;
    if (!mw_parse_int(mw_str_copy(&journal->arena, mw_line_take_field(&line, ' ')), &number))
        return false;
    journal->secured = (mw_change){.path = take_path(journal, line), .number = (size_t)number};
    return true;
}

static bool load_line(mw_journal *journal, mw_str line)
{
    mw_arena *arena = &journal->arena;
    const char *word = mw_str_copy(arena, mw_line_take_field(&line, ' '));
    if (!journal->token) {
        journal->token = mw_str_copy(arena, line);
        return strcmp(word, "token") == 0;
    }
    for (mw_change_kind kind = 0; kind < MW_COUNT(change_words); kind++)
        if (strcmp(word, change_words[kind]) == 0)
            return load_change(journal, kind, line);
    if (strcmp(word, "secured") == 0)
        return load_secured(journal, line);
    if (strcmp(word, "dated") == 0 && journal->changes.count)
        journal->changes.items[journal->changes.count - 1].dated = take_path(journal, line);
    else if (strcmp(word, "folder") == 0)
        MW_PUSH(arena, &journal->folders, take_path(journal, line));
    else if (strcmp(word, "made") == 0)
        MW_PUSH(arena, &journal->made_folders, take_path(journal, line));
    else if (strcmp(word, "database") == 0)
        MW_PUSH(arena, &journal->databases, mw_line_unescape(arena, line));
    else if (strcmp(word, "done") == 0)
        journal->is_done = true;
    else
        return false;
    return true;
}

/* A last line with no end was being written at the kill, so what it announces never happened. */
static mw_status load_lines(mw_journal *journal, mw_str text, mw_error *error)
{
    mw_str line;
    if (!mw_line_take(&text, &line))
        return MW_OK;
    long version = mw_line_heading_version(line, "journal");
    if (version > VERSION)
        return mw_fail(error, "%s is from a newer release; run the mapping with that one", journal->path);
    bool is_sound = version != 0;
    while (is_sound && mw_line_take(&text, &line))
        is_sound = load_line(journal, line);
    return is_sound ? MW_OK
                    : mw_fail(error, "%s is damaged; check the mapping's targets, then remove it", journal->path);
}

mw_status mw_journal_load(mw_journal *journal, mw_error *error)
{
    mw_buf text = {0};
    mw_status status = mw_file_read(journal->path, MOST_BYTES, &text, error);
    if (status == MW_OK)
        status = load_lines(journal, mw_buf_str(&text), error);
    mw_buf_free(&text);
    return status;
}

static bool is_as_written(const mw_change *change, const struct stat *file)
{
    return file->st_size == change->size && file->st_mtim.tv_sec == change->seconds &&
           file->st_mtim.tv_nsec == change->nanoseconds;
}

static mw_status undo_change(mw_journal *journal, const mw_change *change, mw_error *error)
{
    struct stat file;
    bool exists = lstat(change->path, &file) == 0;
    if (!exists && errno != ENOENT && errno != ENOTDIR)
        return mw_fail_errno(error, "cannot look at %s", change->path);
    const char *staged = mw_journal_hidden_path(journal, change->path, change->number, MW_NEW_VERSION);
    const char *old = change->dated ?: mw_journal_hidden_path(journal, change->path, change->number, MW_OLD_VERSION);
    bool is_published = change->kind != MW_REMOVES && access(staged, F_OK) != 0;
    if (is_published && journal->secured.path && journal->secured.number == change->number)
        return MW_OK;
    if (change->dated && mw_is_same_file(change->dated, change->path))
        return unlink(change->dated) == 0 ? MW_OK : mw_fail_errno(error, "cannot remove %s", change->dated);
    bool was_made = exists ? is_published && is_as_written(change, &file) : change->kind == MW_REMOVES || change->dated;
    if (!was_made || (change->kind == MW_CREATES ? unlink(change->path) : rename(old, change->path)) == 0 ||
        errno == ENOENT)
        return MW_OK;
    return mw_fail_errno(error, "cannot put back the earlier %s", change->path);
}

mw_status mw_journal_undo(mw_journal *journal, mw_error *error)
{
    if (!journal->changes.count)
        return MW_OK;
    MW_EACH (change, &journal->changes)
        MW_TRY(undo_change(journal, change, error));
    /* A full disk can fail a sync, and only removing the hidden files makes room. */
    mw_error ignored;
    sync_folders(journal, &ignored);
    journal->changes.count = 0;
    return MW_OK;
}

static mw_status sweep(const char *folder, const char *prefix, mw_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return MW_OK;
    mw_status status = MW_OK;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 && unlinkat(dirfd(listing), entry->d_name, 0) != 0 &&
            errno != ENOENT)
            status = mw_fail_errno(error, "cannot remove %s/%s", folder, entry->d_name);
    closedir(listing);
    return status;
}

static mw_status publish_secured(mw_journal *journal, mw_error *error)
{
    const char *path = journal->secured.path;
    const char *hidden = path ? mw_journal_hidden_path(journal, path, journal->secured.number, MW_NEW_VERSION) : NULL;
    if (!hidden || access(hidden, F_OK) != 0)
        return MW_OK;
    const char *dated = mw_dated_path(&journal->arena, path, hidden);
    if (dated)
        MW_TRY(mw_keep_aside(path, dated, true, error));
    if (rename(hidden, path) != 0)
        return mw_fail_errno(error, "cannot replace %s", path);
    return mw_sync_folder(mw_path_folder(&journal->arena, path), error);
}

mw_status mw_journal_settle(mw_journal *journal, mw_error *error)
{
    if (!journal->is_done) {
        MW_TRY(mw_journal_undo(journal, error));
        MW_TRY(publish_secured(journal, error));
    }
    /* By name first, for a drop folder that cannot be listed. */
    MW_EACH (change, &journal->changes)
        if (change->kind != MW_CREATES)
            unlink(mw_journal_hidden_path(journal, change->path, change->number, MW_OLD_VERSION));
    MW_EACH (folder, &journal->folders)
        MW_TRY(sweep(*folder, hidden_prefix(journal), error));
    for (size_t i = journal->made_folders.count; i-- > 0;)
        rmdir(journal->made_folders.items[i]);
    return MW_OK;
}
