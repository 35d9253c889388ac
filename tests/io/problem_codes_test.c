/* The level, place and code of what is wrong with a source, a target or a connection. */
#include "tests/support/problems.h"

#define READS(attributes, children) "<source name='s' " attributes ">" children "</source>" TO("out", "s")
#define ID PORT("id", "integer")
#define SHOP "sqlite3 shop.db 'CREATE TABLE item (id INTEGER); CREATE TABLE \"Été\" (id); CREATE TABLE \"éTÉ\" (id)'"
#define CONNECT "mapwright validate --connect m.xml"

static void faults_of_files(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error s [no-ports]", .xml = READS("file='s.csv'", "{{=>" ID "}}")},
        {"error s [conflicting-properties]", .xml = READS("file='s.csv' header-rows='2' {{header='false'=>}}", ID)},
        {"error s [unreadable-source]", .xml = READS("file='s.csv' dynamic='true'", ""),
         "printf 'id\\n1\\n' >{{other=>s}}.csv", "mapwright run m.xml"},
        {"warning t.nme [unfed-port]",
         .xml = ID_AND_NAME "<target name='t' file='out.csv'>" FROM("s") "<port name='{{nme=>name}}'/></target>"},
    };
    assert_problems(cases);
}

static void faults_of_connections(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"note s [unknown-connection]", .xml = READS("connection='SHOP' table='item'", ID),
         "echo {{DW=>SHOP}}=sqlite:shop.db >connections.ini"},
        {"error s [connection-file]", .xml = READS("connection='SHOP' table='item'", ID),
         "echo 'SHOP{{ =>=}}sqlite:shop.db' >connections.ini"},
        {"error s [not-connected]", .xml = READS("connection='sqlite:{{m.xml=>shop.db}}' table='item'", ID), SHOP,
         CONNECT},
        {"error s [bad-table]", .xml = READS("connection='sqlite:shop.db' table='{{ÉTé=>Été}}'", ID), SHOP, CONNECT},
        {"warning t [column-type]",
         .xml =
             SOURCE(PORT("id", "{{date=>integer}}")) "<target name='t' connection='sqlite:shop.db' table='item'>" FROM(
                 "s") "</target>",
         SHOP, CONNECT},
    };
    assert_problems(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_files),
        cmocka_unit_test(faults_of_connections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
