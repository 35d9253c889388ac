/* The list's lines, after the heading: CHECKSUM NAME */
#include "engine/io/files/invented_folder.h"

#include "engine/base/file.h"
#include "engine/base/line_file.h"
#include "engine/base/user_folders.h"
#include "engine/io/endpoint/endpoint.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { VERSION = 1, LARGEST_LIST = 16 << 20 };

typedef struct listed_file {
    const char *checksum, *name;
} listed_file;

typedef MW_VEC(listed_file) listed_files;

void mw_keep_clear_of(mw_invented_folder *folder, const mw_plan *plan)
{
    mw_reads reads = mw_plan_reads(folder->arena, plan);
    MW_EACH (read, &reads)
        MW_PUSH(folder->arena, &folder->in_use, *read);
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_TARGET && mw_endpoint_of(*node) && mw_endpoint_of(*node)->path)
            MW_PUSH(folder->arena, &folder->in_use,
                    {.path = mw_endpoint_of(*node)->path,
                     .role = mw_printf(folder->arena, "which the target %s writes", (*node)->name)});
}

static const char *spell_checksum(mw_arena *arena, uint64_t checksum)
{
    return mw_printf(arena, "%016" PRIx64, checksum);
}

static const char *list_path(mw_arena *arena, const char *folder)
{
    char *real = realpath(folder, NULL);
    const char *name = spell_checksum(arena, XXH3_64bits(real ?: folder, strlen(real ?: folder)));
    free(real);
    return mw_printf(arena, "%s/%s.invented", mw_state_folder(arena), name);
}

static mw_status load_list(const mw_invented_folder *folder, const char *path, listed_files *listed, mw_error *error)
{
    struct stat about;
    if (lstat(path, &about) != 0)
        return MW_OK;
    mw_buf text = {0};
    bool is_read = S_ISREG(about.st_mode) && mw_file_read(path, LARGEST_LIST, &text, error) == MW_OK;
    mw_str rest = mw_buf_str(&text), line;
    long version = is_read && mw_line_take(&rest, &line) ? mw_line_heading_version(line, "invented") : 0;
    while (version == VERSION && mw_line_take(&rest, &line)) {
        const char *checksum = mw_str_copy(folder->arena, mw_line_take_field(&line, ' '));
        MW_PUSH(folder->arena, listed, {checksum, mw_line_unescape(folder->arena, line)});
    }
    mw_buf_free(&text);
    if (version == VERSION || (folder->replaces_any && S_ISREG(about.st_mode)))
        return MW_OK;
    return mw_fail(error, "%s is not a list of invented files that this release can read; remove it", path);
}

static listed_file *find_listed(const listed_files *listed, const char *name)
{
    MW_EACH (file, listed)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

static mw_status check_not_in_use(const mw_invented_folder *folder, const char *path, mw_error *error)
{
    const mw_read *use = mw_reads_find(&folder->in_use, path);
    return use ? mw_fail(error, "invented rows must not take the place of %s, %s; choose another folder with -o", path,
                         use->role)
               : MW_OK;
}

static mw_status check_file(const mw_invented_folder *folder, const listed_files *listed, const char *name,
                            const char *checksum, mw_error *error)
{
    const char *path = mw_path_join(folder->arena, folder->path, name);
    struct stat about;
    mw_digest digest;
    if (lstat(path, &about) != 0)
        return MW_OK;
    if (!S_ISREG(about.st_mode))
        return mw_fail(error, "%s is a link or a folder; remove it, or choose another folder with -o", path);
    if (folder->replaces_any)
        return MW_OK;
    MW_TRY(mw_file_digest(path, &digest, error));
    const char *found = spell_checksum(folder->arena, digest.checksum);
    const listed_file *earlier = find_listed(listed, name);
    if (strcmp(found, checksum) == 0 || (earlier && strcmp(found, earlier->checksum) == 0))
        return MW_OK;
    return mw_fail(error, "%s %s; give --force to replace it, or choose another folder with -o", path,
                   earlier ? "has been changed since it was invented" : "is there already, and was not invented");
}

static mw_status save_list(const char *path, const listed_files *listed, mw_error *error)
{
    mw_buf text = {0};
    mw_line_add_heading(&text, "invented", VERSION);
    MW_EACH (file, listed) {
        mw_buf_printf(&text, "%s ", file->checksum);
        mw_line_add_escaped(&text, file->name);
        mw_buf_add_byte(&text, '\n');
    }
    mw_status status = mw_file_replace(path, mw_buf_str(&text), error);
    mw_buf_free(&text);
    return status;
}

mw_status mw_write_invented_folder(const mw_invented_folder *folder, mw_error *error)
{
    mw_arena *arena = folder->arena;

    const char **checksums = MW_NEW_ARRAY(arena, const char *, folder->files.count);
    listed_files listed = {0};

    MW_EACH (file, &folder->files) {
        if (strlen(file->name) > NAME_MAX)
            return mw_fail(error, "a source's name is too long for a file; shorten %s", file->name);
        MW_TRY(check_not_in_use(folder, mw_path_join(arena, folder->path, file->name), error));
    }
    /* Before the files are looked for: a path such as new/.. leads to them only once `new` is there. */
    MW_TRY(mw_make_folders(folder->path, error));
    const char *list = list_path(arena, folder->path);
    MW_TRY(load_list(folder, list, &listed, error));
    for (size_t i = 0; i < folder->files.count; i++) {
        const mw_folder_file *file = &folder->files.items[i];
        checksums[i] = spell_checksum(arena, XXH3_64bits(file->bytes.data, file->bytes.size));
        MW_TRY(check_file(folder, &listed, file->name, checksums[i], error));
    }
    for (size_t i = 0; i < folder->files.count; i++) {
        const mw_folder_file *file = &folder->files.items[i];
        MW_TRY(mw_file_replace(mw_path_join(arena, folder->path, file->name), file->bytes, error));
        listed_file *earlier = find_listed(&listed, file->name);
        if (earlier)
            earlier->checksum = checksums[i];
        else
            MW_PUSH(arena, &listed, {checksums[i], file->name});
    }
    /* Without the list, the files are only taken for the user's own. */
    if (mw_make_folders(mw_state_folder(arena), error) == MW_OK)
        save_list(list, &listed, error);
    return MW_OK;
}
