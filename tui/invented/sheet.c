/* A change keeps all invented rows as they are on screen. Kept rows come first, so none of them moves, and the rows of
 * the other sources go on matching them or not. */
#include "tui/invented/sheet.h"

#include "engine/io/endpoint/endpoint.h"
#include "engine/value/fields/field.h"
#include "tui/invented/branches.h"
#include "tui/invented/choosing.h"
#include "tui/invented/following.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

enum { NUMBER_COLUMNS = 1, MESSAGE_LINES = 2 };

typedef struct sheet {
    designer *app;
    checked_plan *checked; /* the mapping cannot change meanwhile, so its sources stay good */
    const mw_node *source;
    invented_rows *rows; /* that are on screen. Newer ones wait while a prompt is open */
    mw_arena arena;      /* of `table` */
    port_table table;
    MW_VEC(invented_rows *) earlier; /* for undo, in the scratch arena */
    wg_grid grid;
} sheet;

static const invented_source *entry_of(const sheet *self)
{
    return invented_rows_find(self->rows, self->source);
}

static const mw_port *port_at(const sheet *self, size_t column)
{
    return mw_endpoint_of(self->source)->ports.items[column - NUMBER_COLUMNS];
}

static void refresh(sheet *self)
{
    invented_rows_release(self->rows);
    self->rows = invented_rows_retain(self->app->invented);
    mw_arena_free(&self->arena);
    self->table = invented_rows_to_pin(&self->arena, entry_of(self), self->source);
}

/* Gives the plain spelling of the text, unless it returns why the port cannot hold it. */
static const char *read_cell(const sheet *self, mw_arena *arena, const mw_port *port, mw_str text, mw_str *cell)
{
    const char *type = mw_datatype_describe(arena, port->datatype);
    mw_value value, fitted;
    if (!mw_cell_read(arena, port, text, &value))
        return mw_printf(arena, "that is no %s%s", type,
                         mw_type_is_date(port->type) ? "; write it as in 2024-02-29" : "");
    mw_display_value plain = mw_display(arena, NULL, &value);
    mw_loss loss = MW_LOSS_NONE;
    mw_error error;
    if (!mw_is_null(&value) &&
        mw_field_read(&(mw_field){.datatype = port->datatype}, &self->checked->plan->environment.settings, plain.text,
                      arena, &fitted, NULL, &loss, &error) != MW_OK)
        return mw_strdup(arena, error.text);
    if (loss != MW_LOSS_NONE)
        return mw_printf(arena, "a %s cannot hold all of that", type);
    *cell = mw_cell_of(&plain);
    return NULL;
}

/* Its port's type has changed since the cell was kept. */
static bool is_unfit(const sheet *self, size_t row, size_t column)
{
    if (row >= entry_of(self)->by_hand.cells.rows.count || column < NUMBER_COLUMNS)
        return false;
    mw_str cell = self->table.cells.rows.items[row][column - NUMBER_COLUMNS];
    return cell.data && read_cell(self, &self->app->scratch, port_at(self, column), cell, &cell);
}

/* Drawing */

static wg_column column_at(void *context, size_t column)
{
    if (column < NUMBER_COLUMNS)
        return (wg_column){.title = "#", .right = true};
    const mw_port *port = port_at(context, column);
    return (wg_column){.title = port->name, .right = mw_type_is_numeric(port->type)};
}

static wg_cell cell_at(void *context, size_t row, size_t column)
{
    const sheet *self = context;
    bool is_kept = row < entry_of(self)->by_hand.cells.rows.count;
    if (column < NUMBER_COLUMNS)
        return (wg_cell){.text = scratch_text(self->app, "%s%zu", is_kept ? "*" : "", row + 1), .style = WG_FAINT};
    mw_str cell = self->table.cells.rows.items[row][column - NUMBER_COLUMNS];
    if (!cell.data)
        return (wg_cell){.text = "NULL", .style = WG_SPECIAL};
    if (is_unfit(self, row, column))
        return (wg_cell){.text = scratch_text(self->app, "! %.*s", MW_STR_ARG(cell)), .style = WG_WARNING};
    if (mw_str_equal(cell, mw_str_of("NULL")))
        return (wg_cell){.text = "'NULL'"};
    return (wg_cell){.type = WG_VALUE_CELL, .text = cell.data, .size = cell.size};
}

static wg_table table_of(sheet *self)
{
    return (wg_table){.rows = self->table.cells.rows.count,
                      .columns = NUMBER_COLUMNS + mw_endpoint_of(self->source)->ports.count,
                      .column = column_at,
                      .cell = cell_at,
                      .context = self,
                      .ruled = true,
                      .by_cell = true,
                      .frozen = NUMBER_COLUMNS};
}

