/* Moving an earlier file aside under its date: m.rejects.csv becomes m.rejects.20240229-130000.csv. */
#include "engine/base/file.h"
#include "engine/run/commit/journal.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_STEM = 200 };

static bool has_kept_twin(mw_arena *arena, const char *path, const char *stem)
{
    const char *folder = mw_path_folder(arena, path);
    DIR *listing = opendir(folder);
    bool is_found = false;
    for (const struct dirent *entry; listing && !is_found && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        is_found = strncmp(name, stem, strlen(stem)) == 0 && isdigit((unsigned char)name[strlen(stem)]) &&
                   strcmp(name, mw_path_base(path)) != 0 && mw_have_same_bytes(path, mw_path_join(arena, folder, name));
    }
    if (listing)
        closedir(listing);
    return is_found;
}

const char *mw_dated_path(mw_arena *arena, const char *path, const char *successor)
{
    struct stat file, taken;
    if (lstat(path, &file) != 0 || (successor && mw_have_same_bytes(path, successor)))
        return NULL;
    const char *base = mw_path_base(path), *extension = base + strlen(mw_path_stem(arena, path));
    const char *stem = mw_printf(arena, "%.*s.", (int)MW_MIN(extension - base, LONGEST_STEM), base);
    if (has_kept_twin(arena, path, stem))
        return NULL;
    char date[sizeof "YYYYMMDD-HHMMSS"] = "0";
    struct tm moment;
    if (localtime_r(&file.st_mtim.tv_sec, &moment) && !strftime(date, sizeof date, "%Y%m%d-%H%M%S", &moment))
        strcpy(date, "0");
    for (unsigned number = 1;; number++) {
        const char *dated = mw_printf(arena, "%.*s%s%s%s%s", (int)(base - path), path, stem, date,
                                      number > 1 ? mw_printf(arena, "_%u", number) : "", extension);
        if (lstat(dated, &taken) != 0)
            return dated;
    }
}

/* A link leaves no moment without a file at `path`. Some file systems have none, nor has another user's file. */
mw_status mw_keep_aside(const char *path, const char *dated, bool has_successor, mw_error *error)
{
    if (access(dated, F_OK) == 0)
        return mw_fail(error, "cannot keep the earlier %s, since %s has just appeared", path, dated);
    if (!(has_successor && link(path, dated) == 0) && rename(path, dated) != 0)
        return mw_fail_errno(error, "cannot keep the earlier %s as %s", path, dated);
    chmod(dated, S_IRUSR | S_IWUSR); /* this fails only for another user's file */
    return MW_OK;
}
