#include "tui/invented/remembered.h"

#include "engine/analysis/invent/invent.h"
#include "engine/analysis/origins.h"
#include "engine/base/file.h"
#include "engine/base/user_folders.h"
#include "tui/files/recovery.h"
#include "tui/invented/choices_file.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/stand_ins.h"
#include "tui/workspace/text.h"

#include <glob.h>
#include <unistd.h>

/* What this designer last read or wrote. Any other choice in the file is another designer's. */
typedef struct remembered {
    const char *path;
    MW_VEC(uint64_t) own;
} remembered_state;

static const char *path_of(designer *app)
{
    return recovery_sibling_path(app, "sources");
}

/* A mapplet that was stepped into has its caller's rows, so what is remembered of its own is not this designer's. */
static void note_as_own(designer *app, const choices_file *file)
{
    remembered_state *state = app->remembered;
    if (!state->path || strcmp(state->path, path_of(app)) != 0)
        state->path = mw_strdup(&app->arena, path_of(app));
    state->own.count = 0;
    MW_EACH (choice, &file->choices)
        if (choice->file || !app->bindings->caller)
            MW_PUSH(&app->arena, &state->own, source_choice_hash(&app->scratch, choice));
}

static bool is_own(designer *app, const source_choice *choice)
{
    uint64_t hash = source_choice_hash(&app->scratch, choice);
    MW_EACH (own, &app->remembered->own)
        if (*own == hash)
            return true;
    return false;
}

static void add_to_message(designer *app, const char *text)
{
    const char *said = mw_strdup(&app->scratch, wg_string_text(&app->message));
    say(app, WG_WARNING, "%s%s%s", text, *said ? " " : "", said);
}

/* Reading */

/* A mapping has moved here if one with the same bytes is no longer where it was. */
static void follow_move(designer *app)
{
    uint64_t fingerprint = recovery_origin_fingerprint(app);
    glob_t found = {0};
    if (fingerprint)
        glob(scratch_text(app, "%s/*.sources", mw_state_folder(&app->scratch)), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && access(path_of(app), F_OK) != 0; i++) {
        choices_file file;
        if (choices_file_read(&app->scratch, found.gl_pathv[i], &file) || file.fingerprint != fingerprint ||
            access(file.mapping, F_OK) == 0)
            continue;
        file.mapping = recovery_origin(app);
        mw_error error;
        if (recovery_write_privately(app, path_of(app), mw_str_of(choices_file_text(&app->scratch, &file)), &error) ==
            MW_OK)
            unlink(found.gl_pathv[i]);
    }
    globfree(&found);
}

static bool is_given_a_file(designer *app, const mw_node *source)
{
    mw_error ignored;
    MW_EACH (given, stand_ins_given(app))
        if (mw_source_named(&app->scratch, source->plan, given->name, &ignored) == source)
            return true;
    return false;
}

/* Rows of a source that the mapping lacks are kept, as unsaved edits may yet bring it. */
static void restore_rows(invented_rows *rows, const source_choice *chosen, const mw_node *source, bool is_overruled)
{
    mw_test_table cells;
    mw_error error;
    if (mw_test_table_read(&rows->arena, chosen->rows, MW_INVENTED_NULL, &cells, &error) != MW_OK)
        return;
    port_table table = port_table_of(&rows->arena, cells, source);
    table.matches_real = chosen->matches_real;
    MW_PUSH(&rows->arena, &rows->sources,
            {.ref = source ? source_ref_of(&rows->arena, source) : (source_ref){.name = chosen->source},
             .use = !source || !chosen->is_invented ? USE_REAL
                    : is_overruled                  ? USE_OVERRULED
                                                    : USE_INVENTED,
             .shown = table,
             .by_hand = table,
             .is_closed = chosen->is_closed});
}

void remembered_restore(designer *app)
{
    app->remembered = MW_NEW(&app->arena, remembered_state);
    if (access(path_of(app), F_OK) != 0)
        follow_move(app);
    choices_file file;
    const char *fault = choices_file_read(&app->scratch, path_of(app), &file);
    note_as_own(app, &file);
    if (fault)
        add_to_message(app, scratch_text(app, "What stood for the sources last time is not back: %s.", fault));
    if (fault || !file.choices.count)
        return;
    invented_rows *rows = invented_rows_copy(NULL);
    mw_strings files = {0};
    MW_EACH (chosen, &file.choices) {
        const mw_node *source = source_ref_find((source_ref){.name = chosen->source}, app->current->plan);
        bool is_overruled = source && is_given_a_file(app, source);
        if (!chosen->file)
            restore_rows(rows, chosen, source, is_overruled);
        else if (source)
            stand_ins_add(app, (stand_in){source_ref_of(&app->scratch, source), chosen->file, true, is_overruled});
        if (chosen->file && source && !is_overruled)
            MW_PUSH(&app->scratch, &files, scratch_text(app, "%s is read from %s", source->name, chosen->file));
    }
    if (!app->bindings->caller)
        app->invented = invented_rows_copy(rows); /* those point into the scratch arena */
    invented_rows_release(rows);
    if (!app->bindings->caller && designer_invented_rows(app))
        MW_PUSH(&app->scratch, &files, "rows are invented");
    if (!files.count)
        return;
    add_to_message(app, scratch_text(app, "As last time, %s. V goes back to the real sources.",
                                     mw_list_phrase(&app->scratch, &files)));
    designer_revised(app);
    plan_await(app);
}

