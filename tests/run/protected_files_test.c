/* Nothing that a command reads is replaced or removed by it. */
#include "tests/support/file_safety.h"

#include <sqlite3.h>

static void make_database(const char *path)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, "CREATE TABLE o(n integer); INSERT INTO o VALUES (1)", NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(db);
}

static void lay_out_job(void)
{
    make_database("s.db");
    write_file("a.csv", "n\n1\n");
    write_file("list.txt", "a.csv\n");
    write_file("p.txt", "[Global]\n$$P=1\n");
    write_file("r.cpy", "       01 R.\n          05 A PIC X(1).\n");
    write_file("r.dat", "\xc1");
    write_file("part.xml", "<mapping format='1'><mapplet-input name='i'><port name='n' type='integer'/></mapplet-input>"
                           "<mapplet-output name='o'><input from='i'/></mapplet-output></mapping>");
    save_mapping("m.xml",
                 NUMBERS("file='list.txt' list='true'")
                     TO("file='out/t.csv'") "<source name='db' connection='sqlite:link.db' table='o'><port name='n' "
                                            "type='integer'/></source>"
                                            "<source name='host' file='r.dat' format='mainframe' "
                                            "copybook='r.cpy'><port name='A' picture='X(1)'/></source>"
                                            "<mapplet name='part' file='part.xml'><input from='db'/></mapplet>"
                                            "<aggregator name='sum' incremental='sum.history'><input "
                                            "from='db'/><output name='s'>SUM(n)</output></aggregator>"
                                            "<target name='load' connection='sqlite:new.db' table='o' "
                                            "create='true'><input from='sum'/></target>");
    assert_exits(0, "ln -s s.db link.db && ln -s . here && ln -s s.db-wal dangling && ln p.txt hard");
}

static void no_output_replaces_what_the_run_reads(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"s.db", "the database of the source db"},
        {"s.db-wal", "part of the database"},
        {"here/s.db-shm", "part of the database"},
        {"new/../s.db-journal", "part of the database"},
        {"dangling", "part of the database"},
        {"new.db", "the database of the target load"},
        {"part.xml", "the mapplet part reads"},
        {"p.txt", "the parameter file"},
        {"hard", "the parameter file"},
        {"list.txt", "the source in reads"},
        {"here/a.csv", "the source in reads"},
        {"r.cpy", "the source host reads"},
        {"sum.history", "the aggregator sum reads"},
        {"m.state", "the saved state"},
        {"./m.xml", "the mapping itself"},
    };
    lay_out_job();
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *file = files[i][0], *role = files[i][1];
        assert_refused(1, role, "mapwright run m.xml --param-file p.txt --target t=%s", file);
        assert_refused(1, role, "mapwright run m.xml --param-file p.txt --rejects %s", file);
        assert_refused(2, role, "mapwright test m.xml --param-file p.txt --junit %s", file);
    }
    assert_refused(1, "the run's journal", "mapwright run m.xml --target t=.m.xml.journal");
    assert_exits(0, "mapwright run m.xml && mapwright run m.xml && mapwright run m.xml --reset");
}

static void standard_input_and_unnamed_databases_are_spared(void **state)
{
    (void)state;
    make_database("other.db");
    write_file("a.csv", "n\n1\n");
    save_mapping("m.xml", NUMBERS("file='-'") TO("file='a.csv'"));
    assert_refused(1, "the source in reads", "mapwright run m.xml <a.csv");
    assert_refused(1, "the source in reads", "mapwright run m.xml --target t=b.csv --rejects a.csv <a.csv");
    assert_refused(1, "a SQLite database", "mapwright run m.xml --target t=other.db <a.csv");
}

static void an_output_never_joins_its_own_sources_pattern(void **state)
{
    (void)state;
    assert_exits(0, "mkdir in && ln -s in same && printf 'n\\n1\\n' >in/a.csv && echo 'in/*.csv' >list.txt");
    save_mapping("m.xml", NUMBERS("file='in/*.csv'") TO("file='same/all.csv'"));
    assert_refused(1, "it matches in/*.csv", "mapwright run m.xml");
    assert_refused(1, "would add to in/*.csv", "mapwright export m.xml --to duckdb");
    assert_refused(1, "would match in/*.csv", "mapwright run m.xml --target t=all.csv --rejects in/bad.csv");
    assert_exits(0, "cd in && mapwright run ../m.xml --target t=all.txt && echo x >>a.csv");
    assert_refused(1, "the reject file would write m.rejects.csv",
                   "cd in && mapwright run ../m.xml --target t=all.txt");
    save_mapping("m.xml", NUMBERS("file='list.txt' list='true'") TO("file='in/all.csv'"));
    assert_refused(1, "it matches in/*.csv", "mapwright run m.xml");
}

static void reports_replace_only_reports(void **state)
{
    (void)state;
    write_file("a.csv", "n\n1\n");
    write_file("notes.xml", "<?xml version='1.0'?><notes/>");
    save_mapping("m.xml", NUMBERS("file='a.csv'") TO("file='t.csv'"));
    assert_refused(1, "is not a reject file", "mapwright run m.xml --rejects notes.xml");
    assert_refused(2, "is not a JUnit report", "mapwright test m.xml --junit notes.xml");
    assert_refused(1, "the reject file", "mapwright run m.xml --rejects t.csv");
    assert_exits(0, "mapwright test m.xml --junit r.xml && mapwright test m.xml --junit r.xml");
    write_file("m.rejects.csv", "my own notes\n");
    assert_refused(1, "is not a reject file", "mapwright run m.xml");
    write_file("m.rejects.csv", "\xef\xbb\xbf\"transformation\";\"source line\";reason;row\r\n");
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "the earlier reject file is kept");
}

static void new_spares_what_it_reads(void **state)
{
    (void)state;
    lay_out_job();
    assert_refused(1, "another name", "mapwright new r.dat --set copybook=r.cpy -o here/r.cpy --force");
    assert_refused(1, "another name", "mapwright new list.txt --set list=true -o a.csv --force");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(no_output_replaces_what_the_run_reads),
        folder_test(standard_input_and_unnamed_databases_are_spared),
        folder_test(an_output_never_joins_its_own_sources_pattern),
        folder_test(reports_replace_only_reports),
        folder_test(new_spares_what_it_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
