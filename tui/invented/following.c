#include "tui/invented/following.h"

#include "tui/workspace/counts.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/layer.h"
#include "widgets/terminal.h"

enum { UNNOTICED_MS = 200, SLOW_MS = 300, PERCENT = 100 };

typedef struct following {
    row_search *running, *last;
    int64_t started_ms;
    bool is_last_outdated; /* its document may still be the current one, with other bindings or rows */
    checker checker;       /* of the current revision with newer rows. It is not app->checker, for which keys wait */
} following_state;

void following_start(designer *app)
{
    app->following = MW_NEW(&app->arena, following_state);
}

static void drop(row_search **dropped)
{
    job_drop((job *)*dropped);
    *dropped = NULL;
}

void following_free(designer *app)
{
    drop(&app->following->running);
    drop(&app->following->last);
    checker_clear(&app->following->checker);
}

bool following_stop(designer *app)
{
    bool was_searching = app->following->running != NULL;
    drop(&app->following->running);
    return was_searching;
}

void following_note_edit(designer *app)
{
    following_stop(app);
    checker_clear(&app->following->checker);
    app->following->is_last_outdated = true;
}

static const mw_document *followed_document(const designer *app)
{
    const checked_plan *typed = app->next_draft ?: app->draft;
    return typed ? typed->plan->document : mw_undo_current(app->undo);
}

static bool has_searched(const designer *app)
{
    const following_state *state = app->following;
    return state->last && !state->is_last_outdated && state->last->document == followed_document(app);
}

static void take_rows(designer *app)
{
    following_state *state = app->following;
    bool failed_before = state->last && state->last->failure;
    drop(&state->last);
    state->last = state->running;
    state->running = NULL;
    state->is_last_outdated = false;
    if (state->last->failure && !failed_before && !app->draft)
        say(app, WG_WARNING, "No new rows were invented: %s.", state->last->failure);
    if (state->last->has_other_rows) {
        invented_rows_release(app->invented);
        app->invented = invented_rows_retain(state->last->rows);
    }
}

static bool needs_check(const designer *app)
{
    return !app->draft && has_searched(app) && app->current->invented != designer_invented_rows(app);
}

void following_update(designer *app)
{
    following_state *state = app->following;
    if (!designer_invented_rows(app)) {
        following_free(app);
        return;
    }
    if (state->running && state->running->document != followed_document(app))
        following_stop(app);
    if (state->running && state->running->job.done)
        take_rows(app);
    if (!state->running && !has_searched(app) && !app->has_stopped_reading) {
        checker_clear(&state->checker);
        state->running = row_search_start(followed_document(app), app->bindings, app->invented);
        state->started_ms = wg_clock_ms();
    }
    if (state->running)
        wg_terminal_wake_in(SLOW_MS);
    if (needs_check(app) && !plan_is_behind(app) && !checker_is_busy(&state->checker))
        checker_ask(&state->checker, designer_request(app, mw_undo_current(app->undo), PROVE_ALL));
}

void following_collect(designer *app)
{
    following_update(app);
    checked_plan *fresh = checker_take(&app->following->checker, wg_patience_ms());
    if (fresh)
        plan_replace(app, fresh);
}

bool following_is_behind(const designer *app)
{
    return designer_invented_rows(app) && !app->has_stopped_reading && (!has_searched(app) || needs_check(app));
}

static void bring_to_screen(designer *app)
{
    following_update(app);
    if (wait_for_check(app, &app->following->checker))
        following_collect(app);
}

void following_catch_up(designer *app)
{
    following_update(app);
    if (plan_await(app) && app->following->running)
        job_wait(&app->following->running->job, UNNOTICED_MS);
    bring_to_screen(app);
}

const row_search *following_await(designer *app)
{
    following_state *state = app->following;
    app->has_stopped_reading = false;
    following_update(app);
    if (state->running) {
        row_search *awaited = state->running; /* the screen behind the dialog may collect it */
        job_retain(&awaited->job);
        wait_outcome outcome = wait_for(app, &awaited->job, "Inventing rows", NULL, false);
        if (outcome != WAIT_DONE) {
            following_stop(app);
            app->has_stopped_reading = true;
            say(app, WG_PLAIN, "Cancelled. Ctrl-R invents the rows again.");
        }
        job_drop(&awaited->job);
        if (outcome != WAIT_DONE)
            return NULL;
    }
    bring_to_screen(app);
    const row_search *last = has_searched(app) ? state->last : NULL;
    if (!last || !last->failure)
        return last;
    say(app, WG_BAD, "No rows were invented: %s.", last->failure);
    return NULL;
}

const row_search *following_last(const designer *app)
{
    return app->following->last;
}

static bool is_on_invented_rows(const dry_run *shown)
{
    return shown && plan_has_invented_rows(shown->checked->plan);
}

/* Rows and counts stay on screen until the real sources have given theirs, which may take long. */
static bool shows_old_rows(designer *app)
{
    return is_on_invented_rows(counts_best(app)) || is_on_invented_rows(app->shell->previewed_rows(app));
}

const char *following_describe(designer *app)
{
    const following_state *state = app->following;
    if (!plan_has_invented_rows(designer_plan(app)))
        return shows_old_rows(app) ? "old invented rows" : NULL;
    if (state->running && wg_clock_ms() - state->started_ms >= SLOW_MS)
        return scratch_text(app, "invented rows, searching %d%%",
                            (int)(MW_MAX(progress_share(&state->running->progress), 0) * PERCENT));
    if (designer_invented_rows(app) && app->has_stopped_reading && !has_searched(app))
        return "invented rows, search stopped";
    return has_searched(app) && state->last->failure ? "invented rows, search failed" : "invented rows";
}
