#include "tui/tabs/columns.h"

#include "engine/base/utf8.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/text.h"

bool columns_are_shown(const designer *app)
{
    const mw_node *node = selected_node(app);
    return app->tab == MW_TAB_PORTS && node && node->kind->role == MW_TARGET;
}

/* A port whose value a column takes under another name counts as written. */
static mw_ports unwritten_ports(designer *app, const mw_node *target)
{
    mw_ports found = {0};
    bool *is_taken = MW_NEW_ARRAY(&app->scratch, bool, target->plan->slot_count);
    MW_EACH (column, &target->own_ports)
        if ((*column)->from)
            is_taken[(*column)->from->slot] = true;
    MW_EACH (port, &target->inputs.items[0]->ports)
        if (target->own_ports.count ? !is_taken[(*port)->slot] : !(*port)->passes)
            MW_PUSH(&app->scratch, &found, *port);
    return found;
}

static void add_written(designer *app, const mw_node *target, tab_rows *rows)
{
    const mw_input *input = target->inputs.items[0];
    MW_EACH (column, &target->own_ports)
        MW_PUSH(&app->scratch, rows,
                {.element = (*column)->element, .port = *column, .is_column = true, .feed = (*column)->from});
    MW_EACH (port, &input->ports)
        if (!target->own_ports.count && (*port)->passes)
            MW_PUSH(&app->scratch, rows,
                    {.element = (*port)->element, .port = *port, .input = input, .is_column = true, .feed = *port});
}

/* The check may be of an earlier revision, in which a column had no port yet. */
static void add_table_columns(designer *app, const mw_db_table_facts *table, tab_rows *rows)
{
    mw_name_index written = {0};
    for (size_t i = 0; i < rows->count; i++) {
        rows->items[i].is_not_in_table = true;
        mw_name_index_add(&app->scratch, &written, rows->items[i].port->name, i);
    }
    MW_EACH (column, &table->columns) {
        const char *port = column->port ?: mw_name_from_text(&app->scratch, mw_str_of(column->name));
        size_t at;
        if (mw_name_index_find(&written, mw_str_of(port), &at) && rows->items[at].is_not_in_table) {
            rows->items[at].in_table = *column;
            rows->items[at].is_not_in_table = false;
        } else {
            MW_PUSH(&app->scratch, rows, {.is_column = true, .in_table = *column});
        }
    }
}

static void add_unwritten(designer *app, const mw_node *target, bool is_unfolded, tab_rows *rows)
{
    const mw_input *input = target->inputs.items[0];
    mw_ports unwritten = unwritten_ports(app, target);
    if (unwritten.count)
        MW_PUSH(&app->scratch, rows, {.unwritten = unwritten.count});
    MW_EACH (port, &unwritten) {
        const mw_element *element = (*port)->element;
        if (is_unfolded || (element && *problem_sign(problem_at(designer_shown(app), element, NULL))))
            MW_PUSH(&app->scratch, rows, {.element = element, .port = *port, .input = input, .feed = *port});
    }
}

tab_rows columns_rows(designer *app, const mw_node *target, bool is_unfolded)
{
    tab_rows rows = {0};
    const mw_db_table_facts *table = table_checks_facts(app, target);
    add_written(app, target, &rows);
    if (table)
        add_table_columns(app, table, &rows);
    add_unwritten(app, target, is_unfolded, &rows);
    return rows;
}

const char *columns_feed_text(designer *app, const mw_port *input_port)
{
    const char *link = input_port && input_port->input ? mw_given(input_port->input, "from") : NULL;
    if (!link)
        return NULL;
    const char *given = input_port->element ? mw_given(input_port->element, "from") : NULL;
    return scratch_text(app, "%s.%s", link, input_port->from ? input_port->from->name : given ?: input_port->name);
}

static const char *unwritten_names(designer *app)
{
    mw_ports unwritten = unwritten_ports(app, selected_node(app));
    mw_buf names = {0};
    MW_EACH (port, &unwritten)
        mw_buf_printf(&names, "%s%s", names.size ? ", " : "", (*port)->name);
    return mw_buf_finish(&names, &app->scratch);
}

static bool is_required(const tab_row *row)
{
    return row->in_table.name ? row->in_table.is_required : row->element && mw_get_bool(row->element, "not-null");
}

