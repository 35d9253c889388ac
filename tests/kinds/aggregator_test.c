/* The Aggregator, through real runs. */
#include "tests/support/real_run.h"

#include <stdio.h>

/* in.csv has the ports k, of `key_type`, and x, of `type`, which does not pass on. */
static const char *typed(const char *key_type, const char *type, const char *attributes, const char *children)
{
    return text_of("<source name='in' file='in.csv'><port name='k' type='%s'/><port name='x' type='%s'/></source>"
                   "<aggregator name='a' %s><input from='in'><port name='k'/><port name='x' pass='false'/></input>%s"
                   "</aggregator><target name='t' file='out.csv' header='false'><input from='a'/></target>",
                   key_type, type, attributes, children);
}

static const char *aggregate(const char *attributes, const char *children)
{
    return typed("string", "decimal", attributes, children);
}

static const char *output(const char *expression)
{
    return text_of("<output name='r'><![CDATA[%s]]></output>", expression);
}

/* `values` has spaces between rows, | between groups, and - for NULL. */
static void write_groups(const char *values)
{
    mw_buf text = {0};
    char key = 'a';
    mw_buf_add_text(&text, "k,x\na,");
    for (const char *at = values; *at; at++) {
        if (*at == ' ' || *at == '|')
            mw_buf_printf(&text, "\n%c,", *at == '|' ? ++key : key);
        else if (*at != '-' || (at[1] >= '0' && at[1] <= '9'))
            mw_buf_add_byte(&text, *at);
    }
    write_file("in.csv", text_of("%s\n", mw_buf_text(&text)));
    mw_buf_free(&text);
}

#define assert_wrote(text) assert_string_equal(read_file("out.csv"), text)

static const struct {
    const char *expression, *values, *result;
} worked[] = {
    {"ROUND(VARIANCE(x), 4)", "2198 2256 3001 - 8953", "10592444.6667"},
    {"SUM(AVG(x))", "32 45 100|65 75 76|21 45 99", "186"},
    {"MEDIAN(COUNT(x))", "10 7 12|11 13 8 10", "3.5"},
    {"ROUND(STDDEV(x, x > 2000), 8)", "2198 1010.9 2256 153.88 3001 - 8953", "3254.6036113"},
    {"PERCENTILE(x, 75, x > 50000)", "125000 27900 100000 - 55000 9000 85000 86000 48000 99000", "106250"},
    {"PERCENTILE(x, 0)", "10 20 30 40", "10"},
    {"PERCENTILE(x, 10)", "10 20 30 40", "10"},
    {"PERCENTILE(x, 20)", "10 20 30 40", "10"},
    {"PERCENTILE(x, 25)", "10 20 30 40", "12.5"},
    {"PERCENTILE(x, 50)", "10 20 30 40", "25"},
    {"PERCENTILE(x, 75)", "10 20 30 40", "37.5"},
    {"PERCENTILE(x, 100)", "10 20 30 40", "40"},
    {"MEDIAN(x)", "85 504 - 36 150 5 60", "72.5"},
    {"MEDIAN(x)", "9 1 5", "5"},
    {"ROUND(AVG(x), 10)", "35 - 29 31", "31.6666666667"},
    {"SUM(x)", "35 - 29 31", "95"},
    {"SUM(x, x > 30)", "35 - 29 31", "66"},
    {"MIN(x) || ' ' || MAX(x)", "35 - 29 31", "29 35"},
    {"COUNT(x) || ' ' || COUNT(*)", "35 - 29 31", "3 4"},
    {"FIRST(x) || ' ' || LAST(x)", "35 29 31", "35 31"},
    {"FIRST(x) || ' ' || LAST(x)", "- 29 31 -", "29 31"},
    {"VARIANCE(x) || ' ' || STDDEV(x)", "7", "0 0"},
    {"MEDIAN(x) || PERCENTILE(x, 30) || STDDEV(x) || VARIANCE(x)", "- -", ""},
    {"SUM(x) || AVG(x) || COUNT(x)", "- -", "0"},
    {"SUM(6 / x, x <> 0)", "2 0 3", "5"},
    {"COUNT(*, x) || ' ' || COUNT(x)", "0 1 2", "2 3"},
    {"MAX(COUNT(*, x)) || ' ' || MAX(COUNT(x))", "0 1 2", "2 3"},
    {"MAX(SUM(x), COUNT(*) = 1) + x", "50 60|7|1 2", "9"},
    {"SUM(CUME(x))", "1 2 3", "10"},
};

