/* The designer's state: selection, edits and messages. */
#include "tui/workspace/designer.h"

#include "engine/model/parameters/passwords.h"
#include "tui/diagram/layout.h"
#include "tui/files/recovery.h"
#include "tui/files/saved_state.h"
#include "tui/sources/doubts.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/counts.h"

#include <ctype.h>
#include <inttypes.h>

void designer_start(designer *app, mw_document *document)
{
    app->history = mw_undo_new(document, true);
    carrying_note_saved(app, mw_undo_current(app->history));
    app->current = checked_new(mw_undo_current(app->history), app->bindings);
    doubts_update(app);
    select_start(app);
}

void designer_free(designer *app)
{
    counts_drop(app);
    survey_drop(&app->preview.shown);
    survey_drop(&app->preview.loading);
    doubts_drop(app);
    job_drop((job *)app->widening);
    job_drop((job *)app->unseen);
    job_drop((job *)app->tables.shown);
    job_drop((job *)app->tables.pending);
    job_drop((job *)app->run);
    job_drop((job *)app->inquiry);
    checked_release(app->current);
    if (app->history)
        mw_undo_free(app->history);
    wg_grid *grids[] = {&app->tab_grid, &app->preview.grid, &app->preview.record};
    for (size_t i = 0; i < MW_COUNT(grids); i++)
        wg_grid_free(grids[i]);
    wg_string *strings[] = {&app->message,     &app->search,        &app->cancelled_draft,
                            &app->file.origin, &app->file.recovery, &app->preview.wanted_port,
                            &app->import_notes};
    for (size_t i = 0; i < MW_COUNT(strings); i++)
        wg_string_free(strings[i]);
    mw_arena_free(&app->scratch);
}

void designer_free_bindings(designer *app)
{
    MW_EACH (revision, &app->file.saved_revisions)
        mw_document_release(*revision);
    mw_arena_free(&app->arena);
}

checked *designer_shown(const designer *app)
{
    return app->draft ? app->draft : app->current;
}

const mw_plan *designer_plan(const designer *app)
{
    return designer_shown(app)->plan;
}

const mw_document *designer_document(const designer *app)
{
    return designer_plan(app)->document;
}

const mw_node *selected_node(const designer *app)
{
    return mw_plan_node_of(designer_plan(app), app->node);
}

bool has_node(designer *app)
{
    return selected_node(app) != NULL;
}

const mw_element *selected_element(const designer *app)
{
    const mw_node *node = selected_node(app);
    return node ? node->element : designer_document(app)->root;
}

const mw_output *selected_output(const designer *app)
{
    const mw_node *node = selected_node(app);
    return node && node->outputs.count ? node->outputs.items[MW_MIN(app->output, node->outputs.count - 1)] : NULL;
}

void select_tab(designer *app, mw_tab tab)
{
    if (tab != app->tab) {
        wg_grid_free(&app->tab_grid);
        app->marks.count = 0;
    }
    app->tab = tab;
    select_output(app, app->output);
}

void select_output(designer *app, size_t output)
{
    app->output = output;
    if (app->tab != MW_TAB_GROUPS)
        return;
    tab_rows rows = rows_of_tab(app);
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i].output && rows.items[i].output == selected_output(app))
            app->tab_grid.rows.cursor = i;
}

void select_node(designer *app, uint32_t id)
{
    app->on_group = false;
    if (id == app->node)
        return;
    app->node = id;
    app->output = 0;
    bool has_groups = schema_lists_on(selected_element(app)->schema, MW_TAB_GROUPS);
    mw_tab tab = !has_node(app)                  ? MW_TAB_PROPERTIES
                 : app->tab == MW_TAB_PROPERTIES ? MW_TAB_PROPERTIES
                 : has_groups                    ? MW_TAB_GROUPS
                                                 : MW_TAB_PORTS;
    app->tab = MW_TAB_NONE;
    select_tab(app, tab);
}

static bool select_row(designer *app, mw_tab tab, uint32_t id, const char *key)
{
    select_tab(app, tab);
    tab_rows rows = rows_of_tab(app);
    for (size_t i = 0; i < rows.count; i++) {
        const tab_row *row = &rows.items[i];
        if (row->element && row->element->id == id && (!row->prop || (key && strcmp(key, row->prop->key) == 0))) {
            app->tab_grid.rows.cursor = i;
            rows_follow_cursor(app);
            return true;
        }
    }
    return false;
}

