#include "tui/invented/unreadable.h"

#include "engine/io/formats/database/database.h"
#include "tui/workspace/table_checks.h"
#include "tui/workspace/unread_source.h"
#include "tui/workspace/waiting.h"

enum { ANSWER_PATIENCE_MS = 3000, CANCEL_CHECK_MS = 50 };

typedef struct source_probe {
    job job;
    checked_plan *checked;
    mw_arena arena;
    mw_nodes doubted, unreadable, silent;
} source_probe;

/* Each of its sources would take as long again. */
static bool is_on_silent_server(const source_probe *own, const mw_node *source)
{
    const mw_db_endpoint *table = mw_db_endpoint_of(source);
    MW_EACH (other, &own->silent)
        if (table && mw_db_endpoint_of(*other) &&
            mw_db_same_address(&table->address, &mw_db_endpoint_of(*other)->address))
            return true;
    return false;
}

static bool gives_first_row(source_probe *own, const mw_node *source)
{
    dry_run *reading = dry_run_new(own->checked, source->outputs.items[0], 1);
    reading->limit = 1;
    dry_run_start(reading);
    for (int waited = 0; waited < ANSWER_PATIENCE_MS && !own->job.cancel; waited += CANCEL_CHECK_MS)
        if (job_wait(&reading->job, CANCEL_CHECK_MS))
            break;
    bool has_answered = reading->job.done;
    bool is_read = has_answered && (!reading->failure || (reading->report && reading->report->failed_node != source));
    if (!has_answered)
        MW_PUSH(&own->arena, &own->silent, source);
    dry_run_drop(&reading);
    return is_read;
}

static void probe(job *base)
{
    source_probe *own = (source_probe *)base;
    MW_EACH (source, &own->doubted)
        if (!base->cancel && (is_on_silent_server(own, *source) || !gives_first_row(own, *source)))
            MW_PUSH(&own->arena, &own->unreadable, *source);
}

static void release(job *base)
{
    source_probe *own = (source_probe *)base;
    checked_release(own->checked);
    mw_arena_free(&own->arena);
}

/* A connection that has failed is not tried again, since each wrong password counts against an account. */
static bool is_known_unreadable(designer *app, const mw_node *source)
{
    mw_diags of_tables = table_checks_problems(app);
    MW_EACH (diag, &of_tables.list)
        if (!source->owner && (*diag)->place.node == source->element->id && strcmp((*diag)->code, "not-connected") == 0)
            return true;
    const mw_node *unread = unread_source_find(app).node;
    return !source->is_sound || node_is_stream(source) ||
           (unread && !source->owner && unread->element->id == source->element->id);
}

bool unreadable_sources_find(designer *app, mw_nodes *found)
{
    table_checks_catch_up(app, TYPED_AHEAD_PATIENCE_MS);
    source_probe *own = mw_calloc(1, sizeof *own);
    *own = (source_probe){.job = {.work = probe, .release = release}, .checked = checked_retain(app->current)};
    MW_EACH (node, &app->current->plan->nodes) {
        if (!could_have_invented_rows(*node))
            continue;
        if (is_known_unreadable(app, *node))
            MW_PUSH(&app->scratch, found, *node);
        else
            MW_PUSH(&own->arena, &own->doubted, *node);
    }
    job_start(&own->job);
    bool is_done = wait_for(app, &own->job, "Seeing which sources can be read", NULL, false) == WAIT_DONE;
    for (size_t i = 0; is_done && i < own->unreadable.count; i++)
        MW_PUSH(&app->scratch, found, own->unreadable.items[i]);
    job_drop(&own->job);
    return is_done;
}
