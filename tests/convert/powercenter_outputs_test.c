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
        folder_test(a_sessions_file_name_is_no_pattern),
        folder_test(leniency_is_written_and_listed_where_it_can_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