static const char *instead_of_feed(designer *app, const tab_row *row)
{
    if (row->port && !row->feed && selected_node(app)->inputs.items[0]->is_open)
        return "the file's column, if it has one";
    if (row->in_table.is_generated || row->in_table.has_default)
        return row->in_table.is_generated ? "nothing: generated" : "nothing: has a default";
    return row->port ? "nothing" : "nothing: not listed";
}

static void add_settings(const mw_element *element, mw_buf *text)
{
    static const char *const shown_elsewhere[] = {"name", "type", "precision", "scale", "from", "key", "not-null"};
    MW_EACH_PROP (prop, element) {
        bool is_wanted = mw_given(element, prop->key) != NULL;
        for (size_t i = 0; i < MW_COUNT(shown_elsewhere); i++)
            is_wanted &= strcmp(prop->key, shown_elsewhere[i]) != 0;
        if (is_wanted)
            mw_buf_printf(text, ", %s: %s", prop->key, property_text(element, prop));
    }
}

/* The port's name says most, so it is the node's that gives way. */
static const char *fit_feed(designer *app, const char *feed, int width)
{
    enum { LEAST_KEPT = 3 };
    const char *port = strrchr(feed, '.');
    int room = width - wg_width("← …") - wg_width(port);
    if (wg_width("← ") + wg_width(feed) <= width)
        return feed;
    if (room < LEAST_KEPT)
        return port + 1;
    mw_str kept = mw_utf8_prefix((mw_str){feed, (size_t)(port - feed)}, (size_t)room);
    return scratch_text(app, "%.*s…%s", (int)kept.size, kept.data, port);
}

wg_cell columns_feed_cell(designer *app, const tab_row *row, int width)
{
    if (row->unwritten)
        return (wg_cell){.text = unwritten_names(app), .style = WG_FAINT};
    if (!row->is_column && !row->feed)
        return (wg_cell){0};
    const char *feed = columns_feed_text(app, row->feed);
    mw_buf text = {0};
    mw_buf_printf(&text, "%s%s", feed ? "← " : "", feed ? fit_feed(app, feed, width) : instead_of_feed(app, row));
    if (row->feed && row->feed->element)
        add_settings(row->feed->element, &text);
    if (row->element && !row->input)
        add_settings(row->element, &text);
    bool is_filled = row->in_table.is_generated || row->in_table.has_default;
    wg_style style = feed && row->is_column                    ? WG_PLAIN
                     : !feed && !is_filled && is_required(row) ? WG_WARNING
                                                               : WG_FAINT;
    return (wg_cell){.text = mw_buf_finish(&text, &app->scratch), .style = style};
}

wg_cell columns_rules_cell(designer *app, const tab_row *row)
{
    if (row->is_not_in_table)
        return (wg_cell){.text = "not in table", .style = WG_BAD};
    if (!row->is_column)
        return (wg_cell){.text = row->unwritten ? NULL : "not written", .style = WG_FAINT};
    bool is_key = row->element && mw_get_bool(row->element, "key");
    const char *key = is_key ? "key" : row->in_table.is_key ? "PK" : "";
    return (wg_cell){.text = scratch_text(app, "%s%s%s", key, *key && is_required(row) ? " " : "",
                                          is_required(row) ? "NOT NULL" : ""),
                     .style = WG_ACCENT};
}

const char *columns_explain(designer *app, const tab_row *row)
{
    const char *feed = columns_feed_text(app, row->feed);
    if (row->unwritten)
        return scratch_text(app, "%s here, and no column writes %s. Enter shows or hides %s.",
                            row->unwritten == 1 ? "A port arrives"
                                                : scratch_text(app, "%zu ports arrive", row->unwritten),
                            row->unwritten == 1 ? "it" : "them", row->unwritten == 1 ? "it" : "them");
    if (!row->is_column)
        return "It arrives, and is not written. o makes it a column.";
    if (!row->port)
        return "The table has it, and the target does not list it. c links it · L links many";
    if (row->is_not_in_table)
        return "The table has no such column. r renames it · d drops it · L links the table's";
    return feed ? scratch_text(app, "← %s · c link · L link many · = clean · i lineage", feed)
                : "Nothing feeds it. c links it · L links many, by name or position";
}
