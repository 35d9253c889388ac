/* Why, tests and the comparison with the saved file, in the designer. */
#include "tests/support/small_mapping.h"
#include "tests/support/terminal.h"

static void start(void)
{
    write_file("s.csv", "id,country\n1,Peru\n2,France\n3,France \nx,Chile\n");
    write_file("m.xml", "<mapping format='1'>" SOURCE(PORT("id", "integer")
                                                          PORT("country", "string")) "<router name='r'>" FROM("s")
                            GROUP("France", "country = 'France'") "</router>" TO("fr", "r.France")
                                TO("rest", "r.DEFAULT") "</mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("all 4 rows");
}

static void why_explains_the_row_under_the_cursor(void **state)
{
    (void)state;
    start();
    terminal_keys("><Tab>j");
    assert_shows("^ Row 3 would match France without its trailing space\\.");
    terminal_keys("w");
    assert_shows("FALSE  country = 'France'  ->  'France ' = 'France'");
    assert_shows("t_rest \\(Target\\): written to rest.csv");
    terminal_keys("qk");
    assert_hides("would match");
    terminal_keys("xw");
    assert_shows("Row 4 of s, on line 5");
    assert_shows("s \\(Source\\): rejected");
}

static void kept_rows_are_a_test_that_undo_takes_back(void **state)
{
    (void)state;
    start();
    terminal_keys("><Tab>");
    assert_shows("3 │ France·");
    terminal_keys("t");
    assert_shows("It keeps the 2 rows on screen");
    terminal_keys("the rest<Enter>");
    assert_shows("Kept a test with 2 source rows");
    terminal_keys("uT");
    assert_shows("The mapping has no tests");
    terminal_keys("Us");
    assert_shows("Saved m.xml");
    assert_contains(assert_exits(0, "mapwright test m.xml").out, "ok       the rest\nNo test reaches:");
    terminal_keys("2g<Enter><C-u>RTRIM(country) = 'France'<Enter>T");
    assert_shows("Tests: 1 failed");
    assert_shows("- row 2  id = 3, country = 'France '");
    terminal_keys("qD");
    assert_shows("\\+ RTRIM\\(country\\) = 'France'");
    assert_shows("t_fr: 1 gained \\(1 -> 2 rows\\)");
    assert_false(file_exists("fr.csv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(why_explains_the_row_under_the_cursor),
        screen_test(kept_rows_are_a_test_that_undo_takes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
