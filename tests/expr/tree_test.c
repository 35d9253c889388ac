/* What the rest of the product reads from an expression: its tokens, its tree, its aggregates and its lookups. */
#include "tests/support/expressions.h"

static const char *source(bench *on, const mw_expr *expr)
{
    return mw_str_copy(&on->arena, mw_expr_source(expr));
}

static void tokens_cover_any_text(void **state)
{
    bench *on = *state;
    const char *text = "größe(-- c\n$PMemp@TableName,:lkp.g (1.e3^=’a’)\xff and 'x";
    mw_lexer lexer = {.text = mw_str_of(text)};
    const char *seen = "";
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END;)
        seen = mw_printf(&on->arena, "%s%c%.*s%s ", seen, "Ecnsqwprooo+?"[token.kind],
                         MW_STR_ARG(mw_span_text(text, token.inner)),
                         token.is_call       ? "()"
                         : token.is_unclosed ? "..."
                                             : "");
    assert_string_equal(seen, "wgröße() o( c-- c pPMemp@TableName o, rg() o( n1.e3 +^= sa o) ?\xff +and sx... ");
    assert_true(mw_expr_is_blank(" -- nothing\n\u00a0"));
    assert_false(mw_expr_is_blank("-- one\n1"));
}

static void folding_leaves_the_tree_as_written(void **state)
{
    bench *on = *state;
    bench_port(on, "x", mw_integer(9));
    bench_parameter(on, "Least", mw_integer(4));
    const mw_expr *root = bench_compile(on, "x > (1 + 2) AND (x > $$Least * 2) AND SYSDATE = SYSDATE -- end");
    assert_int_equal(root->child_count, 3);
    assert_string_equal(source(on, root->children[0]), "x > (1 + 2)");
    const mw_expr *sum = root->children[0]->children[1], *product = root->children[1]->children[1];
    assert_true(sum->in_brackets && sum->constant && sum->child_count == 2 && !sum->varies_by_run);
    assert_string_equal(source(on, sum), "1 + 2");
    assert_true(product->varies_by_run && product->children[0]->kind == MW_EXPR_PARAMETER);
    assert_string_equal(bench_value(on, product), "8");
    assert_true(root->children[2]->varies_by_run);
    assert_null(mw_expr_expanded(&on->arena, root));
}

static void a_comparison_holds_for_each_member_of_a_dynamic_port(void **state)
{
    bench *on = *state;
    bench_port(on, "Salary", mw_integer(200));
    bench_port(on, "Bonus", mw_integer(80));
    mw_symbol members[] = {on->scope.symbols.items[0], on->scope.symbols.items[1]};
    mw_scope_define(&on->arena, &on->scope,
                    (mw_symbol){.name = "Pay", .role = MW_SYMBOL_DYNAMIC, .members = members, .member_count = 2});
    mw_scope_define(&on->arena, &on->scope, (mw_symbol){.name = "Later", .role = MW_SYMBOL_DYNAMIC});
    assert_answers(on, "Pay > 100", "0");
    assert_answers(on, "pay * 2 > 100", "1");
    assert_answers(on, "Later > 100", "NULL");
    assert_string_equal(mw_expr_expanded(&on->arena, bench_compile(on, "Pay > 100")), "Salary > 100 AND Bonus > 100");
    assert_string_equal(mw_expr_expanded(&on->arena, bench_compile(on, "Bonus = 1 OR ABS(Pay) < 5")),
                        "Bonus = 1 OR (ABS(Salary) < 5 AND ABS(Bonus) < 5)");
    assert_contains(bench_answer(on, "Pay"), "[dynamic-port]");
    assert_contains(bench_answer(on, "typo > 1 OR ISNULL(Pay)"), "[dynamic-port]");
    assert_lacks(bench_answer(on, "Pay == 1"), "[dynamic-port]");
    assert_null(bench_compile(on, "Pay = 'x'"));
    assert_int_equal(on->diags.errors, 1);
}

static void an_expression_parameter_is_checked_in_place(void **state)
{
    bench *on = *state;
    bench_port(on, "x", mw_integer(9));
    bench_parameter(on, "N", mw_integer(1));
    mw_parameter *rule = bench_parameter(on, "Rule", mw_null());
    rule->expression = "x + 1 -- one more";
    assert_answers(on, "$$Rule * 2", "20");
    assert_string_equal(mw_expr_expanded(&on->arena, bench_compile(on, "$Rule * $$N")), "(x + 1) * $$N");
    rule->expression = "y > 1";
    assert_contains(bench_answer(on, "$$Rule"), "in $$Rule: no port named \"y\"");
    assert_string_equal(on->diags.list.items[0]->expression, "y > 1");
    rule->expression = "x > $$N";
    assert_contains(bench_answer(on, "$$Rule"), "[nested-parameter]");
    rule->expression = "$$Rule";
    assert_contains(bench_answer(on, "$$Rule"), "[nested-parameter]");
}

