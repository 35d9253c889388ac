/* What only MariaDB has. */
#include "tests/support/load_account.h"
#include "tests/support/mariadb.h"
#include "tests/support/products.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLAIN_TABLE "CREATE TABLE item (id INTEGER, label TEXT)"

enum { POLL_MICROSECONDS = 10000, MOST_POLLS = 6000, CANNOT_START = 127 };

static void write_query_copy(const char *parameters, const char *query)
{
    write_database_mapping("", text_of("%s<source name='s' connection='$$DB'><port name='v'/><query>%s</query></source>"
                                       "<target name='t' file='out.csv'><input from='s'/></target>",
                                       parameters, query));
}

static void a_table_with_no_transactions_is_refused_before_any_change(void **state)
{
    (void)state;
    const char *const engines[] = {"MyISAM", "Aria", "MEMORY"};
    write_items(5, 0);
    for (size_t i = 0; i < MW_COUNT(engines); i++) {
        mariadb_sql(text_of("CREATE OR REPLACE TABLE item (id INTEGER, label VARCHAR(9)) ENGINE = %s;"
                            "INSERT INTO item VALUES (9, 'old')",
                            engines[i]));
        write_item_load("truncate='true'", "<pre-sql>UPDATE item SET label = 'new'</pre-sql>");
        assert_contains(run_database_mapping(1), "transactions");
        assert_rows("SELECT * FROM item", "9,old");
    }
}

/* Where a view or a trigger hides it, the run must at least say so. */
static void a_change_that_cannot_be_undone_is_not_passed_over(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE base (id INTEGER, label TEXT) ENGINE = MyISAM; CREATE VIEW item AS SELECT * FROM base");
    write_items(5, 0);
    write_item_load("", "<post-sql>DELETE FROM missing</post-sql>");
    const char *said = run_database_mapping(1);
    if (strcmp(mariadb_sql("SELECT count(*) FROM base"), "0") != 0)
        assert_contains(said, "committed");
}

static void a_failed_run_says_that_a_change_beside_its_table_stays(void **state)
{
    (void)state;
    mariadb_sql(PLAIN_TABLE "; CREATE TABLE log (id INTEGER) ENGINE = MyISAM");
    add_trigger("logged", "AFTER INSERT", "1 = 1", "INSERT INTO log VALUES (NEW.id)");
    write_items(5, 0);
    write_item_load("", "<post-sql>DELETE FROM missing</post-sql>");
    assert_contains(run_database_mapping(1), "cannot be undone");
    assert_rows("SELECT count(*) FROM log", "5");
}

static void a_procedure_that_fails_after_a_result_fails_the_run(void **state)
{
    (void)state;
    mariadb_sql(PLAIN_TABLE "; CREATE PROCEDURE checks() BEGIN SELECT 1 AS id, 'a' AS label; SELECT 2;"
                            "SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'checks failed'; END");
    write_items(5, 0);
    write_item_load("", "<post-sql>CALL checks()</post-sql>");
    assert_contains(run_database_mapping(1), "checks failed");
    assert_rows("SELECT count(*) FROM item", "0");
    write_database_mapping("", "<source name='s' connection='$$DB'>" ITEM_PORTS "<query>CALL checks()</query></source>"
                               "<target name='t' file='out.csv'><input from='s'/></target>");
    assert_contains(run_database_mapping(1), "checks failed");
    assert_false(file_exists("out.csv"));
}

static void a_procedure_that_rolls_back_fails_the_run(void **state)
{
    (void)state;
    const char *const bodies[] = {"ROLLBACK", "BEGIN ROLLBACK; START TRANSACTION; INSERT INTO log VALUES (1); END",
                                  "BEGIN ROLLBACK; CREATE TABLE made (a INTEGER); END"};
    mariadb_sql(PLAIN_TABLE "; CREATE TABLE log (id INTEGER)");
    write_items(5, 0);
    write_item_load("", "<post-sql>CALL tidy()</post-sql>");
    for (size_t i = 0; i < MW_COUNT(bodies); i++) {
        mariadb_sql(text_of("CREATE OR REPLACE PROCEDURE tidy() %s", bodies[i]));
        run_database_mapping(1);
        assert_rows("SELECT count(*) FROM item", "0");
    }
}

static void a_failed_statement_that_commits_first_is_reported(void **state)
{
    (void)state;
    mariadb_sql(PLAIN_TABLE);
    write_items(5, 0);
    write_item_load("", "<post-sql>ALTER TABLE item ADD UNIQUE (label(4))</post-sql>");
    assert_contains(run_database_mapping(1), "committed");
    assert_rows("SELECT count(*) FROM item", "5");
}

