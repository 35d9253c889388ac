/* What is checked before a database commits, and what a run says when it fails after one. */
#include "tests/support/database.h"
#include "tests/support/postgresql.h"

#include <sqlite3.h>

#define EACH_ROW_COMMITS                                                                                               \
    "<transaction-control name='c'><input from='in'/><condition>TC_COMMIT_AFTER</condition></transaction-control>"
#define OTHER_DATABASE(from)                                                                                           \
    "<target name='first' connection='sqlite:other.db' table='item' create='true'><input from='" from "'/></target>"

/* The same database and table, spelt another way. */
static const char *other_connection, *other_table;

static void write_load(const char *attributes, const char *nodes, const char *from, const char *settings)
{
    write_database_mapping(attributes, text_of(ITEM_FILE "%s%s", nodes, item_target(from, settings, "")));
}

/* Each row of in.csv ends the current row with its id, and adds one. */
static void write_dimension(const char *attributes, const char *nodes, const char *from, const char *added_from)
{
    database.sql("DROP TABLE IF EXISTS item; " ITEM_TABLE "; INSERT INTO item VALUES (1, 'now'), (2, 'now')");
    write_database_mapping(
        attributes,
        text_of(ITEM_FILE "%s<expression name='new'><input from='%s'/><output name='next'>id + 10</output></expression>"
                          "<expression name='old'><input from='%s'/><output name='mark'>'past'</output></expression>"
                          "<target name='ends' connection='$$DB' table='item' treat-rows-as='update'><input from='old'>"
                          "<port name='id'/><port name='label' from='mark'/></input><port name='id' key='true'/><port "
                          "name='label'/></target>"
                          "<target name='adds' connection='%s' table='%s'><input from='new'>"
                          "<port name='id' from='next'/><port name='label'/></input></target>",
                nodes, added_from, from, other_connection, other_table));
}

static void a_refused_row_in_a_shared_table_rolls_back(void **state)
{
    (void)state;
    write_items(2, 2);
    write_dimension("", "", "in", "in");
    const char *said = run_database_mapping(1);
    assert_lacks(said, "max-errors");
    assert_contains(said, "adds, line 3: the database refused the row");
    assert_rows("SELECT label FROM item ORDER BY id", "now;now");
    write_dimension("max-errors='5'", "", "in", "in");
    assert_contains(run_database_mapping(1), "half changed");
    assert_rows("SELECT label FROM item ORDER BY id", "now;now");
    write_file("in.csv", "id,label\n3,good\n"); /* it is added, but has no row to end */
    assert_contains(run_database_mapping(1), "a row for ends was rejected");
    assert_rows("SELECT label FROM item ORDER BY id", "now;now");
}

static void max_errors_lets_targets_that_only_insert_differ(void **state)
{
    (void)state;
    const char *other = "<expression name='e'><input from='in'/><output name='next'>id + 10</output>"
                        "<output name='mark'>'copy'</output></expression><target name='copies' connection='$$DB' "
                        "table='item'><input from='e'><port name='id' from='next'/><port name='label' from='mark'/>"
                        "</input></target>";
    database.sql(ITEM_TABLE);
    write_items(1, 1);
    write_load("", other, "in", "");
    assert_contains(run_database_mapping(1), "state max-errors");
    write_load("max-errors='1'", other, "in", "");
    run_database_mapping(3);
    assert_rows("SELECT label FROM item", "copy");
}

static void a_row_that_no_target_gets_does_no_harm(void **state)
{
    (void)state;
    write_file("in.csv", "id,label\n1,good\nx,good\n");
    write_dimension("", "", "in", "in");
    run_database_mapping(3);
    assert_rows("SELECT label FROM item ORDER BY id", "past;now;good");
}

static void a_row_rejected_on_one_branch_rolls_back(void **state)
{
    (void)state;
    write_items(2, 0);
    write_dimension("",
                    "<filter name='f'><input from='in'/><condition>TRUE</condition></filter><expression name='e'>"
                    "<input from='f'/><variable name='v'>IIF(id = 2, ERROR('no'), 0)</variable></expression>",
                    "in", "e");
    assert_contains(run_database_mapping(1), "The first was at e, line 3");
    assert_rows("SELECT label FROM item ORDER BY id", "now;now");
}

static void a_shared_table_is_checked_before_each_commit(void **state)
{
    (void)state;
    write_items(2, 2);
    write_dimension("", EACH_ROW_COMMITS, "c", "c");
    assert_contains(run_database_mapping(1), "1 of its transactions had been committed");
    assert_rows("SELECT label FROM item ORDER BY id", "past;now;good");
}

