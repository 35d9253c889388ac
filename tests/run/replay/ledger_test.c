/* What the ledger lets through, and what it keeps. */
#include "tests/run/replay/support.h"

static void the_same_row_of_runs_with_other_parameters_is_another_row(void **state)
{
    (void)state;
    write_mapping("<parameter name='R'>a</parameter>" NUMBERS "<target name='t' file='$$R.csv'>" FROM("s") "</target>");
    write_file("s.csv", "id,v\n1,x\n");
    assert_exits(0, "for r in a b; do mapwright run m.xml -p R=$r --rejects $r.bad; sed -i s/1,x/1,1/ $r.bad; done");
    assert_refused("mapwright run m.xml -p R=a --replay a.bad", "last run did not reject");
    assert_exits(0, "mapwright run m.xml -p R=a --replay a.bad --replay-anyway");
    assert_exits(0, "mapwright run m.xml -p R=b --replay b.bad");
    assert_string_equal(shell("cat a.csv b.csv").out, "id,v\n1,1\nid,v\n1,1\n");
}

static void a_try_in_another_folder_does_not_use_the_rows_up(void **state)
{
    (void)state;
    run_rejecting(NUMBERS TO("o", "s"), "id,v\n1,x\n");
    assert_refused(REPLAY " --out-dir try", "the run had no --out-dir");
    assert_refused("cp m.xml n.xml; mapwright run n.xml --replay m.rejects.csv", "renamed or copied");
}

static void only_its_owner_reads_it_and_a_clean_run_leaves_none(void **state)
{
    (void)state;
    run_rejecting(NUMBERS "<target name='t' " TABLE " create='true'>" FROM("s") "</target>", "id,v\n1,x\n");
    assert_string_equal(shell("stat -c %%a .m.xml.ledger").out, "600\n");
    assert_exits(3, "mapwright run m.xml");
    assert_false(file_exists(".m.xml.ledger.doubt"));
    assert_string_equal(assert_exits(0, "echo id,v >s.csv; mapwright run m.xml && ls -A | grep -c ledger; true").out,
                        "0\n");
}

static void a_run_that_is_killed_after_a_commit_leaves_a_doubt(void **state)
{
    (void)state;
    sql("CREATE TABLE t (id, v)");
    run_rejecting("<parameter name='N' type='integer'>1</parameter>" NUMBERS "<transaction-control name='c'>" FROM("s")
                      CONDITION("TC_COMMIT_AFTER") "</transaction-control><target name='t' " TABLE ">" FROM(
                          "c") "<post-sql>WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i != "
                               "$$N) SELECT count(*) FROM n</post-sql></target>",
                  "id,v\n1,x\n");
    write_file("s.csv", "id,v\n1,1\n2,2\n");
    shell("mapwright run m.xml -p N=0 & for i in $(seq 1000); do [ -e .m.xml.ledger.doubt ] && break; sleep .01; done; "
          "kill -9 $!; wait");
    assert_contains(assert_exits(1, REPLAY).err, "did not finish");
}

static void the_keys_of_the_first_format_hold_a_row_back(void **state)
{
    (void)state;
    sql("CREATE TABLE t (id, v); INSERT INTO t VALUES (1, 2)");
    run_rejecting(NUMBERS "<target name='t' " TABLE
                          " treat-rows-as='update'>" FROM("s") "<port name='id' key='true'/><port name='v'/></target>",
                  "id,v\n1,x\n");
    assert_exits(0, "sed -i /^mapping=/d .m.xml.ledger; grep key= %s >>.m.xml.ledger",
                 project_path("tests/fixtures/ledger-1-keys.txt"));
    mend("1,x", "1,1");
    assert_contains(assert_exits(3, REPLAY).err, "a later row with this key, of line 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_same_row_of_runs_with_other_parameters_is_another_row),
        folder_test(a_try_in_another_folder_does_not_use_the_rows_up),
        folder_test(only_its_owner_reads_it_and_a_clean_run_leaves_none),
        folder_test(a_run_that_is_killed_after_a_commit_leaves_a_doubt),
        folder_test(the_keys_of_the_first_format_hold_a_row_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
