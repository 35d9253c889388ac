/* What imported targets write: each file is replaced once and by one mapping, and each row in it can be read back. */
#include "tests/support/export.h"

#define HEADED ATTRIBUTE("Header Options", "Output Field Names")
#define APPENDS ATTRIBUTE("Append if Exists", "YES")
#define WRITER(target, folder, more)                                                                                   \
    EXTENSION(target, "File Writer",                                                                                   \
              more ATTRIBUTE("Output file directory", folder) ATTRIBUTE("Output filename", "t.out"))

static void add_copy(const char *target, const char *layout)
{
    export_source("s", "Flat File", "K string:9", DELIMITED("DELIMITERS =',' QUOTE_CHARACTER ='DOUBLE'"));
    export_target(target, "Flat File", "K string:4", layout);
    export_link("SQ_s", target, "K");
}

static const char *import(void)
{
    export_write("export.xml");
    return assert_exits(0, "mapwright import export.xml -o . --force").out;
}

static void import_two_targets(const char *writers)
{
    add_copy("A", CSV);
    export_node("e", "Expression", "K string:9" IN "; U string:9" OUT("UPPER(K)"), "");
    export_target("B", "Flat File", "K string:4", CSV);
    export_link("SQ_s", "e", "K");
    export_link("e", "B", "U>K");
    export_close("MAPPING", "m");
    export_session(writers);
    import();
    write_file("s.dat", "a\n");
}

static const char *after_two_runs(const char *flags, const char *file)
{
    assert_exits(0, "mapwright run m.xml %s && mapwright run m.xml %s", flags, flags);
    return read_file(file);
}

static void a_shared_file_is_replaced_once_a_run(void **state)
{
    (void)state;
    import_two_targets(WRITER("A", "$PMTargetFileDir", HEADED) WRITER("B", "$$pmtargetfiledir/./", HEADED));
    assert_string_equal(after_two_runs("", "t.out"), "#K\na\nA\n");
    assert_string_equal(after_two_runs("--out-dir try", "try/t.out"), "#K\na\nA\n");
}

static void a_shared_file_follows_the_load_order(void **state)
{
    (void)state;
    export_in_mapping(
        "<TARGETLOADORDER ORDER ='2' TARGETINSTANCE ='A'/><TARGETLOADORDER ORDER ='1' TARGETINSTANCE ='B'/>");
    import_two_targets(WRITER("A", "out", APPENDS) WRITER("B", "out", HEADED));
    assert_string_equal(after_two_runs("", "out/t.out"), "#K\nA\na\n");
}

static void targets_append_only_when_all_of_them_do(void **state)
{
    (void)state;
    import_two_targets(WRITER("A", "out", HEADED APPENDS) WRITER("B", "out", HEADED APPENDS));
    assert_string_equal(after_two_runs("", "out/t.out"), "#K\na\nA\na\nA\n");
    import_two_targets(WRITER("A", "out", HEADED) WRITER("B", "out", APPENDS));
    assert_string_equal(after_two_runs("", "out/t.out"), "#K\na\nA\n");
    import_two_targets(WRITER("A", "out", APPENDS) WRITER("B", "out", ""));
    assert_string_equal(after_two_runs("", "out/t.out"), "a\nA\n");
}

static void files_that_parameters_keep_apart_are_not_merged(void **state)
{
    (void)state;
    import_two_targets(WRITER("A", "$$First", "") WRITER("B", "$$Second", ""));
    assert_string_equal(after_two_runs("-p First=x -p Second=y", "y/t.out"), "A\n");
    assert_contains(assert_exits(1, "mapwright run m.xml -p First=x -p Second=y --out-dir try").err, "[shared-file]");
}

static void a_default_name_is_no_other_mappings(void **state)
{
    (void)state;
    add_copy("t", CSV);
    export_close("MAPPING", "first");
    add_copy("t", CSV);
    export_close("MAPPING", "second");
    assert_contains(import(), "this target's file is second.t.out");
    assert_contains(read_file("first.xml"), "Dir/t.out");
    assert_contains(assert_exits(0, "mapwright import export.xml -o .").out, "second.xml: unchanged");
    add_copy("T", CSV);
    import();
    assert_contains(read_file("m.xml"), "Dir/m.t.out");
}

