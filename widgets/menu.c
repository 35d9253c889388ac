/* The dialog that chooses one of a list, or marks several. Typing narrows the list. */
#include "widgets/action.h"
#include "widgets/dialog.h"
#include "widgets/editor.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

#include <stdlib.h>
#include <string.h>

enum { LABEL, NOTE, DETAIL, COLUMN_COUNT };
enum {
    NARROWEST = 52,
    TEXT_WIDTH_MAX = 1000,
    BAR_WIDTH = 16,
    TRIMMINGS = 6,
    NOTE_WIDTH_MAX = 32,
    DETAIL_LINES_MAX = 6,
    FRAME = 4
};
enum { BY_START, BY_LABEL, BY_DETAIL, RANK_COUNT };

typedef struct chooser {
    wg_menu *menu;
    size_t *shown, shown_count;
    wg_grid grid;
    wg_editor filter;
    bool filtering, has_details;
    int widths[COLUMN_COUNT]; /* that the longest texts need */
    int width, label_width;   /* that all of them need; that the labels get on this screen */
    unsigned last_mark;
} chooser;

static int rank_of(const wg_choice *choice, const char *filter)
{
    return wg_starts_with(choice->label, filter)                   ? BY_START
           : wg_contains(choice->label, filter)                    ? BY_LABEL
           : choice->detail && wg_contains(choice->detail, filter) ? BY_DETAIL
                                                                   : RANK_COUNT;
}

static void narrow(chooser *state)
{
    state->shown_count = 0;
    for (int rank = BY_START; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < state->menu->count; i++)
            if (rank_of(&state->menu->choices[i], wg_editor_text(&state->filter)) == rank)
                state->shown[state->shown_count++] = i;
    state->grid.rows.cursor = 0;
    state->grid.rows.count = state->shown_count;
}

static wg_choice *choice_at(const chooser *state, size_t row)
{
    return &state->menu->choices[state->shown[row]];
}

static wg_column column_of(void *context, size_t column)
{
    const chooser *state = context;
    return (wg_column){.right = column == NOTE,
                       .stretch = column == (state->has_details ? DETAIL : LABEL),
                       .width = column == LABEL                       ? state->label_width
                                : column == NOTE || state->menu->bars ? state->widths[column]
                                                                      : 0};
}

static wg_cell cell_of(void *context, size_t row, size_t column)
{
    const chooser *state = context;
    const wg_choice *choice = choice_at(state, row);
    if (column == LABEL)
        return (wg_cell){.type = choice->is_value ? WG_VALUE_CELL : WG_TEXT_CELL,
                         .text = choice->label,
                         .size = strlen(choice->label),
                         .style = choice->style};
    if (column == NOTE)
        return (wg_cell){.text = choice->note};
    return state->menu->bars ? (wg_cell){.type = WG_BAR_CELL, .share = choice->share}
                             : (wg_cell){.text = choice->detail, .style = WG_FAINT};
}

static bool is_marked(void *context, size_t row)
{
    return choice_at(context, row)->mark;
}

static void draw_filter(chooser *state, wg_rect line)
{
    wg_pen pen = wg_pen_at(wg_take_left(&line, 2), 0);
    wg_put(&pen, WG_ACCENT, state->menu->marks ? "/" : "›");
    wg_editor_draw(&state->filter, line, NULL, state->filtering);
    pen = wg_pen_at(line, 0);
    if (!state->filter.text.size)
        wg_put(&pen, WG_FAINT, state->filtering ? "type to narrow the list" : "narrows the list");
}

/* Under the list: the menu's help or, where details are cut short, the current one in full. */
static const char *note_of(const chooser *state, int width, int *lines)
{
    const char *help = state->menu->help;
    int room = width - state->label_width - state->widths[NOTE] - TRIMMINGS;
    bool cuts = !help && state->has_details && state->widths[DETAIL] > room;
    *lines = help   ? wg_paragraph_height(help, width)
             : cuts ? WG_MIN(1 + state->widths[DETAIL] / width, DETAIL_LINES_MAX)
                    : 0;
    const char *detail = cuts && state->shown_count ? choice_at(state, state->grid.rows.cursor)->detail : NULL;
    return detail && wg_width(detail) > room ? detail : help;
}

static void draw(void *context, wg_rect screen)
{
    chooser *state = context;
    const wg_menu *menu = state->menu;
    int width = WG_MIN(state->width, screen.width - FRAME);
    int shared = width - state->widths[NOTE] - TRIMMINGS; /* of which details may take half from the labels */
    state->label_width = WG_MAX(WG_MIN(state->widths[LABEL], WG_MAX(shared - state->widths[DETAIL], shared / 2)), 1);
    int help_lines = 0;
    const char *help = note_of(state, width, &help_lines);
    int rows = (int)WG_MAX(WG_MIN(menu->count, (size_t)screen.height), 1);
    wg_rect inside = wg_dialog_frame(screen, menu->title, width, 1 + rows + help_lines);

    wg_pen hints = wg_dialog_hints(inside);
    if (menu->marks) {
        wg_put_hint(&hints, state->filtering ? WG_TAB : ' ', "Mark");
        if (!state->filtering)
            wg_put_hint(&hints, '*', "All");
    }
    wg_put_hint(&hints, WG_ENTER, menu->accept ? menu->accept : "Choose");
    wg_put_hint(&hints, WG_ESCAPE, "Cancel");

    draw_filter(state, wg_take_top(&inside, 1));
    wg_paragraph(wg_take_bottom(&inside, help_lines), WG_FAINT, help ? help : "");
    wg_table table = {.rows = state->shown_count,
                      .columns = COLUMN_COUNT,
                      .column = column_of,
                      .cell = cell_of,
                      .marked = is_marked,
                      .context = state,
                      .headless = true};
    wg_grid_draw(&state->grid, &table, inside, true);
    if (!state->shown_count)
        wg_paragraph(inside, WG_FAINT,
                     wg_editor_refusal(&state->filter)        ? wg_editor_refusal(&state->filter)
                     : menu->typed && state->filter.text.size ? "  Enter takes it as typed."
                     : menu->count                            ? "  Nothing matches."
                                                              : "  There is nothing to choose.");
}

