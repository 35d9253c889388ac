/* No command takes, prints or writes a password, wherever it was put. */
#include "tests/support/export.h"

#define SECRET "hunter2"

static void write_mapping(const char *path, const char *connection, const char *value, const char *more)
{
    write_file(path, text_of("<mapping format='1' name='m'><parameter name='P'>%s</parameter>"
                             "<source name='s' connection='%s' table='t'><port name='a'/></source>"
                             "<target name='t' file='out.csv'><input from='s'/></target>%s</mapping>",
                             value, connection, more));
}

static void assert_no_command_tells(const char *flags)
{
    const char *const commands[] = {"validate m.xml",          "validate --json m.xml", "run m.xml",
                                    "run --json m.xml",        "preview m.xml",         "trace m.xml --row 1",
                                    "diff old.xml m.xml",      "diff m.xml old.xml",    "diff --json old.xml m.xml",
                                    "export m.xml --to duckdb"};
    write_mapping("old.xml", "sqlite:s.db", "x", "");
    write_file("in.csv", "a\n1\n");
    assert_contains(assert_exits(1, "mapwright validate m.xml %s 2>&1", flags).out, "[password]");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_lacks(shell("mapwright %s %s 2>&1", commands[i], flags).out, SECRET);
        assert_lacks(shell("mapwright %s %s --source s=in.csv 2>&1", commands[i], flags).out, SECRET);
    }
    assert_exits(1, "grep -r --exclude=m.xml --exclude=p.txt " SECRET " .");
}

static void one_in_the_mapping_is_refused_and_never_told(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"odbc:DSN=d;Token=" SECRET, "", ""},
        {"$$P", "odbc:UID=scott/" SECRET, ""},
        {"odbc:DSN=d;PWD=$$P", SECRET, ""},
        {"odbc:DSN=d;UID=${P}", "scott/" SECRET, ""},
        {"postgresql://${P}@/shop", "ann:" SECRET, ""},
        {"sqlite:s.db", "postgresql://ann:" SECRET "@/unused", ""},
        {"odbc:UID=$$P", "ann", "<test name='x'><parameter name='P'>scott/" SECRET "</parameter></test>"},
        {"sqlite:s.db", "", "<source name='f' file='postgresql://ann:" SECRET "@/shop'><port name='a'/></source>"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_mapping("m.xml", cases[i][0], cases[i][1], cases[i][2]);
        assert_no_command_tells("");
    }
}

static void one_given_to_the_run_is_refused_and_never_told(void **state)
{
    (void)state;
    write_mapping("m.xml", "$$P", "", "");
    write_file("p.txt", "$$P=odbc:DSN=d;PWD=" SECRET " \n");
    assert_no_command_tells("--param-file p.txt");
    write_mapping("m.xml", "odbc:DSN=d;UID=$$P", "", "");
    assert_no_command_tells("-p P=scott/" SECRET);
    assert_lacks(assert_exits(2, "mapwright run m.xml --source s=postgresql://ann:" SECRET "@/shop").err, SECRET);
    assert_lacks(assert_exits(2, "mapwright new odbc:PWD=" SECRET " -o new.xml").err, SECRET);
}

static void a_parameter_that_is_no_connection_keeps_its_value(void **state)
{
    (void)state;
    write_file("in.csv", "a\n1\n");
    write_file("m.xml", "<mapping format='1'><parameter name='P'>token=a&amp;b:c@d</parameter>"
                        "<source name='s' file='in.csv'><port name='a'/></source>"
                        "<expression name='e'><input from='s'/><output name='b'>$$P</output></expression>"
                        "<target name='t' file='-'><input from='e'/></target></mapping>");
    assert_string_equal(assert_exits(0, "mapwright run m.xml").out, "a,b\n1,token=a&b:c@d\n");
}

static void an_import_leaves_them_out(void **state)
{
    (void)state;
    export_source("S", "Oracle", "K integer", "");
    export_target("t", "Flat File", "K integer", CSV);
    export_link("SQ_S", "t", "K");
    export_in_mapping("<MAPPINGVARIABLE NAME ='$$ApiKeyOfHr' DATATYPE ='string' DEFAULTVALUE ='" SECRET "'/>"
                      "<MAPPINGVARIABLE NAME ='$$Login' DATATYPE ='string' DEFAULTVALUE ='scott/" SECRET "@hr'/>");
    export_close("MAPPING", "m");
    export_session(EXTENSION("t", "File Writer", ATTRIBUTE("Footer Command", "sqlplus scott/" SECRET "@hr @done")));
    export_write("export.xml");
    assert_lacks(assert_exits(0, "mapwright import export.xml -o . 2>&1").out, SECRET);
    assert_lacks(read_file("m.xml"), SECRET);
    assert_contains(read_file("m.xml"), "sqlplus scott/***@hr @done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(one_in_the_mapping_is_refused_and_never_told),
        folder_test(one_given_to_the_run_is_refused_and_never_told),
        folder_test(a_parameter_that_is_no_connection_keeps_its_value),
        folder_test(an_import_leaves_them_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
