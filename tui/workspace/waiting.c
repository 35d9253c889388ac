#include "tui/workspace/waiting.h"

#include "tui/workspace/text.h"
#include "widgets/dialog.h"
#include "widgets/layer.h"
#include "widgets/terminal.h"

enum { UNNOTICED_MS = 200, TICK_MS = 100, DIALOG_WIDTH = 50, PERCENT = 100, PERCENT_WIDTH = 5 };

typedef struct waiter {
    designer *app;
    const char *title;
    const mw_progress *progress;
    bool may_hide;
} waiter;

double progress_share(const mw_progress *progress)
{
    uint64_t expected = progress->bytes_expected, done = progress->bytes_done;
    return expected ? (double)MW_MIN(done, expected) / (double)expected : -1;
}

static void draw(void *context, wg_rect screen)
{
    const waiter *state = context;
    mw_arena_mark mark = mw_arena_here(&state->app->scratch);
    wg_rect inside = wg_dialog_frame(screen, state->title, DIALOG_WIDTH, 2);
    wg_pen pen = wg_dialog_hints(inside);
    wg_put_hint(&pen, WG_CTRL('C'), "Cancel");
    if (state->may_hide)
        wg_put_hint(&pen, WG_ESCAPE, "Work on meanwhile");
    pen = wg_pen_at(inside, 0);
    wg_put(&pen, WG_PLAIN,
           state->progress
               ? scratch_text(state->app, "%s read", plural_text(state->app, state->progress->rows_read, "row"))
               : "Working…");
    double share = state->progress ? progress_share(state->progress) : -1;
    if (share >= 0) {
        pen = wg_pen_at(inside, 1);
        wg_put_bar(&pen, share, inside.width - PERCENT_WIDTH);
        wg_putf(&pen, WG_PLAIN, " %3d%%", (int)(share * PERCENT));
    }
    mw_arena_rewind(&state->app->scratch, mark);
}

/* It reads no key but Ctrl-C, so those that are typed ahead take effect afterwards, in their order. */
bool wait_for_check(designer *app, checker *awaited)
{
    if (checker_wait(awaited, wg_patience_ms()))
        return true;
    wg_redraw();
    if (checker_wait(awaited, UNNOTICED_MS))
        return true;
    wg_layer layer = {.draw = draw, .context = &(waiter){.app = app, .title = "Checking the mapping"}};
    wg_push_layer(&layer);
    bool is_done = false;
    while (!is_done && !wg_terminal_interrupted()) {
        wg_redraw();
        is_done = checker_wait(awaited, TICK_MS);
    }
    wg_pop_layer();
    return is_done;
}

wait_outcome wait_for(designer *app, job *awaited, const char *title, const mw_progress *progress, bool may_hide)
{
    if (job_wait(awaited, UNNOTICED_MS))
        return WAIT_DONE;
    waiter state = {app, title, progress, may_hide};
    wg_layer layer = {.draw = draw, .context = &state};
    wg_push_layer(&layer);
    wg_event event = {0};
    while (!awaited->done && !wg_cancels(&event)) {
        wg_terminal_wake_in(TICK_MS);
        event = wg_next_event();
    }
    wg_pop_layer();
    if (!wg_cancels(&event))
        return WAIT_DONE;
    if (may_hide && event.key == WG_ESCAPE)
        return WAIT_HIDDEN;
    awaited->cancel = true;
    return WAIT_CANCELLED;
}
