/* Delimited targets. */
#include "tests/support/file_mapping.h"

#define DATA "id,name\n1,Ada\n2,\"a;b, \"\"c\"\"\"\n3,\n"

static void settings_shape_the_file(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", DATA},
        {"delimiter=';' line-end='crlf'", "id;name\r\n1;Ada\r\n2;\"a;b, \"\"c\"\"\"\r\n3;\r\n"},
        {"quoting='strings' header-style='hash'", "#id,name\n1,\"Ada\"\n2,\"a;b, \"\"c\"\"\"\n3,\n"},
        {"quoting='all' quote=\"'\" null='NULL'", "'id','name'\n'1','Ada'\n'2','a;b, \"c\"'\n'3',NULL\n"},
        {"quoting='none' header='false' delimiter='|'", "1|Ada\n2|a;b, \"c\"\n3|\n"},
        {"quote='none' escape='\\' byte-order-mark='true'", "\xef\xbb\xbfid,name\n1,Ada\n2,a;b\\, \"c\"\n3,\n"},
        {"delimiter='d'", "\"id\"dname\n1d\"Ada\"\n2d\"a;b, \"\"c\"\"\"\n3d\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_copy("", ID_AND_NAME, cases[i][0], "");
        assert_string_equal(copy_of(DATA, 0), cases[i][1]);
    }
}

static void a_value_that_the_file_cannot_hold_rejects_its_row(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "quote='none'", "");
    assert_string_equal(copy_of(DATA, 3), "id,name\n1,Ada\n3,\n");
    write_copy("", ID_AND_NAME, "encoding='ISO-8859-1'", "");
    assert_string_equal(copy_of("id,name\n1,東\n2,ë\n", 3), "id,name\n2,\xeb\n");
    assert_contains(read_file("m.rejects.csv"), "name: encoding ISO-8859-1 has no");
}

static void copied_fields_are_still_written_plainly(void **state)
{
    (void)state;
    static const char ports[] =
        "<port name='a' type='integer'/><port name='b'/><port name='c' type='decimal' scale='2'/>"
        "<port name='d' type='date' format='DD/MM/YYYY'/><port name='e' column='E e'/>";
    write_copy("", ports, "", "");
    assert_string_equal(copy_of("a,x,b,c,d,E e\n01,,5\" pipe,1.5,01/02/2024,\n1,,,2.50,,z\n\"\",,,,,\n", 0),
                        "a,b,c,d,E e\n1,\"5\"\" pipe\",1.50,01/02/2024,\n1,,2.50,,z\n\"\",,,,\n");
    assert_string_equal(copy_of("a;b;c;d;E e\n1;x,y;;;\n", 0), "a,b,c,d,E e\n1,\"x,y\",,,\n");
}

static void fields_are_quoted_for_the_target_whatever_the_source_had(void **state)
{
    (void)state;
    static const char *const spellings[][2] = {
        {",", "id,name\n1,\"a,b\"\n2,a;b\n3,\"a\"\"b\"\n4,a|b\n5,\n"},
        {";", "id;name\n1;a,b\n2;\"a;b\"\n3;\"a\"\"b\"\n4;a|b\n5;\n"},
        {"|", "id|name\n1|a,b\n2|a;b\n3|\"a\"\"b\"\n4|\"a|b\"\n5|\n"},
    };
    for (size_t to = 0; to < 3; to++) {
        write_copy("", ID_AND_NAME, text_of("delimiter='%s'", spellings[to][0]), "");
        for (size_t from = 0; from < 3; from++)
            assert_string_equal(copy_of(spellings[from][1], 0), spellings[to][1]);
    }
    write_copy("", "<port name='id'/><port name='name' precision='2' too-long='cut'/>", "", "");
    assert_string_equal(copy_of("id,name\n\"1\",\"ab,\"\n2,\",\"\n", 0), "id,name\n1,ab\n2,\",\"\n");
}

static void ports_fix_the_columns(void **state)
{
    (void)state;
    write_copy(
        "", ID_AND_NAME, "decimal-mark=',' too-long='cut'",
        "<port name='NAME' precision='2' column='Who'/><port name='spare'/><port name='id' type='decimal' scale='1'/>");
    assert_string_equal(copy_of("id,name\n1,Ada\n", 0), "Who,spare,id\nAd,,\"1,0\"\n");
    write_copy("", ID_AND_NAME, "", "<port name='nmae'/>");
    assert_contains(assert_exits(0, "mapwright validate m.xml").out, "did you mean \"name\"");
}

