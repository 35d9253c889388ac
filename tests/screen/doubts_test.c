/* Settling a doubt about a column in the designer: one choice makes every setting that it needs. */
#include "tests/support/terminal.h"

static void open_file(const char *data)
{
    write_file("d.csv", data);
    terminal_start("mapwright d.csv");
}

static void a_short_year_offers_each_order_with_its_time(void **state)
{
    (void)state;
    open_file("id,at\n1,03/04/98 9:05\n");
    assert_shows("at: The year has two digits");
    terminal_keys("F");
    assert_shows("1998-04-03 09:05:00");
    terminal_keys("<Down>");
    assert_shows("1998-03-04 09:05:00");
    terminal_keys("<Enter>[1");
    assert_shows("at +datetime");
}

static void times_with_offsets_are_offered_as_a_datetime(void **state)
{
    (void)state;
    open_file("id,at\n1,2024-03-05T13:15:00+01:00\n");
    assert_shows("at: The times have an offset");
    terminal_keys("F");
    assert_shows("▸ datetime");
    terminal_keys("<Enter>");
    assert_shows("2024-03-05 12:15:00");
}

static void a_currency_brings_its_thousands(void **state)
{
    (void)state;
    open_file("id,cost\n1,\"$1,234.56\"\n2,($5.00)\n");
    assert_shows("cost: The numbers have a currency");
    terminal_keys("F");
    assert_shows(" 1234.56");
    assert_shows("-5.00");
    terminal_keys("<Enter>[1");
    assert_shows("cost +decimal");
}

static void a_point_is_tried_both_ways(void **state)
{
    (void)state;
    open_file("id;sum\n1;1.250\n2;980\n");
    assert_shows("sum: If these are numbers");
    terminal_keys("F<Down>");
    assert_shows(" 1250");
}

static void the_notes_on_a_layout_lead_to_its_settings(void **state)
{
    (void)state;
    open_file("Staff list\n\nname,pay\nAnn,2\nBo,3\nTotal,5\nEnd of report\n");
    assert_shows("F shows 3 notes");
    terminal_keys("F");
    assert_shows("line 7 is skipped");
    terminal_keys("2<Down>");
    assert_shows("all 2 rows");
    terminal_keys("<Enter>s<Enter>");
    assert_shows("Saved");
    assert_contains(read_file("d.xml"), "footer=\"2\"");
    assert_contains(read_file("d.xml"), "guessed=\"skip=2\"");
}

static void a_choice_settles_a_header_that_is_short(void **state)
{
    (void)state;
    open_file("name,team\nAnn,Red,Bath\nBo,Blue,Kobe\n");
    assert_shows("▸ Missing headings");
    terminal_keys("F<Enter>");
    assert_shows("name │ team │ column3");
}

static void a_doubt_is_offered_after_reopening(void **state)
{
    (void)state;
    assert_exits(0, "{ echo id,n; seq 3000 | sed 's/$/,1/'; echo 3001,n/a; } >d.csv && mapwright new d.csv -o m.xml");
    assert_null(strstr(read_file("m.xml"), "n/a"));
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
    terminal_keys("1j");
    assert_shows("Most values are numbers or dates, but 'n/a'");
    terminal_keys("F");
    assert_shows("NULL as of d");
    terminal_keys("<Enter>");
    assert_shows("n +integer");
}

static void open_with_port(const char *port, const char *data)
{
    write_file("d.csv", data);
    write_file("m.xml", text_of("<mapping><source name='d' file='d.csv'>%s</source>"
                                "<target name='t' file='out.csv'><input from='d'/></target></mapping>",
                                port));
    terminal_start("mapwright m.xml");
}

static void a_stored_string_that_is_marked_true_keeps_its_note(void **state)
{
    (void)state;
    open_with_port("<port name='v' guessed='true'/>", "v\n2024-03-05T13:15:00+01:00\n");
    assert_shows("Ports");
    terminal_keys("1");
    assert_shows("The times have an offset");
}

static void a_missing_column_is_offered_the_nearest_heading(void **state)
{
    (void)state;
    open_with_port("<port name='v' column='Amuont'/>", "id,Amount\n1,731\n");
    assert_shows("it may now be .Amount");
    terminal_keys("F");
    assert_shows("v reads .Amount");
    terminal_keys("<Enter>s");
    assert_shows("Saved");
    assert_contains(read_file("m.xml"), "column=\"Amount\"");
}

static void a_value_does_not_choose_the_setting(void **state)
{
    (void)state;
    open_with_port("<port name='day' type='date'/>", "day\nreset column\n");
    assert_shows("Press F");
    terminal_keys("F");
    assert_shows("Date format of d.day");
}

static void a_rejection_proposes_its_value(void **state)
{
    (void)state;
    open_with_port("<port name='cost' type='decimal'/>", "cost\n£5.25\n");
    assert_shows("set currency");
    terminal_keys("F");
    assert_shows("› £");
    assert_shows("1 │ +5.25");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_short_year_offers_each_order_with_its_time),
        screen_test(times_with_offsets_are_offered_as_a_datetime),
        screen_test(a_currency_brings_its_thousands),
        screen_test(a_doubt_is_offered_after_reopening),
        screen_test(a_stored_string_that_is_marked_true_keeps_its_note),
        screen_test(a_missing_column_is_offered_the_nearest_heading),
        screen_test(a_value_does_not_choose_the_setting),
        screen_test(a_rejection_proposes_its_value),
        screen_test(a_point_is_tried_both_ways),
        screen_test(the_notes_on_a_layout_lead_to_its_settings),
        screen_test(a_choice_settles_a_header_that_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
