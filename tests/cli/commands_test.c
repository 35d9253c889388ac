/* The commands as a script sees them: flags, output and exit status. */
#include "tests/support/small_mapping.h"

static void write_mapping(const char *condition)
{
    write_file("s.csv", "n,t\n1,a\n5,\"b, \"\n9,\n");
    write_file("m.xml",
               text_of("<mapping format='1' name='m'>\n<parameter name='Min' type='integer'>2</parameter>\n" SOURCE(
                           PORT("n", "integer") PORT("t", "string")) "\n<router name='r'>" FROM("s")
                           GROUP("g", "%s") "</router>\n<target name='o' file='out/$$Min.csv'>" FROM(
                               "r.g") "</target></mapping>",
                       condition));
}

static void wrong_usage_exits_2_and_offers_the_nearest(void **state)
{
    (void)state;
    assert_contains(assert_exits(2, "mapwright valdate m.xml").err, "did you mean \"validate\"");
    assert_contains(assert_exits(2, "mapwright run m.xml --thread 2").err, "did you mean \"--threads\"");
    assert_contains(assert_exits(2, "mapwright run m.xml --memory lots").err, "64M");
    assert_contains(assert_exits(2, "mapwright run m.xml -p Min").err, "NAME=VALUE");
    assert_contains(assert_exits(2, "mapwright run").err, "MAPPING");
    assert_contains(assert_exits(0, "mapwright run --help").out, "--out-dir DIR");
    assert_contains(assert_exits(0, "mapwright --help").out, "preview");
}

static void problems_read_like_a_compilers(void **state)
{
    (void)state;
    write_mapping("n > 1 AND\nnn > 2");
    assert_contains(
        assert_exits(1, "mapwright validate m.xml").out,
        "m.xml:5: error: r.g: no port named \"nn\"; did you mean \"n\"? [unknown-port]\n    nn > 2\n    ^^\n");
    assert_contains(assert_exits(1, "mapwright validate m.xml --format json").out, "\"code\":\"unknown-port\"");
    assert_exits(1, "mapwright run m.xml");
    assert_false(file_exists("out"));
}

static void parameters_reach_conditions_and_paths(void **state)
{
    (void)state;
    write_mapping("n > $$Min");
    write_file("p.txt", "[Global]\r\n$$Min=6\r\n$$Other=1\r\n");
    assert_exits(0, "mapwright run m.xml --param-file p.txt");
    assert_file("out/6.csv", "n,t\n9,\n");
    assert_string_equal(assert_exits(0, "mapwright run m.xml --param-file p.txt -p min=0 --target o=-").out,
                        read_file("s.csv"));
    assert_contains(assert_exits(1, "mapwright run m.xml -p Mni=1").err, "did you mean \"Min\"");
    assert_contains(assert_exits(1, "mapwright run m.xml -p Min=").err, "empty");
    assert_contains(assert_exits(1, "mapwright run m.xml --source ss=x").err, "did you mean \"s\"");
}

static void preview_prints_rows_and_writes_nothing(void **state)
{
    (void)state;
    write_mapping("n > $$Min");
    assert_string_equal(assert_exits(0, "mapwright preview m.xml").out, "o: 2 rows\nn  t\n5  'b, '\n9  NULL\n");
    assert_string_equal(assert_exits(0, "mapwright preview m.xml r.DEFAULT --format csv").out, "n,t\n1,a\n");
    assert_string_equal(assert_exits(0, "mapwright preview m.xml s --rows 1 --format json").out,
                        "{\"outputs\":[{\"at\":\"s\",\"rows\":[{\"n\":1,\"t\":\"a\"}],\"more\":true}]}\n");
    assert_contains(assert_exits(1, "mapwright preview m.xml r.DEFALT").err, "did you mean \"DEFAULT\"");
    assert_string_equal(shell("ls -A").out, "m.xml\ns.csv\n");
}

static void a_rejected_row_exits_3_and_a_clean_run_removes_the_file(void **state)
{
    (void)state;
    write_mapping("10 / (n - $$Min) > 0");
    outcome run = assert_exits(3, "mapwright run m.xml -p Min=5 --rejects bad.csv --format json");
    assert_contains(run.out, "\"rejected\":1,\"reject_file\":\"bad.csv\"");
    assert_contains(read_file("bad.csv"), ",\"5,\"\"b, \"\"\",");
    assert_exits(0, "mapwright run m.xml --rejects bad.csv");
    assert_false(file_exists("bad.csv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(wrong_usage_exits_2_and_offers_the_nearest),
        folder_test(problems_read_like_a_compilers),
        folder_test(parameters_reach_conditions_and_paths),
        folder_test(preview_prints_rows_and_writes_nothing),
        folder_test(a_rejected_row_exits_3_and_a_clean_run_removes_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
