/* The lines of the Ports, Groups and Properties tabs. */
#include "tui/tabs/rows.h"

#include "engine/analysis/diff/diff.h"
#include "engine/model/edit/edit.h"
#include "tui/tabs/state.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"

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
            is_wanted &= row->element != element;
        if (is_wanted)
            MW_PUSH(&app->scratch, rows, {.element = element});
    }
}

static tab_rows port_rows(designer *app, const mw_node *node)
{
    tab_rows rows = {0};
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            MW_PUSH(&app->scratch, &rows, {.element = (*port)->element, .port = *port, .input = *input});
    add_duplicate_ports(app, node, &rows);
    add_declared_ports(app, node, node->element, &rows);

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
    MW_EACH (child, &node->element->children) {
        if (!(*child)->schema || (*child)->schema->tab != MW_TAB_GROUPS)
            continue;
        tab_row row = {.element = *child};
        MW_EACH (output, &node->outputs)
            if ((*output)->element == *child)
                row.output = *output;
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
        if (!is_version && !is_guess_mark(prop) &&
            (mw_prop_applies(element, prop->key) || mw_given(element, prop->key)))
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

tab_rows rows_of_tab(designer *app)
{
    const mw_node *node = selected_node(app);
    if (app->tab == MW_TAB_PROPERTIES)
        return property_rows(app, selected_element(app));
    return !node ? (tab_rows){0} : app->tab == MW_TAB_PORTS ? port_rows(app, node) : group_rows(app, node);
}

const tab_row *rows_current(designer *app)
{
    tab_rows rows = rows_of_tab(app);
    return rows.count ? &rows.items[MW_MIN(tabs_of(app)->grid.rows.cursor, rows.count - 1)] : NULL;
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
    for (size_t i = 0; output && i < output->node->outputs.count; i++)
        if (output->node->outputs.items[i] == output)
            app->output = i;
}

const char *row_name(const tab_row *row)
{
    return row->prop      ? row->prop->label
           : row->port    ? row->port->name
           : row->element ? element_title(row->element)
                          : row->output->name;
}

/* A linked port is known by its name, which stays the same when it gains an element. */
static uint64_t mark_of(const tab_row *row)
{
    if (row->input)
        return mw_name_hash(mw_str_of(row->port->name)) + row->input->index;
    return row->element && !row->prop ? row->element->id : 0;
}

bool row_is_marked(const designer *app, const tab_row *row)
{
    uint64_t wanted = mark_of(row);
    MW_EACH (mark, &tabs_of(app)->marks)
        if (*mark == wanted)
            return true;
    return false;
}

void row_set_mark(designer *app, const tab_row *row, bool marked)
{
    uint64_t own = mark_of(row);
    size_t kept = 0;
    for (size_t i = 0; i < tabs_of(app)->marks.count; i++)
        if (tabs_of(app)->marks.items[i] != own)
            tabs_of(app)->marks.items[kept++] = tabs_of(app)->marks.items[i];
    tabs_of(app)->marks.count = kept;
    if (marked && own)
        MW_PUSH(&app->arena, &tabs_of(app)->marks, own);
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
