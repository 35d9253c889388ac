/* SQL on the whole screen. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

static void open_query(void)
{
    sqlite_sql(ITEM_TABLE);
    write_file("m.xml", "<mapping format='1'><source name='s' connection='sqlite:shop.db'>"
                        "<query>SELECT id\nFROM item</query><port name='id' type='integer'/></source></mapping>");
    terminal_start("mapwright m.xml");
    terminal_keys("3j<Enter>");
    assert_shows("line 1 of 2");
}

static void hundreds_of_pasted_lines_scroll_and_are_saved_as_they_came(void **state)
{
    (void)state;
    open_query();
    const char *pasted = "", *kept = "";
    for (int i = 1; i <= 400; i++) {
        pasted = text_of("%s\t-- note %d\r\n", pasted, i);
        kept = text_of("%s\t-- note %d\n", kept, i);
    }
    terminal_send(text_of("\033[200~%s\033[201~", pasted));
    assert_shows("line 401 of 402");
    terminal_keys("<C-g>200<Enter><PgUp>");
    assert_shows("line 181 of 402");
    assert_shows("note 181");
    assert_hides("Saved");
    terminal_keys("<C-s>s");
    assert_shows("Saved m.xml");
    assert_contains(read_file("m.xml"), text_of("<query>%sSELECT id\nFROM item</query>", kept));
}

static void an_unmarked_paste_keeps_its_lines_and_esc_asks_first(void **state)
{
    (void)state;
    open_query();
    terminal_send("-- one\r\n\t-- two\r");
    assert_shows("line 3 of 4");
    terminal_keys("<Esc>");
    assert_shows("The text has been changed");
    terminal_keys("d<Enter>");
    assert_shows("line 1 of 2");
    terminal_keys("<C-x>SELECT 7 AS id<Esc>");
    assert_shows("The text has been changed");
    terminal_keys("<Enter>");
    assert_shows("1 │ +7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(hundreds_of_pasted_lines_scroll_and_are_saved_as_they_came),
        screen_test(an_unmarked_paste_keeps_its_lines_and_esc_asks_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