/* The same source when it is the only one. */
static const mw_node *next_source(const sheet *self, bool back)
{
    const mw_plan *plan = self->checked->plan;
    size_t at = self->source->index, count = plan->nodes.count;
    do
        at = (at + (back ? count - 1 : 1)) % count;
    while (!node_is_invented(plan->nodes.items[at]));
    return plan->nodes.items[at];
}

static void draw_keys(const sheet *self, wg_rect area)
{
    const invented_source *entry = entry_of(self);
    const wg_button keys[] = {{"Edit", WG_ENTER},
                              {"NULL", 'n'},
                              {"Add", 'a'},
                              {"Delete", 'd'},
                              {self->earlier.count ? "Undo" : NULL, 'u'},
                              {entry->is_closed ? "Fill" : NULL, 'f'},
                              {entry->by_hand.cells.header.count ? "Reset" : NULL, 'r'},
                              {next_source(self, false) != self->source ? "Source" : NULL, WG_TAB},
                              {"Close", WG_ESCAPE}};
    int line = 0;
    wg_pen pen = wg_pen_at(area, line);
    for (const wg_button *key = keys; key < keys + MW_COUNT(keys); key++) {
        if (key->label && pen.x + wg_width(wg_name_of_key(key->key).text) + 1 + wg_width(key->label) > pen.right)
            pen = wg_pen_at(area, ++line);
        if (key->label)
            wg_put_hint(&pen, key->key, key->label);
    }
}

static const char *explain(const sheet *self)
{
    const invented_source *entry = entry_of(self);
    if (is_unfit(self, self->grid.rows.cursor, self->grid.column))
        return "Its port cannot hold this value now, so the preview has another in its place.";
    return scratch_text(self->app, "%s. %s", branches_summary(self->app),
                        entry->is_closed ? "Since a row was deleted, the search adds none; f lets it."
                        : entry->by_hand.cells.header.count
                            ? "Rows with * stay as they are, and the search adds what else is needed."
                            : "A change keeps all the other rows as they are.");
}

static void draw(void *context, wg_rect screen)
{
    enum { NARROW = 80, NARROW_KEY_LINES = 3 };
    sheet *self = context;
    designer *app = self->app;
    mw_arena_mark mark = mw_arena_here(&app->scratch);
    app->shell->update(app);
    app->shell->draw_header(app, wg_take_top(&screen, 1));
    bool is_narrow = screen.width < NARROW;
    draw_keys(self, wg_inset(wg_take_bottom(&screen, is_narrow ? NARROW_KEY_LINES : 1), 1, 0));
    wg_paragraph(wg_inset(wg_take_bottom(&screen, is_narrow ? 1 : MESSAGE_LINES), 1, 0),
                 app->message.size ? app->message_style : WG_FAINT,
                 app->message.size ? app->message.data : explain(self));
    wg_box(screen, WG_ACCENT);
    wg_title(screen, 0, WG_BOLD, scratch_text(app, "Rows of %s", self->source->name));
    wg_table table = table_of(self);
    if (table.rows)
        wg_grid_draw(&self->grid, &table, wg_inset(screen, 2, 1), true);
    else
        wg_paragraph(wg_inset(screen, 2, 1), WG_FAINT, "It has no rows. a adds one.");
    mw_arena_rewind(&app->scratch, mark);
}

/* Changing */

static void commit(sheet *self, invented_rows *changed)
{
    MW_PUSH(&self->app->scratch, &self->earlier, invented_rows_retain(self->rows));
    choosing_commit(self->app, changed);
}

/* Keeps `table`, which has been changed in place. */
static void keep_table(sheet *self, bool is_closed)
{
    invented_rows *borrowing = invented_rows_copy(self->rows);
    invented_source *entry = invented_rows_find(borrowing, self->source);
    MW_EACH (each, &borrowing->sources) {
        const mw_node *node = invented_node(each, self->checked->plan);
        if (node && each != entry && each->shown.cells.header.count)
            each->by_hand = invented_rows_to_pin(&self->arena, each, node);
    }
    entry->shown = entry->by_hand = self->table;
    entry->is_closed = is_closed;
    commit(self, invented_rows_copy(borrowing));
    invented_rows_release(borrowing);
}

static mw_str *cell_under_cursor(const sheet *self)
{
    return &self->table.cells.rows.items[self->grid.rows.cursor][self->grid.column - NUMBER_COLUMNS];
}

