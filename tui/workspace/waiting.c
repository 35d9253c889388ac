#include "tui/workspace/waiting.h"

#include "tui/workspace/text.h"
#include "widgets/dialog.h"
#include "widgets/layer.h"
#include "widgets/terminal.h"

/* Keys that are typed ahead are kept this long for a check. The dialog that then opens discards them. */
enum { CHECK_PATIENCE_MS = 3000 };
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

/* Returns the last event, which cancels unless the work is done. */
static wg_event show_until(waiter *state, bool (*is_done)(void *work), void *work)
{
    wg_layer layer = {.draw = draw, .context = state};
    wg_push_layer(&layer);
    wg_event event = {0};
    while (!wg_cancels(&event) && !is_done(work)) {
        wg_terminal_wake_in(TICK_MS);
        event = wg_next_event();
    }
    wg_pop_layer();
    return event;
}

static bool is_checked(void *work)
{
    return checker_wait(work, 0);
}

bool wait_for_check(designer *app, checker *awaited)
{
    if (checker_wait(awaited, wg_patience_ms()))
        return true;
    wg_redraw();
    if (checker_wait(awaited, CHECK_PATIENCE_MS))
        return true;
    wg_event event = show_until(&(waiter){.app = app, .title = "Checking the mapping"}, is_checked, awaited);
    return !wg_cancels(&event);
}

static bool has_ended(void *work)
{
    return ((job *)work)->done;
}

wait_outcome wait_for(designer *app, job *awaited, const char *title, const mw_progress *progress, bool may_hide)
{
    if (job_wait(awaited, UNNOTICED_MS))
        return WAIT_DONE;
    wg_event event = show_until(&(waiter){app, title, progress, may_hide}, has_ended, awaited);
    if (!wg_cancels(&event))
        return WAIT_DONE;
    if (may_hide && event.key == WG_ESCAPE)
        return WAIT_HIDDEN;
    awaited->cancel = true;
    return WAIT_CANCELLED;
}
