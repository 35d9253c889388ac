/* Searching the whole mapping. */
#include "tests/support/terminal.h"

static void design(void)
{
    write_file("in.csv", "id,pay\n1,10\n");
    write_file("m.xml",
               "<mapping format='1'><parameter name='Least' type='integer'>77</parameter>"
               "<source name='in' file='in.csv'><port name='id' type='integer'/><port name='pay' type='integer'/>"
               "</source><expression name='e'><input from='in'/><output name='one'>1</output><output name='bonus'>"
               "IIF(id > 1000000 AND id &lt; 2000000 OR id > 3000000 AND id &lt; 4000000, 0, ABS(pay))</output>"
               "</expression><target name='t' file='t.csv'><input from='e'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("valid");
}

static void a_hit_is_listed_as_it_is_typed_and_enter_goes_to_its_row(void **state)
{
    (void)state;
    design();
    terminal_keys("<C-f>abs(");
    assert_shows("▸ e\\.bonus +Expression +….*ABS\\(pay\\)");
    terminal_keys("<Enter>");
    assert_shows("▸ bonus");
    terminal_keys("<C-f>e.pay<Enter>");
    assert_shows("▸ pay .* in, out");
    terminal_keys("<C-f>77<Enter>");
    assert_shows("▸ .*Least");
    terminal_keys("<C-f>t.csv<Enter>");
    assert_shows("▸ File +t\\.csv");
}

static void the_last_search_is_remembered_with_its_place(void **state)
{
    (void)state;
    design();
    terminal_keys("<C-f>PAY<Down><Enter>");
    assert_shows("2 of 4 · e\\.bonus");
    terminal_keys("<C-f>");
    assert_shows("› PAY");
    terminal_keys("<Down><Enter>");
    assert_shows("3 of 4 · e\\.pay");
    terminal_resize(40, 12);
    terminal_keys("<C-f>nowhere<Enter>");
    assert_shows("Nothing matches");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_hit_is_listed_as_it_is_typed_and_enter_goes_to_its_row),
        screen_test(the_last_search_is_remembered_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