void select_element(designer *app, uint32_t id, const char *key)
{
    const mw_element *root = designer_document(app)->root, *element = mw_document_find(designer_document(app), id);
    const mw_element *top = element ? mw_element_top(element) : NULL;
    select_node(app, top && mw_kind_of(top) ? top->id : root->id);
    mw_tab before = app->tab;
    for (; element; element = element->parent) {
        for (mw_tab tab = MW_TAB_PORTS; tab <= MW_TAB_PROPERTIES; tab++)
            if (select_row(app, tab, element->id, key))
                return;
        key = NULL;
    }
    select_tab(app, before);
}

void select_start(designer *app)
{
    layout diagram = layout_diagram(app);
    const mw_node *chosen = diagram.items.count ? diagram.items.items[0].node : NULL;
    MW_EACH (node, &designer_plan(app)->nodes)
        if (chosen && !chosen->kind->has_default_group && (*node)->kind->has_default_group && !(*node)->owner)
            chosen = *node;
    app->node = UINT32_MAX;
    app->tab = MW_TAB_PORTS;
    select_node(app, chosen ? chosen->element->id : designer_document(app)->root->id);
    app->focus = app->tab == MW_TAB_GROUPS ? PANE_TABS : PANE_DIAGRAM;
}

mw_document *edit_begin(const designer *app)
{
    return mw_document_copy(mw_undo_current(app->history));
}

void designer_revised(designer *app)
{
    checked_release(app->current);
    app->current = checked_new(mw_undo_current(app->history), app->bindings);
    doubts_update(app);
    app->counts.stopped = app->preview.stopped = false;
    if (!has_node(app) && app->node != designer_document(app)->root->id) {
        pane_id focus = app->focus;
        select_start(app);
        app->focus = focus;
    }
    wg_grid_remeasure(&app->tab_grid);
    rows_follow_cursor(app);
    recovery_update(app);
}

void designer_read_again(designer *app)
{
    app->tables.retries = true;
    designer_revised(app);
}

bool edit_commit(designer *app, mw_document *edited, const char *label, ...)
{
    va_list arguments;
    va_start(arguments, label);
    const char *text = mw_vprintf(&app->scratch, label, arguments);
    va_end(arguments);
    mw_hide_passwords(edited);
    if (!mw_undo_commit(app->history, edited, text))
        return false;
    designer_revised(app);
    return true;
}

void edit_refuse(designer *app, mw_document *edited, const mw_error *error)
{
    say(app, WG_BAD, "%s", error->text);
    mw_document_release(edited);
}

void say(designer *app, wg_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wg_string_set(&app->message, mw_vprintf(&app->scratch, format, arguments));
    va_end(arguments);
    app->message_style = style;
}

const char *scratch_text(designer *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_vprintf(&app->scratch, format, arguments);
    va_end(arguments);
    return text;
}

const char *count_text(designer *app, uint64_t count)
{
    enum { THOUSAND = 1000 };
    return count < THOUSAND ? scratch_text(app, "%" PRIu64, count)
                            : scratch_text(app, "%s,%03" PRIu64, count_text(app, count / THOUSAND), count % THOUSAND);
}

const char *plural_text(designer *app, uint64_t count, const char *noun)
{
    return scratch_text(app, "%s %s%s", count_text(app, count), noun, count == 1 ? "" : "s");
}

const char *lower_text(designer *app, const char *label)
{
    char *text = mw_strdup(&app->scratch, label);
    if (text[0] && !isupper((unsigned char)text[1])) /* "XML" and "NULL" stay */
        text[0] = (char)tolower((unsigned char)text[0]);
    return text;
}

void place_parameter(mw_element *parameter)
{
    size_t place = 0;
    MW_EACH_CHILD (other, parameter->parent, parameter->tag)
        if (other != parameter)
            place = mw_position(other) + 1;
    mw_move(parameter, place);
}

const mw_kind *router_kind(void)
{
    size_t index = 0;
    while (!mw_kind_at(index)->has_default_group)
        index++;
    return mw_kind_at(index);
}