static void zero_does_not_become_the_next_number(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (id INTEGER AUTO_INCREMENT PRIMARY KEY, label TEXT)");
    write_file("in.csv", "id,label\n5,a\n0,b\n");
    write_item_load("", "");
    int status = shell("mapwright run m.xml").status;
    assert_rows("SELECT * FROM item", status == 0 ? "0,b;5,a" : "5,a");
}

static void null_does_not_become_the_time_now(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (id INTEGER, label TIMESTAMP NOT NULL DEFAULT '2000-01-01')");
    write_file("in.csv", "id,label\n1,2024-01-02 03:04:05\n2,\n");
    write_item_load("", "");
    assert_load(.written = 1, .rejected = "2");
    add_trigger("idle", "AFTER INSERT", "1 = 1", "SET @seen = 1");
    assert_load(.written = 1, .rejected = "2");
}

static void a_generated_column_takes_no_value(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (id INTEGER, label TEXT AS (id + 1))");
    write_items(5, 0);
    write_item_load("", "");
    assert_int_not_equal(shell("mapwright run m.xml").status, 0);
    assert_rows("SELECT count(*) FROM item", "0");
}

static void text_is_measured_in_bytes_where_its_column_is(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (id INTEGER, label TINYTEXT)");
    write_file("in.csv", text_of("id,label\n1,%0255d\n2,%0254dé\n3,%0255d \n", 0, 0, 0));
    write_item_load("", "");
    assert_load(.written = 1, .rejected = "2 3");
}

static void keys_that_the_table_takes_for_one_are_applied_in_order(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (id VARCHAR(9) COLLATE utf8mb4_general_ci, label TEXT)");
    write_file("in.csv", "id,label\na,1\nb,2\nc,3\nA,4\nd,5\nB,6\n");
    write_database_mapping("",
                           text_of("<source name='in' file='in.csv'><port name='id'/><port name='label'/></source>%s",
                                   item_target("in", "treat-rows-as='upsert'", "")));
    assert_load(.written = 6, .updated = 2);
    assert_rows("SELECT label FROM item ORDER BY id", "4;6;3;5");
}

static void a_key_that_its_column_cannot_spell_is_rejected(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (id VARCHAR(9) CHARACTER SET latin1, label TEXT); INSERT INTO item VALUES "
                "('Gda?sk', 'old')");
    write_file("in.csv", "id,label\nMalmö,1\nGdańsk,2\nLyon,3\nMalmö,4\n");
    write_database_mapping("",
                           text_of("<source name='in' file='in.csv'><port name='id'/><port name='label'/></source>%s",
                                   item_target("in", "treat-rows-as='upsert'", "")));
    assert_load(.written = 3, .updated = 1, .rejected = "2");
    assert_rows("SELECT * FROM item ORDER BY id", "Gda?sk,old;Lyon,3;Malmö,4");
}

static void values_of_its_own_types_are_read_whole(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (at TIMESTAMP(3) NULL, big BIGINT UNSIGNED, bits BIT(12), flag BIT(1), f FLOAT, "
                "span TIME, y YEAR);"
                "INSERT INTO item VALUES ('2024-07-05 13:15:00.125', 18446744073709551615, 305, 1, 1234567, "
                "'-100:02:03', 2024)");
    write_database_mapping(
        "", "<source name='s' connection='$$DB' table='item'><port name='at' type='datetime'/>"
            "<port name='big' type='decimal'/><port name='bits' type='integer'/><port name='flag' type='integer'/>"
            "<port name='f' type='double'/><port name='span'/><port name='y' type='integer'/></source>"
            "<target name='t' file='out.csv' header='false'><input from='s'/></target>");
    run_database_mapping(0);
    assert_string_equal(read_file("out.csv"),
                        "2024-07-05 13:15:00.125,18446744073709551615,305,1,1234567,-100:02:03,2024\n");
}

static void a_zero_date_is_rejected_and_not_read_as_null(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (d DATE, at DATETIME); INSERT INTO item VALUES ('0000-00-00', NULL), "
                "('2024-00-01', NULL), (NULL, '0000-00-00 00:00:00'), ('2024-01-02', NULL)");
    write_database_mapping(
        "", "<source name='s' connection='$$DB' table='item'><port name='d' type='date'/>"
            "<port name='at' type='datetime'/></source><target name='t' file='out.csv'><input from='s'/></target>");
    assert_contains(run_database_mapping(3), "3 rejected");
    assert_string_equal(read_file("out.csv"), "d,at\n2024-01-02,\n");
}

