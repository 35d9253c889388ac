/* A replay as a run: it is judged and sent under the mapping's lock. */
#include "engine/analysis/replay/replayer.h"

#include <stdlib.h>

typedef struct replay_job {
    const mw_run_request *run;
    const mw_replay_request *request;
    mw_prepared_replay prepared;
    bool has_run;
} replay_job;

static mw_report *execute(void *context, mw_plan *plan, const mw_run_options *options)
{
    replay_job *job = context;
    mw_error error;
    mw_status status = mw_prepare_replay(plan, job->request, options, &job->prepared, &error);
    if (status != MW_OK) {
        mw_report *refusal = mw_report_unstarted(status, &error);
        refusal->nodes = MW_NEW_ARRAY(&refusal->arena, mw_node_counts, plan->nodes.count);
        MW_EACH (node, &plan->nodes)
            refusal->nodes[(*node)->index].outputs = MW_NEW_ARRAY(&refusal->arena, uint64_t, (*node)->outputs.count);
        return refusal;
    }
    job->has_run = true;
    return mw_send_judged_rows(job->prepared.own, options);
}

static void announce(void *context, const char *news)
{
    const replay_job *job = context;
    job->run->announce(job->run->context, news);
}

/* The plan that ran borrows from both. */
typedef struct plan_owner {
    mw_prepared_replay prepared;
    mw_plan *mapping;
} plan_owner;

static void release_owner(void *resource)
{
    plan_owner *owner = resource;
    mw_prepared_replay_free(&owner->prepared);
    mw_plan_free(owner->mapping);
    free(owner);
}

mw_run_outcome mw_replay_mapping(const mw_run_request *run, const mw_replay_request *request)
{
    replay_job job = {.run = run, .request = request};
    mw_run_request wrapped = *run;
    wrapped.context = &job;
    wrapped.announce = run->announce ? announce : NULL;
    wrapped.execute = execute;
    mw_run_outcome outcome = mw_run_mapping(&wrapped);
    if (!job.has_run) {
        mw_prepared_replay_free(&job.prepared);
        return outcome;
    }
    plan_owner *owner = mw_calloc(1, sizeof *owner);
    *owner = (plan_owner){job.prepared, outcome.plan};
    outcome.plan = owner->prepared.plan;
    owner->prepared.plan = NULL;
    MW_PUSH(&outcome.plan->arena, &outcome.plan->cleanups, {release_owner, owner});
    return outcome;
}
