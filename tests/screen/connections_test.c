/* Named connections in the designer. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

#define CONNECTIONS "DW=sqlite:shop.db\nSTAGE=sqlite:stage.db\n"
#define LOAD                                                                                                           \
    "<mapping format='1'><parameter name='DB'>DW</parameter>" ITEM_FILE                                                \
    "<target name='out' connection='$$DB' table='item' create='true'><input from='in'/></target></mapping>"

static void the_names_are_offered(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (7, 'bolt')");
    write_file("connections.ini", CONNECTIONS);
    terminal_start("mapwright m.xml");
    terminal_keys("asource in<Enter>");
    assert_shows("▸ \\(type a connection\\)");
    assert_shows("STAGE +sqlite:stage.db");
    terminal_keys("dw<Enter>");
    assert_shows("▸ item");
    terminal_keys("<Enter>");
    assert_shows("7 │ bolt");
    terminal_keys("asource in<Enter>");
    assert_shows("▸ DW");
    terminal_keys("odbc:DSN=x;PWD=tiger<Enter>");
    assert_shows("PWD=\\*\\*\\*");
    terminal_keys("<C-u>mysql:shop<Enter><Enter>");
    assert_shows("must be sqlite:FILE");
}

static void a_run_goes_where_its_confirmation_said(void **state)
{
    (void)state;
    write_items(2, 0);
    write_file("m.xml", LOAD);
    write_file("connections.ini", "DW=sqlite:early.db\n");
    terminal_start("mapwright m.xml");
    assert_shows("valid");
    write_file("connections.ini", CONNECTIONS);
    terminal_keys("R");
    assert_shows("table item in DW");
    assert_shows("DW is sqlite:shop.db \\(connections.ini, line 1\\)");
    write_file("connections.ini", "DW=sqlite:late.db\n");
    terminal_keys("R");
    assert_shows("Done");
    assert_string_equal(sqlite_sql("SELECT count(*) FROM item"), "2");
    assert_false(file_exists("early.db") || file_exists("late.db"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_names_are_offered),
        screen_test(a_run_goes_where_its_confirmation_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
