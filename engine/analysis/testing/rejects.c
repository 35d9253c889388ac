/* Compares the rows that a test's run rejected with its <rejects>. */
#include "engine/analysis/testing/test_run.h"
#include "engine/model/plan/outermost.h"

#include <inttypes.h>

static void fail_at(mw_test_run *test_run, const char *at, const char *message)
{
    MW_PUSH(test_run->arena, &test_run->result->failures, {.at = mw_strdup(test_run->arena, at), .message = message});
}

static mw_status claim(mw_test_run *test_run, const mw_element *element)
{
    const char *at = mw_given(element, "at"), *reason = mw_given(element, "reason");
    const mw_node *node = at ? mw_plan_node(test_run->plan, at) : NULL;
    if (!node || !node->is_sound)
        MW_TRY(mw_need_valid_plan(test_run));
    if (at && !node) {
        mw_fail(&test_run->error, "no node has this name");
        return mw_fail_in_test(test_run, element, at);
    }
    uint64_t wanted = (uint64_t)mw_get_int(element, "count"), found = 0;
    MW_EACH (reject, &test_run->rejects)
        if (found < wanted && !reject->is_expected && (!node || node == mw_outermost_node(reject->node)) &&
            (!reason || strstr(reject->reason, reason))) {
            reject->is_expected = true;
            found++;
        }
    if (found < wanted)
        fail_at(test_run, at,
                mw_printf(test_run->arena, "expected %s%s and got %" PRIu64,
                          mw_counted(test_run->arena, wanted, "rejected row"),
                          reason ? mw_printf(test_run->arena, " with \"%s\" in the reason,", reason) : "", found));
    return MW_OK;
}

static void list_unexpected(mw_test_run *test_run)
{
    size_t count = 0;
    MW_EACH (reject, &test_run->rejects) {
        if (reject->is_expected || ++count > MW_MOST_SHOWN_DIFFERENCES)
            continue;
        const mw_row_tag *tag = &reject->tag;
        const char *row = tag->source
                              ? mw_printf(test_run->arena, "row %" PRIu64 " of %s", tag->ordinal, tag->source->name)
                              : "a row";
        fail_at(test_run, reject->node->name, mw_printf(test_run->arena, "%s was rejected: %s", row, reject->reason));
    }
    if (count > MW_MOST_SHOWN_DIFFERENCES)
        fail_at(test_run, NULL, mw_printf(test_run->arena, "%zu rows were rejected in all", count));
}

static void rewrite(mw_test_run *test_run)
{
    mw_element *test = mw_document_find(test_run->updated, test_run->test->id);
    for (mw_element *old; (old = mw_child(test, "rejects"));)
        mw_remove(old);
    MW_EACH (node, &test_run->plan->nodes) {
        size_t count = 0;
        MW_EACH (reject, &test_run->rejects)
            count += mw_outermost_node(reject->node) == *node;
        if (!count)
            continue;
        mw_element *element = mw_add_child(test_run->updated, test, "rejects");
        mw_set(test_run->updated, element, "at", (*node)->name);
        mw_set(test_run->updated, element, "count", mw_printf(test_run->arena, "%zu", count));
    }
    test_run->result->verdict = MW_TEST_UPDATED;
}

mw_status mw_check_test_rejects(mw_test_run *test_run)
{
    size_t failures = test_run->result->failures.count;
    MW_EACH_CHILD (element, test_run->test, "rejects")
        MW_TRY(claim(test_run, element));
    list_unexpected(test_run);
    if (test_run->updated && test_run->result->failures.count > failures)
        rewrite(test_run);
    return MW_OK;
}
