/* The Router, the Filter and the map. */
#include "tests/support/small_mapping.h"

#define NUMBERS SOURCE(PORT("n", "integer"))
#define GROUPS GROUP("big", "n > 1") GROUP("huge", "n > 2")
#define TARGETS TO("big", "r.big") TO("huge", "r.huge") TO("rest", "r.DEFAULT")

static void a_row_goes_to_all_its_groups_or_the_first(void **state)
{
    (void)state;
    write_file("s.csv", "n\n1\n2\n3\n\"\"\n");
    must_run(NUMBERS "<router name='r'>" FROM("s") GROUPS "</router>" TARGETS, 0);
    assert_file("big.csv", "n\n2\n3\n");
    assert_file("huge.csv", "n\n3\n");
    assert_file("rest.csv", "n\n1\n\"\"\n");
    must_run(NUMBERS "<router name='r' match='first'>" FROM("s") GROUPS "</router>" TARGETS, 0);
    assert_file("huge.csv", "n\n");
}

static void rows_of_only_an_unconnected_group_are_counted(void **state)
{
    (void)state;
    write_file("s.csv", "n\n1\n2\n2\n3\n");
    real_run run = must_run(
        NUMBERS "<router name='r'>" FROM("s") GROUPS "</router>" TO("huge", "r.huge") TO("rest", "r.DEFAULT"), 0);
    assert_contains(run.said, "2 dropped");
    assert_file("rest.csv", "n\n1\n");
}

static void a_failing_condition_rejects_the_row_from_every_group(void **state)
{
    (void)state;
    write_file("s.csv", "n\n0\n2\n");
    real_run run = must_run(NUMBERS "<router name='r'>" FROM("s") GROUP("all", "TRUE")
                                GROUP("some", "4 / n > 1") "</router>" TO("all", "r.all") TO("copy", "s"),
                            0);
    assert_int_equal(run.rejected, 1);
    assert_file("all.csv", "n\n2\n");
    assert_file("copy.csv", "n\n2\n");
    assert_contains(read_file("m.rejects.csv"), "transformation,source line,reason,row,port,code,values,replay\nr,2,");
}

static void an_error_below_a_group_affects_only_that_copy(void **state)
{
    (void)state;
    write_file("s.csv", "n\n0\n2\n");
    must_run(NUMBERS "<map name='m'>" FROM("s") "<group name='plain'/><group name='half'>" OUTPUT(
                 "n", "4 / n") "</group></map>" TO("plain", "m.plain") TO("half", "m.half"),
             0);
    assert_file("plain.csv", "n\n0\n2\n");
    assert_file("half.csv", "n\n2\n");
}

static void a_rejects_condition_sees_only_the_rows_left(void **state)
{
    (void)state;
    write_file("s.csv", "n\n0\n2\n8\n");
    real_run run =
        must_run(NUMBERS "<map name='m'>" FROM("s") "<group name='left' rejects='true'>" CONDITION(
                     "4 / n > 1") "</group>" GROUP("zero", "n = 0") "</map>" TO("left", "m.left") TO("zero", "m.zero"),
                 0);
    assert_int_equal(run.rejected, 0);
    assert_file("left.csv", "n\n2\n");
    assert_contains(run.said, "1 dropped");
}

static void a_dynamic_port_follows_its_rules(void **state)
{
    (void)state;
    write_file("s.csv", "pay_a,pay_b,pay_old,repay\n1,1,0,0\n1,0,1,1\n");
    must_run(
        "<source name='s' file='s.csv' dynamic='true'/><filter name='f'>" FROM(
            "s") "<dynamic name='Pay' match='PAY_.*' except='.*old'/>" CONDITION("Pay > 0") "</filter>" TO("f", "f"),
        0);
    assert_file("f.csv", "pay_a,pay_b,pay_old,repay\n1,1,0,0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_row_goes_to_all_its_groups_or_the_first),
        folder_test(rows_of_only_an_unconnected_group_are_counted),
        folder_test(a_failing_condition_rejects_the_row_from_every_group),
        folder_test(an_error_below_a_group_affects_only_that_copy),
        folder_test(a_rejects_condition_sees_only_the_rows_left),
        folder_test(a_dynamic_port_follows_its_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