static void gives_the_worked_values(void **state)
{
    (void)state;
    for (size_t i = 0; i < MW_COUNT(worked); i++) {
        write_groups(worked[i].values);
        must_run(aggregate("group-by='k'", output(worked[i].expression)),
                 .attributes = i % 2 ? "arithmetic='double'" : NULL);
        assert_string_equal(text_of("%s %s", worked[i].expression, read_file("out.csv") + strlen("a,")),
                            text_of("%s %s\n", worked[i].expression, worked[i].result));
    }
}

static void refuses_a_percentile_outside_0_to_100(void **state)
{
    (void)state;
    write_groups("10 20");
    real_run run = try_run(aggregate("", output("PERCENTILE(x, 101)")), 0);
    assert_true(!run.succeeded || run.rejected == 2);
    write_groups("10 101 2.5 30");
    assert_int_equal(must_run(aggregate("", output("PERCENTILE(x, x)")), 0).rejected, 2);
    assert_contains(read_file("m.rejects.csv"), "from 0 to 100, not 101");
    assert_wrote("a,10\n");
}

static void orders_keys_with_null_last_and_equal_decimals_together(void **state)
{
    (void)state;
    write_file("in.csv", "k,x\n,1\n10,2\n1.5,3\n-2,4\n1.50,5\n,6\n");
    must_run(typed("decimal", "integer", "group-by='k'", output("SUM(x)")), 0);
    assert_wrote("-2,4\n1.50,8\n10,2\n,7\n");
    write_file("in.csv", "k,x\n");
    must_run(aggregate("", output("COUNT(*)")), 0);
    assert_wrote("");
}

static void groups_by_variables_and_outputs(void **state)
{
    (void)state;
    write_file("in.csv", "k,x\nb,1\nB,2\na,3\nb,5\n");
    must_run(aggregate("group-by='big odd'", "<variable name='odd'>MOD(x, 2)</variable>"
                                             "<variable name='n' type='integer'>n + 1</variable>"
                                             "<output name='big'>UPPER(k)</output>"
                                             "<output name='r'>odd || ':' || SUM(x) || ':' || n</output>"),
             0);
    assert_wrote("a,A,1:3:3\nB,B,0:2:2\nb,B,1:6:4\n");
    assert_contains(try_run(aggregate("group-by='r'", output("SUM(x)")), 0).said, "[aggregate-key]");
    assert_contains(try_run(aggregate("group-by='kk'", output("SUM(x)")), 0).said, "did you mean \"k\"");
    assert_contains(try_run(aggregate("", output("MAX(SUM(x)) + SUM(x)")), 0).said, "[mixed-nesting]");
}

static void counts_a_rejected_row_in_no_total(void **state)
{
    (void)state;
    write_groups("2 0 3|0|1 -1");
    real_run run = must_run(aggregate("group-by='k'", output("COUNT(*) || ' ' || SUM(6 / x) / SUM(x)")), 0);
    assert_int_equal(run.rejected, 3);
    assert_wrote("a,2 1\n");
    assert_contains(read_file("m.rejects.csv"), "r: ");
    write_groups("1|0|4");
    assert_int_equal(must_run(aggregate("group-by='k'", output("SUM(4 / SUM(x))")), 0).rejected, 1);
    assert_wrote("c,5\n");
}

