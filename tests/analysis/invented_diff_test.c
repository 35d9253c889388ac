/* Comparing two versions on invented rows, and how many small edits that and a kept test notice. */
#include "tests/support/small_mapping.h"

#define PORTS PORT("n", "integer") PORT("t", "string")
#define FILTER(from, condition) "<filter name='f'>" FROM(from) CONDITION(condition) "</filter>" TO("o", "f")
#define COMPUTED(expression) "<expression name='e'>" FROM("s") OUTPUT("x", expression) "</expression>" TO("o", "e")

static const char *compared(int status, const char *old, const char *new, const char *flags)
{
    write_file("old.xml", text_of("<mapping format='1'>%s</mapping>", old));
    write_file("new.xml", text_of("<mapping format='1'>%s</mapping>", new));
    outcome run = assert_exits(status, "mapwright diff --invent old.xml new.xml %s", flags);
    return text_of("%s%s", run.out, run.err);
}

static void a_difference_comes_with_the_row_that_gives_it(void **state)
{
    (void)state;
    const char *old = SOURCE(PORTS) FILTER("s", "n > 100"), *new = SOURCE(PORTS) FILTER("s", "n >= 100");
    assert_contains(compared(4, old, new, ""), "Given 1 invented row:\n    s:1  n = 100, ");
    const char *json = compared(4, old, new, "--format json");
    assert_contains(json, "\"status\":\"done\"");
    assert_contains(json, "\"cases\":[{\"given\":{\"s\":[{\"n\":100,");
    assert_string_equal(shell("ls -A").out, "new.xml\nold.xml\n");
}

static void finding_none_is_called_no_proof(void **state)
{
    (void)state;
    const char *said = compared(0, SOURCE(PORTS) FILTER("s", "n > 100"), SOURCE(PORTS) FILTER("s", "n >= 101"), "");
    assert_contains(said, "No proof: ");
    assert_contains(said, " branches reached\n  new: ");
    compared(0, SOURCE(PORTS) COMPUTED("SYSDATE"), SOURCE(PORTS) COMPUTED("SESSSTARTTIME"), "");
    assert_contains(compared(1, SOURCE(PORTS) COMPUTED("n"), SOURCE(PORTS) COMPUTED("n +"), ""), "not valid");
    assert_contains(compared(0, SOURCE(PORTS) COMPUTED("n"),
                             "<source name='s' file='s.csv' skip='3'>" PORTS "</source>" COMPUTED("n"), ""),
                    "Not compared: how s is read");
}

static void sources_may_differ_in_name_ports_and_types(void **state)
{
    (void)state;
    const char *old = SOURCE(PORTS) "<filter name='f'>" FROM("s")
        CONDITION("n > 5") "</filter>"
                           "<target name='o' file='o.csv'>" FROM("f") "<port name='t'/></target>";
    const char *new =
        "<source name='in' file='s.csv'><port name='more' type='date'/><port name='t' type='string'/>"
        "<port name='amount' column='n' type='%s'/></source><filter name='f'>" FROM("in")
            CONDITION("amount > 5") "</filter><target name='o' file='o.csv'>" FROM("f") "<port name='t'/></target>";
    const char *at = strstr(new, "%s");
    const char *renamed = text_of("%.*sinteger%s", (int)(at - new), new, at + 2);
    compared(0, old, renamed, "");
    assert_contains(compared(4, old, text_of("%.*sdecimal%s", (int)(at - new), new, at + 2), ""), "rejected: 1 -> 0");
    write_file("real.csv", "n,t,more\n9,a,\n");
    assert_contains(compared(0, old, renamed, "--source s=- < real.csv"), "o: the same 1 row");
    assert_contains(compared(1, old, renamed, "--source s=gone.csv"), "gone.csv");
}

static void it_is_a_difference_that_one_version_aborts(void **state)
{
    (void)state;
    const char *lax = SOURCE(PORTS) COMPUTED("IIF(n > 9, ABORT('too many'), n)");
    const char *strict = SOURCE(PORTS) COMPUTED("IIF(n >= 9, ABORT('too many'), n)");
    const char *said = compared(4, lax, strict, "");
    assert_contains(said, "only the new version fails");
    assert_contains(said, "Given 1 invented row:\n    s:1  n = 9, ");
    assert_contains(compared(4, strict, lax, "--format json"), "\"fails\":\"old\"");
    const char *doomed = SOURCE(PORTS) "<aggregator name='a'>" FROM("s")
        OUTPUT("x", "IIF(COUNT(*) >= 0, ABORT('always'), 1)") "</aggregator>" TO("o", "a");
    compared(1, doomed, doomed, "");
}

#define LOOKED_UP(condition, value)                                                                                    \
    SOURCE(PORTS)                                                                                                      \
    "<source name='d' file='d.csv'><port name='low' type='integer'/><port name='rate' type='integer'/></source>"       \
    "<lookup name='l'><input from='s'/><input group='table' from='d'/>"                                                \
    "<condition>" condition "</condition></lookup>"                                                                    \
    "<expression name='e'><input from='l'/><output name='x'>" value "</output></expression>"                           \
    "<target name='t_o' file='o.csv'><input from='e'/></target>"

static void what_one_set_of_rows_cannot_reach_gets_its_own(void **state)
{
    (void)state;
    compared(4, SOURCE(PORTS) COMPUTED("IIF(t = 'STOP', ABORT('stop'), n)"), SOURCE(PORTS) COMPUTED("n"), "");
    compared(4, LOOKED_UP("low = 1", "DECODE(rate, 701, 'a', 702, 'b', 703, 'c')"),
             LOOKED_UP("low = 1", "DECODE(rate, 701, 'a', 702, 'b', 703, 'd')"), "");
}

