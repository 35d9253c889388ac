/* Cleaning a column in place. */
#include "tests/support/terminal.h"

static void open_mapping(void)
{
    write_file("in.csv", "id,Full Name,city\n1,  ann ,oslo\n");
    write_file("m.xml", "<mapping format='1'><source name='in' file='in.csv'><port name='id'/>"
                        "<port name='name' column='Full Name'/><port name='city'/></source>"
                        "<target name='t' file='t.csv'><input from='in'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("··ann·");
}

static void the_file_keeps_its_columns_and_gets_clean_values(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("1j=");
    assert_shows("│ LTRIM\\(RTRIM\\(name\\)\\)");
    assert_shows("1 │ 1 +│ ann +│ oslo");
    assert_hides("Saved");
    terminal_keys("<Enter>=<C-a>UPPER(<C-e>)<Enter>]]<Tab>$=<C-u>INITCAP(city)<Enter>s");
    assert_shows("Saved m.xml");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.csv"), "id,Full Name,city\n1,ANN,Oslo\n");
}

static void cancelling_leaves_no_trace(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("1j=");
    assert_shows("Preview: clean_in");
    terminal_keys("<Esc>");
    assert_shows("▸ name +string +column");
    assert_hides("clean_in|m.xml \\*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_file_keeps_its_columns_and_gets_clean_values),
        screen_test(cancelling_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