static void a_truncate_whose_rows_were_all_rejected_rolls_back(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (9, 'old')");
    static const char *const inputs[] = {"id,label\nx,good\ny,good\n", "id,label\n1,bad\n2,bad\n"};
    for (size_t i = 0; i < 4; i++) {
        write_file("in.csv", inputs[i % 2]);
        write_load("", i < 2 ? "" : EACH_ROW_COMMITS, i < 2 ? "in" : "c", "truncate='true'");
        const char *said = run_database_mapping(1);
        assert_contains(said, "state max-errors");
        assert_contains(said, "line 2");
        assert_rows("SELECT id FROM item", "9");
    }
    write_file("in.csv", "id,label\n1,bad\n2,good\n");
    run_database_mapping(3);
    assert_rows("SELECT id FROM item", "2");
    write_items(1, 1);
    write_load("max-errors='1'", "", "in", "truncate='true'");
    run_database_mapping(3);
    assert_rows("SELECT count(*) FROM item", "0");
}

static void an_empty_source_still_truncates(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (9, 'old')");
    write_items(0, 0);
    write_file("other.csv", "id,label\nx,y\n");
    write_load("",
               "<source name='other' file='other.csv'>" ITEM_PORTS "</source>"
               "<target name='u' file='out.csv'><input from='other'/></target>",
               "in", "truncate='true'");
    run_database_mapping(3);
    assert_rows("SELECT count(*) FROM item", "0");
}

static void a_deferred_constraint_fails_before_another_database_commits(void **state)
{
    (void)state;
    database.sql("CREATE TABLE kind (id INTEGER PRIMARY KEY);"
                 "CREATE TABLE item (id INTEGER REFERENCES kind DEFERRABLE INITIALLY DEFERRED, label TEXT)");
    write_items(2, 0);
    write_load("", OTHER_DATABASE("in"), "in", "");
    assert_contains(run_database_mapping(1), "cannot commit");
    assert_false(file_exists("other.db"));
    write_load("", EACH_ROW_COMMITS OTHER_DATABASE("c"), "c", "");
    assert_contains(run_database_mapping(1), "cannot commit");
    assert_false(file_exists("other.db"));
}

static void a_missing_table_is_found_before_another_database_commits(void **state)
{
    (void)state;
    database.sql("CREATE TABLE kind (id INTEGER)");
    write_items(2, 0);
    write_load("", EACH_ROW_COMMITS OTHER_DATABASE("c"), "in", "");
    assert_contains(run_database_mapping(1), "no table \"item\"");
    assert_false(file_exists("other.db"));
}

static void a_sources_pre_sql_waits_for_the_targets_to_open(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    write_database_mapping("",
                           "<source name='in' connection='$$DB' table='item'>" ITEM_PORTS
                           "<pre-sql>INSERT INTO item VALUES (1, 'new')</pre-sql><post-sql>DELETE FROM none</post-sql>"
                           "</source><target name='t' file='out.csv'><input from='in'/></target>");
    assert_exits(1, "mkdir out.csv && mapwright run m.xml");
    assert_rows("SELECT count(*) FROM item", "0");
    assert_contains(assert_exits(1, "rmdir out.csv && mapwright run m.xml").err,
                    "(in) has committed a source's pre-SQL");
}

/* The run is interrupted while it waits for the reader, rather than left to wait its full time. */
static void a_reader_of_a_second_file_is_waited_for_before_any_commit(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE);
    write_items(2, 0);
    write_load("", OTHER_DATABASE("in"), "in", "");
    sqlite3 *reader = NULL;
    assert_int_equal(sqlite3_open("shop.db", &reader), SQLITE_OK);
    assert_int_equal(sqlite3_exec(reader, "BEGIN; SELECT * FROM item", NULL, NULL, NULL), SQLITE_OK);
    assert_contains(shell("timeout --foreground 1 \"$MAPWRIGHT\" run m.xml").err, "cancelled");
    sqlite3_close(reader);
    assert_false(file_exists("other.db"));
}

