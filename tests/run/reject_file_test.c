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
    return shell(
               "for f in $(LC_ALL=C ls m.rejects*); do echo $f $(stat -c %%a $f) $(tail -n 1 $f | sed 's/.*,//'); done")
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
    assert_contains(rejects, ",'=1+1\n");
    assert_contains(rejects, ",\"'@SUM(A1),x\"\n");
    assert_contains(rejects, ",\"x;=2+2\"\n");
    assert_contains(rejects, ",-x\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(earlier_rejects_are_moved_aside),
        folder_test(the_same_bytes_are_kept_once),
        folder_test(no_cell_is_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
