/* An export as it was read: a tree of items, and the look-ups that resolve its names. */
#pragma once

#include "engine/base/name.h"
#include "engine/convert/powercenter/powercenter.h"

typedef struct mw_pc_item {
    const char *tag;
    MW_VEC(mw_attribute) attributes;
    struct mw_pc_item *parent, *first, *next;
    int line;
} mw_pc_item;

typedef MW_VEC(const mw_pc_item *) mw_pc_items;

struct mw_import_files {
    mw_arena arena;
    mw_pc_items folders, sessions, task_instances;
    MW_VEC(mw_import_entry) entries;
};

/* The root of one file. NULL after reporting why it is no export. */
const mw_pc_item *mw_pc_read(mw_arena *arena, const char *path, mw_diags *diags);

/* All of these accept a NULL item. Letter case is ignored in values. */

/* An attribute, or "". */
const char *mw_pc_get(const mw_pc_item *item, const char *key);
bool mw_pc_is(const mw_pc_item *item, const char *key, const char *value);
/* A count, a size or a position: 0 unless the text starts with a positive number. */
uint32_t mw_pc_number(const char *text);
/* The first item with the tag, from this one on among its siblings. */
const mw_pc_item *mw_pc_from(const mw_pc_item *item, const char *tag);
const mw_pc_item *mw_pc_child(const mw_pc_item *parent, const char *tag);
const mw_pc_item *mw_pc_child_with(const mw_pc_item *parent, const char *tag, const char *key, const char *value);
#define MW_PC_EACH(item, parent, tag) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */                  \
    for (const mw_pc_item *item = mw_pc_child(parent, tag); item; item = mw_pc_from((item)->next, tag))
/* The children with the tag, in the order of a numeric attribute. */
mw_pc_items mw_pc_ordered(mw_arena *arena, const mw_pc_item *parent, const char *tag, const char *key);
/* The value of its TABLEATTRIBUTE or ATTRIBUTE of this name. NULL when there is none, or it is blank. */
const char *mw_pc_own_setting(const mw_pc_item *item, const char *name);

/* A folder's object, as seen from `user`: its own folder comes first, and a shortcut is followed. `database` is a
 * source's DBDNAME, or NULL. */
const mw_pc_item *mw_pc_find_object(const mw_import_files *files, const mw_pc_item *user, const char *tag,
                                    const char *name, const char *database);
const mw_pc_item *mw_pc_folder_of(const mw_pc_item *item);
/* The sessions that run the mapping, each name once, and those of its own file first. */
mw_pc_items mw_pc_sessions_of(mw_arena *arena, const mw_import_files *files, const mw_pc_item *mapping);
/* The session's use in a workflow, which may override it again, or NULL. */
const mw_pc_item *mw_pc_task_instance_of(const mw_import_files *files, const mw_pc_item *session);
