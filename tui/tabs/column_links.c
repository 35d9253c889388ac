#include "tui/tabs/column_links.h"

#include "engine/model/edit/ports/port_links.h"
#include "tui/editor/links.h"
#include "tui/tabs/columns.h"
#include "tui/tabs/form.h"
#include "tui/tabs/state.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

#include <stdlib.h>

/* Links that could be made, each with its line in the menu. Those that are safe to assume are marked. */
typedef struct proposal {
    mw_port_links links;
    MW_VEC(wg_choice) choices;
    size_t marked;
} proposal;

static const char *noun(const designer *app)
{
    return columns_are_shown(app) ? "column" : "port";
}

/* That of the first marked port, or the cursor's, or else the node's first. NULL when it has none. */
static const mw_input *input_to_link(designer *app)
{
    tab_rows chosen = rows_chosen(app);
    MW_EACH (row, &chosen)
        if (row->input)
            return row->input;
    return selected_node(app)->inputs.count ? selected_node(app)->inputs.items[0] : NULL;
}

void columns_mention_listing(designer *app)
{
    if (plan_await(app) && !target_writes_input(app))
        say(app, WG_PLAIN, "%s now lists its columns, so a port that is added upstream needs one too.",
            selected_node(app)->name);
}

static mw_port_link link_of(designer *app, const tab_row *column, const mw_output *from, const mw_port *port)
{
    if (column->port)
        return (mw_port_link){.name = column->port->name, .from = from, .port = port};
    const char *heading = column->in_table.name, *name = mw_name_from_text(&app->scratch, mw_str_of(heading));
    return (mw_port_link){name, strcmp(name, heading) == 0 ? NULL : heading, from, port};
}

/* Of a target that writes its input, a port that the table lacks was only waiting for its column. */
static void drop_stray_columns(designer *app, mw_element *target, const mw_port_links *links)
{
    tab_rows rows = rows_of_tab(app);
    MW_EACH (row, &rows)
        for (size_t i = 0; row->is_not_in_table && row->input && i < links->count; i++) {
            const mw_port_link *link = &links->items[i];
            bool has_moved = link->port && link->port == row->port->from && !mw_name_equal(link->name, row->port->name);
            if (has_moved && mw_child_named(target, "port", row->port->name))
                mw_remove(mw_child_named(target, "port", row->port->name));
        }
}

static bool commit_links(designer *app, const mw_port_links *links, const char *label)
{
    mw_document *copy = edit_begin(app);
    mw_element *node = mw_document_find(copy, app->node);
    mw_error error;
    if (mw_edit_link_ports(copy, app->current->plan, node, input_to_link(app)->name, links, &error) != MW_OK) {
        edit_refuse(app, copy, &error);
        return false;
    }
    drop_stray_columns(app, node, links);
    uint32_t first = columns_are_shown(app) ? mw_child_named(node, "port", links->items[0].name)->id : 0;
    tabs_of(app)->marks.count = 0;
    edit_commit(app, copy, "%s", label);
    if (first)
        select_element(app, first, NULL);
    return true;
}

static void edit_link(designer *app, const mw_port *feed)
{
    mw_document *copy = edit_begin(app);
    tab_row row = {.element = feed->element, .port = feed, .input = selected_node(app)->inputs.items[0]};
    edit_in_form(app, copy, row_element_in(app, copy, &row)->id);
}

void column_link_by_hand(designer *app)
{
    const tab_row *row = rows_current(app);
    mw_port_link link = link_of(app, row, NULL, NULL);
    link_choice choice = links_choose_feed(app, selected_node(app)->inputs.items[0], row->feed, true, &link);
    bool wrote_input = target_writes_input(app);
    const char *label = scratch_text(app, "%s %s", link.from ? "link" : "unlink", link.name);
    if (choice == LINK_SETTINGS)
        edit_link(app, row->feed);
    else if (choice == LINK_CHOSEN && commit_links(app, &(mw_port_links){.items = &link, .count = 1}, label) &&
             wrote_input)
        columns_mention_listing(app);
}

static int by_place_in_table(const void *a, const void *b)
{
    size_t first = ((const tab_row *)a)->in_table.position, second = ((const tab_row *)b)->in_table.position;
    return (first > second) - (first < second);
}

/* A target that lists none has its table's, in the table's order. */
static tab_rows columns_to_link(designer *app)
{
    tab_rows all = tabs_of(app)->marks.count ? rows_chosen(app) : rows_of_tab(app), columns = {0};
    const mw_input *input = columns_are_shown(app) ? NULL : input_to_link(app);
    MW_EACH (row, &all) {
        if (input && row->input == input)
            MW_PUSH(&app->scratch, &columns, {.port = row->port, .input = input, .feed = row->port});
        else if (row->is_column && !row->in_table.is_generated && !(row->is_not_in_table && row->input))
            MW_PUSH(&app->scratch, &columns, *row);
    }
    if (columns.count && columns.items[0].in_table.name && target_writes_input(app))
        qsort(columns.items, columns.count, sizeof *columns.items, by_place_in_table);
    return columns;
}

