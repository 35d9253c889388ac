#include "tui/shell/screen.h"

#include "tui/files/saving.h"
#include "tui/invented/keeping.h"
#include "tui/shell/header.h"
#include "tui/shell/panes.h"
#include "tui/sources/question.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/unread_source.h"

enum {
    FRAME_LINES = PANE_COUNT + 1,
    MESSAGE_LINES_MAX = 4,
    DIAGRAM_LINES_MIN = 2,
    STACKED_HEIGHT_MIN = 13,
    MAP_HINT_LINES_MAX = 2,
    TABS_WIDTH_MIN = 78,
    SIDE_BY_SIDE_FROM = 150,
};

const wg_scope *screen_scopes(designer *app)
{
    wg_scope scopes[] = {
        {pane_of(app->focus)->name, pane_of(app->focus)->actions}, {"Anywhere", app->screen->global_actions}, {0}};
    return memcpy(mw_alloc(&app->scratch, sizeof scopes), scopes, sizeof scopes);
}

/* The key that gives rows to a mapping with none comes first, so that no key bar is too short for it. */
static void draw_key_bar(designer *app, wg_rect line)
{
    wg_pen pen = wg_pen_at(line, 0);
    if (invention_is_offered(app))
        wg_put_hint(&pen, 'N', "Invent");
    else if (keeping_applies(app))
        wg_put_hint(&pen, 'N', "Rows");
    wg_take_left(&line, pen.x - line.x);
    wg_draw_footer(line, screen_scopes(app), saving_is_due(app) ? 's' : 0, app);
}

static bool fills_screen(designer *app)
{
    return app->screen->zoomed || app->panes[app->focus]->wants_screen;
}

/* The diagram is wide by nature, so it keeps the whole width; the tabs and the preview share the frame between them. */
static void place_side_by_side(designer *app, wg_rect rest, int room)
{
    int diagram = MW_MAX(MW_MIN(pane_of(PANE_DIAGRAM)->lines_wanted(app), room / 2), DIAGRAM_LINES_MIN);
    app->panes[PANE_DIAGRAM]->area = wg_take_top(&rest, diagram + 1);
    app->panes[PANE_TABS]->area = wg_take_left(&rest, MW_MAX(TABS_WIDTH_MIN, rest.width * 9 / 20));
    app->panes[PANE_TABS]->area.width++;
    app->panes[PANE_PREVIEW]->area = rest;
}

/* A long message takes its lines from the bottom panes alone. */
static void place_panes(designer *app, wg_rect box, int message_lines)
{
    int room = box.height + message_lines - 1 - FRAME_LINES;
    bool alone = fills_screen(app) || box.height < STACKED_HEIGHT_MIN;
    wg_rect rest = box;
    rest.height--;
    if (alone) {
        for (pane_id id = 0; id < PANE_COUNT; id++)
            app->panes[id]->area = id == app->focus ? rest : (wg_rect){0};
    } else if (box.width >= SIDE_BY_SIDE_FROM) {
        place_side_by_side(app, rest, room);
    } else {
        int diagram = MW_MAX(MW_MIN(pane_of(PANE_DIAGRAM)->lines_wanted(app), (room + 1) / 3), DIAGRAM_LINES_MIN);
        int tabs = MW_MIN(pane_of(PANE_TABS)->lines_wanted(app), (room - diagram) / 2);
        app->panes[PANE_DIAGRAM]->area = wg_take_top(&rest, diagram + 1);
        app->panes[PANE_TABS]->area = wg_take_top(&rest, tabs + 1);
        app->panes[PANE_PREVIEW]->area = rest;
    }
}

static void draw_frame(designer *app, wg_rect screen)
{
    wg_box(screen, WG_FAINT);
    for (pane_id id = 0; id < PANE_COUNT; id++) {
        wg_rect area = app->panes[id]->area;
        if (area.height && area.x == screen.x && area.y > screen.y)
            wg_divide(screen, area.y - screen.y, WG_FAINT);
        area.height++;
        for (int line = 0; area.x > screen.x && line < area.height; line++) {
            wg_pen pen = wg_pen_at(area, line);
            wg_put(&pen, WG_FAINT, line == 0 ? "┬" : line == area.height - 1 ? "┴" : "│");
        }
    }
}

static const char *current_message(designer *app, wg_style *style)
{
    *style = app->message_style;
    if (app->message.size)
        return app->message.data;
    *style = WG_FAINT;
    const char *explained = pane_of(app->focus)->explain(app, style);
    /* A file that cannot be read matters more than a hint, though not while properties are being set. */
    bool is_hint = *style == WG_FAINT && !(app->focus == PANE_TABS && app->tab == MW_TAB_PROPERTIES);
    reading_question question = is_hint ? reading_ask(app) : (reading_question){0};
    if (!question.text || question.doubt)
        return explained ? explained : "";
    *style = question.style;
    return reading_describe(app, &question);
}

void screen_draw(void *context, wg_rect screen)
{
    designer *app = context;
    mw_arena_mark mark = mw_arena_here(&app->scratch);
    app->shell->update(app);
    header_draw(app, wg_take_top(&screen, 1));
    draw_key_bar(app, wg_inset(wg_take_bottom(&screen, 1), 1, 0));

    wg_style style = WG_PLAIN;
    const char *message = current_message(app, &style);
    int lines = wg_paragraph_height(message, screen.width - 2);
    bool shows_map = app->focus == PANE_DIAGRAM && fills_screen(app) && !app->message.size; /* it needs the lines */
    lines = MW_MAX(MW_MIN(lines, shows_map ? MAP_HINT_LINES_MAX : MESSAGE_LINES_MAX), 1);
    wg_paragraph(wg_inset(wg_take_bottom(&screen, lines), 1, 0), style, message);

    place_panes(app, screen, lines);
    draw_frame(app, screen);
    for (pane_id id = 0; id < PANE_COUNT; id++) {
        wg_rect box = app->panes[id]->area;
        if (!box.height)
            continue;
        box.height++;
        pane_of(id)->draw(app, box, id == app->focus);
    }
    mw_arena_rewind(&app->scratch, mark);
}
