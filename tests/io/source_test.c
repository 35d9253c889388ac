/* Delimited sources, as people really have them. */
#include "tests/support/file_mapping.h"

#define CLEAN "id,name\n1,Ada\n2,Zoë\n"

static void ordinary_files_give_the_clean_result(void **state)
{
    (void)state;
    static const char *const files[] = {
        "\xef\xbb\xbf\"id\",\"name\"\r\n\"1\",\"Ada\"\r\n\"2\",\"Zoë\"",
        "id;name\r1;Ada\r2;Zoë\r",
        "Staff,\n\"As of May\n\n NAME \tx\tId\nAda\t\t 1 \n\t\t\n\nZoë\t\t02\n  \n\x1a",
        "sep=|\n#id|name\n1|Ada\n2|Zoë\n",
    };
    write_copy("", ID_AND_NAME, "", "");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_string_equal(copy_of(files[i], 0), CLEAN);
}

static void settings_describe_other_files(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"delimiter='~|~'", "id~|~name\n1~|~Ada\n2~|~\"Zoë\"\n"},
        {"delimiter='\\x01' quote=\"'\"", "id\x01name\n1\x01'Ada'\n2\x01Zoë\n"},
        {"encoding='windows-1252'", "id,name\n1,Ada\n2,Zo\xeb\n"},
        {"header='false'", ";\n1;Ada\n2;Zoë\n"},
        {"header='false' skip='2' extra-fields='ignore'", "\"title\nnumber,who\n1,Ada,x\n2,Zoë\n"},
        {"skip='1'", "Staff;\n;\nid;name\n1;Ada\n2;Zoë\n"},
        {"skip='1' extra-fields='ignore-empty'", "id,name\nname,id\nAda,1,\nZoë,2,,\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_copy(cases[i][0], ID_AND_NAME, "", "");
        assert_string_equal(copy_of(cases[i][1], 0), CLEAN);
    }
}

static void quotes_can_be_escaped_or_absent(void **state)
{
    (void)state;
    write_copy("escape='\\' null='\\N'", ID_AND_NAME, "null='-'", "");
    assert_string_equal(copy_of("id,name\n1,a\\,b\n2,\"x\\\"y\"\n3,C:\\temp\n\\N,\\N\n5,\\\\N\n", 0),
                        "id,name\n1,\"a,b\"\n2,\"x\"\"y\"\n3,C:\\temp\n-,-\n5,\\N\n");
    write_copy("quote='none'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("id,name\n1,\"a\n", 0), "id,name\n1,\"\"\"a\"\n");
}

static void bad_rows_are_rejected_whole_and_never_shifted(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("id,name\n1,Ada\n3\n4,a,b\n1.5,c\n6,\"d\"e\n2,Zoë\n", 3), CLEAN);
    const char *rejects = read_file("m.rejects.csv");
    assert_contains(rejects, "3,\"the row has 1 field but the header has 2");
    assert_contains(rejects, "\"4,a,b\"");
    assert_contains(rejects, "5,id: '1.5' is not an integer");
    assert_contains(rejects, "field 2 has text after its closing quote");
    write_copy("missing-fields='null'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("id,name\n3\n", 0), "id,name\n3,\n");
}

static void a_failure_names_its_cause(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "", "");
    assert_contains(copy_of("Staff\nid,names\n1,Ada\n", 1),
                    "in.csv:2: no column named \"name\"; did you mean \"names\"?");
    assert_contains(copy_of("id:name\n", 1), "delimiter");
    assert_contains(copy_of("id,name,name\n", 1), "several columns are named \"name\"");
    assert_contains(copy_of("", 1), "in.csv is empty");
    assert_contains(copy_of("id,name\n1,a\n2,\xeb\n", 1), "in.csv:3: byte 0xEB is not UTF-8 text; set encoding");
    assert_contains(copy_of("id,name\n1,\"a\n2,b\n", 1), "opens on line 2 is never closed");
    write_copy("encoding='windows-1252'", ID_AND_NAME, "", "");
    assert_contains(copy_of("id,name\n1,a\n2,\x81\n", 1), "in.csv:3: byte 0x81 is not windows-1252");
    assert_false(file_exists("out.csv"));
}

static void ports_find_columns_of_one_name(void **state)
{
    (void)state;
    write_copy("", "<port name='b' column='x'/><port name='c' column='x'/><port name='d' position='1'/>", "", "");
    assert_string_equal(copy_of("w,x,x\n1,2,3\n", 0), "x,x,d\n2,3,1\n");
}

static void null_text_leaves_empty_strings(void **state)
{
    (void)state;
    write_copy("null='NA'", ID_AND_NAME, "null='?'", "");
    assert_string_equal(copy_of("id,name\nNA,NA\n,\"NA\"\n3,\n", 0), "id,name\n?,?\n?,NA\n3,\n");
    assert_string_equal(copy_of("\"id\",\"name\"\n\"NA\",\"NA\"\n", 0), "id,name\n?,?\n");
}

static void numbers_take_the_marks_of_their_port_or_source(void **state)
{
    (void)state;
    write_copy("decimal-mark=',' thousands='.'",
               "<port name='a' type='decimal'/><port name='b' type='decimal' decimal-mark='.' thousands='none'/>", "",
               "");
    assert_string_equal(copy_of("a;b\n1.234,50;1.234\n", 0), "a,b\n1234.50,1.234\n");
    write_copy("decimal-mark=',' thousands='space'", "<port name='a' type='decimal'/>", "", "");
    assert_string_equal(copy_of("a\n1\u202f234,5\n", 0), "a\n1234.5\n");
}