static void fails_when_a_total_overflows(void **state)
{
    (void)state;
    write_groups("1|90000000000000000000000000000000000000 90000000000000000000000000000000000000");
    assert_contains(try_run(aggregate("group-by='k'", output("SUM(x)")), 0).said, "group k = 'b': r: SUM(X) overflows");
    write_groups("1e308 1e308");
    assert_contains(try_run(typed("string", "double", "", output("SUM(x)")), 0).said, "overflows");
    write_groups("9223372036854775807 1");
    const char *integers = typed("string", "integer", "", output("SUM(x)"));
    assert_contains(try_run(integers, .attributes = "arithmetic='double'").said, "overflows");
    assert_false(file_exists("out.csv"));
    must_run(integers, 0);
    assert_wrote("a,9223372036854775808\n");
}

static void keeps_the_spread_of_large_values(void **state)
{
    (void)state;
    write_groups("100000000000000000001 100000000000000000002 100000000000000000003");
    must_run(aggregate("", output("VARIANCE(x)")), 0);
    assert_wrote("a,1\n");
}

static void counts_null_as_zero_when_asked(void **state)
{
    (void)state;
    write_groups("4 - 8 -");
    must_run(aggregate("", output("AVG(x) || ' ' || MIN(x) || ' ' || COUNT(x) || ' ' || MEDIAN(x)")),
             .attributes = "aggregate-nulls='zero'");
    assert_wrote("a,3 0 4 2\n");
}

static void takes_sorted_input_in_any_consistent_order(void **state)
{
    (void)state;
    const char *mapping = aggregate("group-by='k x' sorted-input='true'", output("x || ':' || COUNT(*)"));
    write_file("in.csv", "k,x\n,1\nb,\nb,1\nb,1.0\nb,2\na,\na,0\n");
    must_run(mapping, 0);
    assert_wrote(",1:1\nb,:1\nb,1.0:2\nb,2:1\na,:1\na,0:1\n");
    write_file("in.csv", "k,x\na,1\na,2\nb,2\nb,1\n");
    assert_contains(try_run(mapping, 0).said, "at line 5 of in: k = 'b', x = 1 comes after k = 'b', x = 2");
    write_file("in.csv", "k,x\na,1\n,1\na,1\n");
    assert_contains(try_run(mapping, 0).said, "out of order");
    assert_contains(must_run(aggregate("group-by='k' sorted-input='true'", output("MAX(COUNT(*))")), 0).said,
                    "sorted-input is ignored with nested");
    assert_contains(must_run(aggregate("group-by='k' sorted-input='true' incremental='h'", output("COUNT(*)")), 0).said,
                    "sorted-input is ignored with incremental");
}

static void overflows_its_caches_into_the_cache_directory(void **state)
{
    (void)state;
    mw_buf text = {0};
    mw_buf_add_text(&text, "k,x\n");
    for (int i = 0; i < 3000; i++)
        mw_buf_printf(&text, "%d,%d\n", i % 1000, i);
    write_file("in.csv", mw_buf_text(&text));
    mw_buf_free(&text);
    assert_int_equal(must_run(aggregate("group-by='k'", output("SUM(x)")), 0).spilled, 0);
    const char *wanted = read_file("out.csv");
    real_run run = must_run(aggregate("group-by='k' data-cache-size='8K' index-cache-size='4K' cache-directory='.' "
                                      "tracing='verbose-data'",
                                      output("SUM(x)")),
                            0);
    assert_true(run.spilled > 0);
    assert_contains(run.said, "data cache 8K, index cache 4K");
    assert_contains(run.said, "group k = '0', SUM(X) = 3000");
    assert_wrote(wanted);
    run = try_run(aggregate("group-by='k' data-cache-size='8K' cache-directory='in.csv'", output("SUM(x)")), 0);
    assert_false(run.succeeded);
    assert_contains(run.said, "in.csv");
}

