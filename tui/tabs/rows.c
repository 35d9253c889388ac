#include "tui/tabs/rows.h"

#include "engine/model/edit/edit.h"
#include "tui/tabs/columns.h"
#include "tui/tabs/state.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/table_checks.h"

/* Elements and ports come in the same order, so each search starts where the last ended. */
static const mw_port *port_declared_by(const mw_ports *ports, const mw_element *element, size_t *start)
{
    for (size_t i = 0; i < ports->count; i++) {
        size_t at = (*start + i) % ports->count;
        if (ports->items[at]->element == element) {
            *start = at;
            return ports->items[at];
        }
    }
    return NULL;
}

static void add_declared_ports(designer *app, const mw_node *node, const mw_element *parent, tab_rows *rows)
{
    size_t own_start = 0, output_start = 0;
    MW_EACH (each, &parent->children) {
        const mw_element *child = *each;
        if (!child->schema || child->schema == &mw_schema_input)
            continue;
        if (child->schema->tab == MW_TAB_PORTS) {
            const mw_port *port = port_declared_by(&node->own_ports, child, &own_start);
            if (!port && node->outputs.count)
                port = port_declared_by(&node->outputs.items[0]->ports, child, &output_start);
            MW_PUSH(&app->scratch, rows, {.element = child, .port = port});
        }
        add_declared_ports(app, node, child, rows);
    }
}

/* The plan leaves out the second of two ports with one name, but it must be seen to be renamed. */
static void add_duplicate_ports(designer *app, const mw_node *node, tab_rows *rows)
{
    MW_EACH (diag, &node->plan->diags.list) {
        const mw_place *place = &(*diag)->place;
        if (place->node != node->element->id || strcmp((*diag)->code, "duplicate-port") != 0)
            continue;
        const mw_element *element = mw_document_find(node->plan->document, place->element);
        bool is_wanted = element && element->schema == &mw_schema_input_port;
        MW_EACH (row, rows)
            is_wanted &= row->element != element && !(row->feed && row->feed->element == element);
        if (is_wanted)
            MW_PUSH(&app->scratch, rows, {.element = element});
    }
}

static tab_rows port_rows(designer *app, const mw_node *node)
{
    tab_rows rows = {0};
    if (node->kind->role == MW_TARGET) {
        rows = columns_rows(app, node, tabs_of(app)->shows_unwritten);
        add_duplicate_ports(app, node, &rows);
        return rows;
    }
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            MW_PUSH(&app->scratch, &rows, {.element = (*port)->element, .port = *port, .input = *input});
    add_duplicate_ports(app, node, &rows);
    add_declared_ports(app, node, node->element, &rows);

    /* A mapplet's outputs are its file's, whatever its inputs are called. */
    if (mw_last_inner_node(node)) {
        MW_EACH (output, &node->outputs)
            MW_EACH (port, &(*output)->ports)
                MW_PUSH(&app->scratch, &rows, {.port = *port, .output = *output});
        return rows;
    }
    /* What the kind itself adds, such as NEXTVAL or the columns of a dynamic source. */
    mw_name_index listed = {0};
    MW_EACH (row, &rows)
        mw_name_index_add(&app->scratch, &listed, row_name(row), 0);
    if (node->outputs.count)
        MW_EACH (port, &node->outputs.items[0]->ports)
            if (mw_name_index_add(&app->scratch, &listed, (*port)->name, 0))
                MW_PUSH(&app->scratch, &rows, {.port = *port});
    return rows;
}

static tab_rows group_rows(designer *app, const mw_node *node)
{
    tab_rows rows = {0};
    const mw_output **output_of = MW_NEW_ARRAY(&app->scratch, const mw_output *, node->plan->document->next_id + 1);
    MW_EACH (output, &node->outputs)
        if ((*output)->element && (*output)->element->parent == node->element)
            output_of[(*output)->element->id] = *output;
    MW_EACH (child, &node->element->children) {
        if (!(*child)->schema || (*child)->schema->tab != MW_TAB_GROUPS)
            continue;
        tab_row row = {.element = *child, .output = output_of[(*child)->id]};
        MW_PUSH(&app->scratch, &rows, row);
    }
    MW_EACH (output, &node->outputs)
        if ((*output)->name && !(*output)->element)
            MW_PUSH(&app->scratch, &rows, {.output = *output});
    return rows;
}

