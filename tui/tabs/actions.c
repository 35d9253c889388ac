/* What can be done on the Ports, Groups and Properties tabs. */
#include "engine/model/edit/edit.h"
#include "engine/model/edit/ports/passing.h"
#include "engine/model/edit/ports/port_links.h"
#include "tui/editor/carrying.h"
#include "tui/editor/cleaning.h"
#include "tui/editor/links.h"
#include "tui/sources/settings.h"
#include "tui/sources/sources.h"
#include "tui/tabs/adding.h"
#include "tui/tabs/column_links.h"
#include "tui/tabs/columns.h"
#include "tui/tabs/form.h"
#include "tui/tabs/lineage.h"
#include "tui/tabs/rows.h"
#include "tui/tabs/state.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"

static bool has_row(designer *app)
{
    return rows_current(app) != NULL;
}

static bool on_element(designer *app)
{
    const tab_row *row = rows_current(app);
    return row && !row->prop;
}

static bool on_port(designer *app)
{
    const tab_row *row = rows_current(app);
    return row && row->port;
}

static bool on_linkable_port(designer *app)
{
    const tab_row *row = rows_current(app);
    return row && (row->port || row->is_column);
}

static bool on_ports_with_inputs(designer *app)
{
    return app->tab == MW_TAB_PORTS && has_node(app) && node_takes_input(selected_node(app));
}

static bool on_ports_of_endpoint(designer *app)
{
    return app->tab == MW_TAB_PORTS && has_node(app) && selected_node(app)->kind->role != MW_TRANSFORMATION;
}

/* The current row's element in a new copy. NULL, after saying why, when it has none that can be edited. */
static mw_element *open_row(designer *app, mw_document **copy)
{
    const tab_row *row = rows_current(app);
    *copy = edit_begin(app);
    mw_element *element = row_element_in(app, *copy, row);
    if (element && element->schema)
        return element;
    mw_document_release(*copy);
    say(app, WG_WARNING,
        element          ? "%s is no element of a mapping; d deletes it."
        : row->unwritten ? "%s stands for ports; Enter shows them."
        : row->is_column ? "Only the table has %s. c links it, which makes it a column here."
        : !row->port     ? "%s takes the rows that match no group, and cannot be edited."
                         : "%s comes with the node, and cannot be edited.",
        row_name(row));
    return NULL;
}

/* An element's expression, or its own text, such as a parameter's value. NULL when it has neither. */
static const mw_prop *main_property(const mw_schema *schema)
{
    MW_EACH_SCHEMA_PROP (prop, schema)
        if (prop->home == MW_IN_TEXT)
            return prop;
    return schema_main_expression(schema);
}

/* How a column is written, and whether it is a key, are settings of the target's own port. */
static void edit_column(designer *app, const char *name)
{
    mw_document *copy = edit_begin(app);
    mw_element *target = mw_document_find(copy, app->node);
    mw_edit_list_columns(copy, app->current->plan, target);
    edit_in_form(app, copy, mw_child_named(target, "port", name)->id);
    columns_mention_listing(app);
}

static void edit(designer *app)
{
    const tab_row *row = rows_current(app);
    if (row->unwritten) {
        rows_show_unwritten(app, !tabs_of(app)->shows_unwritten);
        tabs_of(app)->grid.rows.cursor += tabs_of(app)->shows_unwritten;
        return;
    }
    if (row->is_column && !row->port) {
        column_link_by_hand(app);
        return;
    }
    if (row->is_column && row->input && *row->port->name) {
        edit_column(app, row->port->name);
        return;
    }
    mw_document *copy = NULL;
    mw_element *element = open_row(app, &copy);
    if (!element)
        return;
    const mw_prop *prop = rows_current(app)->prop ? rows_current(app)->prop : main_property(element->schema);
    if (!prop)
        edit_in_form(app, copy, element->id);
    else if (edit_property(app, copy, element, prop))
        sources_follow(app, prop);
}

static void show_form(designer *app)
{
    mw_document *copy = NULL;
    mw_element *element = open_row(app, &copy);
    if (element)
        edit_in_form(app, copy, element->id);
}

static bool can_rename(designer *app)
{
    const tab_row *row = rows_current(app);
    return row && !row->prop && (!row->element || mw_schema_prop(row->element->schema, "name"));
}

static void rename_row(designer *app)
{
    mw_document *copy = NULL;
    mw_element *element = open_row(app, &copy);
    if (element)
        edit_property(app, copy, element, mw_schema_prop(element->schema, "name"));
}