static void gzip_is_read_from_a_file_or_a_pipe_and_must_be_whole(void **state)
{
    (void)state;
    write_copy("file='in.csv.gz'", ID_AND_NAME, "", "");
    assert_exits(0,
                 "printf 'id,name\\n1,Ada\\n' | gzip >in.csv.gz; echo 2,Zoë | gzip >>in.csv.gz; mapwright run m.xml");
    assert_string_equal(read_file("out.csv"), CLEAN);
    assert_string_equal(assert_exits(0, "cat in.csv.gz | mapwright run m.xml --source in=- --target out=-").out, CLEAN);
    assert_contains(assert_exits(1, "truncate -s -3 in.csv.gz; mapwright run m.xml").err, "cut short");
}

static void several_files_are_read_by_pattern_or_list(void **state)
{
    (void)state;
    assert_exits(0, "mkdir 'data [1]'");
    write_file("data [1]/b.csv", "name;id\nZoë;2\nBad;x\n");
    write_file("data [1]/a.csv", "id,name\n1,Ada");
    write_file("data [1]/list", "\xef\xbb\xbf b.csv\r\n\r\na.csv\r\n");
    write_copy("file='data [1]/*.csv'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("", 3), CLEAN);
    assert_contains(read_file("m.rejects.csv"), "b.csv: id:");
    assert_exits(1, "mapwright run m.xml --target 'out=data [1]/b.csv'");
    assert_contains(assert_exits(1, "mapwright run m.xml --source 'in=*.tsv'").err, "no file matches *.tsv");
    write_copy("file='data [1]/list' list='true'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("", 3), "id,name\n2,Zoë\n1,Ada\n");
}

static void a_dynamic_source_brings_its_other_columns(void **state)
{
    (void)state;
    static const char data[] = "zip,id,Unit Price,,\n00731,1,1.50,x,\n",
                      copy[] = "id,zip,Unit Price,\n1,00731,1.50,x\n";
    write_copy("dynamic='true'", "<port name='id' type='integer'/>", "", "");
    assert_exits(0, "mapwright validate m.xml");
    assert_string_equal(copy_of(data, 0), copy);
    assert_string_equal(assert_exits(0, "cat in.csv | mapwright run m.xml --source in=- --target out=-").out, copy);
    write_file("in2.csv", "zip,id,Unit Price,,new\n");
    assert_contains(assert_exits(1, "mapwright run m.xml --source 'in=in*.csv'").err, "\"new\"");
}

static void a_file_can_stand_for_a_lookups_table(void **state)
{
    (void)state;
    write_file("in.csv", "key\n2\n");
    write_file("people.csv", CLEAN);
    write_file("m.xml", "<mapping format='1'><source name='in' file='in.csv'><port name='key' type='integer'/></source>"
                        "<source name='db' connection='sqlite:none.db' table='t'>" ID_AND_NAME "</source>"
                        "<lookup name='who'><input from='in'/><input group='table' from='db'/>"
                        "<condition>id = key</condition></lookup>"
                        "<target name='out' file='-'><input from='who'/></target></mapping>");
    assert_string_equal(assert_exits(0, "mapwright run m.xml --source WHO=people.csv").out, "key,id,name\n2,2,Zoë\n");
}

static void a_preview_reads_only_the_start(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "", "");
    outcome got =
        assert_exits(0, "{ echo id,name; yes 1,Ada; } | timeout 20 mapwright preview m.xml in --rows 2 --source in=-");
    assert_contains(got.out, "Ada");
}

static void a_silent_pipe_can_be_interrupted(void **state)
{
    (void)state;
    write_copy("file='pipe'", ID_AND_NAME, "", "");
    assert_exits(124, "mkfifo pipe; timeout -k 20 0.2 mapwright run m.xml");
    write_copy("file='pipe' dynamic='true'", ID_AND_NAME, "", "");
    assert_exits(124, "timeout -k 20 0.2 mapwright run m.xml");
    assert_false(file_exists("out.csv"));
}

static void input_past_a_limit_is_refused(void **state)
{
    (void)state;
    write_copy("file='-'", ID_AND_NAME, "", "");
    assert_contains(assert_exits(1, "seq -s, 20001 | mapwright run m.xml").err, "limit of 20000");
    assert_contains(assert_exits(1, "{ printf 'id,name\\n1,\"'; cat /dev/zero; } | mapwright run m.xml").err,
                    "line 2 is not closed within the limit of 100 MB");
}

static void bad_settings_are_found_without_data(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"encoding='klingon'", "unknown"}, {"quote='ab'", "one ASCII character"},
        {"delimiter='\"'", "cannot hold"}, {"decimal-mark=';'", "a point or a comma"},
        {"thousands='.'", "both"},         {"dynamic='true' header='false'", "from the header"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_copy(cases[i][0], ID_AND_NAME, "", "");
        assert_contains(assert_exits(1, "mapwright validate m.xml").out, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(ordinary_files_give_the_clean_result),
        folder_test(settings_describe_other_files),
        folder_test(quotes_can_be_escaped_or_absent),
        folder_test(bad_rows_are_rejected_whole_and_never_shifted),
        folder_test(a_failure_names_its_cause),
        folder_test(ports_find_columns_of_one_name),
        folder_test(null_text_leaves_empty_strings),
        folder_test(numbers_take_the_marks_of_their_port_or_source),
        folder_test(gzip_is_read_from_a_file_or_a_pipe_and_must_be_whole),
        folder_test(several_files_are_read_by_pattern_or_list),
        folder_test(a_dynamic_source_brings_its_other_columns),
        folder_test(a_file_can_stand_for_a_lookups_table),
        folder_test(a_preview_reads_only_the_start),
        folder_test(a_silent_pipe_can_be_interrupted),
        folder_test(input_past_a_limit_is_refused),
        folder_test(bad_settings_are_found_without_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
