/* Keeping previewed rows as a test, and running the mapping's tests. */
#include "tui/commands/checks.h"

#include "engine/analysis/testing/keep.h"
#include "engine/analysis/testing/testing.h"
#include "tui/preview/preview.h"
#include "tui/workspace/analysis.h"
#include "widgets/dialog.h"

typedef struct keeper {
    inquiry inquiry;
    mw_keeping keeping;
} keeper;

static bool is_testable(designer *app)
{
    if (app->current->plan->diags.errors)
        say(app, WG_WARNING, "Only a valid mapping can be tested. e goes to its first problem.");
    return !app->current->plan->diags.errors;
}

static void keep(job *base)
{
    keeper *own = (keeper *)base;
    mw_error error;
    if (mw_keep_as_test(&own->keeping, own->inquiry.options, &error) != MW_OK)
        own->inquiry.failure = mw_printf(&own->inquiry.arena, "No test was kept: %s.", error.text);
    own->inquiry.edited = own->keeping.document;
}

static const char *refuse_name(void *context, const char *text)
{
    if (!mw_str_trim(mw_str_of(text)).size)
        return "say what the test shows";
    return mw_child_named(designer_document(context)->root, mw_schema_test.tag, text) ? "another test has this name"
                                                                                      : NULL;
}

static bool ask_name(designer *app, const mw_keeping *keeping, wg_string *name)
{
    const char *link = mw_output_link(&app->scratch, keeping->output);
    const char *offered = scratch_text(app, "rows at %s", link);
    for (unsigned number = 2; refuse_name(app, offered); number++)
        offered = scratch_text(app, "rows at %s, %u", link, number);
    wg_prompt prompt = {
        .title = "Name of the test",
        .help = scratch_text(app, "It keeps the %s on screen, with the source rows behind them, in the mapping.",
                             plural_text(app, keeping->count, "row")),
        .initial = offered,
        .refuse = refuse_name,
        .context = app};
    return wg_ask_text(&prompt, name);
}

static mw_keeping rows_on_screen(designer *app, const survey *window)
{
    const wg_list *view = &app->preview.grid.rows;
    if (app->preview.by_record)
        return (mw_keeping){.output = window->output, .first = view->cursor, .count = 1};
    wg_list fitted = *view; /* keys typed ahead may have moved the cursor since it was drawn */
    wg_list_fit(&fitted, preview_row_count(app), MW_MAX(view->height, 1));
    return (mw_keeping){.output = window->output,
                        .first = fitted.top,
                        .count = MW_MIN((size_t)fitted.height, fitted.count - fitted.top)};
}

static void add_test(designer *app, mw_keeping keeping, const char *name, uint64_t sample)
{
    keeper *own = inquiry_new(app->current, sizeof *own, "Keeping the rows", keep);
    own->keeping = keeping;
    own->keeping.name = mw_strdup(&own->inquiry.arena, name);
    own->inquiry.options.sample = sample;
    if (inquiry_await(app, &own->inquiry)) {
        edit_commit(app, mw_document_copy(own->inquiry.edited), "keep the test \"%s\"", name);
        say(app, own->keeping.is_cut ? WG_WARNING : WG_GOOD, "Kept a test with %s. %sT runs the tests.",
            plural_text(app, own->keeping.given_rows, "source row"),
            own->keeping.is_cut ? "The rows on screen come from more, so it expects what these alone give. " : "");
    }
    job_drop(&own->inquiry.job);
}

void checks_keep_test(designer *app)
{
    const survey *window = is_testable(app) ? inquiry_window(app) : NULL;
    if (!window)
        return;
    /* The preview may move on to another window while the prompt is open. */
    mw_keeping keeping = rows_on_screen(app, window);
    uint64_t sample = survey_is_partial(window) ? window->sample : 0;
    wg_string name = {0};
    if (ask_name(app, &keeping, &name))
        add_test(app, keeping, name.data, sample);
    wg_string_free(&name);
}

static void run_tests(job *base)
{
    inquiry *own = (inquiry *)base;
    const mw_plan *plan = own->checked->plan;
    mw_test_report *report =
        mw_run_tests(plan->document, &(mw_test_options){.bindings = &plan->bindings, .run = own->options});
    own->title = mw_printf(&own->arena, "%s Tests: %s", mw_tests_passed(report) ? "✓" : "✗",
                           mw_tests_summary(&own->arena, report));
    mw_tests_outline(report, &own->answer);
    mw_test_report_free(report);
}

void checks_run_tests(designer *app)
{
    if (!mw_child(designer_document(app)->root, mw_schema_test.tag))
        say(app, WG_PLAIN, "The mapping has no tests. t in the preview keeps its rows as one.");
    else if (is_testable(app))
        inquiry_pursue(app, inquiry_new(app->current, sizeof(inquiry), "Testing", run_tests));
}
