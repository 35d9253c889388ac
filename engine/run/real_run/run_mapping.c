#include "engine/run/real_run/run_mapping.h"

#include "engine/model/check/check.h"
#include "engine/model/state/owner.h"
#include "engine/run/commit/commit.h"

static const char *file_to_lock(const mw_run_request *request)
{
    return mw_owner_file(request->bindings.saved ?: request->document);
}

static void announce_waiting(void *context)
{
    const mw_run_request *request = context;
    mw_buf news = {0};
    mw_buf_printf(&news, "waiting for another run of %s to finish", file_to_lock(request));
    request->announce(request->context, mw_buf_text(&news));
    mw_buf_free(&news);
}

mw_report *mw_report_unstarted(mw_status status, const mw_error *error)
{
    mw_report *report = mw_calloc(1, sizeof *report);
    report->status = status;
    if (status == MW_CANCELLED)
        mw_fail(&report->error, "the run was cancelled");
    else
        report->error = *error;
    return report;
}

mw_run_outcome mw_run_mapping(const mw_run_request *request)
{
    mw_run_options options = request->options;
    mw_commit_options lock = {.mapping = file_to_lock(request),
                              .waiting = request->announce ? announce_waiting : NULL,
                              .context = (void *)request,
                              .cancel = options.cancel};
    mw_error error;
    if (request->bindings.source_texts.count) {
        mw_fail(&error, "the rows of %s are made up, and so must not reach a real target; preview the mapping instead",
                request->bindings.source_texts.items[0].name);
        return (mw_run_outcome){.report = mw_report_unstarted(MW_FAILED, &error)};
    }
    mw_status status = mw_commit_begin(&lock, &options.commit, &error);
    if (status != MW_OK)
        return (mw_run_outcome){.report = mw_report_unstarted(status, &error)};

    mw_run_outcome outcome = {0};
    const char *recovery = mw_commit_recovery(options.commit);
    if (recovery && request->announce)
        request->announce(request->context, recovery);
    else if (recovery)
        mw_buf_add_text(&outcome.recovery, recovery);

    /* Only now, since the check reads what earlier runs saved. */
    mw_bindings bindings = request->bindings;
    bindings.cancel = options.cancel;
    outcome.plan = mw_check(request->document, &bindings, MW_TO_RUN);
    if (!outcome.plan->diags.errors)
        outcome.report = request->execute ? request->execute(request->context, outcome.plan, &options)
                                          : mw_execute(outcome.plan, &options);
    mw_commit_end(options.commit);
    return outcome;
}

void mw_run_outcome_free(mw_run_outcome *outcome)
{
    mw_report_free(outcome->report);
    mw_plan_free(outcome->plan);
    mw_buf_free(&outcome->recovery);
}
