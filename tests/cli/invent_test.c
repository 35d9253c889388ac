/* `mapwright invent`, and --invent of the commands that only look. */
#include "engine/run/real_run/run_mapping.h"
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#define NUMBERS "<source name='s' file='in/s.csv'>" PORT("n", "integer") "</source>"

static void write_mapping(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", nodes));
}

static void each_source_gets_a_file_that_the_printed_command_reads(void **state)
{
    (void)state;
    write_file("part.xml", "<mapping format='1'><source name='inner' file='x.txt' format='fixed-width'>"
                           "<port name='a' width='4'/></source>"
                           "<mapplet-output name='out'>" FROM("inner") "</mapplet-output></mapping>");
    write_file("t.db", "no database");
    write_mapping("<source name='table' connection='sqlite:t.db' table='t'><port name='a' type='date'/></source>"
                  "<source name='many' file='in/all.txt' list='true'><port name='a' type='integer'/></source>"
                  "<source name='open' file='in/*.csv' dynamic='true'><port name='a' type='integer'/></source>"
                  "<source name='book' file='b.xlsx' format='xlsx'><port name='a' type='decimal'/></source>"
                  "<mapplet name='part' file='part.xml'/>"
                  "<target name='load' connection='sqlite:t.db' table='u'><input from='table'/></target>"
                  "<target name='t_many' file='many.csv'><input from='many'/></target>"
                  "<target name='t_open' file='open.csv'><input from='open'/></target>"
                  "<target name='t_book' file='book.csv'><input from='book'/></target>"
                  "<target name='t_part' file='part.csv'><input from='part'/></target>");
    const char *out = assert_exits(0, "mapwright invent m.xml -o \"Ann's [1] \\$HOME\"").out;
    assert_contains(out, " reached");
    const char *shown = assert_exits(0, "%s", strstr(out, "mapwright preview")).out;
    assert_contains(shown, "t_part: ");
    assert_lacks(shown, " 0 rows");
    assert_string_equal(assert_exits(0, "mapwright invent m.xml -o again >said && diff -r Ann* again && ls again").out,
                        "book.xlsx\nmany.list\nopen.csv\npart.inner.fwf\ntable.csv\n");
    assert_file("t.db", "no database");
    assert_false(file_exists("many.csv"));
    assert_contains(assert_exits(0, "mapwright invent m.xml -o again --format json").out,
                    "{\"name\":\"part/inner\",\"file\":\"again/part.inner.fwf\",\"rows\":");
}

static void a_line_ends_before_a_null_where_delimiters_merge(void **state)
{
    (void)state;
    write_mapping("<source name='s' file='in.txt' delimiter='space' merge-delimiters='true' quote='none' "
                  "header='false' missing-fields='null'><port name='a'/><port name='n' type='integer'/><port name='z'/>"
                  "</source><filter name='f'><input from='s'/><condition>ISNULL(n)</condition></filter>" TO("t", "f"));
    assert_contains(assert_exits(0, "mapwright invent m.xml -o made").out, "3 of 3 branches reached");
    assert_string_equal(assert_exits(0, "awk '{ print NF }' made/s.csv | sort -u").out, "1\n3\n");
}

static void it_says_which_parameter_to_give(void **state)
{
    (void)state;
    write_mapping("<parameter name='Year' type='string'/><parameter name='Dir' type='string'/>" NUMBERS
                  "<filter name='f'><input from='s'/><condition>TO_DATE($$Year, 'YYYY') > SYSDATE OR n = 7</condition>"
                  "</filter><target name='t' file='$$Dir/t.csv'><input from='f'/></target>");
    assert_contains(assert_exits(0, "mapwright invent m.xml -o made").out, "or with:\n  -p Year=VALUE\n");
    assert_contains(assert_exits(0, "mapwright invent m.xml -o made --format json").out,
                    "\"unset_parameters\":[\"Year\"]");
    const char *given = assert_exits(0, "mapwright invent m.xml -o made -p Year=2001").out;
    assert_contains(given, "3 of 3 branches reached");
    assert_lacks(given, "VALUE");
}

