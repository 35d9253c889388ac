#include "tui/tabs/tabs.h"

#include "tui/tabs/cells.h"
#include "tui/tabs/columns.h"
#include "tui/tabs/rows.h"
#include "tui/tabs/state.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"

static const char *why_empty(designer *app)
{
    const mw_node *node = selected_node(app);
    if (!node)
        return "The mapping itself has only properties and parameters: press 3. ] goes to a node.";
    if (app->tab == MW_TAB_PORTS)
        return node->kind->role == MW_SOURCE ? "No ports yet. I imports them from the file, table or query; a adds one."
               : !node_takes_input(node)     ? "No ports yet. a adds one."
                                             : "No ports yet. c connects an input, which brings its ports.";
    if (!schema_lists_on(node->element->schema, MW_TAB_GROUPS))
        return scratch_text(app, "%s nodes have no groups. 1 shows the ports, and 3 the properties.",
                            node->kind->schema.label);
    if (app->focus != PANE_TABS)
        return "No groups yet. Press 2 and then a to add one.\n"
               "Or, in the preview, press f to make groups from a column's values.";
    return "No groups yet. Press a to add one: a name, then a condition.\n"
           "Or Tab to the preview, and press f to make groups from a column's values.";
}

static void draw_title(designer *app, wg_rect box, bool focused)
{
    static const char *const names[] = {"Ports", "Groups", "Properties", NULL};
    static const wg_button validate[] = {{"Validate", 'v'}, {0}};
    wg_pen pen = wg_pen_at(wg_inset(box, 2, 0), 0);
    wg_put_tabs(&pen, names, app->tab - MW_TAB_PORTS, pane_title_style(focused));

    const mw_element *element = selected_element(app);
    const char *name = has_node(app) ? mw_name(element) : designer_plan(app)->name;
    const char *label = scratch_text(app, " · %s ", element->schema->label);
    int width = 1 + wg_width(name) + wg_width(label), button = wg_buttons_width(validate) + 1;
    bool has_button = pen.right - pen.x >= width + button;
    wg_pen subject = pen;
    subject.x = MW_MAX(pen.x, pen.right - width - (has_button ? button : 0));
    wg_putf(&subject, WG_ACCENT | WG_BOLD, " %s", name);
    wg_put(&subject, WG_PLAIN, label);
    if (has_button)
        wg_put_buttons(&pen, validate, -1);
}

static void draw(designer *app, wg_rect box, bool focused)
{
    draw_title(app, box, focused);
    tab_view view = {app, rows_of_tab(app), &tabs_of(app)->grid};
    wg_table table = tabs_table(&view);
    if (view.rows.count)
        wg_grid_draw(&tabs_of(app)->grid, &table, wg_inset(box, 2, 1), focused);
    else
        wg_paragraph(wg_inset(box, 2, 1), WG_PLAIN, why_empty(app));
}

static bool handle(designer *app, const wg_event *event)
{
    tab_view view = {app, rows_of_tab(app), NULL};
    wg_table table = tabs_table(&view);
    wg_grid_fit(&tabs_of(app)->grid, &table);
    wg_key key = wg_arrow_for(event->key);
    if (key == WG_LEFT)
        select_tab(app, MW_MAX(app->tab - 1, MW_TAB_PORTS));
    else if (key == WG_RIGHT)
        select_tab(app, MW_MIN(app->tab + 1, MW_TAB_PROPERTIES));
    else if (!wg_grid_handle(&tabs_of(app)->grid, event))
        return false;
    rows_follow_cursor(app);
    return true;
}

static bool find(designer *app, const char *text)
{
    tab_view view = {app, rows_of_tab(app), NULL};
    wg_table table = tabs_table(&view);
    for (size_t i = 1; i <= table.rows; i++) {
        size_t row = (tabs_of(app)->grid.rows.cursor + i) % table.rows;
        for (size_t column = 0; column < table.columns; column++) {
            wg_cell cell = table.cell(&view, row, column);
            if (cell.text && wg_contains(cell.text, text)) {
                tabs_of(app)->grid.rows.cursor = row;
                rows_follow_cursor(app);
                return true;
            }
        }
    }
    return false;
}

static const char *explain(designer *app, wg_style *style)
{
    const tab_row *row = rows_current(app);
    if (tabs_of(app)->marks.count && row && row->is_column)
        return scratch_text(app, "%zu marked: d deletes, J and K move, L links, Esc unmarks.",
                            tabs_of(app)->marks.count);
    if (tabs_of(app)->marks.count)
        return scratch_text(app, "%zu marked: d deletes, J and K move,%s Esc unmarks.", tabs_of(app)->marks.count,
                            row && row->input ? " o switches output," : "");
    const char *explained = row ? tabs_explain_row(app, row, style) : NULL;
    /* An error of the whole node has no row of its own, and matters more than a hint. */
    const mw_diag *problem = has_node(app) ? problem_marked_at(app, selected_element(app), NULL) : NULL;
    if (*style == WG_FAINT && problem && problem->level == MW_ERROR && !problem->place.property) {
        *style = WG_BAD;
        return problem_text(app, problem);
    }
    if (explained || !row || row->prop)
        return explained;
    if (columns_are_shown(app))
        return columns_explain(app, row);
    if (!row->port)
        return row->element ? "p properties · J K move · Space mark" : NULL;
    return row->input ? "i lineage · c link · L link by name · = clean · J K move · Space mark"
                      : "i lineage · c link · = clean · p properties · J K move · Space mark";
}

