#include "tui/files/picker.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { KILOBYTE = 1024 };

typedef MW_VEC(wg_choice) choices;

static const char type_a_path[] = "(type a path)";

mw_status picker_check(const char *path, mw_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return mw_fail_errno(error, "cannot open \"%s\"", path);
    if (!S_ISREG(status.st_mode))
        return mw_fail(error, "\"%s\" is not a plain file, and the designer needs one that it can read again", path);
    return MW_OK;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Files, then folders with a slash after their names; each in order. */
static void list_folder(designer *app, const char *folder, choices *list)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    choices folders = {0};
    for (int i = 0; i < count; i++) {
        const char *name = mw_strdup(&app->scratch, entries[i]->d_name);
        struct stat status;
        free(entries[i]);
        if (*name == '.' || stat(mw_path_join(&app->scratch, folder, name), &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            MW_PUSH(&app->scratch, &folders, {.label = scratch_text(app, "%s/", name), .style = WG_ACCENT});
        else if (S_ISREG(status.st_mode))
            MW_PUSH(&app->scratch, list,
                    {.label = name,
                     .note = scratch_text(app, "%s KB",
                                          count_text(app, ((uint64_t)status.st_size + KILOBYTE - 1) / KILOBYTE))});
    }
    free(entries);
    MW_EACH (one, &folders)
        MW_PUSH(&app->scratch, list, *one);
}

const char *picker_complete(designer *app, const char *folder, const char *text)
{
    const char *slash = strrchr(text, '/'), *start = slash ? slash + 1 : text;
    const char *above = scratch_text(app, "%.*s", (int)(start - text), text);
    choices list = {0};
    list_folder(app, mw_path_join(&app->scratch, folder, *above ? above : "."), &list);
    mw_str shared = {0};
    MW_EACH (entry, &list) {
        if (strncmp(entry->label, start, strlen(start)) != 0)
            continue;
        shared = shared.data ? shared : mw_str_of(entry->label);
        while (strncmp(shared.data, entry->label, shared.size) != 0)
            shared.size--;
    }
    return shared.data ? scratch_text(app, "%s%.*s", above, (int)mw_utf8_valid_size(shared), shared.data) : NULL;
}

typedef struct browser {
    designer *app;
    const char *folder;
} browser;

static const char *complete(void *context, const char *text)
{
    const browser *state = context;
    return picker_complete(state->app, state->folder, text);
}

static const char *ask_path(browser *state, const char *title)
{
    wg_string answer = {0};
    wg_prompt prompt = {.title = title, .complete = complete, .context = state};
    const char *typed =
        wg_ask_text(&prompt, &answer) && answer.size ? mw_strdup(&state->app->scratch, answer.data) : ".";
    wg_string_free(&answer);
    return typed;
}

/* As a shell would: out of the last folder named, when there is one. */
static const char *step_into(designer *app, const char *folder, const char *name)
{
    const char *last = mw_path_base(folder);
    if (strcmp(name, "../") == 0 && strcmp(last, ".") != 0 && strcmp(last, "..") != 0)
        return mw_path_folder(&app->scratch, folder);
    if (strcmp(name, ".") == 0)
        return folder;
    size_t size = strlen(name);
    return mw_path_join(&app->scratch, folder,
                        scratch_text(app, "%.*s", (int)(size - (size > 1 && name[size - 1] == '/')), name));
}

const char *picker_choose(designer *app, const char *title, const char *folder, const char *extra)
{
    browser state = {app, folder};
    for (;;) {
        choices list = {0};
        list_folder(app, state.folder, &list);
        MW_PUSH(&app->scratch, &list, {.label = "../", .style = WG_ACCENT});
        MW_PUSH(&app->scratch, &list, {.label = type_a_path, .style = WG_FAINT});
        if (extra)
            MW_PUSH(&app->scratch, &list, {.label = extra, .style = WG_FAINT});
        wg_string typed = {0};
        wg_menu menu = {.title = title,
                        .typed = &typed,
                        .help = strcmp(state.folder, ".") == 0 ? NULL : scratch_text(app, "In %s", state.folder),
                        .accept = "Open",
                        .choices = list.items,
                        .count = list.count};
        bool chosen = wg_choose(&menu);
        const char *name =
            menu.cursor < menu.count ? list.items[menu.cursor].label : mw_strdup(&app->scratch, typed.data);
        wg_string_free(&typed);
        if (!chosen)
            return NULL;
        if (name == extra)
            return "";
        const char *path = step_into(app, state.folder, name == type_a_path ? ask_path(&state, title) : name);
        if (!is_folder(path))
            return path;
        state.folder = path;
    }
}
