/* A folder's children come in any order, so all the files are read before any name is looked up. */
#include "engine/convert/powercenter/read/files.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/convert/names/unique.h"
#include "engine/convert/powercenter/read/datatypes.h"
#include "engine/convert/powercenter/read/items.h"
#include "engine/convert/powercenter/read/objects.h"
#include "engine/convert/powercenter/read/xml_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 200, LISTED_NAMES = 8, SNIFFED_BYTES = 4096 };

typedef MW_VEC(mw_import_entry) entries;

static bool is_same_tree(const mw_pc_item *a, const mw_pc_item *b)
{
    if (strcmp(a->tag, b->tag) != 0 || a->attribute_count != b->attribute_count)
        return false;
    for (size_t i = 0; i < a->attribute_count; i++)
        if (strcmp(a->attributes[i].value, mw_pc_get(b, a->attributes[i].key)) != 0)
            return false;
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (!is_same_tree(a, b))
            return false;
    return !a && !b;
}

static void collect(mw_import_files *files, const mw_pc_item *item, const char *file, entries *found)
{
    mw_arena *arena = &files->arena;
    bool is_mapplet = strcmp(item->tag, "MAPPLET") == 0;
    if (strcmp(item->tag, "FOLDER") == 0)
        MW_PUSH(arena, &files->folders, item);
    else if (strcmp(item->tag, "SESSION") == 0)
        MW_PUSH(arena, &files->sessions, item);
    else if (strcmp(item->tag, "TASKINSTANCE") == 0 && mw_pc_is(item, "TASKTYPE", "Session"))
        mw_multimap_add(arena, &files->task_instances, mw_pc_get(item, "TASKNAME"), item);
    else if (is_mapplet || strcmp(item->tag, "MAPPING") == 0)
        MW_PUSH(arena, found, {.file = file, .is_mapplet = is_mapplet, .item = item});
    for (const mw_pc_item *child = item->first; child; child = child->next)
        collect(files, child, file, found);
}

static void list_file_targets(mw_import_files *files, const mw_import_entry *entry)
{
    MW_PC_EACH (instance, entry->item, "INSTANCE")
        if (mw_pc_is(instance, "TRANSFORMATION_TYPE", "Target Definition") &&
            !mw_pc_is_relational(
                mw_pc_find_object(files, instance, "TARGET", mw_pc_get(instance, "TRANSFORMATION_NAME"), NULL)))
            mw_multimap_add(&files->arena, &files->file_targets, mw_pc_get(instance, "NAME"), entry);
}

/* A workflow's export often repeats a mapping that has a file of its own too. */
static void add_entry(mw_import_files *files, mw_import_entry entry, mw_unique_names *names, mw_diags *diags)
{
    const char *original = mw_pc_get(entry.item, "NAME");
    mw_pointers named = mw_multimap_find(&files->entries_named, original);
    MW_EACH (each, &named) {
        const mw_import_entry *other = *each;
        if (mw_pc_is_same_object(other->item, entry.item) && is_same_tree(other->item, entry.item))
            return;
    }
    mw_str wanted = mw_str_of(mw_name_from_text(&files->arena, mw_str_of(*original ? original : "mapping")));
    wanted.size = mw_utf8_valid_size((mw_str){wanted.data, MW_MIN(wanted.size, LONGEST_NAME)});
    entry.name = mw_take_unique_name(&files->arena, names, mw_str_copy(&files->arena, wanted));
    if (strcmp(entry.name, original) != 0)
        mw_diags_note(diags, "renamed",
                      (mw_place){.file = mw_strdup(diags->arena, entry.file), .line = entry.item->line},
                      "the mapping \"%s\" is now \"%s\"", original, entry.name);
    MW_PC_EACH (instance, entry.item, "INSTANCE")
        entry.node_count++;
    mw_import_entry *added = &files->entries.items[files->entries.count++];
    *added = entry;
    mw_multimap_add(&files->arena, &files->entries_named, original, added);
    list_file_targets(files, added);
}

static void list_output_files(mw_import_files *files, const mw_pc_item *session, const mw_pc_item *item)
{
    if (mw_pc_is(item, "NAME", "Output filename"))
        mw_multimap_add(&files->arena, &files->sessions_writing, mw_path_base(mw_pc_get(item, "VALUE")), session);
    for (const mw_pc_item *child = item->first; child; child = child->next)
        list_output_files(files, session, child);
}

static void list_sessions(mw_import_files *files, mw_diags *diags)
{
    MW_EACH (session, &files->sessions) {
        const char *mapping = mw_pc_get(*session, "MAPPINGNAME");
        const mw_pc_item *found = mw_pc_find_object(files, *session, "MAPPING", mapping, NULL);
        list_output_files(files, *session, *session);
        if (found)
            mw_multimap_add(&files->arena, &files->sessions_running, mw_pc_get(found, "NAME"), *session);
        else
            mw_diags_warning(diags, "no-mapping", (mw_place){0},
                             "the session \"%s\" runs the mapping \"%s\", which is in none of these files",
                             mw_pc_get(*session, "NAME"), mapping);
    }
}

mw_import_files *mw_import_read(const mw_strings *paths, mw_diags *diags)
{
    mw_import_files *files = mw_calloc(1, sizeof *files);
    entries found = {0};
    mw_unique_names names = {0};
    bool is_read = true;
    MW_EACH (path, paths) {
        const mw_pc_item *root = mw_pc_read(&files->arena, *path, diags);
        if (root)
            collect(files, root, mw_strdup(&files->arena, *path), &found);
        is_read &= root != NULL;
    }
    files->entries.items = MW_NEW_ARRAY(&files->arena, mw_import_entry, found.count);
    MW_EACH (entry, &found)
        if (entry->is_mapplet)
            add_entry(files, *entry, &names, diags);
    MW_EACH (entry, &found)
        if (!entry->is_mapplet)
            add_entry(files, *entry, &names, diags);
    if (is_read)
        list_sessions(files, diags);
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

bool mw_import_has_session(const mw_import_files *files, const char *name)
{
    MW_EACH (session, &files->sessions)
        if (mw_pc_is(*session, "NAME", name))
            return true;
    return false;
}

bool mw_is_powercenter_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[SNIFFED_BYTES + 1];
    size_t size = fread(start, 1, SNIFFED_BYTES, file), kept = 0;
    fclose(file);
    for (size_t i = 0; i < size; i++) /* UTF-16 has a zero beside each letter */
        if (start[i])
            start[kept++] = start[i];
    start[kept] = '\0';
    const char *root = strstr(start, "<POWERMART"), *mapping = strstr(start, "<mapping");
    return root && (!mapping || root < mapping);
}