static void a_kept_test_has_a_table_row_on_the_edge_of_a_match(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format='1'>" LOOKED_UP("n >= low", "rate") "</mapping>");
    assert_exits(0, "mapwright test --invent m.xml");
    assert_exits(0, "sed -i 's/n >= low/n > low/' m.xml");
    assert_exits(1, "mapwright test m.xml");
}

static void a_port_that_a_dynamic_source_will_type_stops_nothing(void **state)
{
    (void)state;
    const char *computed = "<source name='s' file='s.csv' dynamic='true'/><expression name='e'>" FROM("s")
        OUTPUT("x", "qty * price") "</expression>";
    write_file("m.xml", text_of("<mapping format='1'>%s%s</mapping>", computed, FILTER("e", "x > 5")));
    assert_exits(0, "mapwright validate --strict m.xml");
    assert_contains(assert_exits(0, "mapwright test --invent m.xml").out, "1 passed");
}

#define COUNTED(condition)                                                                                             \
    SOURCE(PORTS)                                                                                                      \
    "<aggregator name='a'><input from='s'/><output name='x'>"                                                          \
    "IIF(COUNT(*) != MAX(n, t = 'T') OR ISNULL(MAX(n, t = 'T')), ABORT('count'), 1)</output></aggregator>"             \
    "<target name='t_check' file='check.csv'><input from='a'/></target>"                                               \
    "<filter name='f'><input from='s'/><condition>t = 'D' AND " condition "</condition></filter>"                      \
    "<target name='t_o' file='o.csv'><input from='f'/></target>"

static void a_trailer_still_counts_the_rows_that_are_shown(void **state)
{
    (void)state;
    const char *said = compared(4, COUNTED("n > 700"), COUNTED("n >= 700"), "");
    assert_contains(said, "n = 700, t = 'D'");
    assert_contains(said, "t = 'T'");
    assert_lacks(said, "fails");
}

static void variations_show_what_no_branch_asks_for(void **state)
{
    (void)state;
    const char *ports = SOURCE(PORT("low", "integer") PORT("high", "integer"));
    assert_contains(
        compared(
            4, text_of("%s" COMPUTED("1000 / (high - low)"), ports),
            text_of("%s" COMPUTED("1000 / GREATEST(ABS(high - low), 1) * IIF(SIGN(high - low) = -1, -1, 1)"), ports),
            ""),
        "rejected: 1 -> 0");
    assert_contains(
        compared(4, SOURCE(PORTS) COMPUTED("t || ''"), SOURCE(PORTS) COMPUTED("REG_REPLACE(t || '', '^ ', '')"), ""),
        "t = ' ");
}

static void a_wide_row_shows_the_columns_that_matter(void **state)
{
    (void)state;
    const char *ports = "";
    for (int i = 0; i < 40; i++)
        ports = text_of("%s" PORT("c%d", "integer"), ports, i);
    assert_contains(compared(4, text_of(SOURCE("%s") FILTER("s", "c7 = 1 AND c31 > 5"), ports),
                             text_of(SOURCE("%s") FILTER("s", "c7 = 1 AND c31 > 6"), ports), ""),
                    "s:1  c7 = 1, c31 = 6; the rest NULL\n");
}

static const char orders[] =
    "<mapping format='1'>"
    "<source name='s' file='s.csv'><port name='shop' type='integer'/><port name='code' type='string'/>"
    "<port name='price' type='decimal' precision='9' scale='2'/><port name='qty' type='integer'/></source>"
    "<source name='shops' file='shops.csv'><port name='id' type='integer'/><port name='city' type='string'/></source>"
    "<filter name='f'><input from='s'/><condition>price > 10 AND IN(UPPER(code), 'A', 'B', 'C')</condition></filter>"
    "<lookup name='l' on-multiple='first'><input from='f'/><input group='table' from='shops'/>"
    "<condition>id = shop</condition></lookup>"
    "<expression name='e'><input from='l'/><output name='net'>ROUND(price) * IIF(ISNULL(qty), 1, qty)</output>"
    "</expression><aggregator name='a' group-by='shop'><input from='e'/><output name='total'>SUM(net)</output>"
    "</aggregator>" TO("lines", "e") TO("totals", "a") "</mapping>";

static void small_edits_are_noticed(void **state)
{
    (void)state;
    static const char *const edits[] = {"price > 10/price >= 10",
                                        "price > 10/price > 11",
                                        "AND/OR",
                                        ", 'C'/",
                                        "ROUND/TRUNC",
                                        "), 1, qty/), 0, qty",
                                        "SUM/MAX"};
    write_file("old.xml", orders);
    assert_exits(0, "cp old.xml net.xml && mapwright test --invent net.xml");
    for (size_t i = 0; i < MW_COUNT(edits); i++) {
        assert_exits(4, "sed \"s/%s/\" old.xml > new.xml; mapwright diff --invent old.xml new.xml --examples 0",
                     edits[i]);
        assert_contains(assert_exits(1, "sed \"s/%s/\" net.xml > new.xml; mapwright test new.xml", edits[i]).out,
                        "1 failed");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_difference_comes_with_the_row_that_gives_it),
        folder_test(finding_none_is_called_no_proof),
        folder_test(sources_may_differ_in_name_ports_and_types),
        folder_test(it_is_a_difference_that_one_version_aborts),
        folder_test(what_one_set_of_rows_cannot_reach_gets_its_own),
        folder_test(a_kept_test_has_a_table_row_on_the_edge_of_a_match),
        folder_test(a_port_that_a_dynamic_source_will_type_stops_nothing),
        folder_test(a_trailer_still_counts_the_rows_that_are_shown),
        folder_test(variations_show_what_no_branch_asks_for),
        folder_test(a_wide_row_shows_the_columns_that_matter),
        folder_test(small_edits_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