static void delete_rows(designer *app)
{
    tab_rows chosen = rows_chosen(app);
    if (chosen.items[0].prop) {
        reset_property(app, chosen.items[0].element, chosen.items[0].prop);
        return;
    }
    if (chosen.count == 1 && (chosen.items[0].unwritten ||
                              (chosen.items[0].in_table.name && !chosen.items[0].feed && !chosen.items[0].element))) {
        say(app, WG_WARNING,
            chosen.items[0].unwritten ? "Enter shows these ports, and d then deletes each."
                                      : "Only the table has this column.");
        return;
    }
    mw_document *copy = edit_begin(app);
    MW_VEC(uint32_t) doomed = {0};
    MW_EACH (row, &chosen) {
        if (row->input && row->port->input)
            mw_edit_list_ports(copy, app->current->plan, mw_document_find(copy, row->port->input->id));
        const mw_element *element = row_element_in(app, copy, row);
        if (element)
            MW_PUSH(&app->scratch, &doomed, element->id);
    }
    MW_EACH (id, &doomed)
        if (mw_document_find(copy, *id))
            mw_edit_delete(copy, app->current->plan, mw_document_find(copy, *id));
    const char *what = chosen.count == 1 ? row_name(chosen.items) : plural_text(app, doomed.count, "row");
    tabs_of(app)->marks.count = 0;
    bool lost_columns =
        columns_are_shown(app) && !target_writes_input(app) && !mw_child(mw_document_find(copy, app->node), "port");
    if (edit_commit(app, copy, "delete %s", what))
        say(app, lost_columns ? WG_WARNING : WG_PLAIN, "Deleted %s. %su undoes it.", what,
            lost_columns ? "With no column, it writes all that reaches it. " : "");
    else
        say(app, WG_WARNING, "%s comes with the node, and cannot be deleted.", what);
}

/* Swaps it with the next sibling of its own tag, unless that is one that could not move either. */
static bool shift(mw_element *element, int step, const mw_element *blocked)
{
    const mw_element *parent = element->parent;
    for (size_t at = mw_position(element) + step; at < parent->children.count; at += step) {
        const mw_element *neighbour = parent->children.items[at];
        if (neighbour == blocked)
            return false;
        if (neighbour->tag && strcmp(neighbour->tag, element->tag) == 0) {
            mw_move(element, at);
            return true;
        }
    }
    return false;
}

static void move_rows(designer *app, int step)
{
    tab_rows chosen = rows_chosen(app);
    mw_document *copy = edit_begin(app);
    const mw_element *blocked = NULL;
    uint32_t followed = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        mw_element *element = row_element_in(app, copy, &chosen.items[step < 0 ? i : chosen.count - 1 - i]);
        if (element && !shift(element, step, blocked))
            blocked = element;
        else if (element && !followed)
            followed = element->id;
    }
    if (!followed) {
        mw_document_release(copy);
        say(app, WG_FAINT, "It can move no further.");
        return;
    }
    edit_commit(app, copy, "move %s", row_name(chosen.items));
    select_element(app, followed, NULL);
}

static void move_down(designer *app)
{
    move_rows(app, 1);
}

static void move_up(designer *app)
{
    move_rows(app, -1);
}

static bool on_input_port(designer *app)
{
    return on_port(app) && rows_current(app)->input;
}

/* Where a target lists its columns, only they say what is written. */
static void write_ports(designer *app, const tab_rows *chosen)
{
    mw_document *copy = edit_begin(app);
    uint32_t added = 0;
    MW_EACH (row, chosen)
        if (row->input)
            added = mw_edit_add_column(copy, mw_document_find(copy, app->node), row->port)->id;
    tabs_of(app)->marks.count = 0;
    if (edit_commit(app, copy, "write %s", row_name(chosen->items)))
        select_element(app, added, NULL);
}

static void toggle_passing(designer *app)
{
    tab_rows chosen = rows_chosen(app);
    const mw_port *current = rows_current(app)->port;
    if (columns_are_shown(app) && !target_writes_input(app)) {
        write_ports(app, &chosen);
        return;
    }
    const mw_element *output = mw_child_named(selected_element(app), "output", current->name);
    if (output && mw_get_bool(output, "in-place")) {
        say(app, WG_WARNING, "The output %s takes its place. d on that brings it back.", current->name);
        return;
    }
    if (current->passes && !port_passes_on(app, current)) {
        say(app, WG_WARNING, "%s makes its own outputs, and %s is not among them.", selected_node(app)->name,
            current->name);
        return;
    }
    mw_document *copy = edit_begin(app);
    bool passes = true;
    MW_EACH (row, &chosen)
        passes &= !(row->input && row->port->passes);
    MW_EACH (row, &chosen)
        if (row->input && row->port->input)
            mw_edit_pass_port(copy, app->current->plan, row->port, passes);
    tabs_of(app)->marks.count = 0;
    edit_commit(app, copy, passes ? "pass ports on" : "stop passing ports on");
}

