/* A source whose columns have changed is reported and mended, and a port is carried to a target. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"
#include "tests/support/workbook.h"

#define PORTS "<port name='id' type='integer'/><port name='name'/><port name='salary' type='integer'/>"
#define STAFF "file='staff.csv'"

static void open_mapping(const char *source)
{
    write_file("m.xml",
               text_of("<mapping format='1'><source name='s' %s>" PORTS "</source>"
                       "<filter name='paid'><input from='s'/><condition>salary > 1</condition></filter>"
                       "<target name='all' file='all.csv'><input from='paid'/></target>"
                       "<target name='ids' file='ids.csv'><input from='paid'><port name='id'/></input></target>"
                       "</mapping>",
                       source));
    terminal_start("mapwright m.xml");
}

static void save_and_run(void)
{
    assert_hides("Saved");
    terminal_keys("s");
    assert_shows("Saved");
    assert_exits(0, "mapwright run m.xml");
}

static void a_renamed_column_keeps_its_port_and_an_added_one_is_carried(void **state)
{
    (void)state;
    write_file("staff.csv", "id,city,name,pay\n1,Oslo,Ann,5\n");
    open_mapping(STAFF);
    assert_shows("F mends");
    assert_shows("✗ 1 error · cannot read");
    terminal_keys("v");
    assert_shows("error: s.salary: its column \"salary\" is gone; it may now be \"pay\"");
    assert_shows("note: s: no port reads the column \"city\"");
    terminal_keys("qF");
    assert_shows("Rename +salary reads \"pay\"");
    assert_shows("columns +all.salary");
    assert_shows("conditions +paid");
    terminal_keys("<Enter>");
    assert_shows("✓ valid · 1 row");
    terminal_keys("C");
    assert_shows("Carry city to");
    terminal_keys("ids<Enter>");
    assert_shows("Carried city to ids");
    save_and_run();
    assert_string_equal(read_file("all.csv"), "id,name,salary\n1,Ann,5\n");
    assert_string_equal(read_file("ids.csv"), "id,city\n1,Oslo\n");
    terminal_keys("uu");
    assert_shows("✗ 1 error · cannot read");
}

static void a_dropped_column_leaves_its_condition_as_a_problem(void **state)
{
    (void)state;
    write_workbook("staff.xlsx", .sheets = {sheet_rows("id|name\n1|Ann\n2|Bob")});
    open_mapping("file='staff.xlsx' format='xlsx'");
    assert_shows("its column \"salary\" is gone");
    terminal_keys("F");
    assert_shows("Drop +salary");
    terminal_keys("<Enter>");
    assert_shows("leaves 1 error");
    terminal_keys("e");
    assert_shows("error: paid");
}

static void a_rename_that_goes_only_by_its_place_is_listed_first(void **state)
{
    (void)state;
    write_file("staff.csv", "id,names,bonus\n1,Ann,5\n");
    open_mapping(STAFF);
    assert_shows("✗ 2 errors");
    terminal_keys("F");
    assert_shows("Rename +salary reads \"bonus\"");
    assert_shows("Rename +name reads");
    assert_true(strstr(terminal_text(), "salary reads") < strstr(terminal_text(), "name reads"));
    terminal_keys("p<Esc>");
    assert_shows("Pair by hand");
    assert_hides("Column of");
}

static void a_guess_is_corrected_by_hand_in_a_table(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE staff (id INTEGER, salary INTEGER, who TEXT); INSERT INTO staff VALUES (1, 5, 'Ann')");
    open_mapping("connection='sqlite:shop.db' table='staff'");
    assert_shows("its column \"name\" is gone");
    assert_shows("✗ 1 error");
    terminal_keys("F");
    assert_shows("Add +who");
    terminal_keys("pwho<Enter>");
    assert_shows("Rename +name reads \"who\"");
    terminal_keys("<Enter>");
    assert_shows("✓ valid · 1 row");
    save_and_run();
    assert_string_equal(read_file("all.csv"), "id,name,salary\n1,Ann,5\n");
}

/* The note is an unread-column. */
static void a_source_that_reads_few_columns_hears_only_of_those_that_come(void **state)
{
    (void)state;
    write_file("staff.csv", "id,name,salary,a,b,c,d\n1,Ann,5,1,1,1,1\n");
    open_mapping(STAFF);
    assert_shows("✓ valid · 1 row");
    terminal_keys("Fv");
    assert_shows("The mapping is valid");
    write_file("staff.csv", "id,name,salary,a,b,c,d,e\n1,Ann,5,1,1,1,1,1\n");
    terminal_keys("<C-r>");
    assert_shows("note: s: no port reads the column \"e\"");
    terminal_keys("F");
    assert_shows("Add +e: integer");
    assert_hides("Add +d");
    terminal_keys("nv");
    assert_shows("The mapping is valid");
}

