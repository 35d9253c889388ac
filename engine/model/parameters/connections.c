#include "engine/model/parameters/connections.h"

#include "engine/base/file.h"
#include "engine/base/user_folders.h"

#include <unistd.h>

#define FILE_NAME "connections.ini"

const mw_connections mw_no_connections = {0};

mw_strings mw_usual_connection_paths(mw_arena *arena, const mw_document *document)
{
    mw_strings paths = {0};
    MW_PUSH(arena, &paths, mw_path_join(arena, mw_document_folder(arena, document), FILE_NAME));
    MW_PUSH(arena, &paths, mw_path_join(arena, mw_config_folder(arena), FILE_NAME));
    return paths;
}

/* In a folder such as /tmp, someone who cannot change the mapping can still put a file beside it, and so choose where
 * its rows and the user's password go. */
static bool is_from_stranger(mw_arena *arena, const char *path, uid_t owner, const mw_document *document)
{
    struct stat folder, mapping;
    if (stat(mw_path_folder(arena, path), &folder) != 0 || !(folder.st_mode & S_ISVTX))
        return false;
    const char *own = document->export_path ?: document->path;
    bool owns_mapping = own && stat(own, &mapping) == 0 && mapping.st_uid == owner;
    return owner != geteuid() && owner != 0 && owner != folder.st_uid && !owns_mapping;
}

/* A link that leads nowhere is a fault, and no reason to go on to the next file. */
static mw_connection_file read_usual(mw_arena *arena, const char *path, const mw_document *document)
{
    struct stat status;
    const char *fault = NULL;
    if (lstat(path, &status) != 0)
        return (mw_connection_file){.path = path, .is_absent = true};
    if (is_from_stranger(arena, path, status.st_uid, document))
        fault = "belongs to another user, in a shared folder; if you trust it, name it with --connections";
    else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        fault = "is not a plain file";
    return fault ? (mw_connection_file){.path = path, .fault = mw_printf(arena, "%s %s", path, fault)}
                 : mw_connection_file_read(arena, path);
}

const mw_connections *mw_connections_of(mw_arena *arena, const mw_document *document, const mw_bindings *bindings)
{
    if (bindings->connections)
        return bindings->connections;
    mw_connections *usual = MW_NEW(arena, mw_connections);
    mw_strings paths = mw_usual_connection_paths(arena, document);
    MW_EACH (path, &paths)
        MW_PUSH(arena, &usual->files, read_usual(arena, *path, document));
    return usual;
}

static void explain_absence(const mw_connections *connections, const char *name, mw_error *error)
{
    mw_arena arena = {0};
    mw_buf places = {0};
    mw_nearest nearest = {.wanted = name};
    MW_EACH (file, &connections->files) {
        mw_buf_printf(&places, " %s %s%s", places.size ? "or" : "in", file->path,
                      file->is_absent ? " (no such file)" : "");
        MW_EACH (connection, &file->connections)
            mw_nearest_offer(&nearest, connection->name);
    }
    mw_fail(error, "no connection is named \"%s\"%s%s", name, mw_buf_finish(&places, &arena),
            mw_nearest_phrase(&arena, &nearest));
    mw_arena_free(&arena);
}

mw_status mw_find_connection(const mw_connections *connections, const char *name, const mw_named_connection **found,
                             mw_error *error)
{
    MW_EACH (file, &connections->files) {
        size_t at;
        if (file->fault)
            return mw_fail(error, "%s", file->fault);
        if (mw_name_index_find(&file->index, mw_str_of(name), &at)) {
            *found = &file->connections.items[at];
            return MW_OK;
        }
    }
    explain_absence(connections, name, error);
    return MW_END;
}
