/* Running the mapping for real. */
#include "tui/running.h"

#include "engine/io/database/database.h"
#include "engine/model/check/check.h"
#include "engine/model/state/owner.h"
#include "engine/run/commit/commit.h"
#include "tui/carrying.h"
#include "tui/connections.h"
#include "tui/outputs.h"
#include "tui/problems.h"
#include "tui/table_checks.h"
#include "tui/waiting.h"
#include "widgets/dialog.h"
#include "widgets/terminal.h"

#include <unistd.h>

enum { HEADER_TICK_MS = 250, PERCENT = 100 };

typedef struct run_job {
    job job;
    checked *confirmed;
    const mw_bindings *bindings;
    mw_progress progress;
    mw_status status;
    uint64_t rejected;
    bool is_rehearsal;
    mw_buf summary;
} run_job;

static void explain_failure(run_job *run, const mw_report *report)
{
    mw_arena arena = {0};
    if (report->status == MW_FAILED)
        mw_buf_printf(&run->summary, "%s\n", report->error.text);
    mw_strings commits = mw_report_commits(&arena, report);
    MW_EACH (sentence, &commits)
        mw_buf_printf(&run->summary, "%s\n", *sentence);
    MW_EACH (notice, &report->notices)
        mw_buf_printf(&run->summary, "%s\n", *notice);
    mw_arena_free(&arena);
}

static void execute(run_job *run, mw_commit *commit)
{
    mw_bindings bindings = *run->bindings;
    bindings.cancel = &run->job.cancel;
    /* A name goes where the confirmation said, even if its file has changed since. */
    bindings.connections = run->confirmed->plan->connections ?: bindings.connections;
    mw_plan *plan = mw_check(run->confirmed->plan->document, &bindings, MW_TO_RUN);
    if (plan->diags.errors) {
        run->status = MW_FAILED;
        MW_EACH (diag, &plan->diags.list)
            mw_diag_render(*diag, NULL, &run->summary);
    } else {
        mw_report *report = mw_execute(
            plan, &(mw_run_options){.commit = commit, .cancel = &run->job.cancel, .progress = &run->progress});
        run->status = report->status;
        run->rejected = report->rejected;
        run->is_rehearsal = plan->is_rehearsal;
        if (report->status == MW_OK)
            mw_report_render(plan, report, &run->summary);
        else
            explain_failure(run, report);
        mw_report_free(report);
    }
    mw_plan_free(plan);
}

static void work(job *base)
{
    run_job *run = (run_job *)base;
    mw_commit *commit = NULL;
    mw_error error;
    run->status = mw_commit_begin(
        &(mw_commit_options){.mapping = mw_owner_file(run->bindings->saved), .cancel = &base->cancel}, &commit, &error);
    if (run->status == MW_OK && mw_commit_recovery(commit))
        mw_buf_printf(&run->summary, "%s\n", mw_commit_recovery(commit));
    if (run->status == MW_OK)
        execute(run, commit);
    else if (run->status == MW_FAILED)
        mw_buf_printf(&run->summary, "%s\n", error.text);
    mw_commit_end(commit);
}

static void release(job *base)
{
    run_job *run = (run_job *)base;
    checked_release(run->confirmed);
    mw_buf_free(&run->summary);
}

/* One thing that a run changes. */
typedef struct effect {
    const char *place, *fate;
} effect;

typedef MW_VEC(effect) effects;

static const char *fate_of_table(designer *app, const mw_element *target)
{
    const char *treatment = mw_get(target, "treat-rows-as");
    return scratch_text(app, "%s%s", mw_get_bool(target, "truncate") ? "emptied, then " : "",
                        strcmp(treatment, "flag") == 0 ? "loaded" : scratch_text(app, "loaded by %s", treatment));
}

static void add_effects(designer *app, const mw_node *node, effects *list)
{
    const mw_element *element = node->element;
    const char *connection = mw_db_endpoint_of(node) ? connections_label(node) : NULL;
    bool is_real = !node->plan->is_rehearsal;
    if (is_real && connection && (mw_child(element, "pre-sql") || mw_child(element, "post-sql")))
        MW_PUSH(&app->scratch, list, {connection, scratch_text(app, "changed by the SQL of %s", node->name)});
    if (is_real && mw_given(element, "incremental"))
        MW_PUSH(&app->scratch, list, {mw_given(element, "incremental"), "history, added to"});
    if (node->kind->role != MW_TARGET || !node->location)
        return;
    if (mw_is_left_alone(node))
        MW_PUSH(&app->scratch, list,
                {scratch_text(app, "%s%s", connection ? "table " : "", node->location), "left alone"});
    else if (connection)
        MW_PUSH(&app->scratch, list,
                {scratch_text(app, "table %s in %s", node->location, connection), fate_of_table(app, element)});
    else
        MW_PUSH(&app->scratch, list,
                {node->location, access(node->location, F_OK) != 0 ? "new"
                                 : mw_get_bool(element, "append")  ? "added to"
                                                                   : "replaced"});
}

