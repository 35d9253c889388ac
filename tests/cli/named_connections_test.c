/* Connections by name: which file counts, how it may be written, and what each command makes of it. */
#include "tests/support/database.h"

#include <stdlib.h>
#include <unistd.h>

#define USERS_FILE "config/mapwright/connections.ini"

static void write_load(const char *path, const char *connection)
{
    write_file(path, text_of("<mapping format='1'><parameter name='DB'/>" ITEM_FILE
                             "<target name='out' connection='%s' table='item' create='true'><input from='in'/></target>"
                             "</mapping>",
                             connection));
}

static int set_up(void **state)
{
    int status = enter_new_folder(state);
    setenv("XDG_CONFIG_HOME", text_of("%s/config", (const char *)*state), 1);
    assert_exits(0, "mkdir -p config/mapwright other");
    write_items(2, 0);
    write_load("m.xml", "DW");
    return status;
}

/* The databases that the run made. */
static const char *loaded_by(const char *command)
{
    assert_exits(0, "%s", command);
    return assert_exits(0, "find . -name '*.db' -print -delete | sort | tr '\\n' ' '").out;
}

static const char *refusal_of(const char *command)
{
    outcome run = assert_exits(1, "%s", command);
    assert_string_equal(loaded_by("true"), "");
    return text_of("%s%s", run.out, run.err);
}

static void the_nearest_file_that_has_the_name_counts(void **state)
{
    (void)state;
    write_file(USERS_FILE, "DW=sqlite:user.db\n");
    assert_string_equal(loaded_by("mapwright run m.xml"), "./config/mapwright/user.db ");
    write_file("connections.ini", "STAGE=sqlite:stage.db\n");
    assert_string_equal(loaded_by("mapwright run m.xml"), "./config/mapwright/user.db ");
    write_file("connections.ini", "DW=sqlite:test.db\n");
    assert_string_equal(loaded_by("cd other && mapwright run ../m.xml"), "./test.db ");
    write_file("other/live.ini", "DW=sqlite:live.db\n");
    assert_string_equal(loaded_by("mapwright run m.xml --connections other/live.ini"), "./other/live.db ");
    assert_string_equal(loaded_by("mapwright run m.xml --connections connections.ini --connections other/live.ini"),
                        "./other/live.db ");
    assert_string_equal(loaded_by("echo DW=sqlite:piped.db | mapwright run m.xml --connections /dev/stdin"),
                        "./piped.db ");
}

static void the_users_file_is_under_home_by_default(void **state)
{
    (void)state;
    assert_exits(0, "mkdir -p home/.config/mapwright");
    write_file("home/.config/mapwright/connections.ini", "DW=sqlite:~/dw.db\n");
    assert_string_equal(loaded_by("HOME=$PWD/home XDG_CONFIG_HOME= mapwright run m.xml"), "./home/dw.db ");
}

static void a_name_never_falls_through_to_another_database(void **state)
{
    (void)state;
    write_file(USERS_FILE, "DW=sqlite:user.db\n");
    write_file("connections.ini", "DW=sqlite:test.db\n");
    write_file("live.ini", "DWH=sqlite:live.db\n");
    assert_contains(refusal_of("mapwright run m.xml --connections live.ini"),
                    "no connection is named \"DW\" in live.ini; did you mean \"DWH\"?");
    assert_contains(refusal_of("mapwright run m.xml --connections gone.ini"), "cannot open gone.ini");
    assert_exits(2, "mapwright run m.xml --connections ''");
    write_file("connections.ini", "DW: sqlite:test.db\n");
    assert_contains(refusal_of("mapwright run m.xml"), "connections.ini:1: the line must be");
    assert_exits(0, "ln -sf gone.ini connections.ini");
    assert_contains(refusal_of("mapwright run m.xml"), "cannot open connections.ini");
    assert_exits(0, "rm connections.ini && mkfifo connections.ini");
    assert_contains(refusal_of("mapwright run m.xml"), "connections.ini is not a plain file");
}