static void mark(chooser *state, size_t row, bool marked)
{
    wg_choice *choice = choice_at(state, row);
    choice->mark = !marked ? 0 : choice->mark ? choice->mark : ++state->last_mark;
}

static void mark_all(chooser *state)
{
    bool all = true;
    for (size_t row = 0; row < state->shown_count; row++)
        all = all && is_marked(state, row);
    for (size_t row = 0; row < state->shown_count; row++)
        mark(state, row, !all);
}

static void mark_current(chooser *state)
{
    size_t row = state->grid.rows.cursor, index = state->shown[row];
    mark(state, row, !is_marked(state, row));
    state->grid.rows.cursor = WG_MIN(row + 1, state->shown_count - 1);
    if (state->filtering) { /* back to the whole list, ready to look for the next */
        state->filtering = false;
        wg_editor_set(&state->filter, "");
        narrow(state);
        state->grid.rows.cursor = index;
    }
}

/* True when the event makes the choice. */
static bool chooses(chooser *state, const wg_event *event)
{
    bool marks = state->menu->marks, any = state->shown_count > 0;
    unsigned revision = state->filter.revision;
    if (event->type == WG_CLICK && event->spot.owner == &state->grid) {
        state->grid.rows.cursor = event->spot.row;
        if (marks)
            mark_current(state);
        return !marks;
    }
    if (event->key == WG_ENTER)
        return any || (state->menu->typed && state->filter.text.size && !wg_editor_refusal(&state->filter));
    if (marks && any && (event->key == WG_TAB || (event->key == ' ' && !state->filtering)))
        mark_current(state);
    else if (!state->filtering && event->key == '*')
        mark_all(state);
    else if (!state->filtering && event->key == '/')
        state->filtering = true;
    else if (!wg_list_handle(&state->grid.rows, event, !state->filtering) && state->filtering)
        wg_editor_handle(&state->filter, event);
    if (state->filter.text.size ? revision != state->filter.revision : state->shown_count != state->menu->count)
        narrow(state);
    return false;
}

static void size_up(chooser *state)
{
    int *widths = state->widths;
    widths[LABEL] = (int)strlen("''"); /* how an empty value is shown */
    widths[NOTE] = 0;
    widths[DETAIL] = state->menu->bars ? BAR_WIDTH : 0;
    for (size_t i = 0; i < state->menu->count; i++) {
        const wg_choice *choice = &state->menu->choices[i];
        const char *texts[COLUMN_COUNT] = {[LABEL] = choice->label, [NOTE] = choice->note, [DETAIL] = choice->detail};
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            wg_reading reading = column == LABEL && choice->is_value ? WG_DATA : WG_PROSE;
            int width = texts[column] ? wg_measure(texts[column], strlen(texts[column]), reading, TEXT_WIDTH_MAX) : 0;
            widths[column] = WG_MAX(widths[column], width);
        }
        state->has_details |= choice->detail != NULL;
        state->last_mark = WG_MAX(state->last_mark, choice->mark);
    }
    widths[NOTE] = WG_MIN(widths[NOTE], NOTE_WIDTH_MAX);
    state->width = WG_MAX(widths[LABEL] + widths[NOTE] + widths[DETAIL] + TRIMMINGS, NARROWEST);
}

static void take_choices(chooser *state)
{
    state->shown = wg_realloc(state->shown, state->menu->count * sizeof *state->shown);
    size_up(state);
    narrow(state);
    for (size_t row = 0; row < state->shown_count; row++)
        if (state->shown[row] == state->menu->cursor)
            state->grid.rows.cursor = row;
}

static void wake(void *context)
{
    chooser *state = context;
    wg_menu *menu = state->menu;
    menu->cursor = state->shown_count ? state->shown[state->grid.rows.cursor] : 0;
    if (menu->refresh && menu->refresh(menu, menu->context))
        take_choices(state);
}

bool wg_choose(wg_menu *menu)
{
    chooser state = {.menu = menu, .filtering = !menu->marks};
    take_choices(&state);
    wg_layer layer = {.draw = draw, .wake = wake, .context = &state};
    wg_push_layer(&layer);
    wg_event event;
    do
        event = wg_next_event();
    while (!wg_cancels(&event) && !chooses(&state, &event));
    wg_pop_layer();
    if (!wg_cancels(&event))
        menu->cursor = state.shown_count ? state.shown[state.grid.rows.cursor] : menu->count;
    if (menu->typed)
        wg_string_set(menu->typed, wg_editor_text(&state.filter));
    free(state.shown);
    wg_grid_free(&state.grid);
    wg_editor_free(&state.filter);
    return !wg_cancels(&event);
}

const wg_choice *wg_next_marked(const wg_menu *menu, const wg_choice *after)
{
    const wg_choice *next = NULL;
    for (const wg_choice *choice = menu->choices; choice < menu->choices + menu->count; choice++)
        if (choice->mark > (after ? after->mark : 0) && (!next || choice->mark < next->mark))
            next = choice;
    return next;
}
