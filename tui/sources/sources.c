#include "tui/sources/sources.h"

#include "engine/io/infer/infer.h"
#include "engine/io/infer/source_format.h"
#include "engine/model/edit/edit.h"
#include "tui/files/picker.h"
#include "tui/sources/doubts.h"
#include "tui/sources/guesses.h"
#include "tui/sources/inference.h"
#include "tui/sources/notes.h"
#include "tui/sources/port_changes.h"
#include "tui/sources/question.h"
#include "tui/sources/state.h"
#include "tui/sources/tables.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"

void sources_start(designer *app)
{
    app->sources = MW_NEW(&app->arena, source_state);
}

void sources_free(designer *app)
{
    job_drop((job *)app->sources->widening);
    doubts_drop(app);
}

void sources_greet(designer *app)
{
    const source_state *sources = app->sources;
    if (sources->unread_source)
        sources_ask_for_setting(app, sources->unread_source, &sources->unread_reason);
    else if (sources->inferred_ports.count)
        sources_mention_doubt(app);
}

mw_element *sources_infer(designer *app, mw_document *document, const char *path, mw_error *error)
{
    mw_inference sample = {.rows = GUESSING_ROWS, .arena = &app->scratch};
    mw_element *source = mw_is_sqlite_file(path) ? tables_add_from_file(app, document, path, error)
                                                 : mw_infer_source(document, path, &sample, error);
    if (source) {
        sources_note_guesses(app, source, NULL);
        source_notes_keep(app, source->id, &sample.notes);
    }
    return source;
}

/* Another file may well be tomorrow's, whose ports are meant to stay. */
static bool shapes_ports(const mw_element *element, const mw_prop *prop)
{
    static const char *const others[] = {"name", "description", "file", "list", "connection", "dynamic"};
    for (size_t i = 0; i < MW_COUNT(others); i++)
        if (strcmp(prop->key, others[i]) == 0)
            return false;
    return mw_kind_of(element) && mw_kind_of(element)->role == MW_SOURCE && mw_given(element, "file") &&
           mw_child(element, "port");
}

mw_document *sources_refit(designer *app, mw_document *copy, const mw_element *element, const mw_prop *changed)
{
    const mw_node *node = mw_plan_node_of(app->current->plan, element->id);
    sources_note_edit(app, copy, mw_document_find(copy, element->id), changed);
    if (!shapes_ports(element, changed) || !node || node_is_invented(node) || node_is_stream(node))
        return copy;
    inference *reading = inference_start(app, INFER_UNLESS_EDITED, mw_document_copy(copy), element->id);
    if (wait_for(app, &reading->job, "Reading the file", NULL, false) == WAIT_DONE && reading->status == MW_OK) {
        mw_document_release(copy);
        copy = mw_document_copy(reading->copy);
        sources_note_guesses(app, mw_document_find(copy, reading->node), reading->before);
        source_notes_keep(app, reading->node, &reading->update.notes);
    }
    job_drop(&reading->job);
    return copy;
}

void sources_follow(designer *app, const mw_prop *changed)
{
    if (!has_node(app) || selected_node(app)->kind->role != MW_SOURCE || !plan_await(app))
        return;
    const mw_element *source = selected_element(app);
    if (mw_get_bool(source, "dynamic") ||
        (!mw_given(source, "file") && !mw_given(source, "table") && !mw_child(source, "query")))
        return;
    if (!mw_child(source, "port"))
        sources_import_ports(app);
    else if (!app->message.size && /* what the edit took away matters more */
             (strcmp(changed->key, "file") == 0 || strcmp(changed->key, "table") == 0 || changed->home == MW_IN_TEXT))
        say(app, WG_PLAIN, "The ports are as they were. I on the Ports tab takes them from the data again.");
}

void sources_add_file(designer *app, const mw_kind *kind)
{
    const char *path =
        picker_choose(app, "File of the new source", mw_document_folder(&app->scratch, designer_document(app)), NULL);
    if (!path)
        return;
    mw_document *copy = edit_begin(app);
    mw_error error = {0};
    const mw_element *source = picker_check(path, &error) == MW_OK ? sources_infer(app, copy, path, &error) : NULL;
    if (!source) {
        edit_refuse(app, copy, &error);
        return;
    }
    uint32_t id = source->id;
    edit_commit(app, copy, "add %s %s", kind->schema.tag, mw_name(source));
    if (!plan_await(app))
        return;
    select_node(app, id);
    if (error.text[0])
        sources_ask_for_setting(app, id, &error);
    else
        sources_mention_doubt(app);
}

void sources_add_table(designer *app, const mw_kind *kind)
{
    mw_document *copy = edit_begin(app);
    mw_element *source = mw_edit_add_node(copy, kind, mw_free_node_name(copy, kind->schema.tag), NULL);
    if (!tables_ask(app, copy, source)) {
        mw_document_release(copy);
        return;
    }
    uint32_t id = source->id;
    edit_commit(app, copy, "add %s %s", kind->schema.tag, mw_name(source));
    if (!plan_await(app))
        return;
    select_node(app, id);
    sources_import_ports(app);
}

/* A source with no ports has nothing to lose. A target with none writes its input's, and would stop. */
static void take_ports(designer *app, const inference *done, const char *name)
{
    const mw_element *node = mw_document_find(done->before, done->node);
    const mw_element *changed = mw_document_find(done->copy, done->node);
    bool is_bare_source = mw_kind_of(node)->role == MW_SOURCE && !mw_child(node, "port");
    source_notes_keep(app, done->node, &done->update.notes);
    mw_document *copy = mw_document_copy(done->copy);
    if (!is_bare_source && !port_changes_confirm(app, node, copy, &done->update.kept)) {
        mw_document_release(copy);
        return;
    }
    sources_note_guesses(app, changed, done->before);
    edit_commit(app, copy, "import the ports of %s", name);
    say(app, WG_GOOD, "Imported the ports of %s. %s", name, source_notes_are_new(app) ? source_notes_summary(app) : "");
}

void sources_import_ports(designer *app)
{
    const char *name = mw_strdup(&app->scratch, selected_node(app)->name);
    if (node_is_stream(checked_real_node(app->current, selected_node(app)))) {
        say(app, WG_WARNING, "%s is a stream, and reading its ports would use up its rows.", name);
        return;
    }
    inference *reading = inference_start(app, INFER_PORTS, edit_begin(app), app->node);
    if (wait_for(app, &reading->job, scratch_text(app, "Reading the ports of %s", name), NULL, false) != WAIT_DONE) {
        say(app, WG_PLAIN, "Cancelled.");
    } else if (reading->status != MW_OK) {
        reading_note_unread(app, app->node, &reading->error);
        say(app, WG_BAD, "%s: %s", name, reading->error.text);
    } else {
        take_ports(app, reading, name);
    }
    job_drop(&reading->job);
}
