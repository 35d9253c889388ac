#include "tui/workspace/table_checks.h"

#include "engine/io/formats/database/database.h"
#include "engine/io/formats/database/verify/verify.h"

typedef struct table_check {
    job job;
    checked *checked;
    mw_arena arena;
    mw_diags problems;
    mw_db_verification verification;
    bool is_complete;
} table_check;

static void check(job *base)
{
    table_check *own = (table_check *)base;
    own->is_complete = mw_db_verify(own->checked->plan, &own->verification);
}

static void release(job *base)
{
    table_check *own = (table_check *)base;
    checked_release(own->checked);
    mw_arena_free(&own->arena);
}

static bool uses_database(const mw_plan *plan)
{
    MW_EACH (node, &plan->nodes)
        if (mw_db_endpoint_of(*node))
            return true;
    return false;
}

static table_check *start(designer *app)
{
    table_check *own = mw_calloc(1, sizeof *own);
    own->job = (job){.work = check, .release = release};
    own->checked = checked_retain(app->current);
    own->problems.arena = &own->arena;
    own->verification = (mw_db_verification){.diags = &own->problems, .cancel = &own->job.cancel};
    if (app->tables.shown && !app->tables.retries)
        MW_EACH (refusal, &app->tables.shown->verification.refusals)
            MW_PUSH(&own->arena, &own->verification.refusals,
                    {mw_strdup(&own->arena, refusal->address), mw_strdup(&own->arena, refusal->reason)});
    app->tables.retries = false;
    job_start(&own->job);
    return own;
}

static void show(table_checks_state *state, table_check *finished)
{
    job_drop((job *)state->shown);
    state->shown = finished;
}

/* One at a time, so that edits cannot pile up threads on a server that does not answer. */
void table_checks_update(designer *app)
{
    table_checks_state *state = &app->tables;
    table_check *pending = state->pending;
    if (pending && !pending->job.done) {
        pending->job.cancel |= pending->checked != app->current || app->counts.stopped;
        return;
    }
    state->pending = NULL;
    if (pending && pending->is_complete)
        show(state, pending);
    else
        job_drop((job *)pending);
    if (!uses_database(app->current->plan))
        show(state, NULL);
    else if (!app->counts.stopped && !app->run && (!state->shown || state->shown->checked != app->current))
        state->pending = start(app);
}

mw_diags table_checks_problems(const designer *app)
{
    return app->tables.shown ? app->tables.shown->problems : (mw_diags){0};
}
