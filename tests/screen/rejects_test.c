/* The last run's rejected rows, and the Run dialog's parameters. */
#include "tests/run/replay/support.h"
#include "tests/support/terminal.h"

static void rejects_are_grouped_mended_and_replayed(void **state)
{
    (void)state;
    write_mapping(SOURCE(PORT("id", "integer") PORT(
        "v", "string")) "<target name='t' connection='sqlite:d.db' table='t'>" FROM("s") "</target>");
    assert_exits(0, "sqlite3 d.db 'CREATE TABLE t (id INTEGER CHECK (id < 1000), v TEXT)'; "
                    "{ echo id,v; echo one,a; seq -f '%%.0f,b' 1000 1599; } >s.csv");
    assert_exits(3, "mapwright run m.xml --rejects bad/rows.csv");
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
    terminal_keys("x");
    assert_shows("The last run rejected 601 rows");
    assert_shows("600 +t .*CHECK");
    assert_shows("1 +s +id +id: 'one'");
    assert_shows("In bad/rows.csv");
    terminal_keys("<Enter>");
    assert_shows("1000,b");
    terminal_keys("G");
    assert_shows("602 +1599,b");
    terminal_keys("<Enter>");
    assert_shows("Mend the row");
    terminal_keys("2,c<Enter>");
    assert_shows("602 +yes +2,c");
    terminal_keys("<Esc>");
    assert_shows("First reason");
    terminal_keys("j<Enter>");
    assert_shows("one,a");
    terminal_keys("<Enter>1<Enter>");
    assert_shows("yes +1,a");
    terminal_keys("R");
    assert_shows("601 rows of bad/rows.csv, 2 of them mended");
    terminal_keys("<Enter>");
    assert_shows("Done, with 599 rows rejected");
    assert_string_equal(shell("sqlite3 d.db 'SELECT * FROM t'").out, "1|a\n2|c\n");
    terminal_keys("<Enter>x");
    assert_shows("The last run rejected 599 rows");
    terminal_keys("n");
    assert_shows("t . Target");
    terminal_keys("x");
    assert_shows("599 rows");
    terminal_keys("x");
    assert_shows("Rejected rows");
}

static void a_mend_is_judged_when_it_is_made(void **state)
{
    (void)state;
    run_rejecting(
        NUMBERED(OUTPUT("w", "UPPER(v)") OUTPUT("twice", "id * 2"), PORT("w", "integer") PORT("twice", "integer")),
        "id,v\n1,x\n");
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
    terminal_keys("x<Enter>");
    assert_shows("1,x");
    terminal_keys("e2,x<Enter>");
    assert_shows("Not saved: id also bears on e.twice");
    terminal_keys("<Enter>");
    assert_shows("Mend the value");
    terminal_keys("7<Enter>");
    assert_shows("yes .*w=\"7\"");
    terminal_keys("R");
    assert_shows("1 of them mended");
    terminal_keys("<Enter>");
    assert_shows("Done");
    assert_file("o.csv", "NEXTVAL,w,twice\n1,7,2\n");
}

static void one_group_is_replayed_while_another_waits(void **state)
{
    (void)state;
    write_file("k.csv", "k\nbad\nworse\n1\n");
    run_rejecting(NUMBERS "<source name='k' file='k.csv'>" PORT("k", "integer") "</source><lookup name='l'>" FROM(
                      "s") "<input group='table' from='k'/>" CONDITION("k = id") "</lookup>" TO("o", "l"),
                  "id,v\n1,x\n");
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
    terminal_keys("x");
    assert_shows("rejected 3 rows");
    terminal_keys("R");
    assert_shows("cannot be replayed");
    terminal_keys("<Enter>x");
    assert_shows("rejected 3 rows");
    terminal_keys("j<Enter>");
    assert_shows("1,x");
    terminal_keys("<Enter>5<Enter>");
    assert_shows("yes +1,5");
    terminal_keys("r");
    assert_shows("1 row of m.rejects.csv");
    terminal_keys("<Enter>");
    assert_shows("still waiting .*2 rows");
    assert_file("o.csv", "id,v,k\n1,5,1\n");
}

static void a_run_takes_parameters(void **state)
{
    (void)state;
    write_mapping(
        "<parameter name='Day' type='integer'>1</parameter><parameter name='Token'>hunter2</parameter>" SOURCE(
            PORT("id", "integer")) "<expression name='e'>" FROM("s")
            OUTPUT("t", "LENGTH($$Token)") "</expression><target name='t' file='day$$Day.csv'>" FROM("e") "</target>");
    write_file("s.csv", "id\n1\n");
    terminal_start("mapwright m.xml -p Day=2");
    assert_shows("Ports");
    terminal_keys("R");
    assert_shows("\\$\\$Day = 2 +from the command line");
    assert_shows("\\$\\$Token = \\*+ +from the mapping");
    terminal_keys("p<Enter>soon<Enter>");
    assert_shows("'soon' is not an integer");
    terminal_keys("3<Enter>");
    assert_shows("day3.csv +new");
    assert_shows("= 3 +changed for this run");
    terminal_keys("p<Down><Enter>abc");
    assert_shows("Token for this run");
    assert_shows(" \\*\\*\\* ");
    terminal_keys("<Enter>");
    assert_shows("Token = .*changed for this run");
    terminal_keys("<Enter>");
    assert_shows("Done");
    assert_file("day3.csv", "id,t\n1,3\n");
    terminal_keys("<Enter>R");
    assert_shows("day2.csv +new");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(rejects_are_grouped_mended_and_replayed),
        screen_test(a_mend_is_judged_when_it_is_made),
        screen_test(one_group_is_replayed_while_another_waits),
        screen_test(a_run_takes_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
