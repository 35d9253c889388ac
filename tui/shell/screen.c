/* The main screen: the top line, three panes, a message and the key bar; and the loop that drives them. */
#include "tui/commands/running.h"
#include "tui/files/recovery.h"
#include "tui/preview/preview.h"
#include "tui/sources/question.h"
#include "tui/sources/widening.h"
#include "tui/workspace/analysis.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/pane.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/unseen_values.h"

#include "engine/base/file.h"
#include "tui/sources/sources.h"
#include "widgets/layer.h"

enum {
    FRAME_LINES = PANE_COUNT + 1,
    MESSAGE_LINES_MAX = 4,
    DIAGRAM_LINES_MIN = 2,
    TAB_LINES_MIN = 8,
    STACKED_HEIGHT_MIN = 13,
};

const pane *pane_of(pane_id id)
{
    static const pane *const panes[PANE_COUNT] = {
        [PANE_DIAGRAM] = &diagram_pane, [PANE_TABS] = &tabs_pane, [PANE_PREVIEW] = &preview_pane};
    return panes[id];
}

wg_style pane_title_style(bool focused)
{
    return focused ? WG_REVERSE | WG_BOLD : WG_BOLD;
}

const wg_scope *screen_scopes(designer *app)
{
    wg_scope scopes[] = {{pane_of(app->focus)->name, pane_of(app->focus)->actions}, {"Anywhere", global_actions}, {0}};
    return memcpy(mw_alloc(&app->scratch, sizeof scopes), scopes, sizeof scopes);
}

void screen_update(designer *app)
{
    preview_update(app);
    counts_update(app);
    unseen_update(app);
    table_checks_update(app);
}

void screen_draw_header(designer *app, wg_rect line)
{
    const mw_diags *diags = problems_all(app);
    const char *verdict = diags->errors     ? scratch_text(app, "✗ %s", plural_text(app, diags->errors, "error"))
                          : diags->warnings ? scratch_text(app, "! %s", plural_text(app, diags->warnings, "warning"))
                                            : "✓ valid";
    const char *rows = app->run ? running_describe(app) : counts_describe(app);
    const survey *best = counts_best(app);
    const char *rejected = best && best->report && best->report->rejected
                               ? scratch_text(app, " · %s rejected", count_text(app, best->report->rejected))
                               : "";
    wg_pen pen = wg_pen_at(wg_inset(line, 1, 0), 0), name = pen;
    pen.x = MW_MAX(pen.right - wg_width(scratch_text(app, "%s · %s%s", verdict, rows, rejected)), line.width / 4);
    name.right = pen.x - (int)strlen(" * ");
    wg_put(&name, WG_BOLD, mw_path_base(designer_document(app)->path));
    name.right = pen.x;
    wg_put(&name, WG_WARNING | WG_BOLD, mw_undo_is_modified(app->history) || !app->file.exists ? " *" : "");
    wg_put_key(&pen, diags->errors ? WG_BAD : diags->warnings ? WG_WARNING : WG_GOOD, verdict, 'v');
    wg_put(&pen, WG_FAINT, " · ");
    wg_put(&pen, WG_PLAIN, rows);
    wg_put_key(&pen, WG_WARNING, rejected, 'x');
}

/* The same for every node, so that the panes stand still while the selection moves. */
static int tab_lines_wanted(const designer *app)
{
    size_t most = TAB_LINES_MIN;
    MW_EACH (node, &designer_plan(app)->nodes) {
        most = MW_MAX(most, (*node)->outputs.count);
        MW_EACH (output, &(*node)->outputs)
            most = MW_MAX(most, (*output)->ports.count);
    }
    return (int)most + 1;
}