static void a_strangers_file_in_a_shared_folder_is_refused(void **state)
{
    (void)state;
    enum { STRANGER = 54321 };
    write_file("connections.ini", "DW=sqlite:test.db\n");
    if (chown("connections.ini", STRANGER, STRANGER) != 0)
        skip(); /* only root can give a file away */
    assert_string_equal(loaded_by("mapwright run m.xml"), "./test.db ");
    assert_exits(0, "chmod 1777 .");
    assert_contains(refusal_of("mapwright run m.xml"), "belongs to another user");
    assert_string_equal(loaded_by("mapwright run m.xml --connections connections.ini"), "./test.db ");
}

static void an_undefined_name_leaves_the_mapping_valid(void **state)
{
    (void)state;
    assert_contains(assert_exits(0, "mapwright validate --strict m.xml").out, "no connection is named \"DW\"");
    const char *said = refusal_of("mapwright run m.xml");
    assert_contains(said, "in connections.ini (no such file) or /");
    assert_contains(said, USERS_FILE " (no such file)");
    assert_string_equal(loaded_by("mapwright run m.xml --out-dir other"), "");
    assert_string_equal(read_file("other/out.csv"), "id,label\n1,good\n2,good\n");
    write_file("connections.ini", "DW=sqlite:test.db\n");
    assert_string_equal(loaded_by("mapwright validate m.xml"), "");
}

static void the_file_is_read_as_people_save_it(void **state)
{
    (void)state;
    const char *const files[] = {
        "DW=sqlite:a b.db",
        "\ufeffDW=sqlite:a b.db\r\n",
        "# test\rX=odbc:x\rDW=sqlite:a b.db\r",
        "; caf\xe9\n\n[connections] # ours\n\t dw \t= sqlite:a b.db \t\n",
        "DW = \"sqlite:a b.db\"\n",
        "DW = 'sqlite:a b.db' # it's the test one\n",
        "DW=sqlite:a b.db ; test\n",
        "DW=sqlite:a b.db\t# test\n",
        "$$DW=sqlite:a b.db\nDw=sqlite:a b.db\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_file("connections.ini", files[i]);
        assert_string_equal(loaded_by("mapwright run m.xml"), "./a b.db ");
    }
    assert_exits(0, "echo DW=sqlite:wide.db | iconv -t UTF-16 >connections.ini");
    assert_string_equal(loaded_by("mapwright run m.xml"), "./wide.db ");
    write_file("connections.ini", "DW=\"sqlite:load #1.db\"\n");
    assert_string_equal(loaded_by("mapwright run m.xml"), "./load #1.db ");
}

