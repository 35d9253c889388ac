/* The Expression, and what is kept from row to row and from run to run. */
#include "tests/support/small_mapping.h"

#define EXPRESSION(source_ports, body) SOURCE(source_ports) "<expression name='e'>" body "</expression>" TO("e", "e")

static void a_text_variable_outlives_its_row(void **state)
{
    (void)state;
    write_file("s.csv", "t\nshort\na much longer one\nend\n");
    must_run(EXPRESSION(PORT("t", "string"),
                        FROM("s") "<variable name='before' type='string'>now</variable>"
                                  "<variable name='now' type='string'>UPPER(t)</variable>" OUTPUT("o", "before")),
             .block_size = 1, .threads = 3);
    assert_file("e.csv", "t,o\nshort,\"\"\na much longer one,SHORT\nend,A MUCH LONGER ONE\n");
}

static void variables_keep_their_steps_on_a_rejected_row(void **state)
{
    (void)state;
    write_file("s.csv", "n\n1\n0\n1\n");
    must_run(EXPRESSION(PORT("n", "integer"),
                        FROM("s") "<variable name='seen' type='integer'>seen + 1</variable>" OUTPUT("o", "seen / n")),
             0);
    assert_file("e.csv", "n,o\n1,1\n1,3\n");
}

static void defaults_replace_null_on_input_and_errors_on_output(void **state)
{
    (void)state;
    write_file("s.csv", "a,b\n,1\n4,0\n4,\n");
    must_run(EXPRESSION(PORT("a", "integer") PORT("b", "integer"),
                        "<input from='s' rest='true'><port name='a' default='9'/></input>"
                        "<output name='q' default='-1'>a / b</output>"),
             0);
    assert_file("e.csv", "a,b,q\n9,1,9\n4,0,-1\n4,,\n");
}

static void values_cut_by_a_link_are_counted(void **state)
{
    (void)state;
    write_file("s.csv", "t\nZürich\nUlm\n");
    real_run run = must_run(
        EXPRESSION(PORT("t", "string"), "<input from='s'><port name='t' precision='3' too-long='cut'/></input>"), 0);
    assert_file("e.csv", "t\nZür\nUlm\n");
    assert_contains(run.said, "e.t: 1 value cut");
}

static void a_mapping_variable_is_saved_only_by_a_successful_run(void **state)
{
    (void)state;
    const char *nodes = "<parameter name='Top' type='integer'>3</parameter>" EXPRESSION(
        PORT("n", "integer"),
        FROM("s") OUTPUT("start", "$$Top") OUTPUT("top", "IIF(n = 0, ABORT('zero'), SETMAXVARIABLE($$Top, n))"));
    write_file("s.csv", "n\n5\n");
    must_run(nodes, 0);
    write_file("s.csv", "n\n9\n0\n");
    assert_false(try_run(nodes, 0).succeeded);
    write_file("s.csv", "n\n7\n");
    must_run(nodes, .is_dry = true);
    must_run(nodes, 0);
    assert_file("e.csv", "n,start,top\n7,5,7\n");
    must_run(nodes, .resets = true);
    assert_file("e.csv", "n,start,top\n7,3,7\n");
}

static void a_computed_double_leaves_as_a_decimal_would(void **state)
{
    (void)state;
    write_file("s.csv", "n,d\n0.0749,0.30000000000000004\n");
    must_run(EXPRESSION(PORT("n", "decimal") PORT("d", "double"), FROM("s") OUTPUT("o", "n * 3")),
             .attributes = "arithmetic='double'");
    assert_file("e.csv", "n,d,o\n0.0749,0.30000000000000004,0.2247\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_text_variable_outlives_its_row),
        folder_test(variables_keep_their_steps_on_a_rejected_row),
        folder_test(defaults_replace_null_on_input_and_errors_on_output),
        folder_test(a_computed_double_leaves_as_a_decimal_would),
        folder_test(values_cut_by_a_link_are_counted),
        folder_test(a_mapping_variable_is_saved_only_by_a_successful_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
