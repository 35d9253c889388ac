#include "tests/support/real_run.h"

#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "engine/run/real_run/run_mapping.h"

static void take_report(const mw_plan *plan, const mw_report *report, real_run *run, mw_buf *said)
{
    run->succeeded = report->status == MW_OK;
    run->rejected = report->rejected;
    for (size_t i = 0; i < plan->nodes.count; i++)
        run->spilled += report->nodes[i].tally[MW_TALLY_SPILLED];
    mw_report_render(plan, report, said);
    if (!run->succeeded)
        mw_buf_add_text(said, report->error.text);
}

static mw_run_outcome run_dry(const mw_run_request *request)
{
    mw_plan *plan = mw_check(request->document, &request->bindings, MW_TO_RUN);
    return (mw_run_outcome){.plan = plan, .report = plan->diags.errors ? NULL : mw_execute(plan, &request->options)};
}

real_run real_run_of(const char *nodes, real_run_settings settings)
{
    write_file("m.xml", text_of("<mapping format='1' name='m' %s>%s</mapping>",
                                settings.attributes ? settings.attributes : "", nodes));
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_load("m.xml", &diags);
    assert_non_null(document);
    mw_run_request request = {
        .document = document,
        .bindings.ignore_state = settings.resets,
        .options = {.threads = settings.threads, .memory = settings.memory, .block_size = settings.block_size}};
    mw_run_outcome result = settings.is_dry ? run_dry(&request) : mw_run_mapping(&request);
    assert_non_null(result.plan);
    real_run run = {0};
    mw_buf said = {0};
    MW_EACH (diag, &result.plan->diags.list)
        mw_diag_render(*diag, "m.xml", &said);
    if (result.report)
        take_report(result.plan, result.report, &run, &said);
    run.said = text_of("%s", mw_buf_text(&said));

    mw_buf_free(&said);
    mw_run_outcome_free(&result);
    mw_document_release(document);
    mw_arena_free(&arena);
    return run;
}

real_run real_run_succeeded(real_run run, const char *file, int line)
{
    if (!run.succeeded) {
        print_error("%s\n", run.said);
        _fail(file, line);
    }
    return run;
}
