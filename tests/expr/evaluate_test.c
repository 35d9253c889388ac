/* What expressions give: rules by example, and the specialised paths against the general ones. */
#include "engine/value/fields/field.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"
#include "tests/support/expressions.h"

static void expressions_follow_the_rules(void **state)
{
    static const char *const cases[][2] = {
        {"8 + 5 - 2 * 8", "-3"},
        {"100 / 10 / 4", "2.5"},
        {"-7 % 3", "-1"},
        {"2 * 3 || 'x'", "'6x'"},
        {"NOT 1 = 2", "0"},
        {"2 = 2 < 3", "0"},
        {"1 OR 0 AND 0", "1"},
        {"5--3", "5"},
        {"1 // one\r+ 2", "3"},
        {"NULL AND 0", "0"},
        {"NULL AND 1", "NULL"},
        {"NULL OR 1", "1"},
        {"NULL = NULL", "NULL"},
        {"-NULL", "NULL"},
        {"0 AND 1 / 0", "0"},
        {"NULL || NULL", "NULL"},
        {"'' || NULL", "''"},
        {"0.1 + 0.2 = 0.3", "1"},
        {"1.50", "1.50"},
        {".5e1", "5"},
        {"9223372036854775807 + 1", "9223372036854775808"},
        {"TO_FLOAT('0.1') = 0.1", "1"},
        {"IN(0.1, 7, TO_FLOAT('0.1'))", "1"},
        {"‘O’Brien’\u00a0||\u202f‘ x‘", "'O’Brien x'"},
        {"\ufeff'it’s'", "'it’s'"},
        {"length + LENGTH (length)", "14"},
        {"IIF(length > 20, 1.5)", "0"},
        {"ISNULL(IIF(FALSE, SYSDATE))", "1"},
        {"DECODE(NULL, 1, 'a', NULL, 'b')", "'b'"},
        {"IN(1, NULL, 2)", "0"},
        {"IN('É', 'a', 'é', length - 12)", "1"},
        {"GREATEST(1, 2, 0)", "2"},
        {"SUBSTR('añb', -9, 2)", "'añ'"},
        {"SUBSTR('añb', -9223372036854775808)", "'añb'"},
        {"INSTR('ñaña', 'a', -2)", "2"},
        {"INSTR('aaa', 'aa', 1, 2)", "2"},
        {"INSTR('abc', 'a', -4)", "0"},
        {"RTRIM('a\u3000 ')", "'a'"},
        {"LPAD('a', 3, '')", "NULL"},
        {"REPLACESTR(0, 'ſK', 'sk', 'x')", "'x'"},
        {"REG_REPLACE('añ', 'x*', '-')", "'-a-ñ-'"},
        {"REG_REPLACE('a', '(a)(b)?', '$2$11 $9 \\$1')", "'a1 $9 $1'"},
        {"REG_MATCH('a' || CHR(10), 'a$')", "0"},
        {"REG_MATCH('12', '\\d' || '{' || (length - 10) || '}')", "1"},
        {"REG_MATCH(RPAD('', length * 5000, 'ab'), '(a|b)*')", "1"},
        {"REG_MATCH('ab', 'a|ab') + REG_MATCH('abc', 'a|ab') + REG_MATCH('xab', 'ab')", "1"},
        {"METAPHONE('Tough') || METAPHONE('Though') || METAPHONE('Wright')", "'TF0RT'"},
        {"ABORT('no ' || length)", "ABORT: no 12"},
    };
    bench_port(*state, "length", mw_integer(12));
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        const char *answer = bench_answer(*state, cases[i][0]);
        if (strcmp(answer, cases[i][1]) != 0)
            fail_msg("%s gave %s, not %s", cases[i][0], answer, cases[i][1]);
    }
}

