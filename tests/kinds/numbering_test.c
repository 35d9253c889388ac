/* The Sequence and the Normalizer. */
#include "tests/support/small_mapping.h"

static const char *numbered(const char *settings)
{
    write_file("s.csv", "t\na\nb\nc\n");
    return text_of(SOURCE(PORT("t", "string")) "<sequence name='q' %s/>"
                                               "<target name='o' file='o.csv'>" FROM("q") FROM("s") "</target>",
                   settings);
}

static void a_sequence_continues_unless_it_resets(void **state)
{
    (void)state;
    must_run(numbered("increment='-5'"), 0);
    must_run(numbered("increment='-5'"), 0);
    assert_file("o.csv", "NEXTVAL,t\n-14,a\n-19,b\n-24,c\n");
    must_run(numbered("reset='true'"), 0);
    assert_file("o.csv", "NEXTVAL,t\n1,a\n2,b\n3,c\n");
}

static void a_sequence_cycles_or_fails_at_its_end(void **state)
{
    (void)state;
    assert_contains(try_run(numbered("end='2'"), 0).said, "end value");
    assert_contains(try_run(numbered("start='9223372036854775806'"), 0).said, "end value");
    assert_false(file_exists("o.csv"));
    must_run(numbered("end='2' cycle='true'"), 0);
    assert_file("o.csv", "NEXTVAL,t\n1,a\n2,b\n1,c\n");
}

static void state_that_is_edited_during_a_run_fails_it(void **state)
{
    (void)state;
    must_run(numbered(""), 0);
    /* The pipe opens once the run has read the state, and holds it until that is edited. */
    outcome slow = shell("mkfifo pipe; (sed -i s/=4/=9/ m.state && cat s.csv) >pipe & "
                         "mapwright run m.xml --source s=pipe --target o=slow.csv");
    assert_int_equal(slow.status, 1);
    assert_contains(slow.err, "something else changed");
    assert_false(file_exists("slow.csv"));
    assert_contains(read_file("m.state"), "=9\n");
}

static void a_normalizer_gives_a_row_for_each_occurrence(void **state)
{
    (void)state;
    const char *nodes = SOURCE(PORT("k", "string") PORT("a", "integer") PORT("b", "decimal") PORT(
        "x",
        "string")) "<normalizer name='n' key='gk'>" FROM("s") "<repeat name='v' ports='a b' index='i'/>"
                                                              "<repeat name='w' ports='x' index='j'/></normalizer>" TO(
                                                                  "o", "n");
    write_file("s.csv", "k,a,b,x\np,1,2.5,u\nq,,3,\n");
    must_run(nodes, 0);
    assert_file("o.csv", "k,v,i,w,j,gk\np,1,1,u,1,1\np,2.5,2,,0,1\nq,,1,,1,2\nq,3,2,,0,2\n");
    must_run(nodes, 0);
    assert_contains(read_file("o.csv"), "p,1,1,u,1,3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_sequence_continues_unless_it_resets),
        folder_test(a_sequence_cycles_or_fails_at_its_end),
        folder_test(state_that_is_edited_during_a_run_fails_it),
        folder_test(a_normalizer_gives_a_row_for_each_occurrence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
