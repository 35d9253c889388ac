/* A database source that cannot be read as declared is a problem that e finds and F mends. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

#define SHOP "connection='sqlite:shop.db'"

static void open_query(const char *settings, const char *query)
{
    sqlite_sql("CREATE TABLE staff (id INTEGER, town TEXT, name TEXT); INSERT INTO staff VALUES (1, 'Oslo', 'Ann')");
    write_file("m.xml", text_of("<mapping format='1'><parameter name='Shop' type='string'/>"
                                "<source name='s' %s><query>%s</query><port name='city'/><port name='name'/></source>"
                                "<target name='t' file='t.csv'><input from='s'/></target></mapping>",
                                settings, query));
    terminal_start("mapwright m.xml");
}

static void assert_writes(const char *rows)
{
    assert_shows("✓ valid · 1 row");
    assert_hides("Saved");
    terminal_keys("s");
    assert_shows("Saved");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.csv"), rows);
}

static void a_refused_query_is_edited_and_then_its_columns_are_mended(void **state)
{
    (void)state;
    open_query(SHOP, "SELECT city, name FROM staff");
    assert_shows("✗ 1 error · cannot read");
    terminal_keys("e");
    assert_shows("▸ SQL query");
    terminal_keys("F");
    assert_shows("▸ Edit its SQL");
    terminal_keys("<Enter><C-x>SELECT town, name AS who FROM staff<C-s>");
    assert_shows("✗ 2 errors");
    terminal_keys("F");
    assert_shows("Rename +city reads \"town\"");
    terminal_keys("<Enter>");
    assert_writes("city,name\nOslo,Ann\n");
}

/* The warning is a shifted-column. */
static void ports_that_have_slipped_along_the_columns_come_to_read_by_name(void **state)
{
    (void)state;
    open_query(SHOP " columns='by-position'", "SELECT town AS city, town, name FROM staff");
    assert_shows("! 1 warning");
    terminal_keys("e");
    assert_shows("s.name: it reads column 2 of the query, which is \"town\"");
    terminal_keys("Fby-name<Enter>");
    assert_writes("city,name\nOslo,Ann\n");
}

static void a_query_with_too_few_columns_is_mended_by_name(void **state)
{
    (void)state;
    open_query(SHOP " columns='by-position'", "SELECT name FROM staff");
    assert_shows("✗ 1 error");
    terminal_keys("F<Enter>by-name<Enter>");
    assert_shows("its column \"city\" is gone");
    terminal_keys("F");
    assert_shows("Drop +city");
    terminal_keys("<Enter>");
    assert_writes("name\nAnn\n");
}

static void a_connection_that_is_not_set_is_asked_for(void **state)
{
    (void)state;
    open_query("connection='$$Shop'", "SELECT town AS city, name FROM staff");
    assert_shows("! 1 warning · no connection");
    terminal_keys("F");
    assert_shows("▸ Give \\$\\$Shop a connection");
    terminal_keys("<Enter>sqlite:shop.db<Enter>");
    assert_writes("city,name\nOslo,Ann\n");
}

static void a_table_keeps_getting_a_column_that_a_port_found_by_its_heading(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (\"Item No\" INTEGER, name TEXT)");
    write_file("in.csv", "Item Nr,name\n7,Bell\n");
    write_file("m.xml", "<mapping format='1'><source name='s' file='in.csv'>"
                        "<port name='id' column='Item No' type='integer'/><port name='name'/></source>"
                        "<target name='t' " SHOP " table='item'><input from='s'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("F mends");
    terminal_keys("F");
    assert_shows("Rename +id reads \"Item Nr\"");
    terminal_keys("<Enter>s");
    assert_shows("Saved");
    assert_exits(0, "mapwright run m.xml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_refused_query_is_edited_and_then_its_columns_are_mended),
        screen_test(ports_that_have_slipped_along_the_columns_come_to_read_by_name),
        screen_test(a_query_with_too_few_columns_is_mended_by_name),
        screen_test(a_connection_that_is_not_set_is_asked_for),
        screen_test(a_table_keeps_getting_a_column_that_a_port_found_by_its_heading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
