/* `mapwright profile`. */
#include "tests/support/small_mapping.h"

#include <regex.h>

static void assert_line(const char *text, const char *pattern)
{
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    int result = regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    if (result != 0)
        fail_msg("no line matches %s in:\n%s", pattern, text);
}

static void each_column_gets_a_line(void **state)
{
    (void)state;
    write_file("s.csv", "code,price,day,none\nAB-12,1.5,2024-01-31,\nÉtienne,1.50,2024-06-01,\nCD-34,-20,,\n");
    const char *out = assert_exits(0, "mapwright profile s.csv").out;
    assert_line(out, "^s: 3 rows$");
    assert_line(out, "^code +string +0 +3 +AB-12 +Étienne +5-7 +█ ▄ +AA-99 \\(67%\\) +Aa… \\(33%\\)$");
    assert_line(out, "^price +decimal +0 +2 +-20 +1.5 +3-4 +▄   █$");
    assert_line(out, "^day +date +1 +2 +2024-01-31 +2024-06-01 +█ +█$");
    assert_line(out, "^none +string +3 +0$");
    assert_lacks(out, "~");
}

static void data_is_read_as_new_reads_it(void **state)
{
    (void)state;
    write_file("s.jsonl", "{\"n\": 4}\n{\"n\": 7}\n");
    assert_line(assert_exits(0, "gzip <s.jsonl | mapwright profile -").out, "^n +integer +0 +2 +4 +7");
    write_file("s.xml", "<rows><row><n>4</n></row><row><n>7</n></row></rows>");
    assert_line(assert_exits(0, "mapwright profile s.xml").out, "^n +integer +0 +2 +4 +7");
    write_file("s.csv", "n\n4\nN/A\n");
    assert_line(assert_exits(0, "mapwright profile s.csv --set null=N/A").out, "^n +integer +1 +1 +4 +4");
    assert_contains(assert_exits(1, "mapwright profile gone.csv").err, "gone.csv");
    assert_contains(assert_exits(2, "mapwright profile s.csv s.xml").err, "s.csv is no mapping");
    assert_contains(assert_exits(2, "mapwright profile s.csv -p a=1").err, "--param is for a mapping");
}

static void late_misfits_and_broken_rows_are_counted(void **state)
{
    (void)state;
    outcome got = assert_exits(0, "(echo n,m; seq 5000 | sed s/$/,1/; echo X1,1; echo 1,2,3) | mapwright profile -");
    assert_line(got.out, "^input: 5001 rows$");
    assert_line(got.out, "^n +string +0 +5001 +1 +X1 ");
    assert_line(got.out, "^1 more row is rejected.* line 5003: ");
    assert_contains(got.err, "'X1'");
}

static void only_an_estimate_is_marked_as_one(void **state)
{
    (void)state;
    assert_exits(0, "(echo n,m; seq 30000 | sed s/$/,1/) >s.csv");
    const char *out = assert_exits(0, "mapwright profile s.csv --memory 1M").out;
    assert_line(out, "^n +integer +0 +~(29...|30000) +1 +30000 ");
    assert_line(out, "^m +integer +0 +1 ");
    assert_line(out, "^~ marks an estimate");
    assert_contains(assert_exits(0, "mapwright profile s.csv --memory 1M --format json").out,
                    "\"distinct_is_estimate\":true");
    assert_line(assert_exits(0, "mapwright profile s.csv").out, "^n +integer +0 +30000 ");
}

static void text_stays_text(void **state)
{
    (void)state;
    write_file("s.csv", text_of("id,v,w\n1,\"\033[2J\n\",NULL\n2,\"\"\"%0200d\",\" a\"\n", 0));
    const char *out = assert_exits(0, "mapwright profile s.csv").out;
    assert_lacks(out, "\033");
    assert_contains(out, "'\\x1b[2J\\n'");
    assert_line(out, "^w .*' a' +'NULL'");
    out = assert_exits(0, "mapwright profile s.csv --format json").out;
    assert_contains(out, "\"least\":\"\\u001b[2J\\n\",\"least_is_cut\":false,\"greatest\":\"\\\"000");
    assert_contains(out, "\"greatest_is_cut\":true,\"shortest\":5,\"longest\":201");
}

static void a_mapping_is_profiled_at_its_sources_or_a_node(void **state)
{
    (void)state;
    write_file("s.csv", "n\n0\n1\n2\n5\n");
    write_file("m.xml", "<mapping name='m' format='1'>" SOURCE(PORT("n", "integer")) "<router name='r'>" FROM("s")
                            GROUP("big", "10 / n &lt; 6") "</router>" TO("big", "r.big") "</mapping>");
    const char *out = assert_exits(0, "mapwright profile m.xml").out;
    assert_line(out, "^s: 4 rows$");
    assert_lacks(out, "rejected");
    out = assert_exits(0, "mapwright profile m.xml r").out;
    assert_line(out, "^r.big: 2 rows$");
    assert_line(out, "^r.DEFAULT: 1 row$");
    assert_line(out, "^1 more row is rejected.* r, line 2: ");
    assert_false(file_exists("big.csv"));
    assert_contains(assert_exits(2, "mapwright profile m.xml --set header=false").err, "--set is for a data file");
}

static void a_sqlite_file_needs_its_table_named(void **state)
{
    (void)state;
    write_file("s.csv", "n\n4\n7\n");
    write_file("m.xml", "<mapping format='1'>" SOURCE(PORT("n", "integer")) "<target name='t' connection='sqlite:d.db' "
                                                                            "table='sizes' create='true'>" FROM(
                                                                                "s") "</target></mapping>");
    assert_exits(0, "mapwright run m.xml");
    assert_contains(assert_exits(1, "mapwright profile d.db").err, "--set table=NAME");
    assert_line(assert_exits(0, "mapwright profile d.db --set table=sizes").out, "^n +integer +0 +2 +4 +7");
    assert_exits(0, "mapwright new d.db --set table=sizes -o copy/m.xml && mapwright run copy/m.xml");
    assert_string_equal(assert_exits(0, "cat copy/out/*.csv").out, "n\n4\n7\n");
}

static void only_the_first_notes_on_a_wide_file_are_printed(void **state)
{
    (void)state;
    assert_exits(
        0,
        "{ seq -s, -f 'c%%g' 50; for i in $(seq 30); do seq -s, 50; done; seq -s, -f 'x%%g' 50; seq -s, 50; } >s.csv");
    const char *said = assert_exits(0, "mapwright new s.csv -o m.xml").err;
    assert_contains(said, "port c19 ");
    assert_lacks(said, "port c20 ");
    assert_contains(said, "note: 31 more notes are left out");
    assert_contains(assert_exits(0, "mapwright profile s.csv").err, "note: 31 more notes are left out");
    assert_contains(assert_exits(0, "mapwright profile s.csv --format json").out, "port c50 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(each_column_gets_a_line),
        folder_test(data_is_read_as_new_reads_it),
        folder_test(late_misfits_and_broken_rows_are_counted),
        folder_test(only_an_estimate_is_marked_as_one),
        folder_test(text_stays_text),
        folder_test(a_sqlite_file_needs_its_table_named),
        folder_test(only_the_first_notes_on_a_wide_file_are_printed),
        folder_test(a_mapping_is_profiled_at_its_sources_or_a_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
