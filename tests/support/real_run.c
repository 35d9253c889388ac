#include "tests/support/real_run.h"

#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "engine/run/commit/commit.h"

static void execute(const mw_plan *plan, const mw_run_options *options, real_run *run, mw_buf *said)
{
    mw_report *report = mw_execute(plan, options);
    run->succeeded = report->status == MW_OK;
    run->rejected = report->rejected;
    for (size_t i = 0; i < plan->nodes.count; i++)
        run->spilled += report->nodes[i].tally[MW_TALLY_SPILLED];
    mw_report_render(plan, report, said);
    if (!run->succeeded)
        mw_buf_add_text(said, report->error.text);
    mw_report_free(report);
}

real_run real_run_of(const char *nodes, real_run_settings settings)
{
    write_file("m.xml", text_of("<mapping format='1' name='m' %s>%s</mapping>",
                                settings.attributes ? settings.attributes : "", nodes));
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_load("m.xml", &diags);
    assert_non_null(document);
    mw_run_options options = {
        .threads = settings.threads, .memory = settings.memory, .block_size = settings.block_size};
    mw_error error;
    if (!settings.is_dry)
        assert_int_equal(mw_commit_begin(&(mw_commit_options){.mapping = "m.xml"}, &options.commit, &error), MW_OK);

    mw_plan *plan = mw_check(document, &(mw_bindings){.ignore_state = settings.resets}, MW_TO_RUN);
    real_run run = {0};
    mw_buf said = {0};
    MW_EACH (diag, &plan->diags.list)
        mw_diag_render(*diag, "m.xml", &said);
    if (!plan->diags.errors)
        execute(plan, &options, &run, &said);
    run.said = text_of("%s", mw_buf_text(&said));

    mw_buf_free(&said);
    mw_commit_end(options.commit);
    mw_plan_free(plan);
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
