/* PostgreSQL behind a pooler, and behind a host that does not answer. */
#include "tests/support/load_account.h"
#include "tests/support/pgbouncer.h"
#include "tests/support/postgresql.h"
#include "tests/support/products.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define ITEM_COPY                                                                                                      \
    "<source name='s' connection='$$DB' table='item' order-by='id'>" ITEM_PORTS                                        \
    "</source><target name='t' file='out.csv'><input from='s'/></target>"

static const char *use_pooler(const char *settings)
{
    const char *folder = create_pgbouncer(settings);
    database.connection =
        text_of(is_through_odbc() ? "odbc:Driver={PostgreSQL Unicode};Servername=%s;Database=postgres;UID=tester"
                                  : "postgresql:host=%s dbname=postgres user=tester",
                folder);
    return folder;
}

/* PgBouncer sets each client's own zone, encoding and style of dates itself. The ODBC driver sets the digits. */
static const char *left_for_the_next_client(const char *folder)
{
    return assert_exits(0,
                        "psql -XAt -h %s postgres tester -c \"SELECT name, setting FROM pg_settings WHERE "
                        "source = 'session' AND name NOT IN ('application_name', 'client_encoding'%s) "
                        "AND setting <> reset_val\" -c 'SHOW transaction_read_only'",
                        folder, is_through_odbc() ? ", 'extra_float_digits'" : "")
        .out;
}

static void a_pooled_connection_is_left_as_it_was_found(void **state)
{
    (void)state;
    postgresql_sql(ITEM_TABLE);
    const char *folder = use_pooler("");
    for (int round = 0; round < 2; round++) {
        write_items(6, 5);
        write_item_load("treat-rows-as='upsert'", "");
        assert_load(.written = 5, .updated = 5 * round, .rejected = "5");
        assert_string_equal(left_for_the_next_client(folder), "off\n");
        write_database_mapping("", ITEM_COPY);
        assert_contains(assert_exits(0, "mapwright preview m.xml").out, "good");
        assert_string_equal(left_for_the_next_client(folder), "off\n");
        run_database_mapping(0);
        assert_string_equal(left_for_the_next_client(folder), "off\n");
    }
    remove_pgbouncer();
}

static void each_transaction_may_get_another_connection(void **state)
{
    (void)state;
    postgresql_sql("CREATE TABLE item (id integer, label timestamptz)");
    use_pooler("server_reset_query_always = 1\n");
    write_file("in.csv", "id,label\n1,2024-07-05 13:15:00\n2,2024-07-05 13:15:00\n1,2024-07-05 14:15:00\n");
    write_database_mapping("", text_of(ITEM_FILE
                                       "<transaction-control name='c'><input from='in'/><condition>TC_COMMIT_AFTER"
                                       "</condition></transaction-control>%s",
                                       item_target("c", "treat-rows-as='upsert'", "")));
    assert_load(.written = 3, .updated = 1);
    assert_rows("SELECT label FROM item ORDER BY id", "2024-07-05 14:15:00+00;2024-07-05 13:15:00+00");
    remove_pgbouncer();
}

/* It takes connections in the current folder, and never answers. */
static int listen_silently(void)
{
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = ".s.PGSQL.5432"};
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 8), 0);
    return listener;
}

static void a_silent_host_is_given_up_for_the_next(void **state)
{
    (void)state;
    postgresql_sql(ITEM_TABLE);
    int listener = listen_silently();
    write_items(2, 0);
    write_item_load("", "");
    const char *run = "timeout 25 \"$MAPWRIGHT\" run m.xml -p \"DB=postgresql:dbname=postgres user=tester "
                      "connect_timeout=2 host=$PWD%s\"";
    assert_contains(assert_exits(1, run, "").err, "cannot connect");
    assert_exits(0, run, text_of(",%s", postgresql_folder()));
    close(listener);
    assert_rows("SELECT count(*) FROM item", "2");
}

int main(void)
{
    const struct CMUnitTest pooled[] = {
        database_test(a_pooled_connection_is_left_as_it_was_found),
        database_test(each_transaction_may_get_another_connection),
    };
    const struct CMUnitTest through_libpq[] = {database_test(a_silent_host_is_given_up_for_the_next)};
    start_product(POSTGRESQL);
    postgresql_sql("ALTER ROLE tester SET timezone = 'Europe/Berlin'");
    int failures = run_through_each_driver(pooled);
    failures += cmocka_run_group_tests(through_libpq, NULL, NULL);
    remove_product();
    return failures != 0;
}
