/* A cursor in a scrolling list, and a table that asks only for the cells in view. */
#include "widgets/grid.h"

#include <stdlib.h>
#include <string.h>

enum { WHEEL_LINES = 3, GUTTER = 2, PLAIN_GAP = 2, RULED_GAP = 3, WIDEST = 32, NARROWEST_STRETCH = 8, EMPTY_WIDTH = 2 };

void wg_list_fit(wg_list *list, size_t count, int height)
{
    size_t lines = (size_t)WG_MAX(height, 1);
    list->count = count;
    list->height = height;
    list->cursor = WG_MIN(list->cursor, count ? count - 1 : 0);
    list->top = WG_MIN(list->top, WG_MIN(list->cursor, count > lines ? count - lines : 0));
    if (list->cursor >= list->top + lines)
        list->top = list->cursor - lines + 1;
}

wg_key wg_arrow_for(wg_key key)
{
    static const wg_key arrows['z'] = {
        ['j'] = WG_DOWN, ['k'] = WG_UP, ['h'] = WG_LEFT, ['l'] = WG_RIGHT, ['g'] = WG_HOME, ['G'] = WG_END};
    return (size_t)key < WG_COUNT(arrows) && arrows[key] ? arrows[key] : key;
}

bool wg_list_handle(wg_list *list, const wg_event *event, bool letters)
{
    size_t page = (size_t)WG_MAX(list->height, 1), step = event->type == WG_WHEEL ? WHEEL_LINES : 1;
    switch (letters ? wg_arrow_for(event->key) : event->key) {
    case WG_UP:
        list->cursor -= WG_MIN(step, list->cursor);
        break;
    case WG_DOWN:
        list->cursor += step;
        break;
    case WG_PAGE_UP:
        list->cursor -= WG_MIN(page, list->cursor);
        list->top -= WG_MIN(page, list->top);
        break;
    case WG_PAGE_DOWN:
        list->cursor += page;
        list->top += page;
        break;
    case WG_HOME:
        list->cursor = 0;
        break;
    case WG_END:
        list->cursor = list->count;
        break;
    default:
        return false;
    }
    wg_list_fit(list, list->count, list->height);
    return true;
}

void wg_grid_remeasure(wg_grid *grid)
{
    if (grid->widths)
        memset(grid->widths, 0, grid->column_count * sizeof *grid->widths);
}

void wg_grid_fit(wg_grid *grid, const wg_table *table)
{
    if (!grid->widths || grid->column_count != table->columns) {
        grid->widths = wg_realloc(grid->widths, table->columns * sizeof *grid->widths);
        grid->column_count = table->columns;
        wg_grid_remeasure(grid);
    }
    wg_list_fit(&grid->rows, table->rows, grid->rows.height);
    grid->first_column = table->frozen;
    grid->column = table->by_cell ? WG_MIN(grid->column, table->columns ? table->columns - 1 : 0) : 0;
    grid->column = WG_MAX(grid->column, table->frozen);
    grid->left = WG_MAX(WG_MIN(grid->left, grid->column), table->frozen);
}

static int cell_width(const wg_cell *cell, int limit)
{
    if (cell->type == WG_VALUE_CELL)
        return cell->size ? wg_measure(cell->text, cell->size, WG_DATA, limit) : EMPTY_WIDTH;
    return cell->text ? wg_measure(cell->text, strlen(cell->text), WG_PROSE, limit) : 0;
}

static size_t end_of_view(const wg_grid *grid)
{
    return WG_MIN(grid->rows.count, grid->rows.top + (size_t)WG_MAX(grid->rows.height, 0));
}

static int measure(wg_grid *grid, const wg_table *table, size_t index)
{
    wg_column column = table->column(table->context, index);
    int width = column.title && !table->headless ? wg_width(column.title) : 0;
    for (size_t row = grid->rows.top; !column.width && !column.stretch && row < end_of_view(grid); row++) {
        wg_cell cell = table->cell(table->context, row, index);
        int needed = cell_width(&cell, WIDEST);
        width = WG_MAX(width, needed);
    }
    if (column.width || column.stretch)
        grid->widths[index] = column.stretch ? NARROWEST_STRETCH : column.width;
    else
        grid->widths[index] = WG_MIN(WG_MAX(grid->widths[index], width), WIDEST);
    return grid->widths[index];
}

static size_t next_column(const wg_grid *grid, size_t column)
{
    return column + 1 == grid->first_column ? grid->left : column + 1;
}

static size_t first_shown(const wg_grid *grid)
{
    return grid->first_column ? 0 : grid->left;
}

/* Brings back columns from the left while there is room for them after the last, as when the table has shrunk. */
static void fill_from_left(wg_grid *grid, const wg_table *table, int room, int gap)
{
    for (size_t column = grid->left; grid->left > table->frozen && column < table->columns && room > 0; column++)
        room -= measure(grid, table, column) + gap;
    while (grid->left > table->frozen && (room -= measure(grid, table, grid->left - 1) + gap) >= 0)
        grid->left--;
}