/* Writing */

/* The next opening sees the file as it was saved, whatever has been renamed since. */
static const mw_document *document_with(const designer *app, uint32_t id)
{
    const mw_document *saved = app->bindings->saved;
    return mw_undo_is_modified(app->undo) && mw_document_find(saved, id) ? saved : mw_undo_current(app->undo);
}

static const char *rows_csv(designer *app, const port_table *table)
{
    port_table named = {.cells.rows = table->cells.rows};
    mw_strings *header = &named.cells.header;
    for (size_t i = 0; i < table->cells.header.count; i++) {
        uint32_t id = table->ports[i];
        const mw_element *port = id ? mw_document_find(document_with(app, id), id) : NULL;
        const char *name = port ? mw_name(port) : table->cells.header.items[i];
        MW_PUSH(&app->scratch, header, mw_name_unique(&app->scratch, name, header));
    }
    return header->count ? port_table_csv(&app->scratch, &named) : NULL;
}

static void add_choice(designer *app, choices_file *file, source_ref ref, source_choice choice)
{
    choice.source = source_ref_name(&app->scratch, ref, document_with(app, ref.node));
    if (choice.source)
        MW_PUSH(&app->scratch, &file->choices, choice);
}

static choices_file list_choices(designer *app)
{
    uint64_t fingerprint = recovery_origin_fingerprint(app);
    choices_file file = {.mapping = fingerprint ? recovery_origin(app) : NULL, .fingerprint = fingerprint};
    MW_EACH (each, stand_ins_all(app))
        add_choice(app, &file, each->ref,
                   (source_choice){.file = mw_path_join(&app->scratch, mw_real_path(&app->scratch, "."), each->path)});
    for (size_t i = 0; app->invented && !app->bindings->caller && i < app->invented->sources.count; i++) {
        const invented_source *source = &app->invented->sources.items[i];
        if (source->use != USE_REAL || source->by_hand.cells.header.count)
            add_choice(app, &file, source->ref,
                       (source_choice){.rows = rows_csv(app, &source->by_hand),
                                       .is_invented = source->use != USE_REAL,
                                       .is_closed = source->is_closed,
                                       .matches_real = source->by_hand.matches_real});
    }
    return file;
}

/* Returns false where both have changed the source's rows, and this designer's stay. */
static bool take_in(designer *app, choices_file *merged, source_choice other)
{
    MW_EACH (own, &merged->choices) {
        if (!own->file != !other.file || !mw_name_equal(own->source, other.source))
            continue;
        if (is_own(app, own)) {
            *own = other;
        } else if (other.rows && !own->rows) {
            other.is_invented = own->is_invented;
            *own = other;
        }
        return !other.rows || strcmp(own->rows ?: "", other.rows) == 0;
    }
    MW_PUSH(&app->scratch, &merged->choices, other);
    return true;
}

/* Adds what others have put in the file, and returns whether all their rows found a place. After a save under another
 * name, the file is that of the mapping which was there before. */
static bool merge(designer *app, choices_file *merged, const choices_file *found)
{
    bool is_same_mapping = strcmp(app->remembered->path, path_of(app)) == 0, is_whole = true;
    MW_EACH (other, &found->choices)
        if (!is_own(app, other))
            is_whole &= is_same_mapping ? take_in(app, merged, *other) : !other->rows;
    return is_whole;
}

static mw_status store(designer *app, const char *path, const choices_file *file, mw_error *error)
{
    if (file->choices.count)
        return recovery_write_privately(app, path, mw_str_of(choices_file_text(&app->scratch, file)), error);
    unlink(path);
    return MW_OK;
}

static mw_status store_merged(designer *app, const choices_file *found, mw_error *error)
{
    choices_file own = list_choices(app), merged = list_choices(app);
    if (!merge(app, &merged, found)) {
        const char *aside = recovery_sibling_path(app, "replaced");
        MW_TRY(store(app, aside, found, error));
        add_to_message(app, scratch_text(app, "Rows that another designer changed are set aside, in %s.", aside));
    }
    MW_TRY(store(app, path_of(app), &merged, error));
    note_as_own(app, &own);
    return MW_OK;
}

void remembered_update(designer *app)
{
    choices_file found;
    const char *fault = choices_file_read(&app->scratch, path_of(app), &found);
    mw_error error;
    if (fault)
        fault = list_choices(app).choices.count ? scratch_text(app, "%s; it is left as it is", fault) : NULL;
    else if (store_merged(app, &found, &error) != MW_OK)
        fault = error.text;
    if (fault)
        add_to_message(app, scratch_text(app, "What stands for the sources lasts only until you quit: %s.", fault));
}