static void a_default_name_yields_to_one_that_a_session_gives(void **state)
{
    (void)state;
    add_copy("t", CSV);
    export_close("MAPPING", "first");
    add_copy("other", CSV);
    export_close("MAPPING", "m");
    export_session(WRITER("other", "$PMTargetFileDir", ""));
    import();
    assert_contains(read_file("first.xml"), "Dir/first.t.out");
}

static void a_row_that_could_not_be_read_back_is_rejected(void **state)
{
    (void)state;
    write_file("s.dat", "\"a\nb\"\n*\n*a\n\"a,b\"\na*\n");
    add_copy("t", FIXED(""));
    import();
    assert_exits(3, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "a,b \na*  \n");
    add_copy("t", CSV);
    import();
    assert_exits(3, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "*\n*a\na*\n");
}

static void a_line_break_that_the_mapping_joins_in_is_written(void **state)
{
    (void)state;
    write_file("s.dat", "a\n");
    export_source("s", "Flat File", "K string:9", CSV);
    export_node("e", "Expression", "K string:9" IN "; U string:9" OUT("K || CHR(10) || K"), "");
    export_target("t", "Flat File", "K string:4", FIXED(""));
    export_link("SQ_s", "e", "K");
    export_link("e", "t", "U>K");
    assert_contains(import(), "line-breaks");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "a\na \n");
}

/* With a Sorter on the way, as the column is seldom computed just before its target. */
static const char *import_into(const char *columns, const char *port, const char *layout)
{
    export_source("s", "Flat File", "K string:9", DELIMITED("DELIMITERS =',' QUOTE_CHARACTER ='DOUBLE'"));
    export_node("e", "Expression", text_of("K string:9" IN "; U string:20%s", port), "");
    export_node("o", "Sorter", "U string:20 ISSORTKEY ='YES'", "");
    export_target("t", "Flat File", columns, layout);
    export_link("SQ_s", "e", "K");
    export_link("e", "o", "U");
    export_link("o", "t", "U");
    write_file("s.dat", "a\n\"b,c\"\n");
    return import();
}

static const char *import_computed(const char *port, const char *layout)
{
    return import_into("U string:20; K string:9", port, layout);
}

static void a_joined_delimiter_is_written_only_where_it_moves_no_column(void **state)
{
    (void)state;
    assert_lacks(import_computed(OUT("K || ', ' || K"), CSV), "verbatim");
    assert_exits(3, "mapwright run m.xml");
    assert_contains(import_into("K string:9; U string:20", OUT("K || ', ' || K"), CSV), "verbatim");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), ",a, a\n,b,c, b,c\n");
}

static void a_delimiter_that_the_mapping_joins_in_is_written(void **state)
{
    (void)state;
    assert_contains(import_computed(OUT("RTRIM(SUBSTR(K, 1, 1) || ',' || CHR(10) || 'z')"), CSV), "verbatim=\"true\"");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "a,\nz,\nb,\nz,\n");
    assert_contains(assert_exits(1, "sed -i s/MS1252/UTF-8/ m.xml && mapwright export m.xml --to duckdb").err,
                    "verbatim");
}

static void a_quote_that_the_mapping_joins_in_is_written(void **state)
{
    (void)state;
    export_in_mapping("<MAPPINGVARIABLE NAME ='$$Last' DATATYPE ='string' PRECISION ='9' AGGFUNCTION ='MAX'/>");
    import_computed(OUT("SETVARIABLE($$Last, K || CHR(34))"), DELIMITED("DELIMITERS =',' QUOTE_CHARACTER ='DOUBLE'"));
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "\"a\"\",\n\"b,c\"\",\n");
}

static void only_the_verbatim_column_takes_a_delimiter(void **state)
{
    (void)state;
    write_file("s.csv", "a,b\n\"1,2\",x\ny,\"3,4\"\n");
    write_file("m.xml", "<mapping format='1'><source name='s' file='s.csv'><port name='a'/><port name='b'/></source>"
                        "<target name='t' file='t.csv' quoting='none'><input from='s'/>"
                        "<port name='a' verbatim='true'/><port name='b'/></target></mapping>");
    assert_exits(3, "mapwright run m.xml");
    assert_string_equal(read_file("t.csv"), "a,b\n1,2,x\n");
}

