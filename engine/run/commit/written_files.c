/* The list's lines, after the heading:
 *   wrote|appended SIZE CHECKSUM TARGET NAME
 *   take NAME      added by a user: the file is the mapping's, whatever it holds */
#include "engine/run/commit/written_files.h"

#include "engine/base/file.h"
#include "engine/base/line_file.h"
#include "engine/base/name.h"
#include "engine/run/commit/parts.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { VERSION = 1, MOST_BYTES = 1 << 30, HEXADECIMAL = 16, DECIMAL = 10 };

typedef enum finding { NOT_LOOKED_AT, ABSENT, NOT_PLAIN, UNLISTED, CHANGED, AS_LISTED } finding;

typedef struct known_file {
    const char *name;
    const char *target; /* that wrote it; NULL when it is not listed, or taken */
    bool is_appended, is_taken;
    mw_digest digest;
    finding found;
    const char *bar; /* why the run itself keeps the name from data, or NULL */
    struct stat seen;
    bool is_todays, is_removed;
    const mw_staged *staged; /* this run's, unless the same bytes were there */
} known_file;

struct mw_written_list {
    mw_commit *commit;
    const char *folder, *real_folder, *path;
    MW_VEC(known_file *) files;
    void *by_name; /* a tsearch tree */
    bool has_changed, has_refused;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const known_file *)a)->name, ((const known_file *)b)->name);
}

static known_file *file_named(mw_written_list *list, const char *name)
{
    void **found = tfind(&(known_file){.name = name}, &list->by_name, compare_names);
    if (found)
        return *found;
    known_file *added = MW_NEW(list->commit->arena, known_file);
    added->name = mw_strdup(list->commit->arena, name);
    mw_tree_add(added, &list->by_name, compare_names);
    MW_PUSH(list->commit->arena, &list->files, added);
    return added;
}

static const char *path_of(const mw_written_list *list, const known_file *file)
{
    return mw_printf(list->commit->arena, "%s/%s", list->folder, file->name);
}

static bool take_number(mw_arena *arena, mw_str *line, int base, uint64_t *number)
{
    char *digits = mw_str_copy(arena, mw_line_take_field(line, ' ')), *end;
    *number = strtoull(digits, &end, base);
    return *digits && !*end;
}

static bool load_line(mw_written_list *list, mw_str line)
{
    mw_arena *arena = list->commit->arena;
    const char *word = mw_str_copy(arena, mw_line_take_field(&line, ' '));
    known_file read = {.is_taken = strcmp(word, "take") == 0, .is_appended = strcmp(word, "appended") == 0};
    if (!read.is_taken) {
        if ((!read.is_appended && strcmp(word, "wrote") != 0) ||
            !take_number(arena, &line, DECIMAL, &read.digest.size) ||
            !take_number(arena, &line, HEXADECIMAL, &read.digest.checksum))
            return !*word && !line.size;
        read.target = mw_str_copy(arena, mw_line_take_field(&line, ' '));
    }
    read.name = mw_line_unescape(arena, line);
    if (!*read.name || strchr(read.name, '/'))
        return false;
    *file_named(list, read.name) = read;
    return true;
}

static mw_status load_lines(mw_written_list *list, mw_str text, mw_error *error)
{
    mw_str line;
    long version = mw_line_take(&text, &line) ? mw_line_heading_version(line, "written") : 0;
    if (version > VERSION)
        return mw_fail(error, "%s is from a newer release; run the mapping with that one", list->path);
    for (size_t number = 1; number == 1 || mw_line_take(&text, &line); number++)
        if (number == 1 ? !version : !load_line(list, line))
            return mw_fail(
                error, "%s, the list of files that earlier runs wrote, is damaged at line %zu; mend it, or remove it",
                list->path, number);
    return MW_OK;
}

static mw_status load(mw_written_list *list, mw_error *error)
{
    if (access(list->path, F_OK) != 0) {
        /* Even a run with no rows creates the list, so that a user can add "take" lines before the first load. */
        list->has_changed = access(list->folder, W_OK) == 0;
        return MW_OK;
    }
    mw_buf text = {0};
    mw_status status = mw_file_read(list->path, MOST_BYTES, &text, error);
    mw_buf_add_byte(&text, '\n'); /* an editor may have left the last line open */
    if (status == MW_OK)
        status = load_lines(list, mw_buf_str(&text), error);
    mw_buf_free(&text);
    return status;
}

