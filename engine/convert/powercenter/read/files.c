/* The objects of several export files, found by name. A folder's children come in any order, so all are read first. */
#include "engine/convert/powercenter/read/items.h"

#include "engine/base/utf8.h"

#include <stdlib.h>

enum { LONGEST_NAME = 200, LISTED_NAMES = 8 };

typedef MW_VEC(mw_import_entry) entries;

static bool is_same_tree(const mw_pc_item *a, const mw_pc_item *b)
{
    if (strcmp(a->tag, b->tag) != 0 || a->attributes.count != b->attributes.count)
        return false;
    MW_EACH (attribute, &a->attributes)
        if (strcmp(attribute->value, mw_pc_get(b, attribute->key)) != 0)
            return false;
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (!is_same_tree(a, b))
            return false;
    return !a && !b;
}

/* Two files may hold it as it stood at different times. */
static bool is_same_object(const mw_pc_item *a, const mw_pc_item *b)
{
    return mw_pc_is(a, "NAME", mw_pc_get(b, "NAME")) &&
           mw_pc_is(mw_pc_folder_of(a), "NAME", mw_pc_get(mw_pc_folder_of(b), "NAME"));
}

static void collect(mw_import_files *files, const mw_pc_item *item, const char *file, entries *found)
{
    mw_arena *arena = &files->arena;
    bool is_mapplet = strcmp(item->tag, "MAPPLET") == 0;
    if (strcmp(item->tag, "FOLDER") == 0)
        MW_PUSH(arena, &files->folders, item);
    else if (strcmp(item->tag, "SESSION") == 0)
        MW_PUSH(arena, &files->sessions, item);
    else if (strcmp(item->tag, "TASKINSTANCE") == 0)
        MW_PUSH(arena, &files->task_instances, item);
    else if (is_mapplet || strcmp(item->tag, "MAPPING") == 0)
        MW_PUSH(arena, found, {.file = file, .is_mapplet = is_mapplet, .item = item});
    for (const mw_pc_item *child = item->first; child; child = child->next)
        collect(files, child, file, found);
}

/* A workflow's export often repeats a mapping that has a file of its own too. */
static void add_entry(mw_import_files *files, mw_import_entry entry, mw_strings *names, mw_diags *diags)
{
    MW_EACH (other, &files->entries)
        if (is_same_object(other->item, entry.item) && is_same_tree(other->item, entry.item))
            return;
    const char *original = mw_pc_get(entry.item, "NAME");
    mw_str wanted = mw_str_of(mw_name_from_text(&files->arena, mw_str_of(*original ? original : "mapping")));
    wanted.size = mw_utf8_valid_size((mw_str){wanted.data, MW_MIN(wanted.size, LONGEST_NAME)});
    entry.name = mw_name_unique(&files->arena, mw_str_copy(&files->arena, wanted), names);
    if (strcmp(entry.name, original) != 0)
        mw_diags_note(diags, "renamed",
                      (mw_place){.file = mw_strdup(diags->arena, entry.file), .line = entry.item->line},
                      "the mapping \"%s\" is now \"%s\"", original, entry.name);
    MW_PC_EACH(instance, entry.item, "INSTANCE")
    entry.node_count++;
    MW_PUSH(&files->arena, names, entry.name);
    MW_PUSH(&files->arena, &files->entries, entry);
}

static void report_lone_sessions(const mw_import_files *files, mw_diags *diags)
{
    MW_EACH (session, &files->sessions) {
        const char *mapping = mw_pc_get(*session, "MAPPINGNAME");
        if (!mw_pc_find_object(files, *session, "MAPPING", mapping, NULL))
            mw_diags_warning(diags, "no-mapping", (mw_place){0},
                             "the session \"%s\" runs the mapping \"%s\", which is in none of these files",
                             mw_pc_get(*session, "NAME"), mapping);
    }
}

mw_import_files *mw_import_read(const mw_strings *paths, mw_diags *diags)
{
    mw_import_files *files = mw_calloc(1, sizeof *files);
    entries found = {0};
    mw_strings names = {0};
    bool is_read = true;
    MW_EACH (path, paths) {
        const mw_pc_item *root = mw_pc_read(&files->arena, *path, diags);
        if (root)
            collect(files, root, mw_strdup(&files->arena, *path), &found);
        is_read &= root != NULL;
    }
    MW_EACH (entry, &found)
        if (entry->is_mapplet)
            add_entry(files, *entry, &names, diags);
    MW_EACH (entry, &found)
        if (!entry->is_mapplet)
            add_entry(files, *entry, &names, diags);
    if (is_read)
        report_lone_sessions(files, diags);
    if (is_read && !found.count)
        mw_diags_error(diags, "no-mapping", (mw_place){0},
                       "the export holds no mapping; import a workflow's file together with its mappings' files");
    if (is_read && found.count)
        return files;
    mw_import_free(files);
    return NULL;
}

void mw_import_free(mw_import_files *files)
{
    if (files)
        mw_arena_free(&files->arena);
    free(files);
}

const mw_import_entry *mw_import_entry_at(const mw_import_files *files, size_t index)
{
    return index < files->entries.count ? &files->entries.items[index] : NULL;
}

const mw_import_entry *mw_import_find(const mw_import_files *files, const char *name, mw_error *error)
{
    size_t count = files->entries.count;
    const mw_import_entry *last = &files->entries.items[count - 1];
    if (!name && (count == 1 || (!last->is_mapplet && last[-1].is_mapplet)))
        return last;
    mw_nearest nearest = {.wanted = name};
    mw_buf list = {0};
    MW_EACH (entry, &files->entries) {
        if (name && mw_name_equal(entry->name, name)) {
            mw_buf_free(&list);
            return entry;
        }
        if (name)
            mw_nearest_offer(&nearest, entry->name);
        if (entry - files->entries.items < LISTED_NAMES)
            mw_buf_printf(&list, "%s%s", list.size ? ", " : "", entry->name);
    }
    if (count > LISTED_NAMES)
        mw_buf_printf(&list, " and %zu more", count - LISTED_NAMES);
    if (!name)
        mw_fail(error, "the export holds %s; choose one with --mapping NAME", mw_buf_text(&list));
    else if (nearest.best)
        mw_fail(error, "no mapping named \"%s\"; did you mean \"%s\"?", name, nearest.best);
    else
        mw_fail(error, "no mapping named \"%s\" among %s", name, mw_buf_text(&list));
    mw_buf_free(&list);
    return NULL;
}

static bool lists_name(const mw_pc_items *items, const char *name)
{
    MW_EACH (item, items)
        if (mw_pc_is(*item, "NAME", name))
            return true;
    return false;
}

bool mw_import_has_session(const mw_import_files *files, const char *name)
{
    return lists_name(&files->sessions, name);
}

const mw_pc_item *mw_pc_folder_of(const mw_pc_item *item)
{
    while (item && strcmp(item->tag, "FOLDER") != 0)
        item = item->parent;
    return item;
}

static const mw_pc_item *find_in(const mw_pc_item *folder, const char *tag, const char *name, const char *database)
{
    MW_PC_EACH(object, folder, tag)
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
    MW_PC_EACH(shortcut, folder, "SHORTCUT")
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
            if (run && is_same_object(run, mapping) && !lists_name(&sessions, mw_pc_get(*session, "NAME")))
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
