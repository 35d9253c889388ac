/* A value arrives as it left, or its row is rejected, unless the mapping says otherwise. */
#include "tests/support/small_mapping.h"

#define TARGET(attributes, ports) "<target name='t' file='t.csv' " attributes ">" FROM("s") ports "</target>"
#define DOUBLES .attributes = "arithmetic='double'"
#define DATED(name, type, format)                                                                                      \
    "<source name='" name "' file='" name ".csv'><port name='d' type='" type "' " format "/></source>"
#define BOTH "<union name='u'><input group='a' from='a'/><input group='b' from='b'/></union>" TO("u", "u")

static void a_link_or_target_rejects_text_that_is_no_number(void **state)
{
    (void)state;
    write_file("s.csv", "n\nN/A\n\"1,234.50\"\n7\n");
    static const char nodes[] = SOURCE(PORT("n", "string")) TARGET("", PORT("n", "integer"));
    assert_int_equal(must_run(nodes, 0).rejected, 2);
    assert_file("t.csv", "n\n7\n");
    assert_int_equal(must_run(SOURCE(PORT("n", "string")) "<filter name='f'><input from='s'>" PORT(
                                  "n", "decimal") "</input>" CONDITION("TRUE") "</filter>" TO("f", "f"),
                              0)
                         .rejected,
                     2);
    assert_contains(must_run(nodes, .attributes = "convert='lenient'").said, "t.n: 2 values lost characters");
    assert_file("t.csv", "n\n0\n1\n7\n");
}

static void the_nearest_setting_says_whether_to_cut(void **state)
{
    (void)state;
    write_file("s.csv", "a,b\nlong,x\nx,long\n");
    static const char nodes[] =
        SOURCE("<port name='a' precision='2'/><port name='b' precision='2' too-long='reject'/>") TARGET("", "");
    assert_int_equal(must_run(nodes, 0).rejected, 2);
    assert_int_equal(must_run(nodes, .attributes = "too-long='cut'").rejected, 1);
    assert_file("t.csv", "a,b\nlo,x\n");
}

static void a_computed_port_rounds_and_a_copy_does_not(void **state)
{
    (void)state;
    write_file("s.csv", "n\n2.5\n4\n");
    must_run(SOURCE(PORT("n", "decimal")) "<expression name='e'>" FROM(
                 "s") "<output name='half' type='integer'>n / 2</output>"
                      "<output name='copy' type='integer' default='-1'>n</output></expression>" TO("e", "e"),
             0);
    assert_file("e.csv", "n,half,copy\n2.5,1,-1\n4,2,4\n");
}

static void double_arithmetic_keeps_the_digits_of_what_passes_through(void **state)
{
    (void)state;
    write_file("s.csv", "k,n\n1234567890123456789012,0.1\n1234567890123456789013,0.2\n1234567890123456789013,0.10\n");
    must_run(
        SOURCE(PORT("k", "decimal") PORT("n", "decimal")) "<aggregator name='a' group-by='k'>" FROM(
            "s") "<variable name='v' type='decimal'>k</variable><output name='copy' type='decimal' scale='0'>v</output>"
                 "<output name='sum'>SUM(n)</output><output name='text'>IIF(ISNULL(k), 0, k) || '/' || n</output>"
                 "</aggregator>" TO("a", "a"),
        DOUBLES);
    assert_file("a.csv", "k,n,copy,sum,text\n"
                         "1234567890123456789012,0.1,1234567890123456789012,0.1,1234567890123456789012/0.1\n"
                         "1234567890123456789013,0.10,1234567890123456789013,0.3,1234567890123456789013/0.1\n");
}