static const char *set_cell(void *context, const char *text)
{
    sheet *self = context;
    return read_cell(self, &self->arena, port_at(self, self->grid.column), mw_str_of(text), cell_under_cursor(self));
}

static void edit_cell(sheet *self)
{
    const mw_port *port = port_at(self, self->grid.column);
    wg_string answer = {0};
    wg_prompt prompt = {.title = mw_printf(&self->arena, "%s in row %zu", port->name, self->grid.rows.cursor + 1),
                        .help = mw_printf(&self->arena, "Its type is %s. For NULL, press n on the cell.",
                                          mw_datatype_describe(&self->arena, port->datatype)),
                        .initial = cell_under_cursor(self)->data,
                        .refuse = set_cell,
                        .context = self};
    if (wg_ask_text(&prompt, &answer))
        keep_table(self, entry_of(self)->is_closed);
    wg_string_free(&answer);
}

static void add_row(sheet *self)
{
    mw_test_table *cells = &self->table.cells;
    mw_str *row = MW_NEW_ARRAY(&self->arena, mw_str, cells->header.count);
    size_t place = cells->rows.count ? self->grid.rows.cursor + 1 : 0;
    if (place)
        memcpy(row, cells->rows.items[place - 1], cells->header.count * sizeof *row);
    MW_INSERT(&self->arena, &cells->rows, place, row);
    self->grid.rows.cursor = place;
    if (place)
        say(self->app, WG_PLAIN, "Row %zu is a copy of row %zu.", place + 1, place);
    keep_table(self, entry_of(self)->is_closed);
}

static void delete_row(sheet *self)
{
    mw_test_table *cells = &self->table.cells;
    size_t place = self->grid.rows.cursor;
    memmove(cells->rows.items + place, cells->rows.items + place + 1,
            (--cells->rows.count - place) * sizeof *cells->rows.items);
    keep_table(self, true);
}

static void give_back(sheet *self, bool keeps_rows)
{
    invented_rows *changed = invented_rows_copy(self->rows);
    invented_source *entry = invented_rows_find(changed, self->source);
    entry->is_closed = false;
    if (!keeps_rows)
        entry->by_hand = (port_table){0};
    say(self->app, WG_PLAIN, "%s",
        keeps_rows ? "The search adds what is needed again." : "All its rows are the search's again. u undoes that.");
    commit(self, changed);
}

static void handle(sheet *self, const wg_event *event)
{
    wg_key key = event->key;
    wg_table table = table_of(self);
    wg_grid_fit(&self->grid, &table);
    wg_string_set(&self->app->message, "");
    if (table.rows && (key == WG_ENTER || wg_grid_clicked_cursor(&self->grid, event))) {
        edit_cell(self);
    } else if (table.rows && key == 'n') {
        *cell_under_cursor(self) = (mw_str){0};
        keep_table(self, entry_of(self)->is_closed);
    } else if (table.rows && (key == 'd' || key == WG_DELETE)) {
        delete_row(self);
    } else if (key == 'a' || key == WG_INSERT) {
        add_row(self);
    } else if ((key == 'f' && entry_of(self)->is_closed) ||
               (key == 'r' && entry_of(self)->by_hand.cells.header.count)) {
        give_back(self, key == 'f');
    } else if (key == 'u' && self->earlier.count) {
        choosing_commit(self->app, self->earlier.items[--self->earlier.count]);
    } else if (key == WG_TAB || key == WG_BACKTAB) {
        self->source = next_source(self, key == WG_BACKTAB);
        wg_grid_free(&self->grid);
    } else {
        wg_grid_handle(&self->grid, event);
    }
}

void sheet_open(designer *app, const mw_node *source)
{
    sheet self = {.app = app, .checked = checked_retain(app->current), .source = source};
    wg_layer layer = {.draw = draw, .context = &self, .opaque = true};
    wg_push_layer(&layer);
    for (refresh(&self);; refresh(&self)) {
        wg_event event = wg_next_event();
        if (wg_cancels(&event) || event.key == 'q')
            break;
        if (event.type != WG_WAKE && event.type != WG_NOTHING)
            handle(&self, &event);
        plan_collect(app);
        following_collect(app);
    }
    wg_pop_layer();
    wg_string_set(&app->message, "");
    MW_EACH (rows, &self.earlier)
        invented_rows_release(*rows);
    invented_rows_release(self.rows);
    checked_release(self.checked);
    wg_grid_free(&self.grid);
    mw_arena_free(&self.arena);
}