static void a_strict_server_gives_the_zero_dates_that_it_holds(void **state)
{
    (void)state;
    mariadb_sql("CREATE TABLE item (d DATE); INSERT INTO item VALUES ('0000-00-00'), ('2024-01-02');"
                "SET GLOBAL sql_mode = TRADITIONAL");
    write_query_copy("", "SELECT SQL_NO_CACHE d AS v FROM item");
    int status = shell("mapwright run m.xml").status;
    mariadb_sql("SET GLOBAL sql_mode = DEFAULT");
    assert_int_equal(status, 0);
    assert_string_equal(read_file("out.csv"), "v\n0000-00-00\n2024-01-02\n");
}

static void a_date_compared_with_a_parameter_keeps_its_time(void **state)
{
    (void)state;
    write_query_copy("<parameter name='At' type='datetime'>2024-01-02 03:04:05.5</parameter>",
                     "SELECT greatest(DATE '2024-01-01', $$At) AS v");
    run_database_mapping(0);
    assert_contains(read_file("out.csv"), "2024-01-02 03:04:05.5");
}

static void a_question_mark_in_a_comment_or_a_string_is_no_parameter(void **state)
{
    (void)state;
    write_query_copy("<parameter name='Big' type='integer'>9007199254740993</parameter>",
                     "SELECT seq + $$Big AS v FROM seq_2_to_2 WHERE 'it\\'s' != 'why?' # which ones?");
    run_database_mapping(0);
    assert_string_equal(read_file("out.csv"), "v\n9007199254740995\n");
    write_query_copy("<parameter name='A'>a</parameter><parameter name='B'>b</parameter>", "SELECT # $$A\n $$B AS v");
    assert_contains(run_database_mapping(1), "parameters");
    mariadb_sql(PLAIN_TABLE);
    write_items(5, 0);
    write_database_mapping(
        "", text_of("<parameter name='A'>1</parameter><parameter name='B'>2</parameter>" ITEM_FILE "%s",
                    item_target("in", "", "<post-sql>DELETE FROM item # $$A\nWHERE id = $$B</post-sql>")));
    assert_contains(run_database_mapping(1), "a part of a comment");
}

static void a_temporary_table_is_not_read_by_the_key_of_the_one_that_it_hides(void **state)
{
    (void)state;
    mariadb_sql(ITEM_TABLE);
    write_database_mapping("",
                           "<source name='s' connection='$$DB' table='item'><port name='id' type='integer'/><pre-sql>"
                           "CREATE TEMPORARY TABLE item AS SELECT seq DIV 7 AS id FROM seq_1_to_500</pre-sql>"
                           "</source><target name='t' file='out.csv'><input from='s'/></target>");
    assert_contains(run_database_mapping(0), "500 read");
}

static void a_query_may_take_numbers_from_a_sequence_only_in_a_run(void **state)
{
    (void)state;
    mariadb_sql("CREATE SEQUENCE counter NOCACHE");
    write_query_copy("", "SELECT nextval(counter) AS v");
    assert_exits(1, "mapwright preview m.xml s");
    run_database_mapping(0);
    assert_string_equal(read_file("out.csv"), "v\n1\n");
}

static void post_sql_runs_in_the_mode_of_the_server(void **state)
{
    (void)state;
    mariadb_sql(PLAIN_TABLE "; CREATE TABLE log (id INTEGER AUTO_INCREMENT PRIMARY KEY)");
    write_items(5, 0);
    write_item_load("", "<post-sql>INSERT INTO log VALUES (0), (0); OPTIMIZE TABLE item</post-sql>");
    assert_load(.written = 5);
    assert_rows("SELECT id FROM log", "1;2");
}

static void create_makes_a_table_of_many_strings(void **state)
{
    (void)state;
    const char *ports = "", *row = "";
    for (int i = 0; i < 80; i++) {
        ports = text_of("%s<port name='p%d' precision='255'/>", ports, i);
        row = text_of("%s%s%0255d", row, i ? "," : "", i);
    }
    write_file("in.csv", text_of("%s\n", row));
    write_database_mapping("", text_of("<source name='in' file='in.csv' header='false'>%s</source><target name='t' "
                                       "connection='$$DB' table='item' create='true'><input from='in'/></target>",
                                       ports));
    assert_load(.written = 1);
}