static void a_fault_is_given_with_its_line_and_no_secret(void **state)
{
    (void)state;
    const char *const faults[][2] = {
        {"DW=sqlite:a.db\r\n\r\ndw=sqlite:b.db\r\n", ":3: line 1 gives dw another connection; keep one"},
        {"[test]\nDW=sqlite:a.db\n[live]\nDW=sqlite:b.db\n", ":4: line 2 gives DW another connection; headings"},
        {"[DW]\nhost=tiger\n", ":2: the connection after the = must be"},
        {"DW=\n", ":1: the connection after the = must be"},
        {"\nDW=oracle:tiger\n", ":2: the connection must be sqlite:FILE"},
        {"DW=postgresql:tiger=1\n", ":1: PostgreSQL cannot read"},
        {"export DW=sqlite:a.db\n", ":1: the line must be"},
        {"DW=\"sqlite:a.db\n", ":1: the connection starts with a quote"},
        {"DW=sqlite:load #1.db\n", ":1: it is not clear whether the # starts a comment"},
        {"DW=sqlite:$HOME/a.db\n", ":1: parameters and variables are not filled in"},
        {"DW=sqlite:caf\xe9.db\n", ":1: byte 0xE9 is not UTF-8"},
        {"DW=sqlite:a.db\nX=postgresql://scott:tiger@h/d\n", ":2: the line holds a password"},
        {"DW=odbc:DSN=d ; PWD=tiger\n", ":1: the line holds a password"},
        {"DW='postgresql:host=h password=tiger'\n", ":1: the line holds a password"},
        {"DW=sqlite:a.db\npassword=tiger\n", ":2: the line holds a password"},
        {"postgresql://scott:tiger@h/d?sslmode=require\n", ":1: the line must be"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        write_file("connections.ini", faults[i][0]);
        const char *said = text_of("%s%s", refusal_of("mapwright run m.xml"),
                                   refusal_of("mapwright validate m.xml --connections connections.ini --format json"));
        assert_contains(said, text_of("connections.ini%s", faults[i][1]));
        assert_lacks(said, "tiger");
    }
    assert_exits(0, "mapwright test m.xml");
    write_load("m.xml", "sqlite:own.db");
    assert_string_equal(loaded_by("mapwright run m.xml"), "./own.db ");
}

static void a_parameter_gives_a_name_or_takes_its_own(void **state)
{
    (void)state;
    write_load("m.xml", "$$DB");
    write_file("connections.ini", "DW=sqlite:dw.db\ndw-live=sqlite:live.db\n");
    assert_contains(refusal_of("mapwright run m.xml"), "give -p DB=CONNECTION");
    assert_string_equal(loaded_by("mapwright run m.xml -p DB=dw"), "./dw.db ");
    write_file("p.prm", "[Global]\r\n$DB=DW-live\r\n");
    assert_string_equal(loaded_by("mapwright run m.xml --param-file p.prm"), "./live.db ");
    write_file("connections.ini", "DB=sqlite:own.db\ndw-live=sqlite:live.db\n");
    assert_string_equal(loaded_by("mapwright run m.xml"), "./own.db ");
    assert_contains(refusal_of("mapwright run m.xml -p DB="), "$$DB has no value");
    write_load("m.xml", "dw-$$DB");
    assert_contains(refusal_of("mapwright run m.xml"), "$$DB has no value");
    assert_string_equal(loaded_by("mapwright run m.xml -p DB=live"), "./live.db ");
}

static void no_output_replaces_the_file(void **state)
{
    (void)state;
    const char *const paths[] = {"connections.ini", USERS_FILE, "live.ini"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        write_file(paths[i], "DW=sqlite:test.db\n");
        const char *given = i == 2 ? "--connections live.ini" : "";
        assert_contains(refusal_of(text_of("mapwright run m.xml %s --target out=%s", given, paths[i])),
                        "the file of named connections");
        assert_contains(refusal_of(text_of("mapwright run m.xml %s --rejects %s", given, paths[i])),
                        "the file of named connections");
        assert_string_equal(read_file(paths[i]), "DW=sqlite:test.db\n");
    }
}

/* Two transactions would wait for each other's lock on the file. */
static void two_names_for_one_database_share_a_transaction(void **state)
{
    (void)state;
    write_file("connections.ini", "A=sqlite:shop.db\n");
    write_file(USERS_FILE, "B=sqlite:../../shop.db\n");
    sqlite_sql("CREATE TABLE a (id INTEGER, label TEXT); CREATE TABLE b (id INTEGER, label TEXT)");
    write_file("m.xml",
               "<mapping format='1'>" ITEM_FILE "<target name='a' connection='A' table='a'><input from='in'/></target>"
               "<target name='b' connection='B' table='b'><input from='in'/>"
               "<post-sql>INSERT INTO b SELECT * FROM a</post-sql></target></mapping>");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(sqlite_sql("SELECT count(*) FROM a UNION ALL SELECT count(*) FROM b"), "2;4");
}

static void every_command_and_mapplet_finds_the_same_database(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'from the shop')");
    write_file("connections.ini", "DW=sqlite:shop.db\n");
    write_file("other/connections.ini", "DW=sqlite:wrong.db\n");
    write_file("other/part.xml", "<mapping format='1'><source name='s' connection='DW' table='item'>" ITEM_PORTS
                                 "</source><mapplet-output name='rows'><input from='s'/></mapplet-output></mapping>");
    write_file("m.xml", "<mapping format='1'><mapplet name='part' file='other/part.xml'/>"
                        "<target name='out' file='out.csv'><input from='part.rows'/></target></mapping>");
    assert_contains(assert_exits(0, "mapwright preview m.xml out").out, "from the shop");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("out.csv"), "id,label\n1,from the shop\n");

    write_file("m.xml", "<mapping format='1'><source name='s' connection='DW' table='item'>" ITEM_PORTS
                        "</source><target name='out' file='out.csv'><input from='s'/></target></mapping>");
    assert_exits(0, "cp m.xml other/old.xml && mv connections.ini live.ini");
    assert_contains(assert_exits(0, "mapwright trace m.xml --row 1 --connections live.ini").out, "from the shop");
    assert_exits(0, "mapwright diff other/old.xml m.xml --connections live.ini");
    assert_exits(0, "mv live.ini connections.ini && mapwright diff other/old.xml m.xml");
}