static bool clicks_enter(designer *app, const wg_event *event)
{
    return wg_grid_clicked_cursor(&tabs_of(app)->grid, event);
}

static void go_to_selected_group(designer *app)
{
    tab_rows rows = app->tab == MW_TAB_GROUPS ? rows_of_tab(app) : (tab_rows){0};
    const mw_output *output = selected_output(app);
    for (size_t i = 0; output && i < rows.count; i++)
        if (rows.items[i].output == output)
            tabs_of(app)->grid.rows.cursor = i;
}

static bool go_to_listed_row(designer *app, uint32_t id, const char *key)
{
    tab_rows rows = rows_of_tab(app);
    for (size_t i = 0; i < rows.count; i++) {
        const tab_row *row = &rows.items[i];
        bool is_it = (row->element && row->element->id == id) ||
                     (row->feed && row->feed->element && row->feed->element->id == id);
        if (is_it && (!row->prop || (key && strcmp(key, row->prop->key) == 0))) {
            tabs_of(app)->grid.rows.cursor = i;
            rows_follow_cursor(app);
            return true;
        }
    }
    return false;
}

static bool go_to_row(designer *app, mw_tab tab, const mw_element *element, const char *key)
{
    select_tab(app, tab);
    if (go_to_listed_row(app, element->id, key))
        return true;
    if (!columns_are_shown(app) || element->schema != &mw_schema_input_port)
        return false;
    rows_show_unwritten(app, true);
    return go_to_listed_row(app, element->id, key);
}

/* An element that no tab lists is stood for by the nearest parent that one does. */
static void go_to_element(designer *app, uint32_t id, const char *key)
{
    mw_tab before = app->tab;
    const mw_element *element = mw_document_find(designer_document(app), id);
    if (element && key && !mw_prop_of(element, key)) /* such as a source's <query> */
        element = mw_child(element, key) ?: element;
    for (; element; element = element->parent) {
        for (mw_tab tab = MW_TAB_PORTS; tab <= MW_TAB_PROPERTIES; tab++)
            if (go_to_row(app, tab, element, key))
                return;
        key = NULL;
    }
    select_tab(app, before);
}

static void go_to_port(designer *app, const char *name)
{
    select_tab(app, MW_TAB_PORTS);
    tab_rows rows = rows_of_tab(app);
    for (size_t i = rows.count; i-- > 0;)
        if (rows.items[i].port && mw_name_equal(rows.items[i].port->name, name))
            tabs_of(app)->grid.rows.cursor = i;
    rows_follow_cursor(app);
}

static void release(designer *app)
{
    rows_show_unwritten(app, false);
    wg_grid_free(&tabs_of(app)->grid);
    tabs_of(app)->marks.count = 0;
}

static void on_notice(designer *app, const notice *what)
{
    if (what->kind == NOTICE_NEW_TAB) {
        release(app);
    } else if (what->kind == NOTICE_OUTPUT_CHOSEN) {
        go_to_selected_group(app);
    } else if (what->kind == NOTICE_SHOW_ELEMENT && what->port) {
        go_to_port(app, what->port);
    } else if (what->kind == NOTICE_SHOW_ELEMENT) {
        go_to_element(app, what->element, what->key);
    } else if (what->kind == NOTICE_NEW_PLAN) {
        wg_grid_remeasure(&tabs_of(app)->grid);
        rows_follow_cursor(app);
    }
}

static bool unmark(designer *app)
{
    bool had_marks = tabs_of(app)->marks.count;
    tabs_of(app)->marks.count = 0;
    return had_marks;
}

/* The same for every node, so that the panes stand still while the selection moves. */
static int lines_wanted(designer *app)
{
    enum { LINES_MIN = 8 };
    size_t most = LINES_MIN;
    MW_EACH (node, &designer_plan(app)->nodes) {
        most = MW_MAX(most, (*node)->outputs.count);
        MW_EACH (output, &(*node)->outputs)
            most = MW_MAX(most, (*output)->ports.count);
    }
    return (int)most + 1;
}

port_cursor tabs_port_under_cursor(designer *app)
{
    const tab_row *row = app->tab == MW_TAB_PORTS ? rows_current(app) : NULL;
    return row ? (port_cursor){row->element, row->input ? row->port : row->feed} : (port_cursor){0};
}

static mw_copied_list chosen_parts(designer *app)
{
    mw_copied_list parts = {0};
    tab_rows rows = rows_chosen(app);
    MW_EACH (row, &rows)
        if (!row->prop)
            MW_PUSH(&app->scratch, &parts, {row->element, row->port});
    return parts;
}

const pane_type tabs_pane_type = {
    .name = "Ports, Groups and Properties",
    .size = sizeof(tabs_pane),
    .actions = tab_actions,
    .draw = draw,
    .handle = handle,
    .find = find,
    .explain = explain,
    .on_notice = on_notice,
    .lines_wanted = lines_wanted,
    .clicks_enter = clicks_enter,
    .go_back = unmark,
    .chosen_parts = chosen_parts,
    .release = release,
};
