#include "engine/model/state/owner.h"

#include "engine/base/file.h"
#include "engine/model/edit/edit.h"
#include "engine/model/edit/folder_claims.h"
#include "engine/model/xml/xml.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *mw_owner_file(const mw_document *document)
{
    return document->export_path ? document->export_path : document->path;
}

/* A link to a file beside it is that file under another name. One from elsewhere is a mapping of its own, since its
 * paths lead from the link's folder. */
const char *mw_owner_name(mw_arena *arena, const mw_document *document, const char *folder)
{
    char real[PATH_MAX];
    const char *file = mw_owner_file(document);
    if (realpath(file, real) && mw_is_same_file(mw_path_folder(arena, real), mw_path_folder(arena, file)))
        file = real;
    return mw_path_from(arena, folder, file);
}

mw_ownership mw_ownership_of(mw_arena *arena, const mw_document *document, const char *folder, const char *owner,
                             const char *mapping)
{
    if (!owner)
        return MW_NO_OWNER;
    const char *path = mw_path_join(arena, folder, owner), *file = mw_owner_file(document);
    bool is_same_file =
        strcmp(owner, mw_owner_name(arena, document, folder)) == 0 ||
        (mw_is_same_file(path, file) && mw_is_same_file(mw_path_folder(arena, path), mw_path_folder(arena, file)));
    if (!is_same_file)
        return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR) ? MW_OWNER_GONE : MW_FOREIGN;
    bool is_other_entry = document->export_path && mapping && strcmp(mapping, mw_document_name(arena, document)) != 0;
    return is_other_entry ? MW_FOREIGN : MW_OWN;
}

/* The mapping is checked as if it had never run. */
static bool mapping_passes(const char *path, mw_plan_test *test, void *context)
{
    mw_arena arena = {0};
    mw_document *document = mw_starts_like_mapping(path) ? mw_document_load(path, &(mw_diags){.arena = &arena}) : NULL;
    mw_plan *plan = document ? mw_check(document, &(mw_bindings){.ignore_state = true}, MW_TO_VALIDATE) : NULL;
    bool passes = plan && test(plan, context);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
    return passes;
}

const char *mw_find_neighbour(mw_arena *arena, const mw_document *document, mw_plan_test *test, void *context)
{
    mw_strings files = mw_files_ending(arena, mw_document_folder(arena, document), ".xml");
    MW_EACH (file, &files)
        if (!mw_is_same_file(*file, mw_owner_file(document)) && mapping_passes(*file, test, context))
            return *file;
    return NULL;
}

mw_strings mw_files_ending(mw_arena *arena, const char *folder, const char *ending)
{
    mw_strings files = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *dot = strrchr(name, '.');
        const char *path = dot && strcasecmp(dot, ending) == 0 ? mw_path_join(arena, folder, name) : NULL;
        struct stat about;
        if (path && stat(path, &about) == 0 && S_ISREG(about.st_mode))
            MW_PUSH(arena, &files, path);
        free(entries[i]);
    }
    free(entries);
    return files;
}
