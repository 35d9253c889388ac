#include "tui/files/powercenter.h"

#include "engine/base/file.h"
#include "engine/convert/powercenter/powercenter.h"
#include "tui/files/recovery.h"
#include "tui/files/state.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

static const mw_import_entry *choose(designer *app, const mw_import_files *files, const char *path, bool *wants_file)
{
    MW_VEC(wg_choice) list = {0};
    for (const mw_import_entry *entry; (entry = mw_import_entry_at(files, list.count));)
        MW_PUSH(&app->scratch, &list,
                {.label = entry->name,
                 .note = scratch_text(app, "%s%s", entry->is_mapplet ? "mapplet, " : "",
                                      plural_text(app, entry->node_count, "node"))});
    if (wants_file)
        MW_PUSH(&app->scratch, &list, {.label = "(another file)", .style = WG_FAINT});
    wg_menu menu = {.title = scratch_text(app, "Mappings in %s", mw_path_base(path)),
                    .accept = "Open",
                    .choices = list.items,
                    .count = list.count};
    if (!wg_choose(&menu))
        return NULL;
    if (wants_file)
        *wants_file = menu.cursor == list.count - 1;
    return mw_import_entry_at(files, menu.cursor);
}

typedef struct export_reading {
    job job;
    mw_arena arena;
    const char *path;
    mw_diags problems;
    mw_import_files *files;
} export_reading;

static void read_export(job *base)
{
    export_reading *own = (export_reading *)base;
    own->files = mw_import_read(&(mw_strings){.items = &own->path, .count = 1}, &own->problems);
}

static void release_export(job *base)
{
    export_reading *own = (export_reading *)base;
    if (own->files)
        mw_import_free(own->files);
    mw_arena_free(&own->arena);
}

/* NULL when it was cancelled, or with a complaint. The caller drops it. */
static export_reading *await_export(designer *app, const char *path, mw_buf *complaint)
{
    export_reading *own = mw_calloc(1, sizeof *own);
    *own = (export_reading){.job = {.work = read_export, .release = release_export}, .problems.arena = &own->arena};
    own->path = mw_strdup(&own->arena, path);
    job_start(&own->job);
    if (wait_for(app, &own->job, scratch_text(app, "Reading %s", mw_path_base(path)), NULL, false) == WAIT_DONE) {
        if (own->files)
            return own;
        MW_EACH (diag, &own->problems.list)
            mw_diag_render(*diag, path, complaint);
    }
    job_drop(&own->job);
    return NULL;
}

mw_document *powercenter_open(designer *app, const char *path, const char *wanted, bool *wants_file, mw_buf *complaint)
{
    export_reading *export = await_export(app, path, complaint);
    if (!export)
        return NULL;
    const mw_import_files *files = export->files;
    mw_diags notes = {.arena = &app->scratch};
    mw_error error;
    const mw_import_entry *entry =
        wanted ? mw_import_find(files, wanted, &error) : choose(app, files, path, wants_file);
    if (wanted && !entry)
        mw_buf_printf(complaint, "%s\n", error.text);
    mw_document *document = entry ? mw_import_convert(files, entry, &(mw_import_options){0}, &notes) : NULL;
    if (document) {
        document->export_path = mw_strdup(&document->arena, path);
        recovery_set_origin(app, scratch_text(app, "%s#%s", path, entry->name));
        MW_EACH (note, &notes.list) {
            const char *line = (*note)->level == MW_NOTE ? "" : scratch_text(app, "%s\n", problem_text(app, *note));
            wg_string_add(&app->files->import_notes, line, strlen(line));
        }
        say(app, notes.warnings ? WG_WARNING : WG_PLAIN, "From %s, which saving leaves as it is.%s", mw_path_base(path),
            notes.warnings ? scratch_text(app, " v lists %s to check.", plural_text(app, notes.warnings, "point"))
                           : "");
    }
    job_drop(&export->job);
    return document;
}

const char *powercenter_notes(const designer *app)
{
    return wg_string_text(&app->files->import_notes);
}