/* It depends on the way from the folder to the mapping, so that the two can be moved together. */
static const char *list_name(mw_arena *arena, const char *real_folder, const char *mapping)
{
    const char *folder = mw_printf(arena, "%s/", real_folder), *real = mw_real_path(arena, mapping);
    size_t shared = 0, steps_up = 0;
    for (size_t i = 0; folder[i] && folder[i] == real[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    for (const char *rest = folder + shared; *rest; rest++)
        steps_up += *rest == '/';
    return mw_printf(arena, ".%.200s.%08" PRIx32 ".written", mw_path_base(real),
                     (uint32_t)XXH3_64bits_withSeed(real + shared, strlen(real + shared), steps_up));
}

mw_status mw_written_open(mw_written *written, mw_commit *commit, const char *mapping, const char *folder,
                          mw_error *error)
{
    mw_arena *arena = commit->arena;
    const char *real_folder = mw_real_path(arena, folder);
    MW_EACH (list, &commit->written_lists)
        if (strcmp((*list)->real_folder, real_folder) == 0) {
            written->list = *list;
            return MW_OK;
        }
    mw_written_list *list = written->list = MW_NEW(arena, mw_written_list);
    *list = (mw_written_list){.commit = commit,
                              .folder = mw_strdup(arena, folder),
                              .real_folder = real_folder,
                              .path = mw_path_join(arena, folder, list_name(arena, real_folder, mapping))};
    MW_PUSH(arena, &commit->written_lists, list);
    return load(list, error);
}

static finding look_at(const mw_written_list *list, known_file *file)
{
    const char *path = path_of(list, file);
    mw_digest now;
    mw_error unreadable;
    if (lstat(path, &file->seen) != 0)
        return ABSENT;
    if (!S_ISREG(file->seen.st_mode))
        return NOT_PLAIN;
    if (!file->target)
        return file->is_taken ? AS_LISTED : UNLISTED;
    return (uint64_t)file->seen.st_size == file->digest.size && mw_file_digest(path, &now, &unreadable) == MW_OK &&
                   now.checksum == file->digest.checksum
               ? AS_LISTED
               : CHANGED;
}

/* Targets that all append may share a file. One that the mapping no longer has was renamed. */
static bool is_listed_for(const mw_written *written, const known_file *file)
{
    return file->is_taken ||
           (file->target && (mw_name_equal(file->target, written->target) || (file->is_appended && written->appends) ||
                             !mw_plan_node(written->plan, file->target)));
}

static mw_status check_file(const mw_written *written, known_file *file, mw_error *error)
{
    const mw_written_list *list = written->list;
    if (file->found == NOT_LOOKED_AT)
        file->found = look_at(list, file);
    if (file->found == ABSENT || (file->found == AS_LISTED && is_listed_for(written, file)))
        return MW_OK;
    if (file->found == AS_LISTED)
        return mw_row_error(error, "%s/%s is there already, from the target %s", list->folder, file->name,
                            file->target);
    return mw_row_error(error, "%s/%s %s", list->folder, file->name,
                        file->found == NOT_PLAIN  ? "is there already and is not a plain file"
                        : file->found == UNLISTED ? "is there already, and this target did not write it"
                                                  : "has been changed since a run wrote it");
}

mw_status mw_written_check_name(const mw_written *written, const char *name, mw_error *error)
{
    mw_written_list *list = written->list;
    mw_arena *arena = list->commit->arena;
    known_file *file = file_named(list, name);
    if (file->found == NOT_LOOKED_AT) {
        file->found = look_at(list, file);
        mw_arena_mark mark = mw_arena_here(arena);
        mw_staged wanted = {.commit = list->commit,
                            .name = path_of(list, file),
                            .writer = written->target,
                            .path = mw_path_join(arena, list->real_folder, name),
                            .mode = written->appends ? MW_APPEND : MW_REPLACE,
                            .existed = file->found != ABSENT,
                            .old = file->seen};
        bool is_free =
            mw_staged_check_protection(&wanted, error) == MW_OK && mw_staged_check_rivals(&wanted, error) == MW_OK;
        mw_arena_rewind(arena, mark);
        file->bar = is_free ? NULL : mw_strdup(arena, error->text);
    }
    return file->bar ? mw_row_error(error, "%s", file->bar) : MW_OK;
}

mw_status mw_written_check(const mw_written *written, const char *name, mw_error *error)
{
    mw_status status = check_file(written, file_named(written->list, name), error);
    written->list->has_refused |= status != MW_OK && written->appends;
    return status;
}

static void note_as_todays(const mw_written *written, known_file *file, const mw_staged *staged)
{
    if (!file->is_todays)
        file->target = mw_strdup(written->list->commit->arena, written->target);
    file->is_appended = written->appends;
    file->is_todays = written->list->has_changed = true;
    file->is_taken = false;
    file->staged = file->staged ? file->staged : staged;
}

/* What was found at the check is what the commit may replace. */
static void expect_as_found(const known_file *file, mw_staged *staged)
{
    staged->needs_old_file = true;
    staged->existed = file->found != ABSENT;
    staged->old = file->seen;
}

mw_status mw_written_add(const mw_written *written, const char *name, mw_staged *staged, mw_error *error)
{
    known_file *file = file_named(written->list, name);
    if (check_file(written, file, error) == MW_OK) {
        expect_as_found(file, staged);
        note_as_todays(written, file, staged);
        return MW_OK;
    }
    bool is_same = !written->appends && file->found != NOT_PLAIN && mw_have_same_bytes(staged->hidden, staged->path);
    mw_staged_discard(staged);
    if (!is_same) {
        written->list->has_refused = true;
        return MW_ROW_ERROR;
    }
    note_as_todays(written, file, NULL);
    return mw_file_digest(staged->path, &file->digest, error);
}

void mw_written_add_spelt(const mw_written *written, const char *name, mw_staged *staged)
{
    note_as_todays(written, file_named(written->list, name), staged);
}

mw_status mw_written_remove(const mw_written *written, const char *name, mw_error *error)
{
    mw_written_list *list = written->list;
    known_file *file = file_named(list, name);
    if (file->is_todays || file->is_removed)
        return MW_END;
    MW_TRY(check_file(written, file, error));
    if (file->found == ABSENT)
        return MW_END;
    mw_staged *removal = NULL;
    MW_TRY(mw_commit_stage_removal(list->commit, path_of(list, file), MW_REPLACE, &removal, error));
    expect_as_found(file, removal);
    file->is_removed = list->has_changed = true;
    return MW_OK;
}

static bool stays_from_earlier(const mw_written_list *list, const known_file *file)
{
    struct stat about;
    return (file->target || file->is_taken) && !file->is_todays && !file->is_removed &&
           lstat(path_of(list, file), &about) == 0;
}

mw_strings mw_written_earlier(mw_arena *arena, const mw_written *written)
{
    mw_strings names = {0};
    MW_EACH (file, &written->list->files)
        if (is_listed_for(written, *file) && stays_from_earlier(written->list, *file))
            MW_PUSH(arena, &names, (*file)->name);
    return names;
}

const char *mw_written_advice(mw_arena *arena, const mw_written *written)
{
    const mw_written_list *list = written->list;
    if (!list->has_refused)
        return NULL;
    return mw_printf(arena, "move the files that are in its way, or hand each over with a line \"take NAME\" in %s",
                     list->path);
}

static mw_status add_line(const mw_written_list *list, known_file *file, mw_buf *text, mw_error *error)
{
    if (!file->is_todays && !stays_from_earlier(list, file))
        return MW_OK;
    const mw_staged *whole = file->staged && file->staged->leader ? file->staged->leader : file->staged;
    if (whole)
        MW_TRY(mw_file_digest(whole->hidden, &file->digest, error));
    if (file->is_taken)
        mw_buf_add_text(text, "take ");
    else
        mw_buf_printf(text, "%s %" PRIu64 " %016" PRIx64 " %s ", file->is_appended ? "appended" : "wrote",
                      file->digest.size, file->digest.checksum, file->target);
    mw_line_add_escaped(text, file->name);
    mw_buf_add_byte(text, '\n');
    return MW_OK;
}

mw_status mw_written_stage(mw_written_list *list, mw_error *error)
{
    if (!list->has_changed && !list->has_refused)
        return MW_OK;
    /* The journal is about to list names that come from data, and may lie in a more public folder than they do. */
    fchmod(list->commit->journal.fd, S_IRUSR | S_IWUSR);
    mw_staged *staged;
    MW_TRY(mw_commit_stage(list->commit, list->path, MW_REPLACE, "the list of written files", &staged, error));
    mw_buf text = {0};
    mw_line_add_heading(&text, "written", VERSION);
    mw_status status = MW_OK;
    for (size_t i = 0; i < list->files.count && status == MW_OK; i++)
        status = add_line(list, list->files.items[i], &text, error);
    if (status == MW_OK)
        status = mw_staged_write(staged, mw_buf_str(&text), error);
    mw_buf_free(&text);
    return status;
}

void mw_written_free(mw_written_list *list)
{
    mw_tree_free(list->by_name);
}
