#include "tui/workspace/analysis.h"

#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

static void release(job *base)
{
    analysis *own = (analysis *)base;
    mw_document_release(own->edited);
    checked_release(own->checked);
    mw_arena_free(&own->arena);
}

void *analysis_new(checked_plan *shared, size_t size, const char *doing, void (*work)(job *own))
{
    analysis *made = mw_calloc(1, size);
    made->job = (job){.work = work, .release = release, .yields = true};
    made->checked = checked_retain(shared);
    made->options = (mw_run_options){.cancel = &made->job.cancel, .progress = &made->progress};
    made->doing = doing;
    made->answer.arena = &made->arena;
    return made;
}

static void show_answer(designer *app, const analysis *done)
{
    static const wg_style styles[] = {[MW_TONE_PLAIN] = WG_PLAIN,
                                      [MW_TONE_HEADING] = WG_BOLD,
                                      [MW_TONE_GOOD] = WG_GOOD,
                                      [MW_TONE_NOTABLE] = WG_WARNING,
                                      [MW_TONE_BAD] = WG_BAD};
    if (!done->answer.lines.count) {
        say(app, WG_BAD, "%s", done->failure);
        return;
    }
    wg_page page = {0};
    if (done->checked->plan->document != app->current->plan->document)
        wg_page_add(&page, WG_WARNING, "The mapping has been edited since this was asked.\n\n");
    if (done->failure)
        wg_page_add(&page, WG_BAD, "%s\n\n", done->failure);
    MW_EACH (line, &done->answer.lines) {
        wg_page_add(&page, styles[line->tone] | WG_LABEL, "%s", line->label);
        wg_page_add(&page, WG_PLAIN, "%s\n", line->text);
    }
    wg_tell(done->title, &page);
    wg_page_free(&page);
}

void analysis_cancel(designer *app)
{
    job_drop((job *)app->analysis);
    app->analysis = NULL;
    say(app, WG_PLAIN, "Cancelled.");
}

void analysis_show(designer *app, analysis *asked)
{
    job_start(&asked->job);
    wait_outcome outcome = wait_for(app, &asked->job, asked->doing, &asked->progress, true);
    if (outcome == WAIT_HIDDEN) {
        job_drop((job *)app->analysis);
        app->analysis = asked;
        say(app, WG_PLAIN, "%s goes on behind, and the answer will open by itself. Ctrl-C cancels.", asked->doing);
        return;
    }
    if (outcome == WAIT_DONE)
        show_answer(app, asked);
    else
        say(app, WG_PLAIN, "Cancelled.");
    job_drop(&asked->job);
}

bool analysis_await(designer *app, analysis *asked)
{
    job_start(&asked->job);
    bool is_done = wait_for(app, &asked->job, asked->doing, &asked->progress, false) == WAIT_DONE;
    if (!is_done)
        say(app, WG_PLAIN, "Cancelled.");
    else if (asked->failure)
        say(app, WG_BAD, "%s", asked->failure);
    return is_done && !asked->failure;
}

void analysis_collect(designer *app)
{
    analysis *done = app->analysis;
    if (!done || !done->job.done)
        return;
    app->analysis = NULL;
    wg_string_set(&app->message, "");
    show_answer(app, done);
    job_drop(&done->job);
}