static void filling_down_under_double_arithmetic_keeps_every_digit(void **state)
{
    (void)state;
    write_file("s.csv", "k\n4111111111111111113\n\"\"\n");
    must_run(SOURCE(PORT("k", "decimal")) "<expression name='e'>" FROM(
                 "s") "<variable name='v' type='decimal'>IIF(ISNULL(k), v, k)</variable>"
                      "<variable name='sum' type='decimal'>sum + 1 / 3</variable>" OUTPUT("filled", "v")
                          OUTPUT("chosen", "IIF(ISNULL(k), -1.5, k)")
                              OUTPUT("thirds", "sum * 3") "</expression>" TO("e", "e"),
             DOUBLES);
    assert_file("e.csv", "k,filled,chosen,thirds\n4111111111111111113,4111111111111111113,4111111111111111113,1\n"
                         ",4111111111111111113,-1.5,2\n");
}

static void a_history_of_doubles_takes_no_key_that_it_would_change(void **state)
{
    (void)state;
    write_file("s.csv", "k\n9007199254740993.00\n4111111111111111\n");
    real_run run = must_run(SOURCE(PORT("k", "decimal")) "<aggregator name='a' group-by='k' incremental='h'>" FROM("s")
                                OUTPUT("n", "COUNT(*)") "</aggregator>" TO("a", "a"),
                            DOUBLES);
    assert_int_equal(run.rejected, 1);
    assert_file("a.csv", "k,n\n4111111111111111,1\n");
    assert_exits(0, "grep -q 'the double key K' h");
}

static void a_union_widens_no_number_that_would_change(void **state)
{
    (void)state;
    write_file("a.csv", "d\n9007199254740993\n3\n");
    write_file("b.csv", "d\n0.5\n");
    assert_contains(must_run(DATED("a", "integer", "") DATED("b", "double", "") BOTH, 0).said, "more digits");
    assert_file("u.csv", "d\n3\n0.5\n");
}

static void a_date_format_is_inherited_only_while_it_loses_nothing(void **state)
{
    (void)state;
    write_file("a.csv", "d\n02/01/2024\n");
    write_file("b.csv", "d\n1924-01-02 13:14:15\n");
    must_run(DATED("a", "datetime", "format='DD/MM/YYYY'") DATED("b", "datetime", "") BOTH, 0);
    assert_file("u.csv", "d\n2024-01-02 00:00:00\n1924-01-02 13:14:15\n");
    write_file("b.csv", "d\n1924-01-02\n");
    must_run(DATED("a", "date", "format='DD/MM/YYYY'") DATED("b", "date", "") BOTH, 0);
    assert_file("u.csv", "d\n02/01/2024\n02/01/1924\n");
    write_file("a.csv", "d\n02/01/24\n\"\"\n");
    must_run(DATED("a", "date", "format='DD/MM/RR'") DATED("b", "date", "") BOTH, 0);
    assert_file("u.csv", "d\n2024-01-02\n\"\"\n1924-01-02\n");
    static const char *const defaults[][2] = {{"9999", "d\n2024-01-02\n9999-01-01\n"},
                                              {"2000", "d\n02/01/24\n01/01/00\n"}};
    for (size_t i = 0; i < MW_COUNT(defaults); i++) {
        must_run(text_of(DATED("a", "date", "format='DD/MM/RR'") "<target name='t' file='t.csv'><input from='a'>"
                                                                 "<port name='d' default=\"TO_DATE('%s', 'YYYY')\"/>"
                                                                 "</input></target>",
                         defaults[i][0]),
                 0);
        assert_file("t.csv", defaults[i][1]);
    }
}

