/* A source or target moves between a file and a database in one step. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

static const char *saved(void)
{
    assert_shows("✓ valid");
    assert_hides("Saved m.xml");
    terminal_keys("s");
    assert_shows("Saved m.xml");
    return read_file("m.xml");
}

static void open_mapping(void)
{
    sqlite_sql("CREATE TABLE item (id TEXT)");
    write_file("in.csv", "id\n1\n");
    write_file("m.xml", "<mapping format='1'><source name='s' file='in.csv' delimiter=';'><port name='id'/></source>"
                        "<target name='t' file='t.csv' append='true'><input from='s'/></target></mapping>");
    terminal_start("mapwright m.xml");
}

static void a_target_has_a_file_or_a_table(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("]3/Connection<Enter><Enter>sqlite:shop.db<Enter>item<Enter>");
    assert_shows("in place of its file, append");
    assert_contains(saved(), "<target name=\"t\" connection=\"sqlite:shop.db\" table=\"item\">");
    terminal_keys("gjj<Enter>t.json<Enter>");
    assert_shows("in place of its connection, table");
    assert_contains(saved(), "<target name=\"t\" file=\"t.json\" format=\"json\">");
}

static void so_has_a_source(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("3/Connection<Enter><Enter>sqlite:shop.db<Enter>item<Enter>");
    assert_shows("Table +item");
    assert_contains(saved(), "<source name=\"s\" connection=\"sqlite:shop.db\" table=\"item\">");
    terminal_keys("gjj<Enter>in.csv<Enter>");
    assert_shows("File +in.csv");
    assert_contains(saved(), "<source name=\"s\" file=\"in.csv\">");
}

static void a_source_that_leaves_its_table_says_what_no_longer_narrows_it(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id TEXT)");
    write_file("in.csv", "id\n1\n");
    write_file("m.xml", "<mapping format='1'><source name='s' connection='sqlite:shop.db' table='item' distinct='true'>"
                        "<source-filter>id > 1</source-filter><port name='id'/></source>"
                        "<target name='t' file='t.csv'><input from='s'/></target></mapping>");
    terminal_start("mapwright m.xml");
    terminal_keys("3gjjj<Enter>in.csv<Enter>");
    assert_shows("in place of its connection, table, distinct");
    terminal_keys("e");
    assert_shows("<source-filter> has no effect");
}

static void a_created_table_has_the_columns_that_are_not_null(void **state)
{
    (void)state;
    write_file("in.csv", "id,name\n1,\n2,Ann\n");
    write_file("m.xml",
               "<mapping format='1'><source name='s' file='in.csv'><port name='id'/><port name='name'/></source>"
               "<target name='t' connection='sqlite:shop.db' table='item' create='true'><input from='s'/>"
               "<port name='id'/><port name='name' not-null='true'/></target></mapping>");
    terminal_start("mapwright m.xml");
    terminal_keys("]1");
    assert_shows("name +string +← s.name +NOT NULL");
    assert_exits(3, "mapwright run m.xml");
    assert_contains(read_file("m.rejects.csv"), "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_target_has_a_file_or_a_table),
        screen_test(so_has_a_source),
        screen_test(a_source_that_leaves_its_table_says_what_no_longer_narrows_it),
        screen_test(a_created_table_has_the_columns_that_are_not_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
