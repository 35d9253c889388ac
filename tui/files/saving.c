#include "tui/files/saving.h"

#include "engine/base/file.h"
#include "engine/io/formats/xml/format.h"
#include "engine/model/edit/edit.h"
#include "tui/files/default_outputs.h"
#include "tui/files/picker.h"
#include "tui/files/recovery.h"
#include "tui/files/saved_state.h"
#include "tui/files/state.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

#include <strings.h>
#include <unistd.h>
#include <xxhash.h>

enum { FILE_SIZE_MAX = 256 << 20 };

/* 0 when it cannot be read. */
static uint64_t fingerprint(const char *path)
{
    mw_buf contents = {0};
    mw_error ignored;
    bool read = mw_file_read(path, FILE_SIZE_MAX, &contents, &ignored) == MW_OK;
    uint64_t hash = read ? XXH3_64bits(contents.data, contents.size) : 0;
    mw_buf_free(&contents);
    return hash;
}

void saving_note_file(designer *app, const char *path)
{
    app->has_file = true;
    app->files->fingerprint = fingerprint(path);
}

bool saving_is_due(const designer *app)
{
    return mw_undo_is_modified(app->undo) || !app->has_file;
}

static wg_key ask(const char *title, const char *text, const wg_button *buttons)
{
    wg_page page = {0};
    wg_page_add(&page, WG_PLAIN, "%s\n", text);
    wg_key answer = wg_ask(title, &page, buttons);
    wg_page_free(&page);
    return answer;
}

static bool write_to(designer *app, const char *path)
{
    if (!plan_await(app)) {
        say(app, WG_BAD, "Not saved: the mapping is still being checked.");
        return false;
    }
    mw_document *moved = edit_begin(app);
    mw_edit_relocate(moved, path);
    const char *remarks = outputs_settle_for_saving(app, moved);
    mw_error error;
    const char *carried;
    mw_status status = saved_state_save_with(app, moved, &carried, &error);
    if (status != MW_OK) {
        mw_document_release(moved);
        say(app, WG_BAD, "Not saved: %s.%s", error.text, status == MW_FAILED ? " S saves under another name." : "");
        return false;
    }
    bool is_renamed = strcmp(path, mw_undo_current(app->undo)->path) != 0;
    mw_undo_mark_saved(app->undo, path);
    bool has_moved_outputs = mw_undo_commit(app->undo, moved, "move outputs");
    mw_undo_mark_saved(app->undo, path);
    saving_note_file(app, path);
    recovery_discard(app);
    recovery_set_origin(app, path);
    if (is_renamed || has_moved_outputs || *carried)
        designer_revised(app);
    plan_await(app); /* for the new path on screen, and the errors that it leaves */
    size_t errors = designer_plan(app)->diags.errors;
    say(app, errors || *remarks ? WG_WARNING : WG_GOOD, "Saved %s%s.%s%s", path,
        errors ? scratch_text(app, ", with %s still to mend", plural_text(app, errors, "error")) : "", carried,
        remarks);
    notify_shell(app, (notice){.kind = NOTICE_SAVED});
    return true;
}

static const char *complete(void *context, const char *text)
{
    return picker_complete(context, ".", text);
}

static const char *refuse(void *context, const char *text)
{
    const char *extension = strrchr(mw_path_base(text), '.');
    if (!*mw_path_base(text))
        return "type a file name";
    /* Completion makes it easy to pick the data file instead. */
    if (extension && strcasecmp(extension, ".xml") != 0 && access(text, F_OK) == 0)
        return "that file exists and is not a mapping; choose a name that ends in .xml";
    const char *path = extension ? text : scratch_text(context, "%s.xml", text);
    return mw_is_xml_data(path) ? "that file holds XML data, not a mapping; choose another name" : NULL;
}

static bool save_as(designer *app)
{
    wg_string answer = {0};
    wg_prompt prompt = {.title = "Save the mapping as",
                        .initial = mw_undo_current(app->undo)->path,
                        .refuse = refuse,
                        .complete = complete,
                        .context = app};
    const char *path =
        wg_ask_text(&prompt, &answer)
            ? scratch_text(app, "%s%s", answer.data, strchr(mw_path_base(answer.data), '.') ? "" : ".xml")
            : NULL;
    wg_string_free(&answer);
    if (path && access(path, F_OK) == 0 &&
        ask("Replace the file?", scratch_text(app, "%s exists already.", path),
            (wg_button[]){{"Cancel", 'c'}, {"Replace it", 'r'}, {0}}) != 'r')
        return false;
    return path && write_to(app, path);
}

static bool save(designer *app)
{
    if (!app->has_file)
        return save_as(app);
    const char *path = mw_strdup(&app->scratch, mw_undo_current(app->undo)->path);
    uint64_t now = fingerprint(path);
    wg_key answer = 'o';
    if (now && now != app->files->fingerprint)
        answer = ask(
            "The file has changed on disk",
            scratch_text(app, "Something else has changed %s since it was read. Overwriting loses that change.", path),
            (wg_button[]){{"Save as…", 's'}, {"Overwrite", 'o'}, {"Cancel", 'c'}, {0}});
    return answer == 'o' ? write_to(app, path) : answer == 's' && save_as(app);
}

void saving_save(designer *app)
{
    save(app);
}

void saving_save_as(designer *app)
{
    save_as(app);
}

bool saving_allows_leaving(designer *app, way_of_leaving way)
{
    bool quits = way == LEAVE_BY_QUITTING;
    if (app->run &&
        ask("A run is in progress", quits ? "Quitting cancels it." : "Going back cancels it.",
            (wg_button[]){{"Stay", 's'}, {quits ? "Cancel it and quit" : "Cancel it and go back", 'c'}, {0}}) != 'c')
        return false;
    if (mw_undo_is_modified(app->undo)) {
        wg_key answer = ask(quits ? "Save before quitting?" : "Save before going back?",
                            scratch_text(app, "%s has unsaved edits.", mw_path_base(mw_undo_current(app->undo)->path)),
                            (wg_button[]){{"Save", 's'}, {"Discard them", 'd'}, {"Cancel", 'c'}, {0}});
        if (answer != 'd' && (answer != 's' || !save(app)))
            return false;
    }
    recovery_discard(app);
    return true;
}