/* Scrolls sideways to the cursor, measures what is then in view, and gives the spare room to the stretching column. */
static void lay_out(wg_grid *grid, const wg_table *table, int width, int gap)
{
    int room = width + gap;
    for (size_t column = 0; column < table->frozen; column++)
        room -= measure(grid, table, column) + gap;
    int left_over = room;
    for (size_t column = grid->column + 1; grid->column < table->columns && column-- > grid->left;) {
        left_over -= measure(grid, table, column) + gap;
        if (left_over < 0)
            grid->left = WG_MIN(column + 1, grid->column);
    }
    fill_from_left(grid, table, room, gap);
    int *stretching = NULL;
    for (size_t column = grid->left; column < table->columns && room > gap; column++) {
        int measured = measure(grid, table, column);
        room -= measured ? measured + gap : 0;
        grid->last_shown = column;
        wg_column described = table->column(table->context, column);
        if (described.stretch || (!stretching && measured == WIDEST && !described.right))
            stretching = &grid->widths[column];
    }
    if (stretching && room > 0)
        *stretching += room;
}

static void put_cell(wg_pen *pen, const wg_cell *cell, int width, bool right)
{
    int end = pen->x + width;
    wg_pen inside = *pen;
    inside.right = WG_MIN(pen->right, end);
    if (right && cell->type != WG_BAR_CELL)
        wg_pad_to(&inside, inside.right - cell_width(cell, width));
    if (cell->type == WG_BAR_CELL)
        wg_put_bar(&inside, cell->share, width);
    else if (cell->type == WG_VALUE_CELL)
        wg_put_value(&inside, cell->style, cell->text, cell->size);
    else if (cell->styles)
        wg_put_styled(&inside, cell->text, strlen(cell->text), cell->styles);
    else if (cell->text)
        wg_put(&inside, cell->style, cell->text);
    wg_pad_to(&inside, end);
    pen->x = end;
}

/* `row` is SIZE_MAX for the titles. */
static void draw_row(const wg_grid *grid, const wg_table *table, wg_pen pen, size_t row, bool focused)
{
    bool is_title = row == SIZE_MAX, current = row == grid->rows.cursor && !table->quiet;
    wg_style band = current && focused && !table->by_cell ? WG_REVERSE : 0;
    if (!is_title)
        wg_add_spot((wg_rect){pen.x, pen.y, pen.right - pen.x, 1},
                    (wg_spot){.owner = grid, .row = row, .column = grid->column});
    wg_put(&pen, focused ? WG_ACCENT : WG_FAINT, current ? "▸" : is_title && grid->left > table->frozen ? "‹" : " ");
    wg_put(&pen, WG_WARNING, !is_title && table->marked && table->marked(table->context, row) ? "●" : " ");
    for (size_t index = first_shown(grid); index < table->columns && pen.x < pen.right;
         index = next_column(grid, index)) {
        int width = grid->widths[index];
        if (!width)
            continue;
        wg_column column = table->column(table->context, index);
        bool in_column = table->by_cell && focused && index == grid->column;
        wg_cell cell = is_title ? (wg_cell){.text = column.title, .style = WG_BOLD | (in_column ? WG_ACCENT : WG_PLAIN)}
                                : table->cell(table->context, row, index);
        if (!is_title && table->by_cell && index >= table->frozen)
            wg_add_spot((wg_rect){pen.x, pen.y, WG_MIN(width, pen.right - pen.x), 1},
                        (wg_spot){.owner = grid, .row = row, .column = index});
        band = cell.type == WG_BAR_CELL ? 0 : band;
        pen.flags = current && in_column ? WG_REVERSE : band;
        put_cell(&pen, &cell, width, column.right);
        pen.flags = band;
        if (index + 1 < table->columns && pen.right - pen.x > PLAIN_GAP)
            wg_put(&pen, WG_PLAIN, table->ruled ? " │ " : "  "); /* a colour would double the bytes of a row */
        else
            break;
    }
}

void wg_grid_draw(wg_grid *grid, const wg_table *table, wg_rect area, bool focused)
{
    wg_rect titles = wg_take_top(&area, !table->headless);
    grid->rows.height = area.height;
    wg_grid_fit(grid, table);
    lay_out(grid, table, area.width - GUTTER, table->ruled ? RULED_GAP : PLAIN_GAP);
    draw_row(grid, table, wg_pen_at(titles, 0), SIZE_MAX, focused);
    for (size_t row = grid->rows.top; row < end_of_view(grid); row++)
        draw_row(grid, table, wg_pen_at(area, (int)(row - grid->rows.top)), row, focused);
    if (grid->last_shown + 1 < table->columns) {
        wg_pen pen = wg_pen_at((wg_rect){titles.x + titles.width, titles.y, 1, titles.height}, 0);
        wg_put(&pen, WG_ACCENT, "›");
    }
    area.width++;
    wg_scrollbar(area, grid->rows.top, table->rows);
}

bool wg_grid_clicked_cursor(const wg_grid *grid, const wg_event *event)
{
    return event->type == WG_CLICK && event->spot.owner == grid && event->spot.row == grid->rows.cursor &&
           event->spot.column == grid->column;
}

bool wg_grid_handle(wg_grid *grid, const wg_event *event)
{
    size_t last = grid->column_count ? grid->column_count - 1 : 0;
    wg_key key = wg_arrow_for(event->key);
    if (event->type == WG_CLICK && event->spot.owner == grid) {
        grid->rows.cursor = event->spot.row;
        grid->column = event->spot.column;
    } else if (key == WG_LEFT) {
        grid->column -= grid->column > grid->first_column;
    } else if (key == WG_RIGHT) {
        grid->column += grid->column < last;
    } else if (key == '0' || key == '$') {
        grid->column = key == '0' ? grid->first_column : last;
    } else {
        return wg_list_handle(&grid->rows, event, true);
    }
    return true;
}

void wg_grid_free(wg_grid *grid)
{
    free(grid->widths);
    *grid = (wg_grid){0};
}
