/* A source that changes during the run fails it, and so does a closed standard stream. */
#include "tests/support/file_safety.h"

#define SLOWLY "<target name='slow' file='-'><input from='in'/></target>" TO("file='t.csv'")
#define ROWS "seq 1000000 1400000"

/* The run waits for its standard output to be read, so `change` comes while it is in the middle of its first file. */
static outcome run_during(const char *arguments, const char *change)
{
    assert_exits(0, "rm -f t.csv");
    return shell("{ mapwright run m.xml --threads 1 %s; echo $? >status; } | { head -c 9000; %s; cat; } >/dev/null; "
                 "exit $(cat status)",
                 arguments, change);
}

static void assert_fails_during(const char *arguments, const char *change, const char *cause)
{
    assert_contains(assert_exits_at(1, run_during(arguments, change), __FILE__, __LINE__).err, cause);
    assert_false(file_exists("t.csv"));
}

static void every_format_notices(void **state)
{
    (void)state;
    static const char *const sources[][3] = {
        {NUMBERS("file='in' header='false'"), ROWS " >in", ""},
        {NUMBERS("file='-' header='false'"), ROWS " >in", "<in"},
        {NUMBERS("file='in' header='false'"), ROWS " | gzip >in", ""},
        {NUMBERS("file='in' format='json-lines'"), ROWS " | sed 's/.*/{\"n\":&}/' >in", ""},
        {"<source name='in' file='in' format='fixed-width'><port name='n' width='7'/></source>", ROWS " >in", ""},
        {NUMBERS("file='in' format='xml' row-path='/a/r'"),
         "{ echo '<a>'; " ROWS " | sed 's,.*,<r><n>&</n></r>,'; echo '</a>'; } >in", ""},
    };
    static const char *const changes[][2] = {
        {"truncate -s 400000 in", "was cut short"},
        {"printf 7 | dd of=in bs=1 seek=400000 conv=notrunc status=none", "was rewritten"},
        {"echo 5 >>in", "grew"}};
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        for (size_t change = 0; change < sizeof changes / sizeof *changes; change++) {
            save_mapping("m.xml", text_of("%s" SLOWLY, sources[i][0]));
            assert_exits(0, "%s", sources[i][1]);
            assert_fails_during(sources[i][2], changes[change][0], changes[change][1]);
        }
}

static void so_do_files_that_are_not_open(void **state)
{
    (void)state;
    static const char *const changes[][2] = {
        {"echo 6 >2.in", "2.in:1: the file was rewritten"},
        {": >2.in", "2.in:1: the file was cut short"},
        {"echo 6 >new; mv new 2.in", "was replaced"},
        {"cp -p 2.in was; echo 6 >2.in; touch -r was 2.in", "was rewritten"},
        {"echo 6 >0.in", "0.in, which the source in reads, was rewritten"},
        {"echo 1.in >list", "list, which the source in reads, was cut"},
    };
    save_mapping("m.xml", NUMBERS("file='list' list='true' header='false'") SLOWLY);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        assert_exits(0, "echo 5 | tee 0.in >2.in; " ROWS " >1.in; echo '[012].in' >list");
        assert_fails_during("", changes[i][0], changes[i][1]);
    }
}

static void an_open_file_may_be_renamed_over(void **state)
{
    (void)state;
    save_mapping("m.xml", NUMBERS("file='in' header='false'") SLOWLY);
    assert_exits(0, ROWS " >in");
    assert_exits_at(0, run_during("", "chmod 600 in; echo 5 >new; mv new in"), __FILE__, __LINE__);
    assert_exits(0, "{ echo n; " ROWS "; } | cmp - t.csv");
}

static void closed_streams_fail_the_command(void **state)
{
    (void)state;
    write_file("in.csv", "n\n1\n");
    save_mapping("m.xml", NUMBERS("file='in.csv'") SLOWLY);
    assert_refused(1, "standard output: it is closed", "mapwright run m.xml <&- >&-");
    assert_refused(1, "it is closed", "mapwright run m.xml --target slow=/dev/stdout >&-");
    assert_refused(1, "No space left", "mapwright run m.xml >/dev/full");
    assert_refused(1, "standard input: it is closed", "mapwright run m.xml --source in=- <&-");
    assert_refused(1, "it is closed", "mapwright run m.xml --target slow=u.csv --format json >&-");
    static const char *const commands[] = {"preview m.xml", "export m.xml --to duckdb", "eval 1+1", "--version",
                                           "test m.xml"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_refused(1, "it is closed", "mapwright %s >&-", commands[i]);
        assert_refused(1, "No space left", "mapwright %s >/dev/full", commands[i]);
    }
    assert_exits(0, "mapwright run m.xml --target slow=u.csv <&- >&- 2>&-");
    assert_string_equal(shell("cat t.csv u.csv").out, "n\n1\nn\n1\n");
    assert_exits(0, "{ echo n; " ROWS "; } >in.csv");
    assert_refused(0, "Broken pipe", "mapwright run m.xml | head -n 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(every_format_notices),
        folder_test(so_do_files_that_are_not_open),
        folder_test(an_open_file_may_be_renamed_over),
        folder_test(closed_streams_fail_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