/* Each is an unreadable-source. */
static void a_source_that_cannot_be_read_is_never_called_valid(void **state)
{
    (void)state;
    open_mapping(STAFF " header='false'");
    assert_shows("! 1 warning · cannot read");
    write_file("staff.csv", "1,Oslo,Ann,5\n");
    terminal_keys("<C-r>");
    assert_shows("✗ 1 error");
    terminal_keys("e");
    assert_shows("error: s: no row fits its ports");
}

static void what_a_column_touches_is_found_past_an_unfinished_lookup(void **state)
{
    (void)state;
    write_file("staff.csv", "id,name\n1,Ann\n");
    write_file("m.xml", "<mapping format='1'><source name='s' " STAFF ">" PORTS "</source>"
                        "<lookup name='l'><input group='table' from='s'/></lookup></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("✗ 2 errors");
    terminal_keys("v");
    assert_shows("its column \"salary\" is gone");
}

static void a_hint_about_a_column_names_its_source(void **state)
{
    (void)state;
    write_file("visits.csv", "id,day\n1,03/04/2024\n");
    terminal_start("mapwright visits.csv");
    assert_shows("visits\\.day: ");
}

static void carrying_says_what_a_table_lacks_and_why_it_refuses(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id INTEGER)");
    write_file("staff.csv", "id,name,salary\n1,Ann,5\n");
    write_file("m.xml", "<mapping format='1'><source name='s' " STAFF ">" PORTS "</source>"
                        "<target name='load' connection='sqlite:shop.db' table='item'><input from='s'><port "
                        "name='id'/></input></target>"
                        "<sorter name='once' distinct='true'><input from='s'><port name='id'/></input></sorter>"
                        "<target name='ids' file='ids.csv'><input from='once'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("✓ valid · 1 row");
    terminal_keys("1j<Space><Space>Cids<Enter>");
    assert_shows("Nothing was carried to ids: once drops repeated rows");
    terminal_keys("C<Enter>");
    assert_shows("Carried 2 ports to load. Table item (lacks|must have) name and salary");
    assert_shows("✗ 2 errors");
}

static void taking_ports_again_says_what_follows_and_can_hold_them_back(void **state)
{
    (void)state;
    write_file("staff.csv", "id,name,salary,city\n1,Ann,5,Oslo\n1,Ann,5,Bergen\n");
    write_file("m.xml", "<mapping format='1'><source name='s' " STAFF ">" PORTS "</source>"
                        "<sorter name='once' distinct='true'><input from='s'/></sorter>"
                        "<target name='all' file='all.csv'><input from='once'/></target></mapping>");
    terminal_start("mapwright m.xml");
    terminal_keys("1I");
    assert_shows("Rows +once gains city, so other rows may be distinct");
    assert_shows("Target +all gains city");
    terminal_keys("b");
    assert_shows("city +string");
    save_and_run();
    assert_string_equal(read_file("all.csv"), "id,name,salary\n1,Ann,5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_renamed_column_keeps_its_port_and_an_added_one_is_carried),
        screen_test(a_dropped_column_leaves_its_condition_as_a_problem),
        screen_test(a_rename_that_goes_only_by_its_place_is_listed_first),
        screen_test(a_guess_is_corrected_by_hand_in_a_table),
        screen_test(a_source_that_reads_few_columns_hears_only_of_those_that_come),
        screen_test(a_source_that_cannot_be_read_is_never_called_valid),
        screen_test(what_a_column_touches_is_found_past_an_unfinished_lookup),
        screen_test(taking_ports_again_says_what_follows_and_can_hold_them_back),
        screen_test(a_hint_about_a_column_names_its_source),
        screen_test(carrying_says_what_a_table_lacks_and_why_it_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