static void link_port(designer *app)
{
    const tab_row *row = rows_current(app);
    if (row->is_column)
        column_link_by_hand(app);
    else if (row->input && columns_are_shown(app))
        say(app, WG_PLAIN, "o makes %s a column, and c on a column links it to any port.", row->port->name);
    else if (row->input)
        links_connect_input_port(app, row->input, row->port);
    else
        links_connect_output_port(app, row->port);
}

static void clean(designer *app)
{
    cleaning_ask(app, rows_current(app)->port);
}

static bool on_port_that_can_leave(designer *app)
{
    return on_port(app) && selected_node(app)->kind->role != MW_TARGET;
}

static void carry_ports(designer *app)
{
    tab_rows chosen = rows_chosen(app);
    mw_ports ports = {0};
    MW_EACH (row, &chosen)
        if (row->port)
            MW_PUSH(&app->scratch, &ports, row->port);
    if (ports.count && carrying_ask(app, ports))
        tabs_of(app)->marks.count = 0;
}

static void mark(designer *app)
{
    const tab_row *row = rows_current(app);
    row_toggle_mark(app, row);
    tabs_of(app)->grid.rows.cursor++;
    rows_follow_cursor(app);
}

static void invert_marks(designer *app)
{
    tab_rows rows = rows_of_tab(app);
    MW_EACH (row, &rows)
        row_toggle_mark(app, row);
}

const wg_action tab_actions[] = {
    {.name = "edit", .keys = {WG_ENTER}, .footer = "Edit", .help = "Edit the row", .enabled = has_row, .run = edit},
    {.name = "add",
     .keys = {'a', WG_INSERT},
     .footer = "Add",
     .help = "Add a group, port, key or parameter",
     .enabled = adding_is_possible,
     .run = adding_ask},
    {.name = "delete",
     .keys = {'d', WG_DELETE},
     .footer = "Delete",
     .help = "Delete the row or the marked rows; reset a property",
     .enabled = has_row,
     .run = delete_rows},
    {.name = "rename",
     .keys = {'r', WG_F(2)},
     .footer = "Rename",
     .help = "Rename it, here and wherever it is used",
     .enabled = can_rename,
     .run = rename_row},
    {.name = "settings",
     .keys = {'p'},
     .help = "Show all the properties of the port or group",
     .enabled = on_element,
     .run = show_form},
    {.name = "move-down",
     .keys = {'J'},
     .help = "Move the row or the marked rows down",
     .enabled = on_element,
     .run = move_down},
    {.name = "move-up", .keys = {'K'}, .help = "Move them up", .enabled = on_element, .run = move_up},
    {.name = "mark", .keys = {' '}, .help = "Mark or unmark the row", .enabled = on_element, .run = mark},
    {.name = "invert-marks",
     .keys = {'*'},
     .help = "Mark the unmarked rows, and unmark the rest",
     .enabled = on_element,
     .run = invert_marks},
    {.name = "pass-on",
     .keys = {'o'},
     .footer = "Output",
     .help = "Make the input port an output too, or stop it being one",
     .enabled = on_input_port,
     .run = toggle_passing},
    {.name = "lineage",
     .keys = {'i'},
     .help = "Show where the port comes from and what uses it",
     .enabled = on_port,
     .run = lineage_show},
    {.name = "clean",
     .keys = {'='},
     .help = "Clean the port with an expression, keeping its name and position",
     .enabled = on_port,
     .run = clean},
    {.name = "link-port",
     .keys = {'c'},
     .help = "Link the port to another, or unlink it",
     .enabled = on_linkable_port,
     .run = link_port},
    {.name = "link-by-name",
     .keys = {'L'},
     .help = "Link input ports or a target's columns, by name or by position",
     .enabled = on_ports_with_inputs,
     .run = columns_link_many},
    {.name = "carry",
     .keys = {'C'},
     .footer = "Carry",
     .help = "Carry the port or the marked ports to a node downstream",
     .enabled = on_port_that_can_leave,
     .run = carry_ports},
    {.name = "import-ports",
     .keys = {'I'},
     .help = "Take the ports from the file, table or query",
     .enabled = on_ports_of_endpoint,
     .run = sources_import_ports},
    {0},
};
