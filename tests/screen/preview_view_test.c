/* Scrolling, sorting, filtering and profiling the preview. */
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
    write_file("m.xml", "<mapping name='m' format='1'><source name='wide' file='wide.csv' dynamic='true'/>"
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

static void a_sort_covers_every_row_and_keeps_their_numbers(void **state)
{
    (void)state;
    write_customers("big.csv", 12000);
    terminal_start("mapwright big.csv");
    assert_shows("all 12,000 rows");
    terminal_keys("<Tab>oo");
    assert_shows("sorted by id ↓ .*1 of 12,000");
    assert_shows("▸ 12,000 │ 12000 │");
    terminal_keys("jw");
    assert_shows("Row 11999 of big");
    terminal_keys("<Esc>#5<Enter>");
    assert_shows("▸ +5 │ +5 │");
    assert_shows("11,996 of 12,000");
    terminal_keys("o");
    assert_hides("sorted by");
    assert_shows("▸ +1 │ +1 │");
    terminal_keys("oG");
    assert_shows("sorted by id ↑ .*12,000 of 12,000");
}

static void a_filter_holds_for_every_key_and_changes_nothing(void **state)
{
    (void)state;
    write_customers("big.csv", 12000);
    terminal_start("mapwright big.csv");
    assert_shows("all 12,000 rows");
    terminal_keys("<Tab>oo&id > 11997 OR 1 / (id - 7) = 1<Enter>");
    assert_shows("sorted by id ↓ · where id > .* 1 of 4 ");
    assert_shows("The filter fails on 1 row");
    terminal_keys("f");
    assert_shows("4 values in 4 filtered rows");
    terminal_keys("<Esc>p");
    assert_shows("all 4 filtered rows");
    assert_shows("id +0 +4 +8 +12000");
    terminal_keys("<Esc>#9<Enter>");
    assert_shows("Row 9 does not pass the filter");
    assert_shows("▸ 11,998 │");
    terminal_keys("u");
    assert_shows("nothing to undo");
    terminal_keys("t<Enter>");
    assert_shows("Kept a test with 4 source rows");
    terminal_keys("s<Enter>");
    assert_shows("Saved");
    assert_contains(read_file("big.xml"), "Person 11998");
    assert_lacks(read_file("big.xml"), "<filter");
    terminal_keys("<Esc>");
    assert_shows("1 of 12,000");
}

static void a_view_ends_at_another_node_and_works_on_a_target(void **state)
{
    (void)state;
    write_file("s.csv", "n\n1\n2\n3\n");
    write_file("m.xml", "<mapping name='m' format='1'><source name='s' file='s.csv' dynamic='true'/>"
                        "<target name='t' file='t.csv'><input from='s'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("all 3 rows");
    terminal_keys("<Tab><Tab>&n > 5<Enter>");
    assert_shows("No row passes the filter");
    terminal_keys("]");
    assert_shows("Preview: t ─+ 1 of 3");
    terminal_keys("&n = 2<Enter>");
    assert_shows("Preview: t +where n = 2 ─+ 1 of 1");
    terminal_keys("&<C-u>'a' || n<Enter><Enter>");
    assert_shows("That cannot filter the preview: it is a string");
    assert_shows("where n = 2");
}

static void a_profile_takes_in_a_late_misfit(void **state)
{
    (void)state;
    write_customers("c.csv", 12000);
    write_file("c.csv", text_of("%sX1,Last,Peru,5\n1,2\n", read_file("c.csv")));
    terminal_start("mapwright c.csv");
    assert_shows("Preview: c");
    terminal_keys("<Tab>p");
    assert_shows("Profile: c +all 12,001 rows");
    assert_shows("id +0 +12,001 +1 +X1");
    assert_shows("Not in these figures: 1 row rejected, the first at c, line 12003");
    terminal_keys("<Enter>");
    assert_shows("A9 +1 +<1% █ +X1");
    terminal_keys("ll");
    assert_shows("Profile: c.country");
    terminal_keys("G");
    assert_shows("France +4,800 +40% █");
    terminal_resize(40, 12);
    terminal_keys("<Esc>");
    assert_shows("▸ country");
    terminal_resize(80, 24);
    terminal_keys("<Esc>");
    assert_shows("Preview: c");
    terminal_keys("o");
    assert_shows("sorted by country ↑");
}

static void a_joiner_says_how_many_rows_matched(void **state)
{
    (void)state;
    write_file("d.csv", "k\n1\n1\n9\n");
    write_file("m.csv", "id\n1\n2\n3\n4\n");
    write_file("m.xml",
               "<mapping name='m' format='1'><source name='d' file='d.csv' dynamic='true'/>"
               "<source name='m' file='m.csv' dynamic='true'/><joiner name='j'><input group='master' from='m'/>"
               "<input group='detail' from='d'/><condition>id = k</condition></joiner></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("all 7 rows");
    terminal_click("j !");
    assert_shows("detail 2 matched, 1 missed · master 1 matched, 3 missed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(another_node_starts_at_its_first_column),
        screen_test(spare_room_brings_hidden_columns_back),
        screen_test(a_sort_covers_every_row_and_keeps_their_numbers),
        screen_test(a_filter_holds_for_every_key_and_changes_nothing),
        screen_test(a_view_ends_at_another_node_and_works_on_a_target),
        screen_test(a_profile_takes_in_a_late_misfit),
        screen_test(a_joiner_says_how_many_rows_matched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
