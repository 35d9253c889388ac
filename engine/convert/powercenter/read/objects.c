#include "engine/convert/powercenter/read/objects.h"

bool mw_pc_is_same_object(const mw_pc_item *a, const mw_pc_item *b)
{
    return mw_pc_is(a, "NAME", mw_pc_get(b, "NAME")) &&
           mw_pc_is(mw_pc_folder_of(a), "NAME", mw_pc_get(mw_pc_folder_of(b), "NAME"));
}

bool mw_pc_lists_name(const mw_pc_items *items, const char *name)
{
    MW_EACH (item, items)
        if (mw_pc_is(*item, "NAME", name))
            return true;
    return false;
}

const mw_pc_item *mw_pc_folder_of(const mw_pc_item *item)
{
    while (item && strcmp(item->tag, "FOLDER") != 0)
        item = item->parent;
    return item;
}

static const mw_pc_item *find_in(const mw_pc_item *folder, const char *tag, const char *name, const char *database)
{
    MW_PC_EACH (object, folder, tag)
        if (mw_pc_is(object, "NAME", name) && (!database || mw_pc_is(object, "DBDNAME", database)))
            return object;
    return mw_pc_child_with(folder, tag, "NAME", name);
}

/* `folder` is a name, or NULL for any. */
static const mw_pc_item *find_anywhere(const mw_import_files *files, const char *folder, const char *tag,
                                       const char *name, const char *database)
{
    MW_EACH (each, &files->folders) {
        const mw_pc_item *object =
            !folder || mw_pc_is(*each, "NAME", folder) ? find_in(*each, tag, name, database) : NULL;
        if (object)
            return object;
    }
    return NULL;
}

const mw_pc_item *mw_pc_find_object(const mw_import_files *files, const mw_pc_item *user, const char *tag,
                                    const char *name, const char *database)
{
    const mw_pc_item *folder = mw_pc_folder_of(user);
    const mw_pc_item *object =
        find_in(folder, tag, name, database) ?: find_anywhere(files, mw_pc_get(folder, "NAME"), tag, name, database);
    if (object)
        return object;
    MW_PC_EACH (shortcut, folder, "SHORTCUT")
        if (mw_pc_is(shortcut, "NAME", name) && mw_pc_is(shortcut, "OBJECTTYPE", tag))
            return find_anywhere(files, mw_pc_get(shortcut, "FOLDERNAME"), tag, mw_pc_get(shortcut, "REFOBJECTNAME"),
                                 mw_pc_get(shortcut, "REFERENCEDDBD"));
    return find_anywhere(files, NULL, tag, name, database);
}

mw_pc_items mw_pc_sessions_of(mw_arena *arena, const mw_import_files *files, const mw_pc_item *mapping)
{
    mw_pc_items sessions = {0};
    for (int pass = 0; pass < 2; pass++)
        MW_EACH (session, &files->sessions) {
            if ((mw_pc_folder_of(*session) == mw_pc_folder_of(mapping)) != (pass == 0))
                continue;
            const mw_pc_item *run =
                mw_pc_find_object(files, *session, "MAPPING", mw_pc_get(*session, "MAPPINGNAME"), NULL);
            if (run && mw_pc_is_same_object(run, mapping) && !mw_pc_lists_name(&sessions, mw_pc_get(*session, "NAME")))
                MW_PUSH(arena, &sessions, *session);
        }
    return sessions;
}

const mw_pc_item *mw_pc_task_instance_of(const mw_import_files *files, const mw_pc_item *session)
{
    bool is_reusable = session->parent == mw_pc_folder_of(session);
    MW_EACH (instance, &files->task_instances)
        if (mw_pc_is(*instance, "TASKTYPE", "Session") && mw_pc_is(*instance, "TASKNAME", mw_pc_get(session, "NAME")) &&
            (is_reusable ? !mw_pc_is(*instance, "REUSABLE", "NO") : (*instance)->parent == session->parent))
            return *instance;
    return NULL;
}
