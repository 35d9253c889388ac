#include "engine/model/state/owner.h"

#include "engine/base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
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
