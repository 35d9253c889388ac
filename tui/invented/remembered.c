/* The file is a line that gives its format, then CSV with a record for each choice. `reads` is file, invented or real;
 * the last keeps rows for the next time. `rows` holds CSV of its own, and `closed` says that the search adds none. */
#include "tui/invented/remembered.h"

#include "engine/analysis/invent/invent.h"
#include "engine/analysis/origins.h"
#include "engine/base/file.h"
#include "tui/files/recovery.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/stand_ins.h"
#include "tui/workspace/text.h"

#include <stdlib.h>
#include <unistd.h>

enum { FILE_SIZE_MAX = 64 << 20 };
enum { SOURCE, READS, FILE_PATH, CLOSED, ROWS, FIELDS };

#define FORMAT_NAME "mapwright sources "
static const char format_line[] = FORMAT_NAME "1\n";
static const char *const headings[FIELDS] = {"source", "reads", "file", "closed", "rows"};

typedef struct choice {
    const char *source;
    const char *file; /* that stands in; NULL for a choice about invented rows */
    bool is_invented, is_closed;
    mw_test_table rows;
    mw_str *record; /* as it stands in the file */
} choice;

typedef MW_VEC(choice) choices;

/* Reading */

static bool is_word(mw_str cell, const char *word)
{
    return cell.data && mw_str_equal(cell, mw_str_of(word));
}

static bool read_choice(mw_arena *arena, mw_str *cells, choice *read)
{
    mw_error error;
    bool is_file = is_word(cells[READS], "file");
    *read = (choice){.source = cells[SOURCE].data,
                     .file = is_file ? cells[FILE_PATH].data : NULL,
                     .is_invented = is_word(cells[READS], "invented"),
                     .is_closed = is_word(cells[CLOSED], "yes"),
                     .record = cells};
    return read->source && (read->file || read->is_invented || is_word(cells[READS], "real")) &&
           mw_test_table_read(arena, cells[ROWS].data, MW_INVENTED_NULL, &read->rows, &error) == MW_OK;
}

static bool read_choices(mw_arena *arena, const char *csv, choices *list)
{
    mw_test_table table;
    mw_error error;
    if (mw_test_table_read(arena, csv, NULL, &table, &error) != MW_OK || table.header.count != FIELDS)
        return false;
    for (size_t i = 0; i < FIELDS; i++)
        if (strcmp(table.header.items[i], headings[i]) != 0)
            return false;
    MW_EACH (row, &table.rows) {
        choice read;
        if (!read_choice(arena, *row, &read))
            return false;
        MW_PUSH(arena, list, read);
    }
    return true;
}

/* Returns what is wrong with the file, or NULL. One that is not there holds no choice. */
static const char *load(designer *app, const char *path, choices *list)
{
    if (access(path, F_OK) != 0)
        return NULL;
    mw_buf contents = {0};
    mw_error error;
    mw_status status = mw_file_read(path, FILE_SIZE_MAX, &contents, &error);
    size_t size = contents.size;
    const char *text = mw_buf_finish(&contents, &app->scratch), *csv = mw_text_after(text, format_line);
    const char *version = mw_text_after(text, FORMAT_NAME);
    if (status != MW_OK)
        return scratch_text(app, "%s", error.text);
    if (!csv && version && strtol(version, NULL, 10) > 1)
        return scratch_text(app, "%s is from a later version of Mapwright", path);
    if (!csv || strlen(text) != size || text[size - 1] != '\n' || !read_choices(&app->scratch, csv, list))
        return scratch_text(app, "%s is damaged", path);
    return NULL;
}

static void add_to_message(designer *app, const char *text)
{
    const char *said = mw_strdup(&app->scratch, wg_string_text(&app->message));
    say(app, WG_WARNING, "%s%s%s", text, *said ? " " : "", said);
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
static void restore_rows(invented_rows *rows, const choice *chosen, const mw_node *source, bool is_overruled)
{
    port_table table = port_table_of(&rows->arena, chosen->rows, source);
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
    choices list = {0};
    const char *fault = load(app, recovery_sibling_path(app, "sources"), &list);
    if (fault)
        add_to_message(app, scratch_text(app, "What stood for the sources last time is not back: %s.", fault));
    if (fault || !list.count)
        return;
    invented_rows *rows = invented_rows_copy(NULL);
    mw_strings files = {0};
    MW_EACH (chosen, &list) {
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

static void add_record(designer *app, mw_test_table *table, source_ref ref, const char *texts[FIELDS])
{
    texts[SOURCE] = source_ref_name(&app->scratch, ref, document_with(app, ref.node));
    mw_str *cells = MW_NEW_ARRAY(&app->scratch, mw_str, FIELDS);
    for (size_t i = 0; i < FIELDS; i++)
        cells[i] = texts[i] ? mw_str_of(texts[i]) : (mw_str){0};
    if (texts[SOURCE])
        MW_PUSH(&app->scratch, &table->rows, cells);
}

/* A mapplet that was stepped into has its caller's rows, so what is remembered of its own stays. */
static mw_test_table list_choices(designer *app, const choices *before)
{
    mw_test_table table = {0};
    for (size_t i = 0; i < FIELDS; i++)
        MW_PUSH(&app->scratch, &table.header, headings[i]);
    MW_EACH (each, stand_ins_all(app))
        add_record(app, &table, each->ref,
                   (const char *[FIELDS]){
                       [READS] = "file",
                       [FILE_PATH] = mw_path_join(&app->scratch, mw_real_path(&app->scratch, "."), each->path)});
    MW_EACH (chosen, before)
        if (app->bindings->caller && !chosen->file)
            MW_PUSH(&app->scratch, &table.rows, chosen->record);
    for (size_t i = 0; app->invented && !app->bindings->caller && i < app->invented->sources.count; i++) {
        const invented_source *source = &app->invented->sources.items[i];
        if (source->use != USE_REAL || source->by_hand.cells.header.count)
            add_record(app, &table, source->ref,
                       (const char *[FIELDS]){[READS] = source->use == USE_REAL ? "real" : "invented",
                                              [CLOSED] = source->is_closed ? "yes" : "no",
                                              [ROWS] = rows_csv(app, &source->by_hand)});
    }
    return table;
}

void remembered_update(designer *app)
{
    const char *path = recovery_sibling_path(app, "sources");
    choices before = {0};
    const char *fault = load(app, path, &before);
    mw_test_table table = list_choices(app, &before);
    mw_error error;
    if (!table.rows.count) {
        if (!fault)
            unlink(path);
        return;
    }
    const char *text = scratch_text(app, "%s%s\n", format_line, mw_test_table_csv(&app->scratch, &table, NULL));
    if (fault)
        fault = scratch_text(app, "%s; it is left as it is", fault);
    else if (recovery_write_privately(app, path, mw_str_of(text), &error) != MW_OK)
        fault = error.text;
    if (fault)
        add_to_message(app, scratch_text(app, "What stands for the sources lasts only until you quit: %s.", fault));
}