static void an_empty_string_is_told_from_null(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"", "a,b\n1,\"\"\n2,\n", "a,b\n1,\n2,N\n"},
        {"", "\"a\",\"b\"\n\"1\",\"\"\n2,\"\"\n", "a,b\n1,N\n2,\n"},
        {"header='false'", "\"1\",\"\"\n\"1,5\",\"\"\n", "a,b\n1,N\n\"1,5\",\n"},
        {"empty-strings='keep'", "\"a\",\"b\"\n\"1\",\"\"\n", "a,b\n1,\n"},
        {"empty-strings='null'", "a,b\n1,\"\"\n", "a,b\n1,N\n"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        write_file("s.csv", cases[i][1]);
        must_run(text_of("<source name='s' file='s.csv' %s>" PORT("a", "string")
                             PORT("b", "string") "</source>" TARGET("null='N'", ""),
                         cases[i][0]),
                 0);
        assert_file("t.csv", cases[i][2]);
    }
    write_file("s.csv", "a,b\n1,\n2,N\n");
    must_run("<source name='s' file='s.csv' null='N'>" PORT("a", "string")
                 PORT("b", "string") "</source>" TARGET("", ""),
             0);
    assert_file("t.csv", "a,b\n1,\"\"\n2,\n");
}

static void a_row_of_nulls_is_marked_where_that_changes_nothing(void **state)
{
    (void)state;
    write_file("s.csv", "a,n\n,\"\"\n");
    must_run(SOURCE(PORT("a", "string") PORT("n", "integer")) TARGET("", ""), 0);
    assert_file("t.csv", "a,n\n,\"\"\n");
    assert_contains(must_run(SOURCE(PORT("a", "string")) TARGET("", ""), 0).said, "null-rows=\"keep\"");
    assert_file("t.csv", "a\n");
    must_run(SOURCE(PORT("a", "string")) TARGET("null-rows='keep'", ""), 0);
    assert_file("t.csv", "a\n\n");
}

static void formulas_are_marked_and_counted(void **state)
{
    (void)state;
    static const char data[] = "=a,n\n=1+1,-1\n\"@SUM(A1,B1)\",2\n-5,3\n@ann,4\n";
    static const char source[] = SOURCE("<port name='a' column='=a'/>" PORT("n", "integer"));
    write_file("s.csv", data);
    assert_contains(must_run(text_of("%s" TARGET("", ""), source), 0).said, "t.a: 3 values got '");
    assert_file("t.csv", "'=a,n\n'=1+1,-1\n\"'@SUM(A1,B1)\",2\n-5,3\n@ann,4\n");
    must_run(text_of("%s" TARGET("append='true'", ""), source), 0);
    must_run(text_of("%s" TARGET("spreadsheet='false'", ""), source), 0);
    assert_file("t.csv", data);
}

static void fixed_width_rejects_what_it_cannot_hold(void **state)
{
    (void)state;
    static const char nodes[] = SOURCE(PORT("s", "string") PORT("n", "decimal"))
        TARGET("format='fixed-width' header='false' %s",
               "<port name='s' width='3'/><port name='n' width='4' implied-decimals='2' %s/>");
    write_file("s.csv", "s,n\nabcd,1\na ,1\n\"\",1\nabc,1.005\nok,1.5\n");
    assert_int_equal(must_run(text_of(nodes, "", ""), 0).rejected, 4);
    assert_file("t.csv", "ok  150\n");
    must_run(text_of(nodes, "too-long='cut' trailing-blanks='strip' empty-strings='null'", "scale='2'"), 0);
    assert_file("t.csv", "abc 100\na   100\n    100\nabc 101\nok  150\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_link_or_target_rejects_text_that_is_no_number),
        folder_test(the_nearest_setting_says_whether_to_cut),
        folder_test(a_computed_port_rounds_and_a_copy_does_not),
        folder_test(double_arithmetic_keeps_the_digits_of_what_passes_through),
        folder_test(filling_down_under_double_arithmetic_keeps_every_digit),
        folder_test(a_history_of_doubles_takes_no_key_that_it_would_change),
        folder_test(a_union_widens_no_number_that_would_change),
        folder_test(a_date_format_is_inherited_only_while_it_loses_nothing),
        folder_test(an_empty_string_is_told_from_null),
        folder_test(a_row_of_nulls_is_marked_where_that_changes_nothing),
        folder_test(formulas_are_marked_and_counted),
        folder_test(fixed_width_rejects_what_it_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
