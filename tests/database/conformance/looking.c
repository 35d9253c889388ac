/* Nothing but a real run changes a database. */
#include "tests/database/conformance/suite.h"

static void make_item(void)
{
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'here')");
    if (product->writing_function)
        database.sql(product->writing_function);
}

static void write_query(const char *query)
{
    write_database_mapping("", text_of("<source name='s' connection='$$DB'>" ITEM_PORTS "<query>%s</query></source>"
                                       "<target name='t' connection='$$DB' table='item'><input from='s'/></target>",
                                       query));
}

static void assert_unchanged_by(const char *command, const char *query)
{
    write_query(query);
    outcome look = shell("exec mapwright %s", command);
    if (!table_exists("item") || table_exists("made") || strcmp(database.sql("SELECT * FROM item"), "1,here") != 0)
        fail_msg("%s of %s changed the database", command, query);
    if (look.status != 1)
        fail_msg("%s of %s exited %d: %s", command, query, look.status, look.err);
}

static void a_preview_runs_no_other_sql(void **state)
{
    (void)state;
    make_item();
    write_database_mapping("", text_of("<source name='s' connection='$$DB' table='item'>" ITEM_PORTS
                                       "<pre-sql>DELETE FROM item</pre-sql></source>%s",
                                       item_target("s", "truncate='true'", "")));
    assert_contains(assert_exits(0, "mapwright preview m.xml").out, "here");
    assert_rows("SELECT * FROM item", "1,here");
}

static void a_preview_refuses_a_query_that_writes(void **state)
{
    (void)state;
    make_item();
    const char *const queries[] = {"TRUNCATE TABLE item",
                                   "DROP TABLE item",
                                   "DELETE FROM item RETURNING id, label",
                                   "CREATE TABLE made AS SELECT * FROM item",
                                   "SELECT * INTO made FROM item",
                                   "WITH gone AS (DELETE FROM item RETURNING *) SELECT * FROM gone",
                                   "commit\\; delete from item",
                                   "SELECT * FROM item\\; COMMIT\\; DELETE FROM item\\; COMMIT",
                                   "/*! DROP TABLE item */ -- SELECT",
                                   "/*M! CREATE TABLE made AS */ SELECT 1 AS other",
                                   product->writing_query};
    for (size_t i = 0; i < MW_COUNT(queries); i++)
        assert_unchanged_by("preview m.xml", queries[i]);
}

static void every_other_way_to_look_refuses_it_too(void **state)
{
    (void)state;
    make_item();
    const char *const commands[] = {"trace m.xml --row 1", "diff m.xml m.xml", "run m.xml --out-dir out"};
    for (size_t i = 0; i < MW_COUNT(commands); i++) {
        assert_unchanged_by(commands[i], "TRUNCATE TABLE item");
        assert_unchanged_by(commands[i], product->writing_query);
    }
}

static void a_query_may_start_in_any_way(void **state)
{
    (void)state;
    make_item();
    const char *const queries[] = {"-- why\n/* and how */ select * from item;",
                                   "WITH a AS (SELECT * FROM item) SELECT * FROM a",
                                   "SELECT id, label FROM item WHERE label != '; DELETE FROM item'",
                                   product->id == SQLITE ? "SELECT * FROM item" : "(SELECT * FROM item)"};
    for (size_t i = 0; i < MW_COUNT(queries); i++) {
        write_query(queries[i]);
        assert_string_equal(assert_exits(0, "mapwright preview m.xml s --format csv").out, "id,label\n1,here\n");
    }
}

static void opening_the_designer_runs_no_statement(void **state)
{
    (void)state;
    make_item();
    write_query(product->id == SQLITE ? "DELETE FROM item" : "TRUNCATE TABLE item");
    terminal_start("mapwright m.xml");
    assert_shows("cannot read");
    assert_int_equal(terminal_hang_up(), 0);
    assert_rows("SELECT * FROM item", "1,here");
}

static void the_designer_offers_only_the_users_tables(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; CREATE TABLE \"Zone\" (id INTEGER)");
    write_database_mapping("", "<source name='s' connection='$$DB' table='item'>" ITEM_PORTS "</source>");
    terminal_start("mapwright m.xml");
    terminal_keys("3/Table<Enter><Enter>");
    assert_shows("▸ item");
    assert_shows("│   Zone");
    assert_hides("│   (pg|sqlite)_");
    assert_int_equal(terminal_hang_up(), 0);
}

int test_looking(void)
{
    const struct CMUnitTest looking[] = {
        database_test(a_preview_runs_no_other_sql),
        database_test(a_preview_refuses_a_query_that_writes),
        database_test(every_other_way_to_look_refuses_it_too),
        database_test(a_query_may_start_in_any_way),
        database_test(opening_the_designer_runs_no_statement),
        database_test(the_designer_offers_only_the_users_tables),
    };
    return run_through_each_driver(looking);
}
