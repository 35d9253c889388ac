/* A run that fails changes nothing, or says what was committed. */
#include "tests/database/conformance/suite.h"

static void set_up_load(const char *attributes, const char *children)
{
    database.sql("DROP TABLE IF EXISTS item; " ITEM_TABLE "; INSERT INTO item VALUES (99, 'old')");
    write_items(20, 0);
    write_item_load(attributes, children);
}

static void a_failed_run_undoes_everything(void **state)
{
    (void)state;
    database.sql("CREATE TABLE log (a INTEGER)");
    set_up_load("truncate='true'", "<pre-sql>INSERT INTO log VALUES (1); /* now */ commit;</pre-sql>"
                                   "<post-sql>DELETE FROM missing</post-sql>");
    assert_contains(run_database_mapping(1), "statement 1 of post-sql");
    assert_rows("SELECT * FROM item", "99,old");
    assert_rows("SELECT count(*) FROM log", "0");
}

static void too_many_rejected_rows_undo_everything(void **state)
{
    (void)state;
    set_up_load("", "");
    write_items(20, 5);
    write_database_mapping("max-errors='3'", text_of(ITEM_FILE "%s", item_target("in", "", "")));
    assert_contains(run_database_mapping(1), "max-errors");
    assert_rows("SELECT * FROM item", "99,old");
}

static void no_way_to_roll_back_goes_unseen(void **state)
{
    (void)state;
    const char *const statements[] = {"ABORT",
                                      "abort work",
                                      "ROLLBACK",
                                      "/* why */ Rollback Transaction",
                                      "ROLLBACK AND CHAIN",
                                      "SELECT 1\\; ROLLBACK",
                                      "ROLLBACK\\; BEGIN",
                                      "PREPARE TRANSACTION 'later'"};
    set_up_load("", "");
    for (size_t i = 0; i < MW_COUNT(statements); i++) {
        write_item_load("", text_of("<post-sql>%s</post-sql>", statements[i]));
        int status = shell("mapwright run m.xml").status;
        if (status != 1 || strcmp(database.sql("SELECT id FROM item"), "99") != 0)
            fail_msg("%s: exited %d, leaving %s rows", statements[i], status,
                     database.sql("SELECT count(*) FROM item"));
    }
}

/* The statement may be left out, refused or obeyed. */
static void assert_says_what_it_commits(const char *statement)
{
    set_up_load("", text_of("<post-sql>%s; DELETE FROM missing</post-sql>", statement));
    const char *said = run_database_mapping(1);
    bool has_committed = strcmp(database.sql("SELECT id FROM item"), "99") != 0;
    if (has_committed != (strstr(said, "committed") != NULL))
        fail_msg("%s has %scommitted: %s", statement, has_committed ? "" : "not ", said);
}

static void no_way_to_commit_goes_unseen(void **state)
{
    (void)state;
    const char *const statements[] = {"END",
                                      "COMMIT AND CHAIN",
                                      "SELECT 1\\; COMMIT",
                                      "START TRANSACTION READ WRITE",
                                      "SET autocommit = 1",
                                      "CREATE TABLE made (a INTEGER)",
                                      "CREATE INDEX by_id ON item (id)",
                                      "ANALYZE TABLE item"};
    for (size_t i = 0; i < MW_COUNT(statements); i++)
        assert_says_what_it_commits(statements[i]);
}

static void a_savepoint_cannot_take_back_the_rows_unseen(void **state)
{
    (void)state;
    set_up_load("", "<pre-sql>SAVEPOINT mine</pre-sql><post-sql>ROLLBACK TO SAVEPOINT mine</post-sql>");
    int status = shell("mapwright run m.xml").status;
    assert_rows("SELECT count(*) FROM item", status == 0 ? "21" : "1");
}

