/* Starting the designer on a mapping, a data file or nothing, and ending it. */
#include "tui/shell/tui.h"

#include "engine/base/utf8.h"
#include "tui/editor/secrets.h"
#include "tui/files/files.h"
#include "tui/files/saved_state.h"
#include "tui/jobs/checked_plan.h"
#include "tui/jobs/checker.h"
#include "tui/shell/actions.h"
#include "tui/shell/loop.h"
#include "tui/shell/open.h"
#include "tui/shell/panes.h"
#include "tui/shell/screen.h"
#include "tui/sources/doubts.h"
#include "tui/sources/sources.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/table_checks.h"
#include "widgets/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, THREADS_PATIENCE_MS = 3000 };

static void complain(mw_str lines)
{
    mw_buf text = {0};
    for (const char *end; (end = memchr(lines.data, '\n', lines.size));) {
        size_t size = (size_t)(end - lines.data);
        mw_utf8_add_printable(&text, (mw_str){lines.data, size});
        mw_buf_add_byte(&text, '\n');
        lines = (mw_str){end + 1, lines.size - size - 1};
    }
    fprintf(stderr, "mapwright: %s", mw_buf_text(&text));
    mw_buf_free(&text);
}

static void start_rooms(designer *app)
{
    files_start(app);
    sources_start(app);
    counts_start(app);
    node_marks_start(app);
    table_checks_start(app);
    panes_start(app);
}

/* Takes over the reference. No key is waiting yet, so the first check is made on this thread. */
static void design(designer *app, mw_document *document)
{
    app->undo = mw_undo_new(document, true);
    saved_state_note_saved(app, mw_undo_current(app->undo));
    app->current = checked_new(
        &(check_request){.document = mw_undo_current(app->undo), .bindings = app->bindings, .proofs = PROVE_ALL});
    doubts_update(app);
    select_start(app);
    sources_greet(app);
    loop_run(app);
    mw_undo_free(app->undo);
}

/* Frees all but the bindings and what they point to, which a job may still be reading. */
static void stop_rooms(designer *app)
{
    panes_free(app);
    table_checks_free(app);
    node_marks_free(app);
    counts_free(app);
    sources_free(app);
    job_drop((job *)app->unseen);
    job_drop((job *)app->run);
    job_drop((job *)app->analysis);
    checker_clear(&app->checker);
    checked_release(app->current);
    wg_string_free(&app->message);
    wg_string_free(&app->cancelled_text);
    wg_string_free(&app->screen->search);
    wg_string_free(&app->screen->whole_search.text);
    mw_arena_free(&app->scratch);
}

int tui_main(const tui_options *options)
{
    const char *obstacle = wg_terminal_open(options->ascii);
    if (obstacle) {
        fprintf(stderr, "mapwright: the designer needs a terminal, but %s\nFor scripts there is \"mapwright run\".\n",
                obstacle);
        return EXIT_USAGE;
    }
    wg_set_secret_mask(secrets_mask());
    main_screen screen = {.global_actions = global_actions};
    designer app = {.bindings = &options->bindings, .shell = &panes_shell_calls, .screen = &screen};
    start_rooms(&app);
    mw_buf complaint = {0};
    mw_document *document = open_path(&app, options->path ?: ".", options->mapping, &complaint);
    if (document)
        design(&app, document);
    stop_rooms(&app);
    wg_terminal_close();
    int status = document || !complaint.size ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status != EXIT_SUCCESS)
        complain(mw_buf_str(&complaint));
    mw_buf_free(&complaint);
    /* A thread stuck on a dead server still uses what the caller is about to free. */
    if (!job_wait_for_all(THREADS_PATIENCE_MS))
        _exit(status);
    files_free(&app);
    mw_arena_free(&app.arena);
    return status;
}
