/* Moving a mapping to another folder without moving the files that it names. */
#include "engine/base/file.h"
#include "engine/model/edit/parts.h"
#include "engine/model/edit/paths/default_outputs.h"
#include "engine/model/parameters/syntax.h"

/* Only leading steps up are resolved: a later one may follow a link. */
static const char *absolute(mw_arena *arena, const char *folder, const char *path)
{
    size_t kept = strlen(folder);
    for (;; path = strchr(path, '/') + 1) {
        if (strncmp(path, "../", strlen("../")) == 0) {
            for (kept -= kept > 1; folder[kept - 1] != '/';)
                kept--;
        } else if (strncmp(path, "./", strlen("./")) != 0) {
            return mw_printf(arena, "%.*s%s", (int)kept, folder, path);
        }
    }
}

/* Where the path starts in the value, or NULL. One that starts with a parameter may well be absolute. */
static const char *relative_path_in(const mw_setting *setting)
{
    static const char sqlite[] = "sqlite:";
    const char *path = setting->value;
    if (strcmp(setting->prop->key, "connection") == 0 && strncmp(path, sqlite, strlen(sqlite)) == 0)
        path += strlen(sqlite);
    else if (setting->type != MW_PROP_PATH)
        return NULL;
    return path[0] && (mw_escaped_mark(path) || !strchr("/$:", path[0])) && strcmp(path, "-") != 0 ? path : NULL;
}

void mw_edit_relocate(mw_document *document, const char *path)
{
    mw_arena scratch = {0};
    const char *old = mw_spell_path(&scratch, mw_real_folder(&scratch, mw_document_folder(&scratch, document)));
    const char *new = mw_spell_path(&scratch, mw_real_folder(&scratch, mw_path_folder(&scratch, path)));
    mw_setting_list settings = mw_settings_below(&scratch, document->root);
    /* None changes until all are known, since a file that two nodes name is no default. */
    const char **values = MW_NEW_ARRAY(&scratch, const char *, settings.count);
    for (size_t i = 0; i < settings.count; i++) {
        const mw_setting *setting = &settings.items[i];
        const char *named = relative_path_in(setting);
        if (strcmp(setting->prop->key, "file") == 0 && mw_has_default_output(document, setting->element, NULL))
            values[i] = mw_default_output_at(&scratch, setting->element, path);
        else if (named && strcmp(old, new) != 0)
            values[i] = mw_printf(&scratch, "%.*s%s", (int)(named - setting->value), setting->value,
                                  mw_relative_path(&scratch, new, absolute(&scratch, old, named)));
    }
    for (size_t i = 0; i < settings.count; i++)
        mw_update_setting(document, &settings.items[i], values[i]);
    document->path = mw_strdup(&document->arena, path);
    mw_arena_free(&scratch);
}
