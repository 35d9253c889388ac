/* Scrolling, sorting and filtering the preview. */
#include "tests/support/terminal.h"

static void write_wide_file(void)
{
    const char *names = "column1", *values = "1";
    for (int i = 2; i <= 30; i++) {
        names = text_of("%s,column%d", names, i);
        values = text_of("%s,%d", values, i);
    }
    write_file("wide.csv", text_of("%s\n%s\n", names, values));
}

static void another_node_starts_at_its_first_column(void **state)
{
    (void)state;
    write_wide_file();
    write_file("m.xml", "<mapping name='m' version='1'><source name='wide' file='wide.csv' dynamic='true'/>"
                        "<target name='t' file='t.csv'><input from='wide'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("column1 │");
    terminal_keys("<Tab><Tab>$");
    assert_shows("‹.*column30");
    terminal_keys("]");
    assert_shows("Preview: t");
    assert_shows("# │ column1 │");
}

static void spare_room_brings_hidden_columns_back(void **state)
{
    (void)state;
    write_wide_file();
    terminal_start("mapwright wide.csv");
    assert_shows("column1 │");
    terminal_keys("<Tab>$");
    assert_shows("‹ +# │ column25 │");
    terminal_resize(135, 24);
    assert_shows("‹ +# │ column20 │");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(another_node_starts_at_its_first_column),
        screen_test(spare_room_brings_hidden_columns_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