static void no_mode_of_the_server_changes_text(void **state)
{
    (void)state;
    const char *const modes[] = {"NO_BACKSLASH_ESCAPES", "ANSI", "ORACLE,EMPTY_STRING_IS_NULL",
                                 "PAD_CHAR_TO_FULL_LENGTH"};
    write_file("in.csv", "id,label\n1,a\\\n2,\"\"\n3,\\'\n4,\\n\n5,'\n");
    write_item_load("create='true'", "");
    for (size_t i = 0; i < MW_COUNT(modes); i++) {
        mariadb_sql(text_of("DROP TABLE IF EXISTS item; SET GLOBAL sql_mode = '%s'", modes[i]));
        const char *difference = load_differs((load_account){.written = 5});
        mariadb_sql("SET GLOBAL sql_mode = DEFAULT");
        if (difference)
            fail_msg("%s: %s", modes[i], difference);
        assert_rows("SELECT label FROM item ORDER BY id", "a\\;;\\';\\n;'");
    }
}

/* Returns once the server is stuck on row 150 of the load, waiting for a lock that this connection holds. */
static pid_t start_stuck_load(void)
{
    mariadb_sql(ITEM_TABLE "; CREATE TABLE gate (id INTEGER); INSERT INTO gate SELECT seq FROM seq_1_to_5000");
    add_trigger("stuck", "BEFORE INSERT", "NEW.id = 150", "UPDATE gate SET id = id");
    mariadb_sql("BEGIN; UPDATE gate SET id = -id");
    write_items(200, 0);
    write_item_load("", "");
    pid_t run = fork();
    if (run == 0) {
        execl("/bin/sh", "sh", "-c", "exec \"$MAPWRIGHT\" run m.xml 2>said", (char *)NULL);
        _exit(CANNOT_START);
    }
    for (int polls = 0; strcmp(mariadb_sql("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'"),
                               "Innodb_row_lock_current_waits,1") != 0;
         polls++) {
        assert_true(polls < MOST_POLLS);
        usleep(POLL_MICROSECONDS);
    }
    return run;
}

static void assert_failed_cleanly(pid_t run, const char *reason)
{
    int status = 0;
    waitpid(run, &status, 0);
    mariadb_sql("ROLLBACK");
    assert_int_not_equal(status, 0);
    assert_contains(read_file("said"), reason);
    assert_rows("SELECT count(*) FROM item", "0");
}

/* The server undoes the whole of the transaction that has changed less, which is the run's. */
static void a_deadlock_fails_the_run(void **state)
{
    (void)state;
    pid_t run = start_stuck_load();
    mariadb_sql("DELETE FROM item WHERE id = 149; ROLLBACK");
    assert_failed_cleanly(run, "Deadlock");
}

static void a_waiting_statement_can_be_cancelled(void **state)
{
    (void)state;
    pid_t run = start_stuck_load();
    kill(run, SIGINT);
    assert_failed_cleanly(run, "cancelled");
}

static void a_server_stopped_mid_load_fails_the_run(void **state)
{
    (void)state;
    pid_t run = start_stuck_load();
    stop_mariadb();
    start_mariadb();
    assert_failed_cleanly(run, "onnection");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        database_test(a_table_with_no_transactions_is_refused_before_any_change),
        database_test(a_change_that_cannot_be_undone_is_not_passed_over),
        database_test(a_failed_run_says_that_a_change_beside_its_table_stays),
        database_test(a_procedure_that_fails_after_a_result_fails_the_run),
        database_test(a_procedure_that_rolls_back_fails_the_run),
        database_test(a_failed_statement_that_commits_first_is_reported),
        database_test(zero_does_not_become_the_next_number),
        database_test(null_does_not_become_the_time_now),
        database_test(a_generated_column_takes_no_value),
        database_test(text_is_measured_in_bytes_where_its_column_is),
        database_test(keys_that_the_table_takes_for_one_are_applied_in_order),
        database_test(a_key_that_its_column_cannot_spell_is_rejected),
        database_test(values_of_its_own_types_are_read_whole),
        database_test(a_zero_date_is_rejected_and_not_read_as_null),
        database_test(a_strict_server_gives_the_zero_dates_that_it_holds),
        database_test(a_date_compared_with_a_parameter_keeps_its_time),
        database_test(a_question_mark_in_a_comment_or_a_string_is_no_parameter),
        database_test(a_temporary_table_is_not_read_by_the_key_of_the_one_that_it_hides),
        database_test(a_query_may_take_numbers_from_a_sequence_only_in_a_run),
        database_test(post_sql_runs_in_the_mode_of_the_server),
        database_test(create_makes_a_table_of_many_strings),
        database_test(no_mode_of_the_server_changes_text),
        database_test(a_deadlock_fails_the_run),
        database_test(a_waiting_statement_can_be_cancelled),
        database_test(a_server_stopped_mid_load_fails_the_run),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    start_product(MARIADB);
    mariadb_sql("SET GLOBAL time_zone = '+05:30'");
    int failures = run_through_each_driver(tests);
    remove_product();
    return failures != 0;
}