static void a_delimiter_that_is_only_sought_still_rejects(void **state)
{
    (void)state;
    assert_lacks(import_computed(OUT("IIF(K = ',', 'x', REPLACESTR(0, K, ',,', ' '))"), CSV), "verbatim");
    assert_exits(3, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "a,\n");
}

static void a_folder_variable_in_an_expression_keeps_its_value(void **state)
{
    (void)state;
    import_computed(OUT("'$PMTargetFileDir/x'"), CSV);
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "./x,\n./x,\n");
}

static void out_dir_needs_no_value_for_a_path_and_takes_any_discards(void **state)
{
    (void)state;
    write_file("s.csv", "k\n1\n");
    write_file("m.xml", "<mapping format='1'><parameter name='P' type='string'/>"
                        "<source name='s' file='s.csv'><port name='k'/></source>"
                        "<target name='a' file='/data/$$P/a.csv'><input from='s'/></target>"
                        "<target name='b' file='$$P'><input from='s'/></target>"
                        "<target name='c' file='/dev/null'><input from='s'/></target>"
                        "<target name='d' file='/dev/null'><input from='s'/></target></mapping>");
    assert_contains(assert_exits(1, "mapwright run m.xml").err, "names no folder");
    assert_string_equal(assert_exits(0, "mapwright run m.xml --out-dir out >said 2>&1 && ls out").out,
                        "a.csv\nb.out\nd.null\nnull\n");
}

static void a_sessions_file_name_is_no_pattern(void **state)
{
    (void)state;
    add_copy("t", CSV);
    export_session(EXTENSION("s", "File Reader", ATTRIBUTE("Source filename", "s[1].dat")));
    import();
    write_file("s1.dat", "other\n");
    assert_exits(1, "mapwright run m.xml");
    write_file("s[1].dat", "own\n");
    assert_string_equal(after_two_runs("", "t.out"), "own\n");
}

static void leniency_is_written_and_listed_where_it_can_matter(void **state)
{
    (void)state;
    export_source("s", "Oracle", "K integer", "");
    export_target("t", "Oracle", "K integer", "");
    export_link("SQ_s", "t", "K");
    assert_contains(import(), "check: it is as lenient as PowerCenter, by arithmetic=\"double\"\n");
    assert_lacks(read_file("m.xml"), "too-long");
    assert_lacks(read_file("m.xml"), "convert");
    export_source("s", "Flat File", "K string:3", CSV);
    export_target("t", "Flat File", "K int", CSV);
    export_link("SQ_s", "t", "K");
    assert_contains(import(), "too-long=\"cut\" convert=\"lenient\" extra-fields=\"ignore\" missing-fields=\"null\"");
    write_file("s.dat", "N/A\n12345,x\n");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.out"), "0\n123\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_shared_file_is_replaced_once_a_run),
        folder_test(a_shared_file_follows_the_load_order),
        folder_test(targets_append_only_when_all_of_them_do),
        folder_test(files_that_parameters_keep_apart_are_not_merged),
        folder_test(a_default_name_is_no_other_mappings),
        folder_test(a_default_name_yields_to_one_that_a_session_gives),
        folder_test(a_row_that_could_not_be_read_back_is_rejected),
        folder_test(a_line_break_that_the_mapping_joins_in_is_written),
        folder_test(a_delimiter_that_the_mapping_joins_in_is_written),
        folder_test(a_joined_delimiter_is_written_only_where_it_moves_no_column),
        folder_test(a_quote_that_the_mapping_joins_in_is_written),
        folder_test(a_delimiter_that_is_only_sought_still_rejects),
        folder_test(a_folder_variable_in_an_expression_keeps_its_value),
        folder_test(out_dir_needs_no_value_for_a_path_and_takes_any_discards),
        folder_test(only_the_verbatim_column_takes_a_delimiter),
        folder_test(a_sessions_file_name_is_no_pattern),
        folder_test(leniency_is_written_and_listed_where_it_can_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
