/* Saved state follows what the designer saves and renames. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static void open_numbered(const char *attributes)
{
    write_file("in.csv", "v\n7\n");
    write_file("m.xml", text_of("<mapping format='1' %s><sequence name='ids'/>"
                                "<source name='in' file='in.csv'><port name='v' type='integer'/></source>"
                                "<target name='t' file='numbers.csv' header='false'><input from='ids'/>"
                                "<input from='in'><port name='v' pass='false'/></input></target></mapping>",
                                attributes));
    assert_exits(0, "mapwright run m.xml");
    terminal_start("mapwright m.xml");
    terminal_keys("[");
    assert_shows("NEXTVAL .* next number 2");
}

static void rename_sequence(const char *name)
{
    terminal_keys(text_of("<Esc>r<C-u>%s<Enter>", name));
    assert_shows(text_of("%s · Sequence", name));
}

static void assert_next(const char *mapping, const char *number)
{
    assert_exits(0, "mapwright run %s", mapping);
    assert_string_equal(read_file("numbers.csv"), text_of("%s\n", number));
}

static void save_as_copies_the_state(void **state)
{
    (void)state;
    open_numbered("name='m'");
    terminal_keys("S<C-u>v2.xml<Enter>");
    assert_shows("saved state was copied to v2.xml.state");
    assert_next("v2.xml", "2");
    assert_exits(0, "mkdir sub");
    terminal_keys("S<C-u>sub/v3.xml<Enter>");
    assert_shows("saved state was copied to sub/m.state");
    assert_next("sub/v3.xml", "3");
    assert_next("m.xml", "2");
}

static void save_as_over_other_state_repeats_no_number(void **state)
{
    (void)state;
    open_numbered("");
    write_file("v2.state", "mapwright state 2\nowner v2.xml\nmapping v2\nsequence ids=90\nend\n");
    terminal_keys("S<C-u>v2.xml<Enter>");
    assert_shows("merged into v2.state");
    assert_shows("next number 90");
    terminal_keys("S<C-u>m.xml<Enter>r");
    assert_shows("merged into m.state");
    assert_next("m.xml", "90");
}

static void save_as_asks_which_variables_count(void **state)
{
    (void)state;
    write_file("in.csv", "v\n7\n");
    write_file("m.xml", "<mapping format='1'><parameter name='Last' type='integer'>0</parameter>"
                        "<source name='in' file='in.csv'><port name='v' type='integer'/></source><expression name='e'>"
                        "<input from='in'/><variable name='x'>SETMAXVARIABLE($$Last, v)</variable></expression>"
                        "<target name='t' file='t.csv'><input from='e'/></target></mapping>");
    assert_exits(0, "mapwright run m.xml");
    write_file("v2.state", "mapwright state 2\nowner v2.xml\nmapping v2\nvariable Last=90\nend\n");
    terminal_start("mapwright m.xml");
    assert_shows("valid · 1 row");
    terminal_keys("S<C-u>v2.xml<Enter>");
    assert_shows("Last is 90 there, and 7 here");
    terminal_keys("c");
    assert_shows("Not saved");
    terminal_keys("S<C-u>v2.xml<Enter>h");
    assert_shows("merged into v2.state");
    assert_contains(read_file("v2.state"), "Last=7");
}

static void a_rename_takes_the_number_along_when_it_is_saved(void **state)
{
    (void)state;
    open_numbered("");
    rename_sequence("keys");
    assert_shows("next number 2");
    terminal_keys("R<Enter>");
    assert_shows("Done");
    terminal_keys("<Enter>");
    assert_contains(read_file("m.state"), "sequence ids=3\n");
    terminal_keys("s");
    assert_shows("saved state, in m.state, follows the new name");
    assert_next("m.xml", "3");
    terminal_keys("u");
    assert_shows("next number 4");
    terminal_keys("sq");
    assert_int_equal(terminal_finish(), 0);
    assert_contains(read_file("m.state"), "mapping m\nsequence ids=4\nend");
}

static void the_state_takes_the_mappings_new_name(void **state)
{
    (void)state;
    open_numbered("name='m'");
    terminal_keys("m<Enter><C-u>orders<Enter>s");
    assert_shows("saved state, in orders.state, follows the new name");
    assert_false(file_exists("m.state"));
    assert_next("m.xml", "2");
}

static void a_recovered_rename_takes_the_number_along(void **state)
{
    (void)state;
    open_numbered("");
    rename_sequence("keys");
    terminal_hang_up();
    terminal_start("mapwright m.xml");
    assert_shows("Recover unsaved edits");
    terminal_keys("<Enter>s");
    assert_shows("follows the new name");
    assert_next("m.xml", "2");
}

static void a_rename_is_not_saved_during_a_run(void **state)
{
    (void)state;
    open_numbered("");
    int lock = open("m.xml", O_RDONLY | O_CLOEXEC);
    assert_int_equal(flock(lock, LOCK_EX), 0);
    rename_sequence("keys");
    terminal_keys("s");
    assert_shows("Not saved: a run is using the saved state");
    close(lock);
    terminal_keys("s");
    assert_shows("follows the new name");
}

static void a_rehearsal_says_so(void **state)
{
    (void)state;
    write_items(2, 0);
    write_file("m.xml", "<mapping format='1'>" ITEM_FILE
                        "<target name='t' connection='sqlite:shop.db' table='a'><input from='in'/></target>"
                        "<target name='u' connection='sqlite:shop.db' table='b'><input from='in'/></target></mapping>");
    terminal_start("mapwright m.xml --target t=t.csv");
    assert_shows("Ports");
    terminal_keys("R");
    assert_shows("table b +left alone");
    terminal_keys("<Enter>");
    assert_shows("Rehearsed");
    assert_shows("2 counted, but not written to b");
}

static void a_failure_says_what_was_committed(void **state)
{
    (void)state;
    write_items(3, 3);
    write_file(
        "m.xml",
        "<mapping format='1'>" ITEM_FILE "<transaction-control name='c'><input from='in'/><condition>"
        "IIF(label = 'bad', 99, TC_COMMIT_AFTER)</condition></transaction-control>"
        "<target name='t' connection='sqlite:shop.db' table='a' create='true'><input from='c'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
    terminal_keys("R<Enter>");
    assert_shows("shop.db \\(t\\) keeps part of this run");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(save_as_copies_the_state),
        screen_test(save_as_over_other_state_repeats_no_number),
        screen_test(save_as_asks_which_variables_count),
        screen_test(a_rename_takes_the_number_along_when_it_is_saved),
        screen_test(the_state_takes_the_mappings_new_name),
        screen_test(a_recovered_rename_takes_the_number_along),
        screen_test(a_rename_is_not_saved_during_a_run),
        screen_test(a_rehearsal_says_so),
        screen_test(a_failure_says_what_was_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