static void double_arithmetic_keeps_the_digits_of_integers(void **state)
{
    bench *on = *state;
    on->environment.settings.arithmetic = MW_FLOATING;
    bench_port(on, "id", mw_integer(9007199254740993));
    assert_answers(on, "id = 9007199254740992", "0");
    assert_answers(on, "IN(id, 9007199254740992, 0.5)", "0");
    assert_answers(on, "id + 2 * 3", "9007199254740999");
    assert_answers(on, "id % 10", "3");
    assert_answers(on, "0.1 + 0.2 = 0.3", "0");
    assert_answers(on, "1000000000000 * 1000000000000 = 1e24", "1");
    assert_contains(bench_answer(on, "id * id"), "overflow");
}

static void row_errors_name_the_part_and_its_values(void **state)
{
    bench *on = *state;
    bench_port(on, "price", mw_decimal(250, 2));
    bench_port(on, "qty", mw_integer(0));
    assert_contains(bench_answer(on, "1 + price -- each\n / qty"),
                    "ERROR: price / qty with price = 2.50, qty = 0: division by zero");
    assert_contains(bench_answer(on, "SQRT(qty - 1)"), "ERROR: SQRT(qty - 1) with qty = 0: ");
    assert_contains(bench_answer(on, "CHR(55296)"), "not the code of a character");
    assert_contains(bench_answer(on, "DEC_BASE64('a!')"), "not Base64");
    assert_contains(bench_answer(on, "DECOMPRESS('plain')"), "not what COMPRESS writes");
    const char *answer = bench_answer(on, "AES_DECRYPT(AES_ENCRYPT(price, 'hunter2'), 'hunter3')");
    assert_contains(answer, "the key is wrong");
    assert_lacks(answer, "hunter");
}

static mw_value random_number(uint64_t *seed, mw_type type)
{
    int64_t bits = (int64_t)random_next(seed) >> random_below(seed, 64);
    if (type == MW_DECIMAL)
        return mw_decimal((mw_int128)bits * (random_below(seed, 4) ? 1 : 1000003), (int32_t)random_below(seed, 25));
    return type == MW_INTEGER ? mw_integer(bits) : mw_double((double)bits / 8);
}

static const char *compute_plainly(bench *on, size_t op, mw_value a, mw_value b, mw_type type)
{
    static mw_status (*const operations[])(const mw_value *, const mw_value *, mw_value *,
                                           mw_error *) = {mw_add, mw_subtract, mw_multiply};
    mw_value x = mw_widen(&a, type), y = mw_widen(&b, type), result;
    mw_error error;
    return operations[op](&x, &y, &result, &error) == MW_OK ? mw_value_describe(&on->arena, &result, 0) : "overflow";
}

static void quick_operators_agree_with_the_value_layer(void **state)
{
    static const char *const operators[] = {"+", "-", "*"};
    static const char *const comparisons[] = {"<", "=", ">", ">=", "<>", "<="};
    bench *on = *state;
    uint64_t seed = 3;
    for (int round = 0; round < 4000; round++) {
        on->scope.symbols.count = on->slot_count = 0;
        on->environment.parameters.count = 0;
        on->scope.names = on->environment.parameter_names = (mw_name_index){0};
        on->environment.settings.arithmetic = round % 2 ? MW_EXACT : MW_FLOATING;
        mw_type wide = mw_computing_type(MW_DECIMAL, &on->environment.settings);
        mw_value a = random_number(&seed, random_below(&seed, 2) ? wide : MW_INTEGER);
        mw_value b = random_below(&seed, 8) ? random_number(&seed, random_below(&seed, 2) ? wide : MW_INTEGER) : a;
        bench_port(on, "a", a);
        bench_port(on, "b", b);
        bench_parameter(on, "B", b);
        for (size_t op = 0; op < MW_COUNT(operators); op++) {
            const mw_expr *expr = bench_compile(on, mw_printf(&on->arena, "a %s b", operators[op]));
            const char *got = bench_value(on, expr);
            assert_string_equal(strstr(got, "overflow") ? "overflow" : got, compute_plainly(on, op, a, b, expr->type));
        }
        int order = mw_value_compare(&a, &b);
        for (int op = 0; op < (int)MW_COUNT(comparisons); op++) {
            const char *wanted = ((order > 0) - (order < 0) == op % 3 - 1) == (op < 3) ? "1" : "0";
            assert_answers(on, mw_printf(&on->arena, "a %s b", comparisons[op]), wanted);
            if (a.type != MW_DOUBLE || b.type == MW_DOUBLE)
                assert_answers(on, mw_printf(&on->arena, "a %s $$B", comparisons[op]), wanted);
        }
    }
}

