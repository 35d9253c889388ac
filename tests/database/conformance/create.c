/* `create` makes a table that holds the values, and only for a run that succeeds. */
#include "tests/database/conformance/suite.h"

#define FAILING_POST_SQL "<post-sql>DELETE FROM missing</post-sql>"

static void every_type_comes_back_under_any_name(void **state)
{
    (void)state;
    const char *ports = "<port name='id' type='integer'/><port name='s' column='odd \"name\"; `?` --'/>"
                        "<port name='n' type='decimal' precision='15' scale='2'/><port name='f' type='double'/>"
                        "<port name='d' type='date'/><port name='t' type='datetime'/><port name='b' type='binary'/>";
    const char *rows = text_of("id,\"odd \"\"name\"\"; `?` --\",n,f,d,t,b\n"
                               "-9223372036854775808,\"it's\ta \\N\n\\.\nZürich\",1234567890123.45,"
                               "0.1,2024-02-29,2024-02-29 23:59:58,00ff5c\n"
                               "2,\\N,\\N,\\N,\\N,\\N,\\N\n"
                               "3,,1.50,-2.5,0001-01-01,9999-12-31 00:00:00,27\n"
                               "4,%070000d,0.00,1,2000-01-01,2000-01-01 00:00:00,00\n",
                               7);
    write_file("in.csv", rows);
    write_database_mapping("", text_of("<source name='in' file='in.csv' null='\\N'>%s</source><target name='t' "
                                       "connection='$$DB' table='my table' create='true'><input from='in'/></target>",
                                       ports));
    assert_load(.written = 4);
    write_database_mapping("", text_of("<source name='s' connection='$$DB' table='MY TABLE' order-by='id'>%s</source>"
                                       "<target name='copy' file='out.csv' null='\\N'><input from='s'/></target>",
                                       ports));
    run_database_mapping(0);
    assert_string_equal(read_file("out.csv"), rows);
}

static void decimals_compare_and_add_as_numbers(void **state)
{
    (void)state;
    write_file("in.csv", "id,label\n1,9.5\n2,100.25\n3,0.00000000001\n");
    write_database_mapping("", text_of("<source name='in' file='in.csv'><port name='id' type='integer'/>"
                                       "<port name='label' type='decimal'/></source>%s",
                                       item_target("in", "create='true'", "")));
    assert_load(.written = 3);
    assert_rows("SELECT id FROM item WHERE label > 50", "2");
    assert_rows("SELECT id FROM item WHERE label > 0 ORDER BY label", "3;1;2");
}

static void the_keys_become_the_primary_key(void **state)
{
    (void)state;
    write_file("in.csv", "id,label\n1,a\n1,b\n,c\n0,d\n");
    write_item_load("create='true'", "");
    assert_load(.written = 2, .rejected = "2 3");
    assert_rows("SELECT * FROM item ORDER BY id", "0,d;1,a");
}

static void a_failed_run_leaves_no_table(void **state)
{
    (void)state;
    database.sql("CREATE TABLE other (id INTEGER)");
    write_items(5, 0);
    write_item_load("create='true'", FAILING_POST_SQL);
    assert_contains(run_database_mapping(1), "statement 1 of post-sql");
    assert_false(table_exists("item"));
}

static void a_failed_run_keeps_a_table_that_was_there(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (9, 'old')");
    write_items(5, 0);
    write_item_load("create='true'", FAILING_POST_SQL);
    run_database_mapping(1);
    assert_rows("SELECT * FROM item", "9,old");
}

static void creating_commits_no_earlier_statement(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (9, 'old')");
    write_items(5, 0);
    write_database_mapping("", text_of(ITEM_FILE "%s<target name='u' connection='$$DB' table='fresh' create='true'>"
                                                 "<input from='in'/>" FAILING_POST_SQL "</target>",
                                       item_target("in", "", "<pre-sql>DELETE FROM item</pre-sql>")));
    assert_contains(run_database_mapping(1), "statement 1 of post-sql");
    assert_rows("SELECT * FROM item", "9,old");
    assert_false(table_exists("fresh"));
}

static void a_table_whose_rows_were_committed_stays(void **state)
{
    (void)state;
    write_items(4, 0);
    write_database_mapping("", text_of(ITEM_FILE "<transaction-control name='c'><input from='in'/><condition>"
                                                 "IIF(id = 3, ABORT('stop'), TC_COMMIT_AFTER)</condition>"
                                                 "</transaction-control>%s",
                                       item_target("c", "create='true'", "")));
    assert_contains(run_database_mapping(1), "2 of its transactions had been committed");
    assert_rows("SELECT id FROM item ORDER BY id", "1;2");
}

static void a_table_of_that_name_elsewhere_is_another_table(void **state)
{
    (void)state;
    if (product->id == SQLITE)
        skip();
    database.sql("CREATE SCHEMA spare; CREATE TABLE spare.item (id INTEGER, other TEXT)");
    write_items(2, 0);
    write_item_load("create='true'", "");
    assert_load(.written = 2);
    assert_rows("SELECT count(*) FROM item", "2");
    assert_rows("SELECT count(*) FROM spare.item", "0");
}

static void a_name_is_no_pattern(void **state)
{
    (void)state;
    database.sql("CREATE TABLE aXb (other INTEGER)");
    write_items(2, 0);
    write_database_mapping("", ITEM_FILE "<target name='t' connection='$$DB' table='a_b' create='true'>"
                                         "<input from='in'/></target>");
    assert_load(.written = 2);
    assert_load(.written = 2);
    assert_rows("SELECT count(*) FROM a_b", "4");
}

int test_create(void)
{
    const struct CMUnitTest create[] = {
        database_test(every_type_comes_back_under_any_name),
        database_test(decimals_compare_and_add_as_numbers),
        database_test(the_keys_become_the_primary_key),
        database_test(a_failed_run_leaves_no_table),
        database_test(a_failed_run_keeps_a_table_that_was_there),
        database_test(creating_commits_no_earlier_statement),
        database_test(a_table_whose_rows_were_committed_stays),
        database_test(a_table_of_that_name_elsewhere_is_another_table),
        database_test(a_name_is_no_pattern),
    };
    return run_through_each_driver(create);
}
