/* A name that comes from data, or from counting documents, replaces only what the same target wrote. */
#include "tests/support/file_safety.h"

#define PAIRS "<source name='in' file='in.csv'><port name='f'/><port name='v'/></source>"
#define NAMED(name, attributes)                                                                                        \
    "<target name='" name "' file='out/x' file-name-port='f' " attributes "><input from='in'/><port "                  \
    "name='v'/></target>"
#define NUMBERED "<target name='t' file='out/o.xml' format='document'><input from='in'/><port name='v'/></target>"

static outcome run_rows(int status, const char *rows)
{
    write_file("in.csv", text_of("f,v\n%s", rows));
    return assert_exits(status, "mapwright run m.xml");
}

static const char *outputs(void)
{
    return shell("cd out && for f in *; do printf '%%s=%%s ' $f $(tr '\\n' / <$f); done").out;
}

static void a_renamed_target_keeps_its_files(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS NAMED("t", "header='false'"));
    run_rows(0, "a,1\n");
    save_mapping("m.xml", PAIRS NAMED("renamed", "header='false'"));
    run_rows(0, "a,2\n");
    assert_string_equal(outputs(), "a=2/ ");
}

static void a_foreign_or_changed_file_rejects_its_rows(void **state)
{
    (void)state;
    static const char *const mappings[] = {PAIRS NAMED("t", "header='false'"), PAIRS NAMED("t", "format='document'")};
    for (size_t i = 0; i < 2; i++) {
        const char *end = i ? "" : "/";
        save_mapping("m.xml", mappings[i]);
        assert_exits(0, "rm -rf out && mkdir out && echo mine >out/foreign");
        run_rows(0, "a,1\nb,2\nc,3\n");
        assert_exits(0, "cp -p out/b was && tr 2 7 <was >out/b && touch -r was out/b");
        outcome run = run_rows(3, "a,4\nforeign,5\nb,6\n");
        assert_contains(run.err, "1 written");
        assert_contains(run.err, "2 other files in its folder are from earlier runs");
        assert_string_equal(outputs(), text_of("a=4%s b=7%s c=3%s foreign=mine/ ", end, end, end));
        assert_contains(read_file("m.rejects.csv"),
                        "t,3,\"out/foreign is there already, and this target did not write it\",\"foreign,5\",");
        assert_contains(read_file("m.rejects.csv"), "t,4,out/b has been changed since a run wrote it,\"b,6\",");
        assert_exits(0, "echo take b >>$(ls out/.m.xml.*.written)");
        run_rows(0, "b,8\nc,9\n");
        assert_string_equal(outputs(), text_of("a=4%s b=8%s c=9%s foreign=mine/ ", end, end, end));
    }
}

static void data_cannot_name_the_runs_own_files(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS "<target name='t' file='x' file-name-port='f'><input from='in'/></target>"
                                "<target name='all' file='all.csv'><input from='in'/></target>");
    outcome run = run_rows(3, "in.csv,1\nm.xml,2\nm.state,3\nm.rejects.csv,4\nall.csv,5\nfine,6\n");
    assert_contains(run.err, "5 rows were rejected");
    assert_contains(read_file("m.rejects.csv"), "the mapping itself");
    assert_string_equal(shell("LC_ALL=C ls").out, "all.csv\nfine\nin.csv\nm.rejects.csv\nm.xml\n");
}

static void the_same_bytes_harm_nothing(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS NAMED("t", ""));
    assert_exits(0, "mkdir out && printf 'v\\n1\\n2\\n' >out/a");
    assert_contains(run_rows(0, "a,1\na,2\n").err, "2 written");
    run_rows(0, "a,3\n");
    assert_string_equal(outputs(), "a=v/3/ ");
}

static void appenders_share_their_own_files_only(void **state)
{
    (void)state;
    save_mapping("m.xml",
                 PAIRS NAMED("t", "append='true' header='false'") NAMED("u", "append='true' format='document'"));
    assert_exits(0, "mkdir out && echo mine >out/foreign");
    run_rows(0, "a,1\n");
    assert_contains(run_rows(3, "a,2\nforeign,3\n").err, "2 rows were rejected");
    assert_string_equal(outputs(), "a=1/1/2/2/ foreign=mine/ ");
}

static void files_belong_to_one_target_of_one_mapping(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS NAMED("t", ""));
    run_rows(0, "a,1\n");
    write_file("in.csv", "f,v\na,2\n");
    assert_exits(3, "cp m.xml copy.xml && mapwright run copy.xml");
    assert_exits(3, "mkdir east && cp m.xml in.csv east && mapwright run east/m.xml --out-dir out");
    assert_exits(0, "mkdir moved && cp -r m.xml in.csv out moved && mapwright run moved/m.xml");
    save_mapping("m.xml", PAIRS NAMED("u", "") "<target name='t' file='t.csv'><input from='in'/></target>");
    assert_contains(run_rows(3, "a,2\n").err, "from the target t");
    assert_string_equal(outputs(), "a=v/1/ ");
}

static void documents_of_an_earlier_run_go(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS NUMBERED);
    run_rows(0, ",a\n,b\n,c\n,d\n");
    assert_exits(0, "rm out/o_2.xml && printf mine >out/o_2024.xml");
    assert_contains(run_rows(0, ",e\n").err, "removed 2 documents");
    assert_string_equal(outputs(), "o.xml=e o_2024.xml=mine ");
    run_rows(0, "");
    assert_string_equal(outputs(), "o_2024.xml=mine ");
}

static void a_numbered_file_that_is_not_ours_fails_the_run(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS NUMBERED);
    run_rows(0, ",a\n,b\n");
    assert_exits(0, "echo edited >>out/o_1.xml && echo mine >out/o_2.xml");
    write_file("in.csv", "f,v\n,c\n");
    assert_refused(1, "o_1.xml, o_2.xml", "mapwright run m.xml");
    write_file("in.csv", "f,v\n,c\n,d\n");
    assert_refused(1, "out/o_1.xml has been changed", "mapwright run m.xml");
}

static void a_list_of_format_1_opens(void **state)
{
    (void)state;
    save_mapping("m.xml", PAIRS NAMED("t", ""));
    assert_exits(0, "mkdir out && cp -r '%s'/. out", project_path("tests/fixtures/written-1"));
    run_rows(0, "a.csv,7\nb c.csv,8\ntaken.csv,9\n");
    assert_string_equal(shell("cat out/*").out, "v\n7\nv\n8\nv\n9\n");
    assert_exits(0, "echo nonsense >>$(ls out/.m.xml.*.written)");
    assert_refused(1, "damaged at line 5", "mapwright run m.xml");
    assert_exits(0, "sed -i 1s/1/2/ out/.m.xml.*.written");
    assert_refused(1, "newer release", "mapwright run m.xml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_renamed_target_keeps_its_files),
        folder_test(a_foreign_or_changed_file_rejects_its_rows),
        folder_test(data_cannot_name_the_runs_own_files),
        folder_test(the_same_bytes_harm_nothing),
        folder_test(appenders_share_their_own_files_only),
        folder_test(files_belong_to_one_target_of_one_mapping),
        folder_test(documents_of_an_earlier_run_go),
        folder_test(a_numbered_file_that_is_not_ours_fails_the_run),
        folder_test(a_list_of_format_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
