/* The search for values that the sample spells otherwise. */
#include "tui/workspace/unseen_values.h"

#include "engine/analysis/proof/proof.h"
#include "tui/workspace/counts.h"

typedef struct unseen_search {
    job job;
    checked_plan *checked;
    mw_arena arena;
    mw_diags notes;
} unseen_search;

static void search(job *base)
{
    unseen_search *own = (unseen_search *)base;
    own->notes.arena = &own->arena;
    mw_find_unseen_values(own->checked->plan, &base->cancel, &own->notes);
}

static void release(job *base)
{
    unseen_search *own = (unseen_search *)base;
    checked_release(own->checked);
    mw_arena_free(&own->arena);
}

void unseen_update(designer *app)
{
    checked_plan *shown = designer_shown(app);
    if (app->unseen && (app->unseen->checked != shown || (app->has_stopped_reading && !app->unseen->job.done))) {
        job_drop(&app->unseen->job);
        app->unseen = NULL;
    }
    const dry_run *sample = counts_sample(app);
    if (plan_has_invented_rows(shown->plan)) /* they say nothing of how the data is spelt */
        return;
    if (app->unseen || app->has_stopped_reading || !sample || sample->checked != shown || sample->failure)
        return;
    app->unseen = mw_calloc(1, sizeof *app->unseen);
    *app->unseen =
        (unseen_search){.job = {.work = search, .release = release, .yields = true}, .checked = checked_retain(shown)};
    job_start(&app->unseen->job);
}

mw_diags unseen_notes(const designer *app)
{
    const unseen_search *own = app->unseen;
    return own && own->job.done && own->checked == designer_shown(app) ? own->notes : (mw_diags){0};
}
