/* A run in which a file stands in for a table changes nothing that the real run builds on. */
#include "tests/support/database.h"

static void write_load(void)
{
    sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'a'), (2, 'b'); CREATE TABLE log (note)");
    write_database_mapping(
        "",
        "<parameter name='Last' type='integer'>0</parameter>"
        "<source name='in' connection='$$DB' table='item'>" ITEM_PORTS "<source-filter>id > $$Last</source-filter>"
        "<pre-sql>INSERT INTO log VALUES (1)</pre-sql><post-sql>INSERT INTO log VALUES (2)</post-sql></source>"
        "<expression name='e'><input from='in'/><variable name='v'>SETMAXVARIABLE($$Last, id)</variable></expression>"
        "<aggregator name='a' incremental='totals'><input from='e'/><output name='n'>COUNT(*)</output></aggregator>"
        "<target name='t' connection='$$DB' table='copy' create='true'><input from='e'/></target>"
        "<target name='u' connection='$$DB' table='total' create='true'><input from='a'/>"
        "<pre-sql>INSERT INTO log VALUES (3)</pre-sql></target>"
        "<target name='l' file='out/log.csv' append='true'><input from='e'/></target>");
}

static void the_real_run_still_loads_everything(void **state)
{
    (void)state;
    write_load();
    assert_exits(0, "cp shop.db before.db");
    assert_contains(assert_exits(0, "mapwright run m.xml --out-dir try").err, "this was a rehearsal");
    assert_string_equal(read_file("try/t.csv"), "id,label\n1,a\n2,b\n");
    assert_string_equal(read_file("try/log.csv"), "id,label\n1,a\n2,b\n");
    assert_exits(0, "cmp shop.db before.db && test ! -e m.state && test ! -e totals");
    assert_lacks(run_database_mapping(0), "rehearsal");
    assert_rows("SELECT count(*) FROM copy", "2");
    assert_rows("SELECT note FROM log ORDER BY 1", "1;2;3");
}

static void what_was_not_redirected_is_counted_and_left_alone(void **state)
{
    (void)state;
    write_load();
    assert_exits(0, "cp shop.db before.db");
    const char *said = assert_exits(0, "mapwright run m.xml --target t=t.csv").err;
    assert_contains(said, "2 written to t.csv");
    assert_contains(said, "1 counted, but not written to total");
    assert_contains(said, "2 counted, but not written to out/log.csv");
    const char *json = assert_exits(0, "mapwright run m.xml --target t=t.csv --format json | tr -d ' \\n'").out;
    assert_contains(json, "\"rehearsal\":true");
    assert_contains(json, "\"left_alone\":true,\"unwritten\":2");
    assert_exits(0, "mapwright run m.xml --out-dir ./out && cmp shop.db before.db && test ! -e out/log.csv");
}

static void a_real_runs_files_stay(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'a'), (2, 'b')");
    write_database_mapping(
        "",
        "<source name='in' connection='$$DB' table='item'>" ITEM_PORTS "</source>"
        "<target name='t' connection='$$DB' table='copy' create='true'><input from='in'/></target>"
        "<target name='plain' file='out/plain.csv'><input from='in'/></target>"
        "<target name='named' file='out/named/x' file-name-port='label' append='true'><input from='in'/></target>"
        "<target name='documents' file='out/d.xml' format='document'><input from='in'/><port name='label'/></target>");
    assert_exits(0, "mapwright run m.xml --target t=t.csv && test \"$(ls out)\" = plain.csv");
    assert_exits(0, "mapwright run m.xml && cp -r out real");
    sqlite_sql("DELETE FROM item");
    assert_exits(0, "mapwright run m.xml --target t=t.csv && diff -r real out");
}

static void nothing_is_reset(void **state)
{
    (void)state;
    write_load();
    assert_exits(0, "mapwright run m.xml && cat m.state totals >before && mapwright run m.xml --out-dir try --reset && "
                    "cat m.state totals | cmp - before");
    assert_string_equal(read_file("try/u.csv"), "id,label,n\n2,b,2\n");
}

static void moving_only_files_is_no_rehearsal(void **state)
{
    (void)state;
    write_load();
    assert_lacks(assert_exits(0, "mapwright run m.xml --target l=log.csv").err, "rehearsal");
    assert_contains(read_file("m.state"), "Last=2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_real_run_still_loads_everything),
        folder_test(what_was_not_redirected_is_counted_and_left_alone),
        folder_test(a_real_runs_files_stay),
        folder_test(nothing_is_reset),
        folder_test(moving_only_files_is_no_rehearsal),
    };
    database = (test_database){"sqlite:shop.db", sqlite_sql};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