static void add_slot(void *context, uint32_t slot)
{
    *(unsigned *)context |= 1U << slot;
}

static void aggregates_are_listed_with_their_levels(void **state)
{
    bench *on = *state;
    bench_port(on, "x", mw_integer(9));
    bench_port(on, "y", mw_integer(9));
    mw_aggregates aggregates = {.slot_count = &on->slot_count};
    on->scope.aggregates = &aggregates;
    const mw_expr *root = bench_compile(on, "y + PERCENTILE(COUNT(*, x > 1), 50, MAX(x) > 2)");
    assert_int_equal(aggregates.calls.count, 3);
    const mw_aggregate *count = aggregates.calls.items[0], *outer = aggregates.calls.items[2];
    assert_true(!count->value && count->filter && count->is_inner && count->level == 1 && count->type == MW_INTEGER);
    assert_true(outer->rank && outer->filter && !outer->is_inner && outer->level == 2 && outer->type == MW_DECIMAL);
    unsigned slots = 0;
    mw_expr_each_slot(root, add_slot, &slots);
    assert_int_equal(slots, 1U << 1 | 1U << outer->slot);
    assert_contains(bench_answer(on, "MAX(SUM(AVG(MIN(x))))"), "nest");
    assert_int_equal(on->diags.errors, 1);
    assert_contains(bench_answer(on, "COUNT(x) + SUM(*)"), "only COUNT");
    assert_int_equal(aggregates.calls.count, 3);
}

static mw_status double_it(const mw_callee *callee, mw_eval *eval, const mw_value *arguments, mw_value *result)
{
    (void)callee, (void)eval;
    *result = mw_integer(arguments[0].integer * 2);
    return MW_OK;
}

static const mw_callee *find_twice(void *context, const char *name, const char **nearest, bool *is_broken)
{
    static const mw_datatype argument = {.type = MW_INTEGER};
    static const mw_callee twice = {
        .arguments = &argument, .argument_count = 1, .result = MW_INTEGER, .call = double_it};
    (void)context;
    *nearest = "twice";
    *is_broken = false;
    return strcmp(name, "twice") == 0 ? &twice : NULL;
}

static void a_lookup_gets_converted_arguments(void **state)
{
    bench *on = *state;
    on->environment.find_lookup = find_twice;
    assert_answers(on, ":lkp.twice('21') + :LKP.twice(2.0)", "46");
    assert_contains(bench_answer(on, ":LKP.twice(1.5)"), "1.5 is not an integer");
    assert_contains(bench_answer(on, ":LKP.twic(1)"), "did you mean \"twice\"?");
    assert_contains(bench_answer(on, ":LKP.twice(1, 2)"), "takes 1 argument, not 2");
    assert_contains(bench_answer(on, ":LKP.twice(SYSDATE)"), "[type-mismatch]");
}

static void eval_answers_on_the_command_line(void **state)
{
    (void)state;
    assert_string_equal(assert_exits(0, "mapwright eval '-$$A * 2 || $b' -p A=1.50 -p b=007").out, "'-3.00007'\n");
    assert_string_equal(assert_exits(0, "mapwright eval '0.1 + 0.2 = 0.3' --arithmetic double").out, "0\n");
    assert_string_equal(assert_exits(0, "mapwright eval SYSDATE --now '2024-02-29 13:00:00'").out,
                        "2024-02-29 13:00:00\n");
    assert_contains(assert_exits(1, "mapwright eval '1 / 0'").out, "ERROR: ");
    assert_contains(assert_exits(1, "mapwright eval '1 + nope'").err, "    ^^^^\n");
    assert_string_equal(assert_exits(0, "printf 'CHR(10)\\r\\n\\nERROR(1)\\nNULL' | mapwright eval -").out,
                        "'\\n'\nINVALID: the expression is empty\nERROR: 1\nNULL\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(tokens_cover_any_text),
        bench_test(folding_leaves_the_tree_as_written),
        bench_test(a_comparison_holds_for_each_member_of_a_dynamic_port),
        bench_test(an_expression_parameter_is_checked_in_place),
        bench_test(aggregates_are_listed_with_their_levels),
        bench_test(a_lookup_gets_converted_arguments),
        cmocka_unit_test(eval_answers_on_the_command_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