static void moves_groups_out_when_their_text_outgrows_memory(void **state)
{
    (void)state;
    mw_buf text = {0};
    mw_buf_add_text(&text, "k,x\n");
    for (int i = 0; i < 150; i++)
        mw_buf_printf(&text, "%d,%d\n", i % 50, i / 50 == 1 ? 100000 : i);
    write_file("in.csv", mw_buf_text(&text));
    mw_buf_free(&text);
    const char *mapping = aggregate("group-by='k'", output("LENGTH(MAX(RPAD('z', x, 'z'))) + SUM(x)"));
    must_run(mapping, 0);
    const char *wanted = read_file("out.csv");
    assert_true(must_run(mapping, .memory = 256 << 10).spilled > 0);
    assert_wrote(wanted);
}

/* The Aggregator a, of the ports k and x, follows the node b. */
static const char *after(const char *nodes, const char *attributes, const char *expression)
{
    return text_of(
        "<source name='in' file='in.csv'><port name='k' type='string'/><port name='x' type='integer'/></source>"
        "%s<aggregator name='a' group-by='k' %s><input from='b'/>%s</aggregator>"
        "<target name='t' file='out.csv' header='false'><input from='a'/></target>",
        nodes, attributes, output(expression));
}

static void starts_afresh_with_each_transaction(void **state)
{
    (void)state;
    const char *control = "<transaction-control name='b'><input from='in'/><condition>DECODE(x, 0, TC_COMMIT_AFTER, "
                          "-1, TC_ROLLBACK_AFTER, TC_CONTINUE_TRANSACTION)</condition></transaction-control>";
    write_file("in.csv", "k,x\na,1\nb,2\nb,0\na,9\na,-1\na,4\na,6\n");
    must_run(after(control, "", "SUM(x)"), 0);
    assert_wrote("a,6,11\nb,0,2\n");
    must_run(after(control, "scope='transaction'", "SUM(x) + MEDIAN(x)"), .threads = 2);
    assert_wrote("a,1,2\nb,0,3\na,6,15\n");
    must_run(after(control, "scope='transaction' sorted-input='true'", "SUM(x) + MEDIAN(x)"), 0);
    assert_wrote("a,1,2\nb,0,3\na,6,15\n");
    must_run(after(control, "scope='transaction'", "SUM(SUM(x))"), 0);
    assert_wrote("b,0,3\na,6,10\n");
}

static void ignores_sorted_input_after_an_update_strategy(void **state)
{
    (void)state;
    write_file("in.csv", "k,x\na,1\nb,2\na,3\n");
    const char *flagger =
        "<update-strategy name='b'><input from='in'/><condition>DD_UPDATE</condition></update-strategy>";
    assert_contains(must_run(after(flagger, "sorted-input='true'", "SUM(x)"), 0).said, "after the Update Strategy b");
    assert_wrote("a,3,4\nb,2,2\n");
}

static void calls_lookups_inside_and_outside_aggregates(void **state)
{
    (void)state;
    write_file("in.csv", "k,x\na,1\nb,2\na,2\n");
    must_run(
        after("<filter name='b'><input from='in'/><condition>TRUE</condition></filter>"
              "<lookup name='name_of' return='k'><input group='table' from='in'/><argument name='n' type='integer'/>"
              "<condition>x = n</condition></lookup>",
              "", "MIN(:LKP.name_of(x)) || :LKP.name_of(COUNT(*))"),
        0);
    assert_wrote("a,2,ab\nb,2,ba\n");
}

#define INCREMENTAL "group-by='k' incremental='history'"

static void changes_a_history_only_on_success(void **state)
{
    (void)state;
    const char *mapping = aggregate(INCREMENTAL, output("SUM(x)"));
    write_groups("1 2|5");
    must_run(mapping, .is_dry = true);
    assert_false(file_exists("history"));
    must_run(mapping, 0);
    must_run(mapping, .is_dry = true);
    assert_false(try_run(aggregate(INCREMENTAL, output("IIF(k = 'b', ABORT('no'), SUM(x))")), 0).succeeded);
    write_groups("10");
    assert_contains(must_run(mapping, 0).said, "comes to 2 groups");
    assert_wrote("a,13\nb,5\n");
    write_file("in.csv", "k,x\n");
    must_run(mapping, 0);
    assert_wrote("a,13\nb,5\n");
    write_groups("7");
    must_run(mapping, .resets = true);
    must_run(mapping, 0);
    assert_wrote("a,14\n");
}

