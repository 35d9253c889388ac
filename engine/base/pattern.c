#include "engine/base/pattern.h"

#include "engine/base/file.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

void mw_glob_add_literal(mw_buf *glob, mw_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] && strchr("*?[]{}\\", text.data[i]))
            mw_buf_add_byte(glob, '\\');
        mw_buf_add_byte(glob, text.data[i]);
    }
}

static bool has_wildcard(const char *glob)
{
    for (; *glob; glob++) {
        if (strchr("*?[", *glob))
            return true;
        glob += glob[0] == '\\' && glob[1];
    }
    return false;
}

const mw_pattern *mw_pattern_of(mw_arena *arena, const char *path, const char *glob)
{
    struct stat about;
    if (!glob || !has_wildcard(glob) || lstat(path, &about) == 0)
        return NULL;
    mw_pattern *pattern = MW_NEW(arena, mw_pattern);
    *pattern = (mw_pattern){.shown = path, .folder = "", .rest = glob};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = mw_str_copy(arena, (mw_str){path, (size_t)(slash + 1 - path)});
        if (stat(folder, &about) != 0)
            break;
        pattern->folder = folder;
        pattern->rest = strchr(pattern->rest, '/') + 1;
    }
    return has_wildcard(pattern->rest) ? pattern : NULL;
}

static const char *glob_below(mw_arena *arena, const char *folder, const char *rest)
{
    mw_buf glob = {0};
    mw_glob_add_literal(&glob, mw_str_of(folder));
    mw_buf_add_text(&glob, rest);
    return mw_buf_finish(&glob, arena);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

mw_status mw_pattern_add_matches(mw_arena *arena, const mw_pattern *pattern, mw_strings *paths, mw_error *error)
{
    glob_t found = {0};
    size_t before = paths->count;
    int result =
        glob(glob_below(arena, pattern->folder, pattern->rest), GLOB_ERR | GLOB_MARK | GLOB_NOSORT, NULL, &found);
    if (result == GLOB_NOSPACE)
        mw_out_of_memory();
    for (size_t i = 0; result == 0 && i < found.gl_pathc; i++)
        if (*mw_path_base(found.gl_pathv[i]))
            MW_PUSH(arena, paths, mw_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
    if (result == GLOB_ABORTED)
        return mw_fail_errno(error, "cannot search for %s", pattern->shown);
    if (paths->count == before)
        return mw_fail(error, "no file matches %s", pattern->shown);
    /* By bytes, so that the order is the same in every locale. */
    qsort(paths->items + before, paths->count - before, sizeof *paths->items, compare_paths);
    return MW_OK;
}

const char *mw_real_pattern(mw_arena *arena, const mw_pattern *pattern)
{
    const char *folder = mw_real_path(arena, *pattern->folder ? pattern->folder : ".");
    return glob_below(arena, folder[1] ? mw_printf(arena, "%s/", folder) : folder, pattern->rest);
}

bool mw_pattern_takes(const char *real_pattern, const char *real_path)
{
    return fnmatch(real_pattern, real_path, FNM_PATHNAME | FNM_PERIOD) == 0;
}
