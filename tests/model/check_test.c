/* Each fault is reported once, under its code, with nothing that merely follows from it. */
#include "tests/support/small_mapping.h"

#include "engine/model/check/check.h"
#include "engine/model/plan/plan.h"
#include "engine/model/xml/xml.h"

#define S SOURCE(PORT("n", "integer") PORT("t", "string"))
#define OUT(from) "<target name='out' file='out.csv'>" FROM(from) "</target>"
#define FILTER(name, inputs, condition)                                                                                \
    "<filter name='" name "'>" inputs "<condition>" condition "</condition></filter>"
#define EXPRESSION(ports) S "<expression name='e'>" FROM("s") ports "</expression>" OUT("e")
#define ROUTER(groups) S "<router name='r'>" FROM("s") groups "</router>"

static mw_plan *check(const char *nodes)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document =
        mw_document_parse(mw_str_of(text_of("<mapping format='1'>%s</mapping>", nodes)), NULL, &diags);
    assert_non_null(document);
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_document_release(document);
    mw_arena_free(&arena);
    return plan;
}

static const char *problems(const char *nodes)
{
    mw_plan *plan = check(nodes);
    const char *text = "";
    MW_EACH (diag, &plan->diags.list)
        text = text_of("%s%s%s:%s", text, text[0] ? " " : "", (*diag)->place.path, (*diag)->code);
    mw_plan_free(plan);
    return text;
}

static void each_fault_is_reported_once(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {S OUT("s"), ""},
        {S FILTER("f", FROM("z"), "n > 1") OUT("f"), "f:unknown-node"},
        {S FILTER("f", FROM("s.g"), "n > 1") OUT("f"), "f:unknown-group"},
        {S OUT("s") FILTER("f", FROM("out"), "n > 1"), "f:bad-link"},
        {FILTER("a", FROM("b"), "x") FILTER("b", FROM("a"), "y") OUT("b"), "b:cycle"},
        {FILTER("f", "", "x") OUT("f"), "f:no-input"},
        {S "<target name='out' file='o.csv' truncate='true'>" FROM("s") "</target>", "out:unused-property"},
        {"<sequence name='q'/>" OUT("q"), "out:no-input"},
        {S FILTER("f", FROM("s"), "t") OUT("f"), "f:condition-type"},
        {S FILTER("f", FROM("s"), " -- soon") OUT("f"), "f:empty-expression"},
        {S FILTER("f", FROM("s") FROM("s"), "n") OUT("f"), "f:duplicate-port f:duplicate-port"},
        {S FILTER("f", FROM("s") "<input from='s' prefix='p_'/>", "p_n") OUT("f"), ""},
        {S FILTER("f", "<input from='s'><port name='m'/></input>", "m > 1") OUT("f"), "f.m:unknown-port"},
        {S FILTER("f", "<input from='s'><port name='n' type='date'/></input>", "1") OUT("f"), "f.n:port-type"},
        {S FILTER("f", FROM("s") "<dynamic name='d' type='date'/>", "d > 1") OUT("f"), "f.d:dynamic-port"},
        {S FILTER("f", FROM("s") "<dynamic name='d' match='('/>", "d > 1") OUT("f"), "f.d:pattern"},
        {S FILTER("f", FROM("s"), "n") "<target name='out' file='o'>" FROM("s") "<input from='f' prefix='f'/></target>",
         "out:mixed-rows"},
        {EXPRESSION("<variable name='v'>v + 1</variable><output name='o'>v</output>"), "e.v:port-type"},
        {EXPRESSION("<variable name='v'>zz</variable><output name='o'>v + 1</output>"), "e.v:unknown-port"},
        {EXPRESSION("<variable name='n'>1</variable>"), "e.n:duplicate-port"},
        {EXPRESSION("<output name='n'>1</output>"), "e.n:duplicate-port"},
        {EXPRESSION("<output name='o' type='date'>n</output>"), "e.o:port-type"},
        {EXPRESSION("<output name='o' default='n'>1 / n</output>"), "e.o:unknown-port"},
        {EXPRESSION("<output name='o' type='decimal' precision='39'>n</output>"), "e.o:bad-value"},
        {ROUTER(GROUP("a", "n")) OUT("r.a"), "r.DEFAULT:unconnected"},
        {ROUTER(GROUP("a", "n") GROUP("A", "n")) OUT("r.a"), "r.A:duplicate-name"},
        {ROUTER(GROUP("default", "n")) OUT("r.DEFAULT"), "r.default:reserved-name"},
        {ROUTER(""), "r:unconnected"},
        {"<parameter name='p' type='integer'>many</parameter>" S FILTER("f", FROM("s"), "n > $$p") OUT("f"),
         "p:parameter-value"},
        {S "<target name='out' file='$$Nope.csv'>" FROM("s") "</target>", "out:unknown-parameter"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        if (strcmp(problems(cases[i][0]), cases[i][1]) != 0)
            fail_msg("%s\ngave \"%s\", not \"%s\"", cases[i][0], problems(cases[i][0]), cases[i][1]);
}

static void a_link_is_an_alias_unless_it_converts(void **state)
{
    (void)state;
    mw_plan *plan = check(
        S FILTER("f", "<input from='s'><port name='m' from='n'/><port name='t' precision='2'/></input>", "m") OUT("f"));
    const mw_ports *read = &mw_plan_node(plan, "s")->outputs.items[0]->ports;
    const mw_ports *kept = &mw_plan_node(plan, "f")->outputs.items[0]->ports;
    assert_int_equal(kept->items[0]->slot, read->items[0]->slot);
    assert_int_not_equal(kept->items[1]->slot, read->items[1]->slot);
    mw_plan_free(plan);
}

static void a_draft_group_leaves_the_others_sound(void **state)
{
    (void)state;
    mw_plan *plan = check(ROUTER(GROUP("draft", "n >") GROUP("done", "n > 1")));
    const mw_node *router = mw_plan_node(plan, "r");
    assert_false(mw_output_is_sound(mw_node_output(router, "draft")));
    assert_true(mw_output_is_sound(mw_node_output(router, "done")));
    assert_false(mw_output_is_sound(mw_node_output(router, "DEFAULT")));
    mw_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_reported_once),
        cmocka_unit_test(a_link_is_an_alias_unless_it_converts),
        cmocka_unit_test(a_draft_group_leaves_the_others_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