tab_rows rows_of_properties(designer *app, const mw_element *element)
{
    tab_rows rows = {0};
    MW_EACH_PROP (prop, element) {
        bool is_version = !element->parent && strcmp(prop->key, "format") == 0;
        bool is_way_to_file = strcmp(prop->key, "file") == 0; /* setting it takes the connection away */
        if (!is_version && !is_guess_mark(prop) &&
            (is_way_to_file || mw_prop_applies(element, prop->key) || mw_given(element, prop->key)))
            MW_PUSH(&app->scratch, &rows, {.element = element, .prop = prop});
    }
    MW_EACH (attribute, &element->attributes) {
        if (mw_schema_prop(element->schema, attribute->key))
            continue;
        mw_prop *unknown = MW_NEW(&app->scratch, mw_prop);
        *unknown = (mw_prop){.key = attribute->key, .label = attribute->key, .help = "Not a property; d removes it."};
        MW_PUSH(&app->scratch, &rows, {.element = element, .prop = unknown});
    }
    return rows;
}

static bool is_listed_early(const mw_element *child)
{
    return child->schema && child->schema->tab == MW_TAB_PROPERTIES;
}

/* Parameters, sort keys and their like follow the name. Whatever no tab lists comes last, misspelt elements too, so
 * that everything can be reached and deleted. */
static tab_rows property_rows(designer *app, const mw_element *element)
{
    tab_rows rows = {0}, properties = rows_of_properties(app, element);
    MW_EACH (property, &properties) {
        MW_PUSH(&app->scratch, &rows, *property);
        MW_EACH (child, &element->children)
            if (property == properties.items && is_listed_early(*child))
                MW_PUSH(&app->scratch, &rows, {.element = *child});
    }
    MW_EACH (each, &element->children) {
        const mw_element *child = *each;
        if (child->tag && !mw_kind_of(child) && !mw_schema_prop(element->schema, child->tag) &&
            (!child->schema || child->schema->tab == MW_TAB_NONE))
            MW_PUSH(&app->scratch, &rows, {.element = child});
    }
    return rows;
}

/* A table's facts can go at any frame, so a row takes their text along. */
static tab_row copy_row(mw_arena *arena, tab_row row)
{
    row.in_table.port = NULL;
    if (row.in_table.name) {
        row.in_table.name = mw_strdup(arena, row.in_table.name);
        row.in_table.declared = mw_strdup(arena, row.in_table.declared);
    }
    return row;
}

/* Every action in the key bar asks for them in each frame, so those of the long tabs are kept while they hold. */
static tab_rows borrow_rows(designer *app)
{
    const mw_node *node = selected_node(app);
    if (app->tab == MW_TAB_PROPERTIES || !node)
        return app->tab == MW_TAB_PROPERTIES ? property_rows(app, selected_element(app)) : (tab_rows){0};
    kept_rows *kept = &tabs_of(app)->kept;
    if (kept->checked != designer_shown(app) || kept->node != node || kept->tab != app->tab ||
        kept->table_revision != table_checks_revision(app)) {
        tab_rows rows = app->tab == MW_TAB_PORTS ? port_rows(app, node) : group_rows(app, node);
        rows_forget(app);
        *kept = (kept_rows){.checked = checked_retain(designer_shown(app)),
                            .node = node,
                            .tab = app->tab,
                            .table_revision = table_checks_revision(app)};
        MW_EACH (row, &rows)
            MW_PUSH(&kept->arena, &kept->rows, copy_row(&kept->arena, *row));
    }
    return kept->rows;
}

void rows_forget(designer *app)
{
    kept_rows *kept = &tabs_of(app)->kept;
    checked_release(kept->checked);
    mw_arena_free(&kept->arena);
    *kept = (kept_rows){0};
}

void rows_show_unwritten(designer *app, bool shows)
{
    tabs_of(app)->shows_unwritten = shows;
    rows_forget(app);
}

tab_rows rows_of_tab(designer *app)
{
    tab_rows borrowed = borrow_rows(app), rows = {0};
    MW_EACH (row, &borrowed)
        MW_PUSH(&app->scratch, &rows, copy_row(&app->scratch, *row));
    return rows;
}

