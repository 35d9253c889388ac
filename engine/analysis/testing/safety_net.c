#include "engine/analysis/testing/safety_net.h"

#include "engine/analysis/testing/keep_invented.h"

static bool is_invented(const mw_element *test)
{
    return mw_get_bool(test, "invented");
}

/* How many of the invented tests have this verdict. */
static size_t count_invented(const mw_document *document, const mw_test_report *report, mw_verdict verdict)
{
    size_t count = 0, at = 0;
    MW_EACH_CHILD (test, document->root, mw_schema_test.tag)
        count += report->results.items[at++].verdict == verdict && is_invented(test);
    return count;
}

static mw_document *without_invented_tests(const mw_document *document)
{
    mw_document *copy = mw_document_copy(document);
    MW_EACH_CHILD (test, document->root, mw_schema_test.tag)
        if (is_invented(test))
            mw_remove(mw_document_find(copy, test->id));
    return copy;
}

static void add_note(mw_test_report *report, const char *sentence)
{
    MW_PUSH(&report->arena, &report->notes, mw_strdup(&report->arena, sentence));
}

/* So that an update still shows what it has changed, also in a test that was then replaced. */
static void carry_updates(mw_test_report *report, mw_test_report *earlier)
{
    report->earlier = earlier;
    MW_EACH (old, &earlier->results) {
        if (old->verdict != MW_TEST_UPDATED)
            continue;
        size_t at = 0;
        while (at < report->results.count && strcmp(report->results.items[at].name, old->name) != 0)
            at++;
        if (at == report->results.count)
            MW_PUSH(&report->arena, &report->results, *old);
        else if (report->results.items[at].verdict == MW_TEST_PASSED)
            report->counts[MW_TEST_PASSED]--;
        else
            continue;
        report->results.items[at] = *old;
        report->counts[MW_TEST_UPDATED]++;
    }
}

static mw_test_report *run_with_new_test(const mw_invented_keeping *keeping, mw_test_options options,
                                         mw_test_report *earlier, bool replaces)
{
    options.updates = false;
    mw_test_report *report = mw_run_tests(keeping->result, &options);
    report->updated = keeping->result;
    report->added = keeping->name;
    carry_updates(report, earlier);
    add_note(report, mw_printf(&report->arena, "%s the test \"%s\", with %s%s",
                               replaces ? "replaced the invented tests by" : "added", keeping->name,
                               mw_counted(&report->arena, keeping->given_rows, "invented row"),
                               keeping->known ? " for branches that no test reached" : ""));
    MW_EACH (sentence, &keeping->left_out)
        add_note(report, *sentence);
    return report;
}

mw_test_report *mw_run_tests_inventing(const mw_document *document, const mw_test_options *options,
                                       mw_progress *progress)
{
    mw_test_report *report = mw_run_tests(document, options);
    if (report->was_cancelled)
        return report;
    size_t invented = 0;
    for (mw_verdict verdict = 0; verdict < MW_TEST_VERDICTS; verdict++)
        invented += count_invented(document, report, verdict);
    bool is_further = invented && !options->updates;
    if (is_further && count_invented(document, report, MW_TEST_PASSED) < invented) {
        add_note(report, "added no test, as an invented one does not pass; if the change is meant, give --update");
        return report;
    }

    const mw_document *latest = report->updated ?: document;
    mw_document *base = options->updates ? without_invented_tests(latest) : mw_document_retain(latest);
    mw_invented_keeping keeping = {.arena = &report->arena,
                                   .document = base,
                                   .bindings = options->bindings,
                                   .known = is_further ? &report->coverage : NULL,
                                   .run = options->run};
    keeping.run.progress = progress;
    mw_error error;
    bool has_all = is_further && !mw_count_branches(&report->coverage, MW_UNREACHED);
    mw_status status = has_all ? MW_END : mw_keep_invented(&keeping, &error);
    mw_document_release(base);
    if (status == MW_OK)
        return run_with_new_test(&keeping, *options, report, invented && options->updates);
    if (status == MW_END)
        add_note(report, has_all ? "added no test, as no branch lacks one"
                                 : "added no test, as no rows were found that reach more");
    else if (status == MW_CANCELLED)
        report->was_cancelled = true;
    else
        report->error = mw_printf(&report->arena, "no test was added: %s", error.text);
    return report;
}
