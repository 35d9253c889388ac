/* The Update Strategy, Transaction Control, and files named by a port. */
#include "tests/support/database.h"

static void write_control(const char *condition, const char *rest)
{
    write_database_mapping("", text_of(ITEM_FILE "<transaction-control name='c'><input from='in'/>"
                                                 "<condition>%s</condition></transaction-control>%s",
                                       condition, rest));
}

static void a_flag_stays_in_its_branch(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'old'), (2, 'old')");
    write_items(3, 0);
    write_database_mapping("", text_of(ITEM_FILE
                                       "<update-strategy name='u' on-reject='drop'><input from='in'/><condition>"
                                       "DECODE(id, 1, DD_DELETE, 2, DD_REJECT, 17)</condition></update-strategy>%s"
                                       "<target name='all' connection='$$DB' table='log' create='true'>"
                                       "<input from='in'/></target>",
                                       item_target("u", "", "")));
    assert_contains(run_database_mapping(0), "1 dropped");
    assert_rows("SELECT * FROM item", "2,old;3,good");
    assert_rows("SELECT id FROM log", "1;2;3");
}

static void rolled_back_rows_reach_nothing_and_are_counted(void **state)
{
    (void)state;
    write_items(6, 0);
    write_control("DECODE(id, 2, TC_COMMIT_BEFORE, 4, TC_ROLLBACK_BEFORE, TC_CONTINUE_TRANSACTION)",
                  "<target name='t' file='out.csv'><input from='c'><port name='id'/></input></target>");
    assert_contains(run_database_mapping(0), "rolled back 2 rows, in 1 of 3 transactions");
    assert_string_equal(read_file("out.csv"), "id\n1\n4\n5\n6\n");
    write_control("id + 3", "<target name='t' file='out.csv'><input from='c'/></target>");
    assert_contains(run_database_mapping(1), "gave 5, which is none of the TC_ constants (line 3 of in)");
}

static void each_transaction_gets_its_file(void **state)
{
    (void)state;
    write_file("in.csv", "id,label\n1,a.csv\n2,ignored\n3,dropped\n4,../b.csv\n5,a.csv\n7,\n");
    write_control(
        "IIF(MOD(id, 2) = 1, TC_COMMIT_BEFORE)",
        "<filter name='f'><input from='c'/><condition>id != 3</condition></filter>"
        "<target name='t' file='out/unused.csv' file-name-port='label'><input from='f'/><port name='id'/></target>");
    assert_exits(0, "mapwright preview m.xml");
    assert_false(file_exists("out"));
    assert_contains(run_database_mapping(3), "label: the file name is empty");
    assert_string_equal(shell("LC_ALL=C ls out").out, "%2E.%2Fb.csv\na.csv\n");
    assert_string_equal(read_file("out/a.csv"), "id\n1\n2\n5\n");
    assert_string_equal(read_file("out/%2E.%2Fb.csv"), "id\n4\n");
}

static void many_files_take_few_descriptors(void **state)
{
    (void)state;
    write_items(200, 0);
    write_database_mapping("",
                           ITEM_FILE "<target name='t' file='out/x' file-name-port='id'><input from='in'/></target>");
    assert_contains(assert_exits(0, "ulimit -n 40; mapwright run m.xml").err, "wrote 200 files");
    assert_string_equal(read_file("out/177"), "id,label\n177,good\n");
}

static void a_named_file_never_replaces_a_source(void **state)
{
    (void)state;
    write_file("in.csv", "id,label\n1,other.csv\n2,in.csv\n");
    write_database_mapping("",
                           ITEM_FILE "<target name='t' file='x' file-name-port='label'><input from='in'/></target>");
    run_database_mapping(3);
    assert_string_equal(read_file("in.csv"), "id,label\n1,other.csv\n2,in.csv\n");
    assert_string_equal(read_file("other.csv"), "id,label\n1,other.csv\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_flag_stays_in_its_branch),           folder_test(rolled_back_rows_reach_nothing_and_are_counted),
        folder_test(each_transaction_gets_its_file),       folder_test(many_files_take_few_descriptors),
        folder_test(a_named_file_never_replaces_a_source),
    };
    database = (test_database){"sqlite:shop.db", sqlite_sql};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
