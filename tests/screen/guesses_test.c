/* Guessed types in the designer: widening them, settling them, and taking the ports again. */
#include "tests/support/terminal.h"

static void a_saved_guess_is_widened_after_reopening(void **state)
{
    (void)state;
    assert_exits(0, "{ echo id,zip,pay; seq 12000 | sed 's/$/,12345,1/'; } >in.csv && mapwright new in.csv -o m.xml && "
                    "echo 12001,00731,1.5 >>in.csv");
    terminal_start("mapwright m.xml");
    assert_shows("Widened in.zip to string, in.pay to decimal");
    terminal_keys("u");
    assert_shows("✗1");
    terminal_keys("Usq");
    assert_int_equal(terminal_finish(), 0);
    assert_exits(0, "mapwright run m.xml && cmp in.csv out/in.csv");
    assert_contains(read_file("m.xml"), "<port name=\"pay\" type=\"decimal\" guessed=\"true\"/>");
}

static void choosing_the_type_settles_it(void **state)
{
    (void)state;
    write_file("in.csv", "n\n7\n");
    assert_exits(0, "mapwright new in.csv -o m.xml");
    terminal_start("mapwright m.xml");
    assert_shows("1 row");
    terminal_keys("1pj<Enter>");
    assert_shows("Type of n");
    terminal_keys("<Enter><Esc>");
    assert_hides("Source port n");
    terminal_keys("sq");
    assert_int_equal(terminal_finish(), 0);
    assert_contains(read_file("m.xml"), "<port name=\"n\" type=\"integer\"/>");
}

static void importing_lists_its_changes_and_is_one_step(void **state)
{
    (void)state;
    assert_exits(0, "{ seq -s, -f 'c%%g' 200 | sed 's/^/acct,/'; seq -s, 201; } >in.csv");
    write_file("m.xml", "<mapping><source name='in' file='in.csv'><port name='acct' description='Agreed'/>"
                        "<port name='old'/></source></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
    terminal_keys("1I");
    assert_shows("1 to drop, 0 to change, 200 to add");
    assert_shows("Drop +old, whose column is gone");
    terminal_keys("G");
    assert_shows("Keep +acct stays string, not integer");
    terminal_keys("<Esc>");
    assert_shows("The ports are as they were");
    assert_shows("^ m.xml  ");
    terminal_keys("I");
    assert_shows("200 to add");
    terminal_keys("<Enter>");
    assert_shows("Imported the ports");
    terminal_keys("I");
    assert_shows("Nothing would change. As set by hand, acct stays string");
    terminal_keys("u");
    assert_shows("^ m.xml  ");
    terminal_keys("Usq");
    assert_int_equal(terminal_finish(), 0);
    assert_contains(read_file("m.xml"), "description=\"Agreed\"");
    assert_contains(read_file("m.xml"), "<port name=\"c200\" type=\"integer\" guessed=\"true\"/>");
}

static void a_string_of_this_session_is_guessed_again(void **state)
{
    (void)state;
    write_file("in.csv", "a,b\nx,x\n");
    terminal_start("mapwright in.csv");
    assert_shows("1 row");
    terminal_keys("[1pj<Enter>");
    assert_shows("Type of a");
    terminal_keys("<Enter><Esc>");
    assert_hides("Source port a");
    write_file("in.csv", "a,b\n1,1\n");
    terminal_keys("I");
    assert_shows("Change +b: from string to integer");
    assert_shows("Keep +a stays string");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_saved_guess_is_widened_after_reopening),
        screen_test(choosing_the_type_settles_it),
        screen_test(importing_lists_its_changes_and_is_one_step),
        screen_test(a_string_of_this_session_is_guessed_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
