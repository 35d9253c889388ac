#include "tui/shell/screen.h"

#include "tui/shell/header.h"
#include "tui/shell/panes.h"
#include "tui/sources/question.h"
#include "tui/workspace/shell_calls.h"

enum {
    FRAME_LINES = PANE_COUNT + 1,
    MESSAGE_LINES_MAX = 4,
    DIAGRAM_LINES_MIN = 2,
    STACKED_HEIGHT_MIN = 13,
};

const wg_scope *screen_scopes(designer *app)
{
    wg_scope scopes[] = {
        {pane_of(app->focus)->name, pane_of(app->focus)->actions}, {"Anywhere", app->screen->global_actions}, {0}};
    return memcpy(mw_alloc(&app->scratch, sizeof scopes), scopes, sizeof scopes);
}

/* A long message takes its lines from the last pane alone. */
static void place_panes(designer *app, wg_rect box, int message_lines)
{
    int room = box.height + message_lines - 1 - FRAME_LINES;
    int diagram = pane_of(PANE_DIAGRAM)->lines_wanted(app), tabs = pane_of(PANE_TABS)->lines_wanted(app);
    diagram = MW_MAX(MW_MIN(diagram, (room + 1) / 3), DIAGRAM_LINES_MIN);
    tabs = MW_MIN(tabs, (room - diagram) / 2);
    int lines[PANE_COUNT] = {[PANE_DIAGRAM] = diagram, [PANE_TABS] = tabs, [PANE_PREVIEW] = box.height};
    bool alone = app->screen->zoomed || box.height < STACKED_HEIGHT_MIN;
    wg_rect rest = box;
    rest.height--;
    for (pane_id id = 0; id < PANE_COUNT; id++)
        app->panes[id]->area = wg_take_top(&rest, !alone ? lines[id] + 1 : id == app->focus ? box.height : 0);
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
    wg_draw_footer(wg_inset(wg_take_bottom(&screen, 1), 1, 0), screen_scopes(app), app);

    wg_style style = WG_PLAIN;
    const char *message = current_message(app, &style);
    int lines = wg_paragraph_height(message, screen.width - 2);
    lines = MW_MAX(MW_MIN(lines, MESSAGE_LINES_MAX), 1);
    wg_paragraph(wg_inset(wg_take_bottom(&screen, lines), 1, 0), style, message);

    place_panes(app, screen, lines);
    wg_box(screen, WG_FAINT);
    for (pane_id id = 0; id < PANE_COUNT; id++) {
        wg_rect box = app->panes[id]->area;
        if (!box.height)
            continue;
        box.height++;
        if (box.y > screen.y)
            wg_divide(box, 0, WG_FAINT);
        pane_of(id)->draw(app, box, id == app->focus);
    }
    mw_arena_rewind(&app->scratch, mark);
}
