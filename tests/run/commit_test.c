/* Staging and publishing files, through the engine's interface. fault_test.c covers failures in real runs. */
#include "engine/run/commit/commit.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static mw_error error;

#define assert_ok(call) assert_string_equal((call) == MW_OK ? "" : error.text, "")

static mw_commit *begin(void)
{
    mw_commit *commit;
    assert_ok(mw_commit_begin(&(mw_commit_options){.mapping = "m.xml"}, &commit, &error));
    return commit;
}

static mw_staged *put(mw_commit *commit, const char *path, mw_stage_mode mode, const char *text)
{
    mw_staged *staged;
    assert_ok(mw_commit_stage(commit, path, mode, "t", &staged, &error));
    assert_ok(mw_staged_write(staged, mw_str_of(text), &error));
    return staged;
}

static const char *refusal(mw_commit *commit, const char *path, mw_stage_mode mode)
{
    mw_staged *staged;
    assert_int_equal(mw_commit_stage(commit, path, mode, "u", &staged, &error), MW_FAILED);
    return error.text;
}

static void finish(mw_commit *commit)
{
    assert_ok(mw_commit_prepare(commit, &error));
    assert_ok(mw_commit_publish(commit, &error));
    mw_commit_end(commit);
}

static const char *listing(void)
{
    return shell("find . -mindepth 1 -printf '%%P\\n' | LC_ALL=C sort | tr '\\n' ' '").out;
}

static void files_change_only_when_published(void **state)
{
    (void)state;
    write_file("old.csv", "old");
    write_file("gone.csv", "old");
    for (int publishes = 0; publishes < 2; publishes++) {
        mw_commit *commit = begin();
        put(commit, "old.csv", MW_REPLACE, "new");
        put(commit, "a/b/../c/new.csv", MW_REPLACE, "new");
        mw_staged_discard(put(commit, "unwanted/x.csv", MW_REPLACE, "new"));
        assert_ok(mw_commit_remove(commit, "gone.csv", &error));
        assert_ok(mw_commit_remove(commit, "never/was.csv", &error));
        assert_ok(mw_commit_prepare(commit, &error));
        assert_string_equal(read_file("old.csv"), "old");
        if (publishes)
            assert_ok(mw_commit_publish(commit, &error));
        mw_commit_end(commit);
        assert_string_equal(listing(), publishes ? "a a/c a/c/new.csv old.csv " : "gone.csv old.csv ");
        assert_string_equal(read_file("old.csv"), publishes ? "new" : "old");
    }
}

static void links_and_permissions_stay(void **state)
{
    (void)state;
    assert_exits(0,
                 "mkdir d && echo old >d/real && chmod 640 d/real && ln -s real d/1 && ln -s d/1 2 && ln -s d/later 3 "
                 "&& ln -s loop loop");
    mw_commit *commit = begin();
    put(commit, "2", MW_REPLACE, "a");
    put(commit, "3", MW_REPLACE, "b");
    assert_contains(refusal(commit, "loop", MW_REPLACE), "circle");
    assert_contains(refusal(commit, "d", MW_REPLACE), "is a folder");
    assert_contains(refusal(commit, "d/real/x", MW_REPLACE), "Not a directory");
    finish(commit);
    assert_string_equal(assert_exits(0, "test -L 2 -a -L 3 && stat -c %%a d/real && cat d/real d/later").out,
                        "640\nab");
}

static void a_source_is_never_written_or_removed(void **state)
{
    (void)state;
    assert_exits(0, "echo rows >in.csv && ln in.csv hard && ln -s in.csv soft && ln -s . here && touch m.xml");
    mw_commit *commit = begin();
    mw_commit_protect(commit, &(mw_read){.path = "soft", .role = "which the source emp reads"});
    static const char *const ways[] = {"in.csv", "./in.csv", "hard", "soft", "here/in.csv", "new/../in.csv"};
    for (size_t i = 0; i < MW_COUNT(ways); i++)
        assert_contains(refusal(commit, ways[i], i % 2 ? MW_APPEND : MW_REPLACE), "which the source emp reads");
    assert_contains(refusal(commit, "m.xml", MW_REPLACE), "the mapping itself");
    assert_int_equal(mw_commit_remove(commit, "in.csv", &error), MW_FAILED);
    finish(commit);
    assert_string_equal(listing(), "hard here in.csv m.xml soft ");
}