/* A long message takes its lines from the last pane alone. */
static void place_panes(designer *app, wg_rect box, int message_lines)
{
    int room = box.height + message_lines - 1 - FRAME_LINES;
    int diagram = diagram_height(app), tabs = tab_lines_wanted(app);
    diagram = MW_MAX(MW_MIN(diagram, (room + 1) / 3), DIAGRAM_LINES_MIN);
    tabs = MW_MIN(tabs, (room - diagram) / 2);
    int lines[PANE_COUNT] = {[PANE_DIAGRAM] = diagram, [PANE_TABS] = tabs, [PANE_PREVIEW] = box.height};
    bool alone = app->zoomed || box.height < STACKED_HEIGHT_MIN;
    wg_rect rest = box;
    rest.height--;
    for (pane_id id = 0; id < PANE_COUNT; id++)
        app->pane_areas[id] = wg_take_top(&rest, !alone ? lines[id] + 1 : id == app->focus ? box.height : 0);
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

static void draw(void *context, wg_rect screen)
{
    designer *app = context;
    mw_arena_mark mark = mw_arena_here(&app->scratch);
    screen_update(app);
    screen_draw_header(app, wg_take_top(&screen, 1));
    wg_draw_footer(wg_inset(wg_take_bottom(&screen, 1), 1, 0), screen_scopes(app), app);

    wg_style style = WG_PLAIN;
    const char *message = current_message(app, &style);
    int lines = wg_paragraph_height(message, screen.width - 2);
    lines = MW_MAX(MW_MIN(lines, MESSAGE_LINES_MAX), 1);
    wg_paragraph(wg_inset(wg_take_bottom(&screen, lines), 1, 0), style, message);

    place_panes(app, screen, lines);
    wg_box(screen, WG_FAINT);
    for (pane_id id = 0; id < PANE_COUNT; id++) {
        wg_rect box = app->pane_areas[id];
        if (!box.height)
            continue;
        box.height++;
        if (box.y > screen.y)
            wg_divide(box, 0, WG_FAINT);
        pane_of(id)->draw(app, box, id == app->focus);
    }
    mw_arena_rewind(&app->scratch, mark);
}

static void explain_dead_key(designer *app, wg_key key)
{
    pane_id focus = app->focus;
    const char *elsewhere = "? lists the keys.";
    for (size_t steps = PANE_COUNT - 1; steps; steps--) {
        app->focus = (focus + steps) % PANE_COUNT;
        const wg_action *action = wg_action_for_key(screen_scopes(app), key, app);
        if (action)
            elsewhere = scratch_text(app, "In %s (%s): %s.", pane_of(app->focus)->name,
                                     steps == 1 ? "Tab" : "Shift-Tab", lower_text(app, action->help));
    }
    app->focus = focus;
    say(app, WG_FAINT, "%s does nothing here. %s", wg_name_of_key(key).text, elsewhere);
}

static void handle(designer *app, const wg_event *event)
{
    wg_string_set(&app->message, "");
    if (event->type == WG_CLICK || event->type == WG_WHEEL)
        for (pane_id id = 0; id < PANE_COUNT; id++)
            if (event->y >= app->pane_areas[id].y && event->y < app->pane_areas[id].y + app->pane_areas[id].height)
                app->focus = id;
    const wg_action *action = wg_action_for_key(screen_scopes(app), event->key, app);
    if (action)
        action->run(app);
    else if (event->type == WG_PASTE)
        say(app, WG_WARNING, "Pasted text goes into an editor or a prompt; none is open.");
    else if (!pane_of(app->focus)->handle(app, event) && event->text)
        explain_dead_key(app, event->key);
}

void screen_run(designer *app)
{
    wg_layer layer = {.draw = draw, .context = app, .opaque = true};
    wg_push_layer(&layer);
    recovery_offer(app);
    while (!app->quitting) {
        wg_event event = wg_next_event();
        /* An action may go on reading its rows and nodes after it has committed an edit. */
        checked *held = checked_retain(app->current);
        if (event.type == WG_HANGUP)
            app->quitting = true;
        else if (event.type != WG_WAKE && event.type != WG_NOTHING)
            handle(app, &event);
        /* Only here, where no dialog is open, may background work change the document or open one. */
        if (!app->quitting) {
            running_collect(app);
            inquiry_collect(app);
            sources_mention_doubt_if_due(app);
            widening_update(app); /* last, since a count may end behind their dialogs */
        }
        checked_release(held);
        mw_arena_free(&app->scratch);
    }
    wg_pop_layer();
}
