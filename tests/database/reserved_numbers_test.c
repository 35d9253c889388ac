/* A Sequence never repeats a number that a database has committed. */
#include "tests/support/database.h"

#define STOP_AT_BAD "IIF(label = 'bad', ABORT('stop'), TC_COMMIT_AFTER)"

static void write_numbering(const char *sequence, const char *condition)
{
    write_database_mapping(
        "", text_of("<parameter name='Last' type='integer'>0</parameter>" ITEM_FILE "<sequence name='ids' %s/>"
                    "<expression name='e'><input from='ids'/><input from='in'/>"
                    "<variable name='v'>SETMAXVARIABLE($$Last, id)</variable></expression>"
                    "<transaction-control name='c'><input from='e'/><condition>%s</condition></transaction-control>"
                    "<target name='t' connection='$$DB' table='item' create='true'><input from='c'/></target>"
                    "<target name='copy' file='out.csv'><input from='c'/></target>",
                    sequence, condition));
}

static void a_failure_after_commits_keeps_their_numbers_and_no_variable(void **state)
{
    (void)state;
    write_numbering("start='-1' increment='-10'", STOP_AT_BAD);
    write_items(3, 3);
    assert_contains(run_database_mapping(1), "shop.db (t) keeps part of this run: 2 of its transactions");
    assert_lacks(read_file("m.state"), "Last");
    write_items(2, 0);
    run_database_mapping(0);
    assert_rows("SELECT NEXTVAL FROM item", "-1;-11;-21;-31");
    assert_contains(read_file("m.state"), "sequence ids=-41\nvariable Last=2\n");
}

static void a_failure_that_committed_nothing_leaves_the_state(void **state)
{
    (void)state;
    const char *saved = "mapwright state 1\r\nsequence ids=5\r\nend\r\n";
    sqlite_sql("CREATE TABLE kind (id INTEGER PRIMARY KEY);"
               "CREATE TABLE item (NEXTVAL, id REFERENCES kind DEFERRABLE INITIALLY DEFERRED, label)");
    write_numbering("", "TC_COMMIT_AFTER");
    write_items(2, 0);
    assert_lacks(run_database_mapping(1), "committed");
    assert_false(file_exists("m.state"));
    write_file("m.state", saved);
    run_database_mapping(1);
    assert_string_equal(read_file("m.state"), saved);
}

static void a_failed_reset_goes_back_over_no_number(void **state)
{
    (void)state;
    write_numbering("", STOP_AT_BAD);
    write_items(3, 3);
    write_file("m.state", "mapwright state 1\nsequence ids=50\nvariable Last=9\nend\n");
    assert_exits(1, "mapwright run m.xml --reset");
    assert_contains(read_file("m.state"), "sequence ids=50\nvariable Last=9\n");
    write_file("m.state", "mapwright state 1\nsequence ids=2\nend\n");
    assert_exits(1, "mapwright run m.xml --reset");
    assert_contains(read_file("m.state"), "sequence ids=3\n");
}

static void a_sequence_that_resets_reserves_nothing(void **state)
{
    (void)state;
    write_numbering("reset='true'", STOP_AT_BAD);
    write_items(3, 3);
    run_database_mapping(1);
    assert_false(file_exists("m.state"));
}

static void a_normalizers_keys_are_reserved_too(void **state)
{
    (void)state;
    write_database_mapping("", ITEM_FILE
                           "<normalizer name='n' key='k'><input from='in'/></normalizer>"
                           "<transaction-control name='c'><input from='n'/><condition>" STOP_AT_BAD
                           "</condition></transaction-control>"
                           "<target name='t' connection='$$DB' table='item' create='true'><input from='c'/></target>");
    write_items(3, 3);
    run_database_mapping(1);
    run_database_mapping(1);
    assert_rows("SELECT k FROM item", "1;2;3;4");
}

/* Strikes at each call that changes a file in turn, and lets a whole run follow. */
static void sweep(const char *fault, const char *sequence, const char *condition)
{
    write_numbering(sequence, condition);
    write_items(3, 0);
    int call = 1;
    for (;; call++) {
        assert_exits(0, "rm -f shop.db m.state && mapwright run m.xml");
        outcome struck = shell("FAULT='%s %d' \"$MAPWRIGHT-faulty\" run m.xml", fault, call);
        if (!strstr(struck.err, "struck"))
            break;
        bool has_committed = strcmp(sqlite_sql("SELECT count(*) FROM item"), "3") != 0;
        const char *next = run_database_mapping(0);
        assert_rows("SELECT count(*) - count(DISTINCT NEXTVAL) FROM item", "0");
        assert_lacks(struck.err, "again");
        assert_string_equal(shell("ls -A | grep '^[.]'").out, "");
        if (has_committed && struck.status == 1)
            assert_contains(struck.err, "the SQLite database shop.db (t)");
        if (has_committed)
            assert_lacks(next, "as they were before it");
    }
    assert_true(call > 10);
}

static void no_kill_or_fault_repeats_a_number(void **state)
{
    (void)state;
    sweep("kill", "", "TC_CONTINUE_TRANSACTION");
    sweep("kill", "", "TC_COMMIT_AFTER");
    sweep("fail", "increment='-1'", "TC_COMMIT_AFTER");
}

static void a_kill_does_not_use_up_a_short_range(void **state)
{
    (void)state;
    sweep("kill", "end='9' cycle='true'", "TC_COMMIT_AFTER");
}

static void a_commit_for_each_row_seldom_writes_the_state(void **state)
{
    (void)state;
    write_numbering("", "TC_COMMIT_AFTER");
    write_items(200, 0);
    assert_lacks(assert_exits(0, "FAULT='fail 100' \"$MAPWRIGHT-faulty\" run m.xml").err, "struck");
    assert_contains(read_file("m.state"), "sequence ids=201\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_failure_after_commits_keeps_their_numbers_and_no_variable),
        folder_test(a_failure_that_committed_nothing_leaves_the_state),
        folder_test(a_failed_reset_goes_back_over_no_number),
        folder_test(a_sequence_that_resets_reserves_nothing),
        folder_test(a_normalizers_keys_are_reserved_too),
        folder_test(no_kill_or_fault_repeats_a_number),
        folder_test(a_kill_does_not_use_up_a_short_range),
        folder_test(a_commit_for_each_row_seldom_writes_the_state),
    };
    database = (test_database){"sqlite:shop.db", sqlite_sql};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