static void only_its_own_unchanged_files_are_replaced(void **state)
{
    (void)state;
    write_mapping(NUMBERS "<source name='z' file='in/z.csv'>" PORT("n", "date") "</source>" TO("s", "s") TO("z", "z"));
    assert_exits(0, "mkdir made && echo mine >made/z.csv");
    assert_contains(assert_exits(1, "mapwright invent m.xml -o made").err, "made/z.csv is there already");
    assert_string_equal(assert_exits(0, "ls -A made && cat made/z.csv").out, "z.csv\nmine\n");
    assert_exits(0, "mapwright invent m.xml -o made --force");
    assert_exits(0, "sed -i \"s/name='n'/name='k'/\" m.xml && mapwright invent m.xml -o made && grep -x k made/s.csv");
    assert_contains(assert_exits(1, "echo 77 >>made/s.csv && mapwright invent m.xml -o made").err, "has been changed");
    assert_contains(assert_exits(1, "ln -sf ../other made/s.csv && mapwright invent m.xml -o made --force").err,
                    "is a link");
    assert_exits(0,
                 "export XDG_STATE_HOME=$PWD/state && mapwright invent m.xml -o earlier && cp '%s'/*.csv earlier && "
                 "cp '%s/list.invented' state/mapwright/*.invented && mapwright invent m.xml -o earlier && grep -x k "
                 "earlier/s.csv",
                 project_path("tests/fixtures/invented-1"), project_path("tests/fixtures/invented-1"));
    assert_string_equal(assert_exits(0, "ls -A earlier").out, "s.csv\nz.csv\n");
}

static void no_file_lies_where_the_mapping_reads_or_writes(void **state)
{
    (void)state;
    write_mapping(NUMBERS TO("s", "s"));
    assert_contains(assert_exits(1, "mapwright invent m.xml -o in --force").err, "which the source s reads");
    assert_contains(assert_exits(1, "mapwright invent m.xml -o . --force").err, "which the target t_s writes");
    write_mapping(NUMBERS "<source name='z' file='drop/*.csv'><port name='n' type='date'/></source>"
                          "<target name='t_s' file='s.csv'><input from='s'/></target>"
                          "<target name='t_z' file='z.csv'><input from='z'/></target>");
    write_file("z.csv", "n\n2024-01-31\n");
    assert_contains(assert_exits(1, "mapwright invent m.xml -o drop --source z=z.csv").err, "which the source z reads");
    write_mapping(
        "<source name='m' file='in.xml' format='xml' row-path='/a/b'>" PORT("n", "date") "</source>" TO("s", "m"));
    assert_contains(assert_exits(1, "mapwright invent m.xml -o . --force").err, "the mapping itself");
    assert_string_equal(assert_exits(0, "ls -A").out, "m.xml\nz.csv\n");
}

static void a_source_with_a_file_is_read_and_not_invented(void **state)
{
    (void)state;
    write_mapping(NUMBERS "<source name='z' file='gone.csv'><port name='k' type='integer'/></source>"
                          "<lookup name='l'><input from='s'/><input group='table' from='z'/>"
                          "<condition>k = n</condition></lookup>"
                          "<target name='t_out' file='out.csv'><input from='l'/></target>");
    write_file("z.csv", "k\n5\n");
    assert_string_equal(assert_exits(0, "mapwright invent m.xml -o made --source l=z.csv >said && ls made").out,
                        "s.csv\n");
    assert_contains(read_file("said"), "--source l=z.csv --source s=made/s.csv");
    assert_contains(assert_exits(1, "mapwright invent m.xml -o typo --source zz=z.csv").err, "no source named \"zz\"");
    assert_false(file_exists("typo"));
    assert_contains(assert_exits(1, "cat z.csv | mapwright preview m.xml --invent --source z=-").err, "a pipe");
    assert_contains(assert_exits(2, "mapwright invent m.xml").err, "-o DIR");
}