static void text_for_a_spreadsheet_starts_no_formula(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "spreadsheet='true'", "");
    assert_string_equal(copy_of("id,name\n-1,=1+1\n2,\"@a,b\"\n3,a=b\n", 0), "id,name\n-1,'=1+1\n2,\"'@a,b\"\n3,a=b\n");
}

static void appending_keeps_one_header_and_whole_lines(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "append='true'", "");
    assert_string_equal(copy_of("id,name\n1,a\n", 0), "id,name\n1,a\n");
    write_file("out.csv", "ID,NAME\n1,a");
    assert_string_equal(copy_of("id,name\n2,b\n", 0), "ID,NAME\n1,a\n2,b\n");
    write_file("out.csv", "name,id\n");
    assert_contains(copy_of("id,name\n2,b\n", 1), "another order");
}

static void appending_works_through_gzip_and_utf16(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "file='out.csv.gz' append='true' encoding='UTF-16'", "");
    write_file("in.csv", "id,name\n1,ë\n");
    outcome got =
        assert_exits(0, "mapwright run m.xml && mapwright run m.xml && gzip -dc out.csv.gz | iconv -f UTF-16 -t UTF-8");
    assert_string_equal(got.out, "id,name\n1,ë\n1,ë\n");
}

static void write_two_targets(const char *first, const char *second)
{
    write_file("in.csv", "id,name\n1,a\n");
    write_file("m.xml", text_of("<mapping format='1'><source name='in' file='in.csv'>" ID_AND_NAME "</source>"
                                "<target name='a' %s><input from='in'/></target>"
                                "<target name='b' %s><input from='in'/></target></mapping>",
                                first, second));
}

static void targets_share_a_file_only_when_they_append(void **state)
{
    (void)state;
    write_two_targets("file='x.csv' append='true'", "file='./x.csv'");
    assert_contains(assert_exits(1, "mapwright validate m.xml").out, "shared-file");
    write_two_targets("file='x.csv' append='true'", "file='./x.csv' append='true'");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("x.csv"), "id,name\n1,a\n1,a\n");
    write_file("x.csv", "name,id\n");
    assert_contains(assert_exits(1, "mapwright run m.xml").err, "another order");
    write_two_targets("file='x.csv' shared='true'", "file='x.csv' shared='true' delimiter=';'");
    assert_contains(assert_exits(1, "mapwright validate m.xml").out, "under another header");
}

static void overrides_move_files_and_replace_databases(void **state)
{
    (void)state;
    write_two_targets("file='deep/x.tsv' delimiter='tab'", "connection='sqlite:x.db' table='t'");
    assert_exits(0, "mapwright run m.xml --out-dir copy");
    assert_string_equal(read_file("copy/x.tsv"), "id\tname\n1\ta\n");
    assert_string_equal(read_file("copy/b.csv"), "id,name\n1,a\n");
    assert_false(file_exists("deep") || file_exists("x.db"));
}

static void output_is_the_same_for_any_number_of_threads(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, "", "");
    assert_exits(0, "{ echo id,name; seq 90000 | sed '0~3s/$/,\"a\\n\"\"b\"/; /,/!s/$/,plain/'; } >in.csv");
    assert_exits(0, "for n in 1 2 7; do mapwright run m.xml --threads $n && cmp in.csv out.csv || exit 1; done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(settings_shape_the_file),
        folder_test(a_value_that_the_file_cannot_hold_rejects_its_row),
        folder_test(copied_fields_are_still_written_plainly),
        folder_test(fields_are_quoted_for_the_target_whatever_the_source_had),
        folder_test(ports_fix_the_columns),
        folder_test(text_for_a_spreadsheet_starts_no_formula),
        folder_test(appending_keeps_one_header_and_whole_lines),
        folder_test(appending_works_through_gzip_and_utf16),
        folder_test(targets_share_a_file_only_when_they_append),
        folder_test(overrides_move_files_and_replace_databases),
        folder_test(output_is_the_same_for_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
