/* libpq and ODBC against a real PostgreSQL. */
#include "tests/support/postgresql.h"
#include "tests/support/products.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, MOST_POLLS = 6000, CANNOT_START = 127 };

static void wait_for_sleepers(const char *count)
{
    const char *query = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    for (int polls = 0; strcmp(postgresql_sql(query), count) != 0; polls++) {
        assert_true(polls < MOST_POLLS);
        usleep(POLL_MICROSECONDS);
    }
}

/* Returns once the server is stuck on row 1500 of the load. */
static pid_t start_stuck_load(void)
{
    postgresql_sql(ITEM_TABLE "; INSERT INTO item VALUES (0, 'old');"
                              "CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS "
                              "'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';"
                              "CREATE TRIGGER nap BEFORE INSERT ON item FOR EACH ROW WHEN (NEW.id = 1500) "
                              "EXECUTE FUNCTION nap()");
    write_items(2000, 0);
    write_database_mapping("", text_of(ITEM_FILE "%s<target name='copy' file='out.csv'><input from='in'/></target>",
                                       item_target("in", "truncate='true'", "")));
    pid_t run = fork();
    if (run == 0) {
        execl("/bin/sh", "sh", "-c", "exec \"$MAPWRIGHT\" run m.xml 2>said", (char *)NULL);
        _exit(CANNOT_START);
    }
    wait_for_sleepers("1");
    return run;
}

static void assert_failed_cleanly(pid_t run)
{
    int status = 0;
    waitpid(run, &status, 0);
    assert_int_not_equal(status, 0);
    assert_false(file_exists("out.csv"));
    assert_rows("SELECT * FROM item", "0,old");
}

static void a_server_stopped_mid_load_fails_the_run(void **state)
{
    (void)state;
    pid_t run = start_stuck_load();
    stop_postgresql();
    start_postgresql();
    assert_failed_cleanly(run);
    assert_contains(read_file("said"), "the connection was lost");
}

static void a_long_statement_can_be_cancelled(void **state)
{
    (void)state;
    pid_t run = start_stuck_load();
    kill(run, SIGINT);
    wait_for_sleepers("0");
    assert_failed_cleanly(run);
}

static void an_exact_name_wins_and_a_doubtful_one_is_refused(void **state)
{
    (void)state;
    postgresql_sql("CREATE SCHEMA \"Sales\"; CREATE TABLE \"Sales\".emp AS SELECT 1 AS id;"
                   "CREATE TABLE emp AS SELECT 2 AS id; CREATE TABLE \"Emp\" AS SELECT 3 AS \"ID\", 4 AS id");
    write_database_mapping("", "<parameter name='T'/><source name='s' connection='$$DB' table='$$T'>"
                               "<port name='id' type='integer'/></source>"
                               "<target name='t' file='-' header='false'><input from='s'/></target>");
    assert_string_equal(assert_exits(0, "mapwright run m.xml -p T=SALES.EMP").out, "1\n");
    assert_string_equal(assert_exits(0, "mapwright run m.xml -p T=emp").out, "2\n");
    assert_string_equal(assert_exits(0, "mapwright run m.xml -p T=Emp").out, "4\n");
    assert_contains(assert_exits(1, "mapwright run m.xml -p T=EMP").err, "spell it exactly");
}

static void a_view_takes_rows(void **state)
{
    (void)state;
    postgresql_sql("CREATE TABLE base (id integer, label text); CREATE VIEW item AS SELECT * FROM base");
    write_items(10, 0);
    write_database_mapping("", text_of(ITEM_FILE "%s", item_target("in", "", "")));
    run_database_mapping(0);
    assert_rows("SELECT count(*) FROM base", "10");
}

static void an_endless_query_streams(void **state)
{
    (void)state;
    write_database_mapping("", "<source name='s' connection='$$DB'><port name='n' type='integer'/>"
                               "<query>SELECT generate_series(1, 1000000000000) AS n</query></source>"
                               "<target name='t' file='out.csv'><input from='s'/></target>");
    assert_string_equal(assert_exits(0, "mapwright preview m.xml s --rows 2 --format csv").out, "n\n1\n2\n");
}

static void ports_come_from_the_table(void **state)
{
    (void)state;
    postgresql_sql("CREATE TABLE emp (no bigint, \"net pay\" numeric, hired date, seen timestamptz, active boolean);"
                   "INSERT INTO emp VALUES (1, 2.50, '2020-01-02', '2020-01-02 03:04:05', true)");
    write_database_mapping("", "<source name='s' connection='$$DB' table='EMP'/>"
                               "<target name='t' file='-'><input from='s'/></target>");
    const char *saved = with_inferred_ports();
    assert_contains(saved, "<port name=\"net_pay\" type=\"decimal\" column=\"net pay\"/>");
    assert_contains(saved, "<port name=\"seen\" type=\"datetime\"/>");
    write_file("m.xml", saved);
    assert_string_equal(assert_exits(0, "mapwright run m.xml").out,
                        "no,net pay,hired,seen,active\n1,2.50,2020-01-02,2020-01-02 03:04:05,1\n");
}

static void the_password_comes_from_the_environment(void **state)
{
    (void)state;
    write_database_mapping("", "<source name='s' connection='$$DB'><port name='who'/>"
                               "<query>SELECT current_user::text AS who</query></source>"
                               "<target name='t' file='-'><input from='s'/></target>");
    const char *run = "export %s='%s'; mapwright run m.xml -p 'DB=%s'";
    const char *as_guarded =
        text_of("%.*sguarded", (int)(strlen(database.connection) - strlen("tester")), database.connection);
    const char *variable = is_through_odbc() ? "MAPWRIGHT_PASSWORD" : "PGPASSWORD";
    assert_string_equal(assert_exits(0, run, variable, "se;cr}et", as_guarded).out, "who\nguarded\n");
    const char *said = assert_exits(1, run, variable, "not-the-one", as_guarded).err;
    assert_contains(said, "password authentication failed");
    assert_lacks(said, "not-the-one");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        database_test(a_server_stopped_mid_load_fails_the_run),
        database_test(a_long_statement_can_be_cancelled),
        database_test(an_exact_name_wins_and_a_doubtful_one_is_refused),
        database_test(a_view_takes_rows),
        database_test(an_endless_query_streams),
        database_test(ports_come_from_the_table),
        database_test(the_password_comes_from_the_environment),
    };
    start_product(POSTGRESQL);
    postgresql_sql("CREATE ROLE guarded LOGIN PASSWORD 'se;cr}et'");
    int failures = run_through_each_driver(tests);
    remove_product();
    return failures != 0;
}
