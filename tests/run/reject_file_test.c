/* Rejected rows may be the only copy, and may be private or hostile. */
#include "tests/support/file_safety.h"

static outcome run_rows(int status, const char *rows)
{
    save_mapping("m.xml", NUMBERS("file='in.csv' delimiter=','") TO("file='t.csv'"));
    write_file("in.csv", text_of("n\n%s", rows));
    return assert_exits(status, "umask 0; touch -c -d @1709211600 m.rejects.csv; TZ=UTC mapwright run m.xml");
}

/* Each reject file's name, permissions and last row. */
static const char *reject_files(void)
{
    return shell("for f in $(LC_ALL=C ls m.rejects*); do echo $f $(stat -c %%a $f) $(tail -n 1 $f | cut -d, -f4); done")
        .out;
}

static void earlier_rejects_are_moved_aside(void **state)
{
    (void)state;
    run_rows(3, "monday\n");
    assert_string_equal(reject_files(), "m.rejects.csv 600 monday\n");
    assert_exits(0, "chmod 666 m.rejects.csv");
    assert_contains(run_rows(3, "tuesday\n").err, "m.rejects.20240229-130000.csv");
    run_rows(0, "1\n");
    assert_string_equal(reject_files(),
                        "m.rejects.20240229-130000.csv 600 monday\nm.rejects.20240229-130000_2.csv 600 tuesday\n");
}

static void the_same_bytes_are_kept_once(void **state)
{
    (void)state;
    run_rows(3, "monday\n");
    assert_exits(0, "chmod 644 m.rejects.csv");
    run_rows(3, "monday\n");
    assert_string_equal(reject_files(), "m.rejects.csv 600 monday\n");
    for (int day = 0; day < 2; day++) {
        run_rows(3, "monday\n");
        run_rows(0, "1\n");
    }
    assert_string_equal(reject_files(), "m.rejects.20240229-130000.csv 600 monday\n");
}

static void no_cell_is_a_formula(void **state)
{
    (void)state;
    run_rows(3, "=1+1\n@SUM(A1),x\nx;=2+2\n-x\n");
    const char *rejects = read_file("m.rejects.csv");
    assert_contains(rejects, ",'=1+1,");
    assert_contains(rejects, ",\"'@SUM(A1),x\",");
    assert_contains(rejects, ",\"x;=2+2\",");
    assert_contains(rejects, ",-x,");
}

static void save_transactions(const char *condition)
{
    save_mapping(
        "m.xml",
        text_of(NUMBERS("file='-'") "<transaction-control name='tc'><input from='in'/><condition>%s</condition>"
                                    "</transaction-control><target name='t' connection='sqlite:s.db' table='o' "
                                    "create='true'><input from='tc'/></target>",
                condition));
    write_file("m.rejects.csv", REJECTS_HEADING "in,2,why,earlier\n");
    assert_exits(0, "chmod 644 m.rejects.csv && touch -d @1709211600 m.rejects.csv");
}

static void rejects_of_committed_transactions_outlive_a_failure(void **state)
{
    (void)state;
    save_transactions("IIF(n = 9, ABORT('stop'), TC_CONTINUE_TRANSACTION)");
    assert_exits(1, "printf 'n\\nlost\\n1\\n9\\n' | mapwright run m.xml");
    assert_string_equal(reject_files(), "m.rejects.csv 644 earlier\n");
    save_transactions("IIF(n = 9, ABORT('stop'), TC_COMMIT_AFTER)");
    assert_contains(assert_exits(1, "printf 'n\\nkept\\n1\\n2\\n9\\n' | TZ=UTC mapwright run m.xml").err,
                    "m.rejects.csv");
    assert_string_equal(reject_files(), "m.rejects.20240229-130000.csv 600 earlier\nm.rejects.csv 600 kept\n");
    assert_string_equal(shell("ls -A | grep '^[.]'").out, "");
}

static void and_a_kill(void **state)
{
    (void)state;
    save_transactions("TC_COMMIT_AFTER");
    assert_exits(0, "mkfifo rows; mapwright run m.xml <rows & exec 3>rows; printf 'n\\nkept\\n1\\n2\\n' >&3; "
                    "for i in $(seq 3000); do grep -qs secured .m.xml.journal && break; seq 100 >&3; sleep 0.01; done; "
                    "kill -9 $!; wait");
    assert_contains(assert_exits(1, "TZ=UTC mapwright run m.xml --source in=missing.csv").err, "kept as m.rejects.csv");
    assert_string_equal(reject_files(), "m.rejects.20240229-130000.csv 600 earlier\nm.rejects.csv 600 kept\n");
}

static void a_journal_of_format_2_loses_no_rejects(void **state)
{
    (void)state;
    save_mapping("m.xml", NUMBERS("file='missing.csv'") TO("file='t.csv'"));
    assert_exits(0,
                 "cp '%s' .m.xml.journal && echo moved >a.rejects.20231114-221320.csv && echo secured "
                 ">.mapwright-0123456789abcdef-1.new",
                 project_path("tests/fixtures/journal-2-rejects.txt"));
    assert_exits(1, "mapwright run m.xml");
    assert_string_equal(shell("LC_ALL=C ls -A; cat *.csv").out,
                        "a.rejects.csv\nb.rejects.csv\nm.xml\nmoved\nsecured\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(earlier_rejects_are_moved_aside),
        folder_test(the_same_bytes_are_kept_once),
        folder_test(no_cell_is_a_formula),
        folder_test(rejects_of_committed_transactions_outlive_a_failure),
        folder_test(and_a_kill),
        folder_test(a_journal_of_format_2_loses_no_rejects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