const tab_row *rows_current(designer *app)
{
    tab_rows rows = borrow_rows(app);
    if (!rows.count)
        return NULL;
    tab_row *current = MW_NEW(&app->scratch, tab_row);
    *current = copy_row(&app->scratch, rows.items[MW_MIN(tabs_of(app)->grid.rows.cursor, rows.count - 1)]);
    return current;
}

tab_rows rows_chosen(designer *app)
{
    tab_rows all = rows_of_tab(app), chosen = {0};
    MW_EACH (row, &all)
        if (row_is_marked(app, row))
            MW_PUSH(&app->scratch, &chosen, *row);
    if (!chosen.count && all.count)
        MW_PUSH(&app->scratch, &chosen, *rows_current(app));
    return chosen;
}

void rows_follow_cursor(designer *app)
{
    wg_list *list = &tabs_of(app)->grid.rows;
    tab_rows rows = rows_of_tab(app);
    wg_list_fit(list, rows.count, list->height ? list->height : (int)rows.count);
    if (rows.count && rows.items[list->cursor].port && app->focus == PANE_TABS)
        notify_shell(app, (notice){.kind = NOTICE_SHOW_PORT, .port = rows.items[list->cursor].port->name});
    const mw_output *output = rows.count ? rows.items[list->cursor].output : NULL;
    if (output)
        app->output = output->index;
}

const char *row_name(const tab_row *row)
{
    return row->prop      ? row->prop->label
           : row->port    ? row->port->name
           : row->element ? element_title(row->element)
                          : row->output ? row->output->name : row->in_table.name ?: "(not written)";
}

/* A linked port is known by its name, which stays the same when it gains an element. */
static uint64_t mark_of(const tab_row *row)
{
    if (row->is_column && !row->element)
        return mw_name_hash(mw_str_of(row_name(row)));
    if (row->input)
        return mw_name_hash(mw_str_of(row->port->name)) + row->input->index;
    return row->element && !row->prop ? row->element->id : 0;
}

/* Where the mark is among the others, which are in order, or would go. */
static size_t place_of_mark(const tabs_pane *tabs, uint64_t mark)
{
    size_t low = 0, high = tabs->marks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tabs->marks.items[middle] < mark)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool row_is_marked(const designer *app, const tab_row *row)
{
    const tabs_pane *tabs = tabs_of(app);
    size_t place = place_of_mark(tabs, mark_of(row));
    return place < tabs->marks.count && tabs->marks.items[place] == mark_of(row);
}

void row_toggle_mark(designer *app, const tab_row *row)
{
    tabs_pane *tabs = tabs_of(app);
    uint64_t mark = mark_of(row);
    size_t place = place_of_mark(tabs, mark), later = tabs->marks.count - place;
    if (row_is_marked(app, row)) {
        memmove(&tabs->marks.items[place], &tabs->marks.items[place + 1], (later - 1) * sizeof mark);
        tabs->marks.count--;
    } else if (mark) {
        MW_PUSH(&app->arena, &tabs->marks, mark);
        memmove(&tabs->marks.items[place + 1], &tabs->marks.items[place], later * sizeof mark);
        tabs->marks.items[place] = mark;
    }
}

mw_element *row_element_in(designer *app, mw_document *copy, const tab_row *row)
{
    if (row->element)
        return mw_document_find(copy, row->element->id);
    if (!row->input || !row->port->input)
        return NULL;
    mw_element *input = mw_document_find(copy, row->port->input->id);
    if (!mw_child_named(input, "port", row->port->name)) {
        mw_edit_list_ports(copy, app->current->plan, input);
        mw_set(copy, input, "rest", "true"); /* so that a new upstream port still flows on */
    }
    return mw_child_named(input, "port", row->port->name);
}

bool target_writes_input(const designer *app)
{
    const mw_node *node = selected_node(app);
    return node && node->kind->role == MW_TARGET && !mw_child(node->element, "port");
}

bool port_passes_on(const designer *app, const mw_port *port)
{
    const mw_node *node = selected_node(app);
    if (!port->passes || mw_last_inner_node(node))
        return false;
    MW_EACH (output, &node->outputs)
        if (mw_ports_find(&(*output)->ports, port->name))
            return true;
    return !node->outputs.count && !node->kind->takes_any_groups; /* as a Router's will, once it has a group */
}
