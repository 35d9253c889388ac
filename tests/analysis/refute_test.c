/* Which places in a mapping are proved to be out of every row's reach. */
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#include "engine/analysis/proof/refute.h"
#include "engine/expr/tree.h"
#include "engine/model/check/check.h"

#define FILTER(name, from, condition) "<filter name='" name "'>" FROM(from) CONDITION(condition) "</filter>"

static mw_plan *plan_for(const char *nodes)
{
    mw_document *document = document_of(
        text_of("<mapping format='1'>" SOURCE(PORT("i", "integer") PORT("d", "decimal")) "%s</mapping>", nodes));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_document_release(document);
    if (plan->diags.errors)
        fail_msg("%s", diags_text(&plan->diags));
    return plan;
}

static const char *refuted(mw_plan *plan, const char *link, const mw_premise *premises, size_t count)
{
    mw_error error;
    const mw_stream *stream = mw_plan_output(plan, link, &error)->stream;
    return mw_refute(mw_refuter_new(&plan->arena, plan), stream, premises, count) ?: "";
}

static const mw_expr *expression_of(const mw_plan *plan, const char *port)
{
    return mw_ports_find(&mw_plan_node(plan, "e")->own_ports, port)->expr;
}

static void a_group_is_dead_by_its_condition_its_rivals_or_what_is_upstream(void **state)
{
    (void)state;
    mw_plan *plan = plan_for(
        text_of("%s<router name='r' match='first'>" FROM("f") "%s</router><map name='m'>" FROM("r.big") "%s</map>%s",
                FILTER("f", "s", "i > 0"),
                GROUP("never", "i = 1 AND i = 2") GROUP("big", "i > 5") GROUP("huge", "i > 9") GROUP("rest", "i > -1"),
                GROUP("six", "i = 6") GROUP("one", "i = 1") "<group name='left' rejects='true'/>",
                "<aggregator name='all'>" FROM("r.never") OUTPUT("n", "COUNT(*)") "</aggregator>"));
    assert_string_equal(refuted(plan, "r.never", NULL, 0), "i = 1 AND i = 2 is never true");
    assert_string_equal(refuted(plan, "r.huge", NULL, 0), "other groups leave no row for r.huge");
    assert_string_equal(refuted(plan, "r.DEFAULT", NULL, 0), "no row passes both f and r.DEFAULT");
    assert_string_equal(refuted(plan, "m.one", NULL, 0), "no row passes both r.big and m.one");
    static const char *const alive[] = {"s", "f", "r.big", "r.rest", "m.six", "m.left", "all"};
    for (size_t i = 0; i < MW_COUNT(alive); i++)
        assert_string_equal(refuted(plan, alive[i], NULL, 0), "");
    mw_plan_free(plan);
}

static void an_arm_is_dead_by_the_tests_on_the_way_to_it(void **state)
{
    (void)state;
    mw_plan *plan = plan_for("<filter name='f'><input from='s'/><condition>i > 0</condition></filter>"
                             "<expression name='e'><input from='f'/>"
                             "<output name='a'>IIF(i > 5, 1, IIF(i > 9, 2, 3))</output>"
                             "<output name='b'>DECODE(i, 0, 1, 2)</output>"
                             "<output name='c'>IIF(d > 2, DECODE(d, 2, 1, TO_FLOAT(3), 2))</output></expression>");
    const mw_expr *a = expression_of(plan, "a"), *b = expression_of(plan, "b"), *c = expression_of(plan, "c");
    mw_premise way[] = {{.expr = a->children[0], .is_denied = true}, {.expr = a->children[2]->children[0]}};
    assert_string_equal(refuted(plan, "e", way, 2), "i > 9 is never true when i > 5 is not true");
    assert_string_equal(refuted(plan, "e", way, 1), "");
    assert_string_equal(refuted(plan, "e", &(mw_premise){.expr = b->children[0], .equals = b->children[1]}, 1),
                        "i = 0 is never true of the rows from f");
    /* The last search makes doubles of them all, and a decimal a little above 2 becomes 2. */
    const mw_expr *decode = c->children[1];
    mw_premise rounded[] = {{.expr = c->children[0]}, {.expr = decode->children[0], .equals = decode->children[1]}};
    assert_string_equal(refuted(plan, "e", rounded, 2), "");
    mw_plan_free(plan);
}

static void a_variable_that_is_read_early_is_not_its_expression(void **state)
{
    (void)state;
    mw_plan *plan = plan_for("<expression name='e'><input from='s'/>"
                             "<variable name='seen'>IIF(last = 0, 1, 2)</variable>"
                             "<variable name='last' type='integer'>7</variable></expression>");
    assert_string_equal(refuted(plan, "e", &(mw_premise){.expr = expression_of(plan, "seen")->children[0]}, 1), "");
    mw_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_is_dead_by_its_condition_its_rivals_or_what_is_upstream),
        cmocka_unit_test(an_arm_is_dead_by_the_tests_on_the_way_to_it),
        cmocka_unit_test(a_variable_that_is_read_early_is_not_its_expression),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
