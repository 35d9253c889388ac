/* Compares the rows that a test's run rejected with its <rejects>. */
#include "engine/analysis/testing/test_run.h"

#include <inttypes.h>

static void fail_at(mw_test_trial *trial, const char *at, const char *message)
{
    MW_PUSH(trial->arena, &trial->result->failures, {.at = mw_strdup(trial->arena, at), .message = message});
}

/* Rows rejected inside a mapplet are the mapplet's. */
static const mw_node *outermost(const mw_node *node)
{
    while (node->owner)
        node = node->owner;
    return node;
}

static mw_status claim(mw_test_trial *trial, const mw_element *element)
{
    const char *at = mw_given(element, "at"), *reason = mw_given(element, "reason");
    const mw_node *node = at ? mw_plan_node(trial->plan, at) : NULL;
    if (at && !node) {
        mw_fail(&trial->error, "no node has this name");
        return mw_blame(trial, element, at);
    }
    uint64_t wanted = (uint64_t)mw_get_int(element, "count"), found = 0;
    MW_EACH (reject, &trial->rejects)
        if (found < wanted && !reject->is_expected && (!node || node == outermost(reject->node)) &&
            (!reason || strstr(reject->reason, reason))) {
            reject->is_expected = true;
            found++;
        }
    if (found < wanted)
        fail_at(trial, at,
                mw_printf(trial->arena, "expected %s%s and got %" PRIu64,
                          mw_counted(trial->arena, wanted, "rejected row"),
                          reason ? mw_printf(trial->arena, " with \"%s\" in the reason,", reason) : "", found));
    return MW_OK;
}

static void list_unexpected(mw_test_trial *trial)
{
    size_t count = 0;
    MW_EACH (reject, &trial->rejects) {
        if (reject->is_expected || ++count > MW_MOST_SHOWN_DIFFERENCES)
            continue;
        const mw_row_tag *tag = &reject->tag;
        const char *row =
            tag->source ? mw_printf(trial->arena, "row %" PRIu64 " of %s", tag->ordinal, tag->source->name) : "a row";
        fail_at(trial, reject->node->name, mw_printf(trial->arena, "%s was rejected: %s", row, reject->reason));
    }
    if (count > MW_MOST_SHOWN_DIFFERENCES)
        fail_at(trial, NULL, mw_printf(trial->arena, "%zu rows were rejected in all", count));
}

static void rewrite(mw_test_trial *trial)
{
    mw_element *test = mw_document_find(trial->updated, trial->test->id);
    for (mw_element *old; (old = mw_child(test, "rejects"));)
        mw_remove(old);
    MW_EACH (node, &trial->plan->nodes) {
        size_t count = 0;
        MW_EACH (reject, &trial->rejects)
            count += outermost(reject->node) == *node;
        if (!count)
            continue;
        mw_element *element = mw_add_child(trial->updated, test, "rejects");
        mw_set(trial->updated, element, "at", (*node)->name);
        mw_set(trial->updated, element, "count", mw_printf(trial->arena, "%zu", count));
    }
    trial->result->verdict = MW_TEST_UPDATED;
}

mw_status mw_check_test_rejects(mw_test_trial *trial)
{
    size_t failures = trial->result->failures.count;
    MW_EACH_CHILD (element, trial->test, "rejects")
        MW_TRY(claim(trial, element));
    list_unexpected(trial);
    if (trial->updated && trial->result->failures.count > failures)
        rewrite(trial);
    return MW_OK;
}
