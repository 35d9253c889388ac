/* Adding nodes: second sources, Aggregators and Sequences. */
#include "tests/support/terminal.h"

#include "tests/support/database.h"

#define EMP                                                                                                            \
    "<source name='emp' file='emp.csv'><port name='ENAME' type='string'/><port name='SAL' type='decimal'/>"            \
    "<port name='DEPTNO' type='integer'/></source>"
#define ROUTER                                                                                                         \
    EMP "<router name='r'><input from='emp'/><group name='ten'><condition>DEPTNO = 10</condition></group></router>"    \
        "<target name='rest' file='rest.csv'><input from='r.DEFAULT'/></target>"

static void design(const char *body)
{
    write_file("emp.csv", "ENAME,SAL,DEPTNO\nADA,5,10\nBO,7,20\nCY,9,10\n");
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", body));
    terminal_start("mapwright m.xml");
    assert_shows("all 3 rows");
}

static void save_and_run(void)
{
    assert_hides("Saved");
    terminal_keys("s");
    assert_shows("Saved");
    assert_exits(0, "mapwright run m.xml");
}

static void a_joiner_adds_its_file_and_ends_in_the_condition(void **state)
{
    (void)state;
    write_file("dept.csv", "DEPTNO,DNAME\n10,LEDGERS\n");
    design(EMP);
    terminal_keys("ajoin<Enter>");
    assert_shows("The master input of joiner");
    terminal_keys("<Enter>dept<Enter>");
    assert_shows("│ dept_DEPTNO = DEPTNO");
    terminal_keys("<Enter>");
    assert_shows("LEDGERS .* CY");
    terminal_keys("uu");
    assert_shows("Undid: add joiner with dept");
    assert_shows("all 3 rows");
}

static void a_lookup_that_was_left_alone_adds_its_table_as_it_is_connected(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE dept (DEPTNO INTEGER, DNAME TEXT); INSERT INTO dept VALUES (20, 'LAB')");
    design(EMP);
    terminal_keys("alook<Enter>");
    assert_shows("The table input of lookup");
    terminal_keys("<Esc>");
    assert_shows("c connects its table input");
    terminal_keys("csomething<Enter>");
    assert_shows("disconnect");
    terminal_keys("<Esc>ca table<Enter>sqlite:shop.db<Enter><Enter>");
    assert_shows("│ dept_DEPTNO = DEPTNO");
    terminal_keys("<Enter>");
    assert_shows("BO .* LAB");
}

static void an_aggregator_passes_its_keys_as_they_change(void **state)
{
    (void)state;
    design(EMP);
    terminal_keys("aagg<Enter><Enter>/DEPTNO<Tab><Enter>1a<Enter>total<Enter>SUM(SAL)<Enter>");
    assert_shows("# │ DEPTNO │ +total *│$");
    terminal_keys("3/Group by<Enter><Enter>/DEPTNO<Tab>/ENAME<Tab><Enter>");
    assert_shows("# │ ENAME +│ +total *│$");
    terminal_keys("1/DEPTNO<Enter>o");
    assert_shows("# │ ENAME +│ DEPTNO │ +total *│$");
    terminal_keys("s");
    assert_shows("Saved");
    assert_contains(read_file("m.xml"), "passes=\"keys\" also-passes=\"DEPTNO\"");
    terminal_keys("o");
    assert_shows("# │ ENAME +│ +total *│$");
}

static void a_sequence_numbers_only_the_group_that_it_is_added_on(void **state)
{
    (void)state;
    design(ROUTER "<target name='t' file='t.csv'><input from='r.ten'/></target>");
    terminal_keys("<C-f>r.ten<Enter><Esc>aseq<Enter>");
    assert_shows("Added sequence, which feeds t\\.");
    save_and_run();
    assert_string_equal(read_file("t.csv"), "ENAME,SAL,DEPTNO,NEXTVAL\nADA,5,10,1\nCY,9,10,2\n");
    assert_string_equal(read_file("rest.csv"), "ENAME,SAL,DEPTNO\nBO,7,20\n");
    assert_contains(shell("mapwright run m.xml 2>&1 | tr -s ' '").out, "sequence 2 numbers given");
}

static void two_readers_of_a_group_get_the_same_numbers(void **state)
{
    (void)state;
    design(ROUTER "<target name='t' file='t.csv'><input from='r.ten'/></target>"
                  "<target name='u' file='u.csv'><input from='r.ten'/></target>");
    terminal_keys("<C-f>r.ten<Enter><Esc>aseq<Enter>");
    assert_shows("Added sequence, which feeds numbered");
    save_and_run();
    assert_string_equal(read_file("t.csv"), "ENAME,SAL,DEPTNO,NEXTVAL\nADA,5,10,1\nCY,9,10,2\n");
    assert_string_equal(read_file("u.csv"), read_file("t.csv"));
    assert_lacks(read_file("rest.csv"), "NEXTVAL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_joiner_adds_its_file_and_ends_in_the_condition),
        screen_test(a_lookup_that_was_left_alone_adds_its_table_as_it_is_connected),
        screen_test(an_aggregator_passes_its_keys_as_they_change),
        screen_test(a_sequence_numbers_only_the_group_that_it_is_added_on),
        screen_test(two_readers_of_a_group_get_the_same_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