/* The setting may be refused or overruled. */
static void a_setting_in_pre_sql_changes_no_value(void **state)
{
    (void)state;
    if (product->id == SQLITE)
        skip();
    const char *const in_postgresql[] = {"SET timezone = 'Asia/Tokyo'", "SET client_encoding = latin1",
                                         "SET standard_conforming_strings = off"};
    const char *const in_mariadb[] = {"SET time_zone = '+09:00'", "SET character_set_client = latin1",
                                      "SET sql_mode = 'EMPTY_STRING_IS_NULL'"};
    database.sql(
        text_of("CREATE TABLE item (id %s, label TEXT)", product->id == POSTGRESQL ? "TIMESTAMPTZ" : "TIMESTAMP"));
    write_file("in.csv", "id,label\n2024-01-02 03:04:05,é\\n\n");
    for (size_t i = 0; i < MW_COUNT(in_mariadb); i++) {
        database.sql("DELETE FROM item");
        const char *pre_sql =
            text_of("<pre-sql>%s</pre-sql>", (product->id == POSTGRESQL ? in_postgresql : in_mariadb)[i]);
        write_database_mapping(
            "",
            text_of("<source name='in' file='in.csv'><port name='id' type='datetime'/><port name='label'/></source>%s",
                    item_target("in", "", pre_sql)));
        int status = shell("mapwright run m.xml").status;
        assert_rows("SELECT left(concat(id), 19), label FROM item", status == 0 ? "2024-01-02 03:04:05,é\\n" : "");
    }
}

static void statements_around_a_load_take_effect(void **state)
{
    (void)state;
    set_up_load("",
                "<pre-sql>CREATE TABLE log (a INTEGER); INSERT INTO log SELECT count(*) FROM item</pre-sql>"
                "<post-sql>SELECT * FROM item; DELETE FROM log WHERE a = 0; INSERT INTO log SELECT count(*) FROM item;"
                "CREATE INDEX by_id ON item (id)</post-sql>");
    assert_load(.written = 20);
    assert_rows("SELECT a FROM log ORDER BY a", "1;21");
}

static void whole_transactions_survive_a_failure(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; CREATE TABLE part (id INTEGER REFERENCES item (id), label TEXT)");
    write_items(9, 0);
    write_database_mapping(
        "",
        text_of(ITEM_FILE "<transaction-control name='c'><input from='in'/><condition>DECODE(id, 2, TC_COMMIT_AFTER, "
                          "4, TC_ROLLBACK_AFTER, 7, TC_COMMIT_BEFORE, 8, ABORT('stop'), TC_CONTINUE_TRANSACTION)"
                          "</condition></transaction-control>"
                          "<filter name='f'><input from='c'/><condition>id != 2 AND id != 7</condition></filter>"
                          "<target name='child' connection='$$DB' table='part' load-order='2'><input from='f'/>"
                          "</target>%s",
                item_target("c", "", "")));
    assert_contains(run_database_mapping(1), "2 of its transactions had been committed");
    assert_rows("SELECT id FROM item ORDER BY id", "1;2;5;6");
    assert_rows("SELECT id FROM part ORDER BY id", "1;5;6");
}

static void a_source_runs_its_own_sql(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    write_database_mapping("",
                           "<source name='s' connection='$$DB' table='item'>" ITEM_PORTS
                           "<pre-sql>INSERT INTO item VALUES (1, 'a;b'); INSERT INTO item VALUES (2, 'c');</pre-sql>"
                           "<post-sql>UPDATE item SET label = 'done'</post-sql></source>" COPY_TO_FILE);
    run_database_mapping(0);
    assert_string_equal(read_file("out.csv"), "id,label\n1,a;b\n2,c\n");
    assert_rows("SELECT DISTINCT label FROM item", "done");
}

int test_transactions(void)
{
    const struct CMUnitTest transactions[] = {
        database_test(a_failed_run_undoes_everything),
        database_test(too_many_rejected_rows_undo_everything),
        database_test(no_way_to_roll_back_goes_unseen),
        database_test(no_way_to_commit_goes_unseen),
        database_test(a_savepoint_cannot_take_back_the_rows_unseen),
        database_test(a_setting_in_pre_sql_changes_no_value),
        database_test(statements_around_a_load_take_effect),
        database_test(whole_transactions_survive_a_failure),
        database_test(a_source_runs_its_own_sql),
    };
    return run_through_each_driver(transactions);
}