static bool confirm(designer *app)
{
    effects list = {0};
    MW_EACH (node, &app->current->plan->nodes)
        add_effects(app, *node, &list);
    if (!list.count) {
        say(app, WG_WARNING, "The mapping has no target, so a run would write nothing. a on the diagram adds one.");
        return false;
    }
    int width = 0;
    MW_EACH (one, &list)
        width = MW_MAX(width, wg_width(one->place));
    wg_page page = {0};
    wg_page_add(&page, WG_PLAIN, "The run will write:\n");
    MW_EACH (one, &list) {
        wg_page_label(&page, WG_BOLD, width + 4, scratch_text(app, "  %s", one->place));
        wg_page_add(&page, strcmp(one->fate, "new") == 0 ? WG_FAINT : WG_WARNING, "%s\n", one->fate);
    }
    connections_explain(app, app->current->plan, &page);
    size_t errors = table_checks_problems(app).errors;
    if (errors)
        wg_page_add(&page, WG_BAD, "The check against its tables found %s; v lists all.\n",
                    plural_text(app, errors, "error"));
    if (app->current->plan->is_rehearsal)
        wg_page_add(&page, WG_WARNING,
                    "It is a rehearsal, as a file stands in for a table: it changes no database, runs no pre-SQL or "
                    "post-SQL, and saves no state or history.\n");
    MW_EACH (source, &app->bindings->sources)
        wg_page_add(&page, WG_WARNING, "It reads %s from %s.\n", source->name, source->value);
    bool accepted = wg_ask("Run", &page, (wg_button[]){{"Run", 'R'}, {"Cancel", 'c'}, {0}}) == 'R';
    wg_page_free(&page);
    return accepted;
}

static bool can_run(designer *app)
{
    if (app->current->plan->diags.errors) {
        problems_show(app);
        return false;
    }
    bool keeps_something = app->current->plan->state_keys.count;
    MW_EACH (node, &app->current->plan->nodes)
        keeps_something |= (*node)->history != NULL;
    if (keeps_something && carrying_is_squatting(app)) {
        say(app, WG_WARNING, "Save it first: its saved state would pass for that of %s.", designer_document(app)->path);
        return false;
    }
    MW_EACH (node, &app->current->plan->nodes)
        if ((*node)->location && strcmp((*node)->location, "-") == 0) {
            say(app, WG_WARNING, "%s uses a standard stream, which here is the screen. Save, and use mapwright run.",
                (*node)->name);
            return false;
        }
    return true;
}

void running_start(designer *app)
{
    if (!app->run) {
        if (app->current->plan->connections) /* their files may have changed */
            designer_revised(app);
        outputs_settle_for_run(app);
        if (!can_run(app) || !confirm(app))
            return;
        outputs_note_run(app);
        carrying_note_run(app);
        app->run = mw_calloc(1, sizeof *app->run);
        app->run->job = (job){.work = work, .release = release};
        app->run->confirmed = checked_retain(app->current);
        app->run->bindings = app->bindings;
        job_start(&app->run->job);
    }
    wait_for(app, &app->run->job, "Running", &app->run->progress, true);
}

void running_cancel(designer *app)
{
    if (app->run)
        app->run->job.cancel = true;
}

void running_collect(designer *app)
{
    run_job *run = app->run;
    if (!run)
        return;
    if (!run->job.done) {
        wg_terminal_wake_in(HEADER_TICK_MS);
        return;
    }
    app->run = NULL;
    wg_page page = {0};
    wg_page_add(&page, run->status == MW_OK ? WG_PLAIN : WG_BAD, "%s", mw_buf_text(&run->summary));
    if (run->status != MW_OK)
        wg_page_add(&page, WG_PLAIN, "No target file was changed.\n");
    const char *title = run->status == MW_CANCELLED ? "The run was cancelled"
                        : run->status != MW_OK      ? "✗ The run failed"
                        : run->rejected
                            ? scratch_text(app, "! Done, with %s rejected", plural_text(app, run->rejected, "row"))
                        : run->is_rehearsal ? "✓ Rehearsed"
                                            : "✓ Done";
    job_drop(&run->job);
    designer_read_again(app); /* a run changes saved state, and tables that the mapping may also read */
    wg_tell(title, &page);
    wg_page_free(&page);
}

const char *running_describe(designer *app)
{
    double share = progress_share(&app->run->progress);
    if (app->run->job.cancel)
        return "cancelling the run…";
    return share < 0 ? scratch_text(app, "running, %s", plural_text(app, app->run->progress.rows_read, "row"))
                     : scratch_text(app, "running, %d%%", (int)(share * PERCENT));
}