/* The last target's post-SQL has the server drop the connection before it, whose commit then gets no answer. */
static void a_lost_commit_names_what_each_database_keeps(void **state)
{
    (void)state;
    postgresql_sql(ITEM_TABLE);
    write_items(2, 0);
    write_database_mapping(
        "", text_of(ITEM_FILE "<sequence name='ids'/><target name='first' connection='sqlite:other.db' table='item' "
                              "create='true'><input from='ids'/><input from='in'/></target>%s"
                              "<target name='last' connection='%s' table='more' create='true'><input from='in'/>"
                              "<post-sql>SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                              "WHERE state = 'idle in transaction'</post-sql></target>",
                    item_target("in", "", ""), other_connection));
    const char *said = run_database_mapping(1);
    assert_contains(said, "the SQLite database other.db (first) has committed");
    assert_contains(said, "(t) may have committed");
    assert_contains(said, "(last) was rolled back");
    assert_contains(read_file("m.state"), "ids=3\n");
    const char *json = assert_exits(0, "mapwright run m.xml --format json | tr -d ' \\n'").out;
    assert_contains(json, "\"nodes\":[\"first\"],\"committed\":\"all\"");
    assert_contains(json, "\"nodes\":[\"t\"],\"committed\":\"unknown\"");
    assert_contains(json, "\"nodes\":[\"last\"],\"committed\":\"nothing\"");
}

static void two_spellings_do_not_wait_for_each_others_locks(void **state)
{
    (void)state;
    write_dimension("", "", "in", "in");
    postgresql_sql("INSERT INTO item VALUES (11, 'now')");
    write_file("in.csv", "id,label\n11,good\n1,good\n");
    assert_contains(assert_exits(1, "timeout 20 \"$MAPWRIGHT\" run m.xml").err, "half changed");
}

static void targets_of_one_table_must_commit_together(void **state)
{
    (void)state;
    write_items(2, 2);
    write_dimension("", EACH_ROW_COMMITS, "c", "in");
    assert_contains(run_database_mapping(1), "only ends follows c");
    assert_rows("SELECT label FROM item ORDER BY id", "now;now");
}

static void tables_of_one_name_in_two_schemas_are_not_shared(void **state)
{
    (void)state;
    postgresql_sql(ITEM_TABLE "; CREATE SCHEMA spare; CREATE TABLE spare.item (id INTEGER, label TEXT)");
    write_items(2, 2);
    write_load("", "<target name='u' connection='$$DB' table='spare.item'><input from='in'/></target>", "in", "");
    run_database_mapping(3);
}

static int set_up(void **state)
{
    postgresql_sql("DROP SCHEMA IF EXISTS public, spare CASCADE; CREATE SCHEMA public");
    return enter_new_folder(state);
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, set_up, leave_folder)

int main(void)
{
    const struct CMUnitTest anywhere[] = {
        CASE(a_refused_row_in_a_shared_table_rolls_back),
        CASE(max_errors_lets_targets_that_only_insert_differ),
        CASE(a_row_that_no_target_gets_does_no_harm),
        CASE(a_row_rejected_on_one_branch_rolls_back),
        CASE(a_shared_table_is_checked_before_each_commit),
        CASE(a_truncate_whose_rows_were_all_rejected_rolls_back),
        CASE(an_empty_source_still_truncates),
        CASE(a_deferred_constraint_fails_before_another_database_commits),
        CASE(a_missing_table_is_found_before_another_database_commits),
        CASE(a_sources_pre_sql_waits_for_the_targets_to_open),
    };
    const struct CMUnitTest in_sqlite[] = {CASE(a_reader_of_a_second_file_is_waited_for_before_any_commit)};
    const struct CMUnitTest in_postgresql[] = {
        CASE(a_lost_commit_names_what_each_database_keeps),
        CASE(two_spellings_do_not_wait_for_each_others_locks),
        CASE(targets_of_one_table_must_commit_together),
        CASE(tables_of_one_name_in_two_schemas_are_not_shared),
    };
    const struct CMUnitTest on_two_connections[] = {
        CASE(a_refused_row_in_a_shared_table_rolls_back),
        CASE(a_shared_table_is_checked_before_each_commit),
    };
    const char *folder = create_postgresql();
    database = (test_database){"sqlite:shop.db", sqlite_sql};
    other_connection = "sqlite:./shop.db";
    other_table = "main.ITEM";
    int failures = cmocka_run_group_tests_name("SQLite", anywhere, NULL, NULL);
    failures += cmocka_run_group_tests(in_sqlite, NULL, NULL);

    database = (test_database){text_of("postgresql:host=%s dbname=postgres user=tester", folder), postgresql_sql};
    other_connection = text_of("postgresql:user=tester dbname=postgres host=%s", folder);
    other_table = "public.ITEM";
    failures += cmocka_run_group_tests_name("PostgreSQL", anywhere, NULL, NULL);
    failures += cmocka_run_group_tests(in_postgresql, NULL, NULL);

    other_connection = text_of("odbc:Driver={PostgreSQL Unicode};Servername=%s;Database=postgres;UID=tester", folder);
    failures += cmocka_run_group_tests(on_two_connections, NULL, NULL);
    remove_postgresql();
    return failures != 0;
}