static void long_lists_give_the_first_match(void **state)
{
    bench *on = *state;
    mw_value *x = bench_port(on, "x", mw_integer(0));
    uint64_t seed = 5;
    for (int round = 0; round < 200; round++) {
        enum { VALUES = 20 };
        int first[VALUES] = {0}, count = 1 + (int)random_below(&seed, 30);
        const char *text = "INDEXOF(x";
        for (int i = 1; i <= count; i++) {
            int item = (int)random_below(&seed, VALUES);
            text = mw_printf(&on->arena, i % 3 ? "%s, %d" : "%s, %d.0", text, item);
            first[item] = first[item] ? first[item] : i;
        }
        const mw_expr *expr = bench_compile(on, mw_printf(&on->arena, "%s, NULL)", text));
        for (x->integer = 0; x->integer < VALUES; x->integer++)
            assert_string_equal(bench_value(on, expr), mw_printf(&on->arena, "%d", first[x->integer]));
    }
}

static void moving_sums_agree_with_adding_the_window(void **state)
{
    enum { ROWS = 60 };
    bench *on = *state;
    mw_value *x = bench_port(on, "x", mw_integer(0));
    uint64_t seed = 7;
    for (int width = 1; width < 12; width++) {
        const mw_expr *expr = bench_compile(on, text_of("MOVINGSUM(x, %d, x %% 5 <> 0)", width));
        assert_true(mw_expr_needs_order(expr));
        int counted[ROWS], count = 0;
        for (int row = 0; row < ROWS; row++) {
            x->integer = (int64_t)random_below(&seed, 1000);
            if (x->integer % 5)
                counted[count++] = (int)x->integer;
            int sum = 0;
            for (int i = MW_MAX(count - width, 0); i < count; i++)
                sum += counted[i];
            assert_string_equal(bench_value(on, expr), count < width ? "NULL" : text_of("%d", sum));
        }
    }
}

static void variables_heed_the_flag_of_the_row(void **state)
{
    bench *on = *state;
    mw_parameter *count = bench_parameter(on, "Count", mw_integer(10)),
                 *last = bench_parameter(on, "Last", mw_string(mw_str_of("a")));
    assert_contains(bench_answer(on, "SETCOUNTVARIABLE($$Count)"), "a fixed parameter");
    count->is_variable = last->is_variable = true;
    assert_contains(bench_answer(on, "SETCOUNTVARIABLE($$Last)"), "cannot hold a number");
    on->eval.state = mw_expr_state_new(&on->environment);
    on->eval.flag = MW_DELETE;
    assert_answers(on, "SETCOUNTVARIABLE($$Count) || SETVARIABLE($$Last, 'b') || SETMAXVARIABLE($$Last, 'c')", "'9ba'");
    assert_null(mw_expr_state_variable(on->eval.state, last));
    on->eval.flag = MW_INSERT;
    assert_answers(on, "SETMAXVARIABLE($$Last, 'c') || SETMAXVARIABLE($$Last, 'd') || $$Last", "'cda'");
    assert_true(mw_str_equal(mw_expr_state_variable(on->eval.state, last)->text, mw_str_of("d")));
    mw_expr_state_free(on->eval.state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(expressions_follow_the_rules),
        bench_test(double_arithmetic_keeps_the_digits_of_integers),
        bench_test(row_errors_name_the_part_and_its_values),
        bench_test(quick_operators_agree_with_the_value_layer),
        bench_test(long_lists_give_the_first_match),
        bench_test(moving_sums_agree_with_adding_the_window),
        bench_test(variables_heed_the_flag_of_the_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