static void appenders_follow_each_other(void **state)
{
    (void)state;
    for (int run = 0; run < 2; run++) {
        mw_commit *commit = begin();
        mw_staged *first = put(commit, "log", MW_APPEND, "a"), *second = put(commit, "./log", MW_APPEND, "c");
        assert_int_equal(mw_staged_has_earlier_bytes(first), run);
        assert_true(mw_staged_has_earlier_bytes(second));
        assert_ok(mw_staged_close(first, &error));
        assert_ok(mw_staged_write(first, mw_str_of("b"), &error));
        assert_contains(refusal(commit, "log", MW_REPLACE), "t and u both write log");
        finish(commit);
    }
    assert_string_equal(read_file("log"), "abcabc");
    assert_string_equal(listing(), "log ");
}

static void rows_that_another_program_appends_are_not_lost(void **state)
{
    (void)state;
    write_file("log", "a");
    write_file("other", "old");
    mw_commit *commit = begin();
    put(commit, "other", MW_REPLACE, "new");
    put(commit, "log", MW_APPEND, "c");
    assert_exits(0, "printf b >>log");
    assert_int_equal(mw_commit_prepare(commit, &error), MW_FAILED);
    assert_contains(error.text, "log changed while");
    mw_commit_end(commit);
    assert_string_equal(shell("cat log other").out, "abold");
}

static void pipes_and_descriptors_are_written_through(void **state)
{
    (void)state;
    char got[8] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_file("log", "a");
    int reader = open("pipe", O_RDONLY | O_NONBLOCK), log = open("log", O_WRONLY | O_APPEND);
    mw_commit *commit = begin();
    mw_staged *first = put(commit, "pipe", MW_APPEND, "1");
    put(commit, "pipe", MW_APPEND, "3");
    assert_ok(mw_staged_write(first, mw_str_of("2"), &error));
    put(commit, text_of("/dev/fd/%d", log), MW_REPLACE, "b");
    put(commit, "/dev/null", MW_REPLACE, "x");
    put(commit, "/dev/null", MW_REPLACE, "y");
    finish(commit);
    assert_int_equal(read(reader, got, sizeof got - 1), 3);
    assert_string_equal(got, "123");
    assert_string_equal(assert_exits(0, "test -p pipe && cat log").out, "ab");
    close(reader);
    close(log);
}

static void thousands_of_files_are_fine(void **state)
{
    (void)state;
    mw_commit *commit = begin();
    for (int i = 0; i < 3000; i++)
        assert_ok(mw_staged_close(put(commit, text_of("out/%d.xml", i), MW_REPLACE, "x"), &error));
    finish(commit);
    assert_string_equal(shell("ls -A out | wc -l; cat out/* | wc -c").out, "3000\n3000\n");
}

static void say_waiting(void *flag)
{
    *(atomic_bool *)flag = true;
}

static void a_second_run_waits_and_can_be_cancelled(void **state)
{
    (void)state;
    for (int has_file = 0; has_file < 2; has_file++) {
        if (has_file)
            write_file("m.xml", "");
        mw_commit *first = begin(), *second;
        atomic_bool is_waiting = false;
        mw_commit_options options = {
            .mapping = "./m.xml", .waiting = say_waiting, .context = &is_waiting, .cancel = &is_waiting};
        assert_int_equal(mw_commit_begin(&options, &second, &error), MW_CANCELLED);
        /* The designer saves by replacing the file. */
        assert_exits(0, "touch new && mv new m.xml");
        is_waiting = false;
        assert_int_equal(mw_commit_begin(&options, &second, &error), MW_CANCELLED);
        mw_commit_end(first);
        assert_string_equal(listing(), "m.xml ");
    }
}

static void lay_out_killed_run(void)
{
    assert_exits(
        0,
        "cp '%s' .m.xml.journal && mkdir out made && h=.mapwright-0123456789abcdef && "
        "for f in out/swapped.csv made/created.csv out/$h-3.new; do echo new >$f; touch -d @1700000000 $f; done && "
        "for f in out/$h-0.old $h-2.old out/waiting.csv out/$h-3.old; do echo old >$f; done",
        project_path("tests/fixtures/journal-1.txt"));
}