static void the_sound_parts_get_their_files(void **state)
{
    (void)state;
    write_mapping(NUMBERS TO("s", "s") "<filter name='f'>" FROM("s") CONDITION("oops") "</filter>" TO("f", "f"));
    assert_contains(assert_exits(0, "mapwright invent m.xml -o made").err, "oops");
    assert_true(file_exists("made/s.csv"));
    write_mapping(NUMBERS "<target name='t_s' file='s.csv'><input from='s'/></target>"
                          "<source name='x' file='x.csv' quote='none'><port name='a' column='a,b'/></source>"
                          "<target name='t_x' file='x.csv'><input from='x'/></target>");
    outcome partial = assert_exits(1, "mapwright invent m.xml -o other");
    assert_contains(partial.err, "x gets no file: the heading");
    assert_contains(partial.out, " reached");
    assert_string_equal(assert_exits(0, "ls other").out, "s.csv\n");
    write_mapping(NUMBERS "<expression name='e'>" FROM("s") OUTPUT("x", "ABORT('never')") "</expression>" TO("e", "e"));
    assert_contains(assert_exits(0, "mapwright invent m.xml -o made").out, "abort the run at e: never");
}

static void a_look_says_that_its_rows_are_invented(void **state)
{
    (void)state;
    write_mapping(NUMBERS TO("s", "s"));
    assert_contains(assert_exits(1, "mapwright preview m.xml").err, "add --invent");
    assert_contains(assert_exits(1, "mapwright trace m.xml --row 1").err, "add --invent");
    assert_contains(assert_exits(0, "mapwright preview m.xml --invent").out, "The rows of s are invented.");
    assert_contains(assert_exits(0, "mapwright trace m.xml --invent --row 1").out, "The rows of s are invented.");
    assert_contains(assert_exits(0, "mapwright profile m.xml --invent").out, "The rows of s are invented.");
    assert_contains(assert_exits(0, "mapwright preview m.xml --invent --format json").out, "\"invented\":[\"s\"]");
    assert_contains(assert_exits(0, "mapwright trace m.xml --invent --row 1 --format json").out,
                    "\"invented\":[\"s\"]");
    outcome csv = assert_exits(0, "mapwright preview m.xml --invent --format csv");
    assert_contains(csv.err, "invented");
    assert_memory_equal(csv.out, "n\n", 2);
    write_mapping("<source name='s' file='in.csv' dynamic='true'/>" TO("s", "s"));
    assert_contains(assert_exits(1, "mapwright preview m.xml").err, "add --invent");
}

static void no_run_takes_invented_rows(void **state)
{
    (void)state;
    write_mapping(NUMBERS TO("s", "s"));
    assert_contains(assert_exits(2, "mapwright run m.xml --invent").err, "mapwright preview MAPPING --invent");
    mw_document *document = document_of(read_file("m.xml"));
    mw_binding text = {"s", "n\n1\n"};
    mw_run_outcome refused =
        mw_run_mapping(&(mw_run_request){.document = document, .bindings.source_texts = {&text, 1, 1}});
    assert_int_equal(refused.report->status, MW_FAILED);
    assert_contains(refused.report->error.text, "must not reach a real target");
    mw_run_outcome_free(&refused);
    mw_document_release(document);
    assert_string_equal(assert_exits(0, "ls -A").out, "m.xml\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(each_source_gets_a_file_that_the_printed_command_reads),
        folder_test(a_line_ends_before_a_null_where_delimiters_merge),
        folder_test(it_says_which_parameter_to_give),
        folder_test(only_its_own_unchanged_files_are_replaced),
        folder_test(no_file_lies_where_the_mapping_reads_or_writes),
        folder_test(a_source_with_a_file_is_read_and_not_invented),
        folder_test(the_sound_parts_get_their_files),
        folder_test(a_look_says_that_its_rows_are_invented),
        folder_test(no_run_takes_invented_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
