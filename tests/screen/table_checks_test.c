/* The designer checks ports against the real tables, behind the keys. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void open_load(const char *connection, const char *ports)
{
    write_items(2, 0);
    write_file("m.xml", text_of("<mapping format='1'>" ITEM_FILE "<target name='out' connection='%s' table='item'>"
                                "<input from='in'/>%s</target></mapping>",
                                connection, ports));
    terminal_start("mapwright m.xml");
}

static void a_problem_shows_at_its_port_until_the_ports_are_taken_again(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT)");
    open_load("sqlite:shop.db", "<port name='id'/><port name='label'/>");
    assert_shows("✗ 1 error");
    terminal_keys("R");
    assert_shows("tables found 1 error");
    terminal_keys("cve");
    assert_shows("▸ label .*✗");
    assert_shows("has no column \"label\"");
    terminal_keys("I");
    assert_shows("Change +id: key from false to true");
    terminal_keys("<Enter>");
    assert_shows("✓ valid");
    sqlite_sql("DROP TABLE item");
    terminal_keys("<C-r>");
    assert_shows("✗ 1 error");
}

static void an_upsert_with_no_key_takes_the_tables(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE);
    write_items(2, 0);
    write_file("m.xml", "<mapping format='1'>" ITEM_FILE "<target name='out' connection='sqlite:shop.db' table='item' "
                        "treat-rows-as='upsert'><input from='in'/></target></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("✗ 1 error");
    terminal_keys("ve1I");
    assert_shows("Add +id: integer, a key");
    terminal_keys("<Enter>");
    assert_shows("✓ valid");
    assert_shows("id .* key");
}

static void a_sorted_source_takes_its_ports_again(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE);
    write_file("m.xml", "<mapping format='1'><source name='s' connection='sqlite:shop.db' table='item' order-by='id'>"
                        "<port name='id' type='integer'/></source></mapping>");
    terminal_start("mapwright m.xml");
    terminal_keys("1I");
    assert_shows("Add +label: string");
}

static int listen_as_postgresql(void)
{
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = ".s.PGSQL.5432"};
    assert_int_equal(bind(server, (struct sockaddr *)&address, sizeof address) || listen(server, SOMAXCONN), 0);
    return server;
}

static bool is_called(int server, int milliseconds)
{
    return poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, milliseconds) > 0;
}

static void a_silent_server_holds_up_no_key_and_a_refusal_is_not_tried_again(void **state)
{
    enum { PATIENCE_MS = 10000, QUIET_MS = 300 };
    int server = listen_as_postgresql();
    open_load(text_of("postgresql:host=%s port=5432", (const char *)*state), "");
    assert_shows("✓ valid");
    assert_true(is_called(server, PATIENCE_MS));
    terminal_keys("v");
    assert_shows("The mapping is valid");
    close(accept(server, NULL, NULL));
    terminal_settle(QUIET_MS);
    terminal_keys("v");
    assert_shows("note: out: it was not checked");
    terminal_keys("qr<C-u>rows<Enter>");
    assert_shows("rows · Source");
    assert_false(is_called(server, QUIET_MS));
    terminal_keys("<C-r>");
    assert_true(is_called(server, PATIENCE_MS));
    close(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_problem_shows_at_its_port_until_the_ports_are_taken_again),
        screen_test(an_upsert_with_no_key_takes_the_tables),
        screen_test(a_sorted_source_takes_its_ports_again),
        screen_test(a_silent_server_holds_up_no_key_and_a_refusal_is_not_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