static void a_journal_of_format_1_is_undone(void **state)
{
    (void)state;
    lay_out_killed_run();
    assert_exits(0, "printf don >>.m.xml.journal");
    mw_commit *commit = begin();
    assert_contains(mw_commit_recovery(commit), "as they were before");
    mw_commit_end(commit);
    assert_string_equal(listing(), "m.rejects.csv out out/swapped.csv out/waiting.csv ");
    assert_string_equal(shell("cat m.rejects.csv out/*").out, "old\nold\nold\n");
}

static void a_journal_of_format_2_names_the_databases_that_may_have_committed(void **state)
{
    (void)state;
    lay_out_killed_run();
    write_file(".m.xml.journal", read_file(project_path("tests/fixtures/journal-2.txt")));
    mw_commit *commit = begin();
    assert_contains(mw_commit_recovery(commit), "the SQLite database shop.db may have committed");
    mw_commit_end(commit);
    assert_string_equal(shell("cat m.rejects.csv out/*").out, "old\nold\nold\n");
}

static void undoing_spares_a_file_that_was_changed_since(void **state)
{
    (void)state;
    lay_out_killed_run();
    write_file("out/swapped.csv", "mended\n");
    mw_commit_end(begin());
    assert_string_equal(read_file("out/swapped.csv"), "mended\n");
}

static void a_newer_or_damaged_journal_stops_the_run(void **state)
{
    (void)state;
    static const char *const journals[][2] = {{"mapwright journal 3\n", "newer"}, {"something\n", "damaged"}};
    for (size_t i = 0; i < MW_COUNT(journals); i++) {
        mw_commit *commit;
        write_file(".m.xml.journal", journals[i][0]);
        assert_int_equal(mw_commit_begin(&(mw_commit_options){.mapping = "m.xml"}, &commit, &error), MW_FAILED);
        assert_contains(error.text, journals[i][1]);
        assert_string_equal(read_file(".m.xml.journal"), journals[i][0]);
    }
}

/* Root may write anywhere, so the child gives that up. Its status says whether the run recovered and succeeded. */
static int run_unprivileged(const char *target, bool is_killed)
{
    pid_t child = fork();
    if (child == 0) {
        mw_commit *commit;
        mw_staged *staged;
        if ((geteuid() == 0 && setuid(NOBODY) != 0) ||
            mw_commit_begin(&(mw_commit_options){.mapping = "fixed/m.xml"}, &commit, &error) != MW_OK)
            _exit(2);
        bool has_failed = mw_commit_stage(commit, target, MW_REPLACE, "t", &staged, &error) != MW_OK;
        if (is_killed)
            raise(SIGKILL);
        has_failed = has_failed || mw_commit_publish(commit, &error) != MW_OK;
        mw_commit_end(commit);
        _exit(has_failed);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void a_mapping_in_a_read_only_folder_runs_and_recovers(void **state)
{
    (void)state;
    assert_exits(0, "mkdir fixed && touch fixed/m.xml kept && chmod 444 kept && chmod 555 fixed && chmod 777 .");
    assert_int_equal(run_unprivileged("first/a.csv", true), -1);
    assert_contains(listing(), "first/.mapwright-");
    assert_int_equal(run_unprivileged("second/b.csv", false), 0);
    assert_int_equal(run_unprivileged("kept", false), 1);
    assert_string_equal(listing(), "fixed fixed/m.xml kept second second/b.csv ");
    assert_int_equal(chmod("fixed", 0755), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(files_change_only_when_published),
        folder_test(links_and_permissions_stay),
        folder_test(a_source_is_never_written_or_removed),
        folder_test(appenders_follow_each_other),
        folder_test(rows_that_another_program_appends_are_not_lost),
        folder_test(pipes_and_descriptors_are_written_through),
        folder_test(thousands_of_files_are_fine),
        folder_test(a_second_run_waits_and_can_be_cancelled),
        folder_test(a_journal_of_format_1_is_undone),
        folder_test(a_journal_of_format_2_names_the_databases_that_may_have_committed),
        folder_test(undoing_spares_a_file_that_was_changed_since),
        folder_test(a_newer_or_damaged_journal_stops_the_run),
        folder_test(a_mapping_in_a_read_only_folder_runs_and_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