static void refuses_a_history_of_other_keys_or_functions(void **state)
{
    (void)state;
    const char *variable = "<variable name='v'>x * 2</variable>";
    write_groups("1 2");
    must_run(aggregate(INCREMENTAL, text_of("%s%s", variable, output("SUM(v) + COUNT(*)"))), 0);
    assert_contains(try_run(aggregate(INCREMENTAL, text_of("%s%s", variable, output("AVG(v) + COUNT(*)"))), 0).said,
                    "it has SUM(V) of decimal values and lacks AVG(V)");
    assert_contains(
        try_run(aggregate("incremental='history'", text_of("%s%s", variable, output("SUM(v) + COUNT(*)"))), 0).said,
        "it has the string key K");
    assert_contains(
        try_run(aggregate(INCREMENTAL, text_of("<variable name='v'>x * 3</variable>%s", output("SUM(v) + COUNT(*)"))),
                0)
            .said,
        "--reset");
    write_file("in.csv", "k,x\nb,4\n");
    must_run(aggregate(INCREMENTAL, text_of("%s<output name='n'>count( * )</output>%s", variable,
                                            output("sum(V) -- doubled\n || '/' || x"))),
             0);
    assert_wrote("a,2,6/\nb,1,8/4\n");
}

static void refuses_a_damaged_history(void **state)
{
    (void)state;
    const char *mapping = aggregate(INCREMENTAL, output("MEDIAN(x)"));
    write_groups("1 2|3");
    must_run(mapping, 0);
    char whole[1000];
    FILE *file = fopen("history", "rb");
    assert_non_null(file);
    size_t size = fread(whole, 1, sizeof whole, file);
    fclose(file);
    for (size_t i = 0; i < size; i++) {
        write_bytes("history", whole, i);
        assert_false(try_run(mapping, .is_dry = true).succeeded);
        whole[i] ^= 1;
        write_bytes("history", whole, size);
        assert_contains(try_run(mapping, .is_dry = true).said, "history");
        assert_false(try_run(mapping, .is_dry = true).succeeded);
        whole[i] ^= 1;
    }
    write_file("history", "mapwright history 3\n");
    assert_contains(try_run(mapping, 0).said, "newer");
    assert_contains(try_run(aggregate("incremental='in.csv'", output("SUM(x)")), .resets = true).said,
                    "is not an aggregation history");
}

static void reads_a_history_of_format_1(void **state)
{
    (void)state;
    assert_exits(0, "cp '%s'/* . && mapwright run totals.xml && cmp totals.csv expected.csv",
                 project_path("tests/fixtures/history-1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(gives_the_worked_values),
        folder_test(refuses_a_percentile_outside_0_to_100),
        folder_test(orders_keys_with_null_last_and_equal_decimals_together),
        folder_test(groups_by_variables_and_outputs),
        folder_test(counts_a_rejected_row_in_no_total),
        folder_test(fails_when_a_total_overflows),
        folder_test(keeps_the_spread_of_large_values),
        folder_test(counts_null_as_zero_when_asked),
        folder_test(takes_sorted_input_in_any_consistent_order),
        folder_test(overflows_its_caches_into_the_cache_directory),
        folder_test(moves_groups_out_when_their_text_outgrows_memory),
        folder_test(starts_afresh_with_each_transaction),
        folder_test(ignores_sorted_input_after_an_update_strategy),
        folder_test(calls_lookups_inside_and_outside_aggregates),
        folder_test(changes_a_history_only_on_success),
        folder_test(refuses_a_history_of_other_keys_or_functions),
        folder_test(refuses_a_damaged_history),
        folder_test(reads_a_history_of_format_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
