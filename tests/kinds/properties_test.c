/* What properties of transformations and parameters do to the rows. */
#include "tests/support/properties.h"

#define ID SOURCE(PORT("id", "integer"))
#define NORMALIZED(attributes)                                                                                         \
    SOURCE(PORT("id", "integer") PORT("a", "integer") PORT("b", "integer"))                                            \
    "<normalizer name='n' " attributes ">" FROM("s") "<repeat name='x' ports='a b'/></normalizer>" TO("out", "n")
/* The rows show the value that the run started with. */
#define REMEMBERED(attributes)                                                                                         \
    "<parameter name='V' type='integer' " attributes ">5</parameter>" ID "<expression name='n'>" FROM("s")             \
        OUTPUT("first", "$$V") OUTPUT("set", "SETVARIABLE($$V, id)") "</expression>" TO("out", "n")
#define RUN_ONCE_BEFORE .before = "mapwright run m.xml", .after = "cut -d, -f2 out.csv"

static void numbering_and_repeating(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {ID "<sequence name='n' start='2' end='3' cycle='true' {{=>cycle-start='1'}}/>"
            "<target name='t' file='out.csv'>" FROM("s") FROM("n") "</target>",
         "id\n1\n2\n3\n4\n", .without = "id,NEXTVAL\n1,2\n2,3\n3,2\n4,3\n", .with = "id,NEXTVAL\n1,2\n2,3\n3,1\n4,2\n"},
        {NORMALIZED("key='k' {{=>key-start='70'}}"), "id,a,b\n1,2,3\n4,5,6\n",
         .without = "id,x,k\n1,2,1\n1,3,1\n4,5,2\n4,6,2\n", .with = "id,x,k\n1,2,70\n1,3,70\n4,5,71\n4,6,71\n"},
        {NORMALIZED("{{=>skip-nulls='true'}}"), "id,a,b\n1,,3\n4,,\n", .without = "id,x\n1,\n1,3\n4,\n4,\n",
         .with = "id,x\n1,3\n"},
    };
    assert_properties(cases);
}

static void what_a_run_saves_of_a_variable(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {REMEMBERED("{{=>aggregation='max'}}"), "id\n3\n", "first\n3\n", "first\n5\n", RUN_ONCE_BEFORE},
        {REMEMBERED("{{=>aggregation='min'}}"), "id\n8\n", "first\n8\n", "first\n5\n", RUN_ONCE_BEFORE},
        {REMEMBERED("aggregation='{{min=>max}}'"), "id\n8\n", "first\n5\n", "first\n8\n", RUN_ONCE_BEFORE},
    };
    assert_properties(cases);
}

static void a_mapplet_may_leave_a_port_unfed(void **state)
{
    (void)state;
    const char *mapplet = "<mapping format='1'><mapplet-input name='in'>" PORT(
        "id", "integer") "<port name='note' %s/>"
                         "</mapplet-input><mapplet-output name='out'>" FROM("in") "</mapplet-output></mapping>";
    const char *nodes = ID "<mapplet name='n' file='p.xml'>" FROM("s") "</mapplet>" TO("out", "n");
    write_file("s.csv", "id\n1\n");
    write_file("p.xml", text_of(mapplet, ""));
    real_run refused = try_run(nodes, 0);
    assert_false(refused.succeeded);
    assert_contains(refused.said, "note");
    write_file("p.xml", text_of(mapplet, "required='false'"));
    must_run(nodes, 0);
    assert_file("out.csv", "id,note\n1,\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbering_and_repeating),
        cmocka_unit_test(what_a_run_saves_of_a_variable),
        folder_test(a_mapplet_may_leave_a_port_unfed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