static void an_imported_connection_takes_its_own_name(void **state)
{
    (void)state;
    const char *const names[] = {"HR_DW", "HR-DW"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_file(
            "export.xml",
            text_of("<POWERMART><REPOSITORY><FOLDER NAME='f'>"
                    "<SOURCE NAME='item' DATABASETYPE='Oracle'><SOURCEFIELD NAME='label' DATATYPE='varchar2' "
                    "PRECISION='20'/></SOURCE>"
                    "<TARGET NAME='t' DATABASETYPE='Flat File'><TARGETFIELD NAME='label' DATATYPE='string' "
                    "PRECISION='20'/></TARGET>"
                    "<MAPPING NAME='m_copy'><TRANSFORMATION NAME='sq' TYPE='Source Qualifier'>"
                    "<TRANSFORMFIELD NAME='label' DATATYPE='string' PRECISION='20' "
                    "PORTTYPE='INPUT/OUTPUT'/></TRANSFORMATION>"
                    "<INSTANCE NAME='item' TYPE='SOURCE' TRANSFORMATION_NAME='item' TRANSFORMATION_TYPE='Source "
                    "Definition'/>"
                    "<INSTANCE NAME='sq' TYPE='TRANSFORMATION' TRANSFORMATION_NAME='sq' TRANSFORMATION_TYPE='Source "
                    "Qualifier'>"
                    "<ASSOCIATED_SOURCE_INSTANCE NAME='item'/></INSTANCE>"
                    "<INSTANCE NAME='t' TYPE='TARGET' TRANSFORMATION_NAME='t' TRANSFORMATION_TYPE='Target Definition'/>"
                    "<CONNECTOR FROMINSTANCE='item' FROMINSTANCETYPE='Source Definition' FROMFIELD='label' "
                    "TOINSTANCE='sq' TOINSTANCETYPE='Source Qualifier' TOFIELD='label'/>"
                    "<CONNECTOR FROMINSTANCE='sq' FROMINSTANCETYPE='Source Qualifier' FROMFIELD='label' "
                    "TOINSTANCE='t' TOINSTANCETYPE='Target Definition' TOFIELD='label'/></MAPPING>"
                    "<SESSION NAME='s' MAPPINGNAME='m_copy'><SESSIONEXTENSION SINSTANCENAME='sq' SUBTYPE='Relational "
                    "Reader'>"
                    "<CONNECTIONREFERENCE "
                    "CONNECTIONNAME='%s'/></SESSIONEXTENSION></SESSION></FOLDER></REPOSITORY></POWERMART>",
                    names[i]));
        assert_exits(0, "rm -f shop.db");
        sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'from the shop')");
        write_file("connections.ini", "not understood\n");
        assert_exits(0, "mapwright import export.xml -o . --force");
        write_file("connections.ini", text_of("%s=sqlite:shop.db\n", names[i]));
        assert_contains(assert_exits(0, "mapwright preview m_copy.xml t").out, "from the shop");
        assert_contains(assert_exits(0, "cd other && mapwright preview ../export.xml t").out, "from the shop");
    }
}

#define named_test(test) cmocka_unit_test_setup_teardown(test, set_up, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        named_test(the_nearest_file_that_has_the_name_counts),
        named_test(the_users_file_is_under_home_by_default),
        named_test(a_name_never_falls_through_to_another_database),
        named_test(a_strangers_file_in_a_shared_folder_is_refused),
        named_test(an_undefined_name_leaves_the_mapping_valid),
        named_test(the_file_is_read_as_people_save_it),
        named_test(a_fault_is_given_with_its_line_and_no_secret),
        named_test(a_parameter_gives_a_name_or_takes_its_own),
        named_test(no_output_replaces_the_file),
        named_test(two_names_for_one_database_share_a_transaction),
        named_test(every_command_and_mapplet_finds_the_same_database),
        named_test(an_imported_connection_takes_its_own_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