/* `doubt` is why it should not be made unasked, or NULL. */
static void propose(designer *app, proposal *all, const tab_row *column, const mw_output *from, const mw_port *port,
                    const char *doubt)
{
    const char *present = columns_feed_text(app, column->feed);
    const char *wanted = scratch_text(app, "%s.%s", mw_output_link(&app->scratch, from), port->name);
    if (present && mw_name_equal(present, wanted))
        return;
    if (present)
        doubt = scratch_text(app, "would replace %s", present);
    else if (column->port && !port->is_broken && mw_given(column->port->element, "type") &&
             !mw_can_convert(port->datatype.type, column->port->datatype.type))
        doubt = scratch_text(app, "%s cannot become %s", mw_type_name(port->datatype.type),
                             mw_type_name(column->port->datatype.type));
    MW_PUSH(&app->scratch, &all->links, link_of(app, column, from, port));
    MW_PUSH(&app->scratch, &all->choices,
            {.label = scratch_text(app, "%s ← %s", row_name(column), port->name),
             .detail = doubt ?: mw_datatype_describe(&app->scratch, port->datatype),
             .style = doubt ? WG_WARNING : WG_PLAIN,
             .mark = doubt ? 0 : (unsigned)++all->marked});
}

static proposal by_name(designer *app, const tab_rows *columns, const mw_output *from)
{
    proposal all = {0};
    MW_EACH (column, columns) {
        mw_name_likeness likeness;
        const mw_port *port = mw_namesake_of_column(&from->ports, row_name(column),
                                                    column->port ? column->port->column : NULL, &likeness);
        if (port)
            propose(app, &all, column, from, port, likeness == MW_SAME_NAME ? NULL : "only a near name");
    }
    return all;
}

static proposal by_position(designer *app, const tab_rows *columns, const mw_output *from, size_t first)
{
    proposal all = {0};
    for (size_t i = 0; i < columns->count && first + i < from->ports.count; i++)
        propose(app, &all, &columns->items[i], from, from->ports.items[first + i], NULL);
    return all;
}

static bool choose_first_port(designer *app, const tab_row *column, const mw_output *from, size_t *first)
{
    wg_menu menu = {.title = scratch_text(app, "Link %s from", row_name(column)),
                    .help = scratch_text(app, "The other marked %ss take the ports that follow it.", noun(app)),
                    .choices = MW_NEW_ARRAY(&app->scratch, wg_choice, from->ports.count),
                    .count = from->ports.count};
    for (size_t i = 0; i < menu.count; i++)
        menu.choices[i] = (wg_choice){.label = from->ports.items[i]->name,
                                      .detail = mw_datatype_describe(&app->scratch, from->ports.items[i]->datatype)};
    bool is_chosen = wg_choose(&menu);
    *first = menu.cursor;
    return is_chosen;
}

/* NULL when it was cancelled. */
static const mw_output *choose_way(designer *app, bool *is_by_position)
{
    output_list sources = links_sources(app, input_to_link(app));
    MW_VEC(wg_choice) choices = {0};
    MW_EACH (from, &sources) {
        const char *link = mw_output_link(&app->scratch, *from),
                   *ports = plural_text(app, (*from)->ports.count, "port");
        MW_PUSH(&app->scratch, &choices, {.label = scratch_text(app, "%s by name", link), .detail = ports});
        MW_PUSH(&app->scratch, &choices, {.label = scratch_text(app, "%s by position", link), .detail = ports});
    }
    wg_menu menu = {.title =
                        scratch_text(app, "Link the %s%ss from", tabs_of(app)->marks.count ? "marked " : "", noun(app)),
                    .help = "The links are shown before any is made.",
                    .choices = choices.items,
                    .count = choices.count};
    if (!sources.items)
        say(app, WG_WARNING, "No node could feed %s.", selected_node(app)->name);
    if (!sources.items || !wg_choose(&menu))
        return NULL;
    *is_by_position = menu.cursor % 2;
    return sources.items[menu.cursor / 2];
}

static void confirm(designer *app, const proposal *all, const char *way)
{
    wg_menu menu = {.title = scratch_text(app, "Link %s", way),
                    .help = "Only the marked links are made.",
                    .accept = "Link",
                    .choices = all->choices.items,
                    .count = all->choices.count,
                    .marks = true};
    if (!wg_choose(&menu))
        return;
    mw_port_links links = {0};
    for (size_t i = 0; i < menu.count; i++)
        if (menu.choices[i].mark)
            MW_PUSH(&app->scratch, &links, all->links.items[i]);
    if (!links.count)
        say(app, WG_WARNING, "No link was marked, so none was made. Space marks one.");
    else if (commit_links(app, &links, scratch_text(app, "link %s", way)))
        say(app, WG_GOOD, "Linked %s %s.", plural_text(app, links.count, noun(app)), way);
}

void columns_link_many(designer *app)
{
    tab_rows columns = columns_to_link(app);
    if (!columns.count) {
        say(app, WG_WARNING,
            columns_are_shown(app)
                ? "There is no column to link. a adds one, and I takes them from the file or table."
                : "There is no input port to link. a adds one, and c in the diagram links all of a node's.");
        return;
    }
    bool is_by_position = false;
    size_t first = 0;
    const mw_output *from = choose_way(app, &is_by_position);
    if (!from || (is_by_position && tabs_of(app)->marks.count && !choose_first_port(app, columns.items, from, &first)))
        return;
    proposal all = is_by_position ? by_position(app, &columns, from, first) : by_name(app, &columns, from);
    const char *way =
        scratch_text(app, "by %s from %s", is_by_position ? "position" : "name", mw_output_link(&app->scratch, from));
    if (all.links.count)
        confirm(app, &all, way);
    else
        say(app, WG_PLAIN, "Nothing more can be linked %s.", way);
}
