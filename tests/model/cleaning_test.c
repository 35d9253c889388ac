/* Cleaning a column in place, and an Expression's outputs that stand in place. */
#include "engine/model/edit/ports/cleaning.h"
#include "tests/support/editing.h"

#define SOURCE                                                                                                         \
    "<source name='s' file='s.csv'><port name='a' column='A a'/><port name='b'/><port name='n' "                       \
    "type='integer'/></source>"
#define TARGET(name, from) "<target name='" name "' file='" name ".csv'><input from='" from "'/></target>"

static const mw_port *port_of(const editing *edit, const char *node, const char *name)
{
    return mw_ports_find(&mw_plan_node(edit->plan, node)->outputs.items[0]->ports, name);
}

/* Returns NODE.PORT of the expression. */
static const char *clean(editing *edit, const char *node, const char *name)
{
    const mw_element *output = mw_edit_clean_port(edit->copy, edit->plan, port_of(edit, node, name), &edit->error);
    assert_non_null(output);
    const char *place = text_of("%s.%s", mw_name(output->parent), mw_name(output));
    edit_next(edit);
    assert_string_equal(edit_errors(edit), "");
    return place;
}

/* Each heading, with * if an expression gives its value. */
static const char *columns(const editing *edit, const char *node)
{
    const char *text = "";
    MW_EACH (port, &mw_plan_node(edit->plan, node)->outputs.items[0]->ports) {
        const mw_port *origin = *port;
        while (origin->from)
            origin = origin->from;
        text = text_of("%s%s%s,", text, (*port)->column ?: (*port)->name, origin->expr ? "*" : "");
    }
    return text;
}

static void a_sources_column_is_cleaned_for_all_its_readers_in_one_expression(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE TARGET("t", "s") TARGET("u", "s"));
    assert_string_equal(clean(&edit, "s", "a"), "clean_s.a");
    assert_string_equal(columns(&edit, "t"), "A a*,b,n,");
    assert_string_equal(clean(&edit, "s", "n"), "clean_s.n");
    assert_string_equal(clean(&edit, "s", "a"), "clean_s.a");
    assert_string_equal(columns(&edit, "u"), "A a*,b,n*,");
    assert_contains(edit_next(&edit), "<input from='s'/><output name='a' in-place='true'>LTRIM(RTRIM(a))</output>"
                                      "<output name='n' in-place='true'>n</output></expression>");
    edit_end(&edit);
}

static void a_targets_column_is_cleaned_for_it_alone(void **state)
{
    (void)state;
    editing edit =
        edit_start(SOURCE "<expression name='e'><input from='s'/></expression>" TARGET("t", "e") TARGET("u", "e"));
    assert_string_equal(clean(&edit, "t", "b"), "clean_e.b");
    assert_string_equal(clean(&edit, "t", "b"), "clean_e.b");
    assert_string_equal(columns(&edit, "t"), "A a,b*,n,");
    assert_string_equal(columns(&edit, "u"), "A a,b,n,");
    assert_string_equal(clean(&edit, "e", "a"), "e.a");
    assert_string_equal(columns(&edit, "u"), "A a*,b,n,");
    edit_end(&edit);
}

static void a_port_that_its_link_renames_is_cleaned_under_its_upstream_name(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<target name='t' file='t.csv'><input from='s' prefix='x_'/></target>");
    assert_string_equal(clean(&edit, "t", "x_b"), "clean_s.b");
    assert_string_equal(columns(&edit, "t"), "x_a,x_b*,x_n,");
    edit_end(&edit);
}

static void another_column_of_the_same_port_stays_raw(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<target name='t' file='t.csv'><input from='s'><port name='b'/>"
                                     "<port name='raw' from='b'/></input></target>");
    assert_string_equal(clean(&edit, "t", "b"), "clean_s.b_clean");
    assert_string_equal(clean(&edit, "t", "b"), "clean_s.b_clean");
    assert_string_equal(columns(&edit, "t"), "b*,raw,");
    edit_end(&edit);
}

static void an_expression_that_computes_from_the_port_gets_it_clean(void **state)
{
    (void)state;
    editing edit =
        edit_start(SOURCE "<expression name='e'><input from='s'/><output name='x'>UPPER(b)</output></expression>");
    assert_string_equal(clean(&edit, "s", "a"), "e.a");
    assert_string_equal(clean(&edit, "s", "b"), "clean_s.b");
    assert_string_equal(columns(&edit, "e"), "A a*,b*,n,x*,");
    edit_end(&edit);
}

static void a_rename_takes_the_cleaning_along(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE TARGET("t", "s"));
    clean(&edit, "s", "b");
    assert_int_equal(mw_edit_rename(edit.copy, edit.plan, edit_at(&edit, "s/b"), "c", &edit.error), MW_OK);
    assert_contains(edit_next(&edit), "<output name='c' in-place='true'>LTRIM(RTRIM(c))<");
    assert_int_equal(mw_edit_rename(edit.copy, edit.plan, edit_at(&edit, "clean_s/c"), "d", &edit.error), MW_OK);
    edit_next(&edit);
    assert_string_equal(edit_errors(&edit), "");
    assert_string_equal(columns(&edit, "t"), "A a,d*,n,");
    edit_end(&edit);
}

static void what_has_no_rows_or_no_feed_is_refused(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<sequence name='q'/><target name='t' file='t.csv'><input from='s'/>"
                                     "<input from='q'/><port name='NEXTVAL'/><port name='z'/></target>");
    assert_null(mw_edit_clean_port(edit.copy, edit.plan, port_of(&edit, "t", "NEXTVAL"), &edit.error));
    assert_contains(edit.error.text, "q has no rows of its own");
    assert_null(mw_edit_clean_port(edit.copy, edit.plan, port_of(&edit, "t", "z"), &edit.error));
    assert_contains(edit.error.text, "nothing feeds z");
    edit_end(&edit);
}

static void an_output_in_place_needs_its_input_port(void **state)
{
    (void)state;
    editing edit = edit_start(
        SOURCE "<expression name='e'><input from='s'/><output name='z' in-place='true'>1</output></expression>");
    edit_next(&edit);
    assert_contains(edit_errors(&edit), "no port named \"z\"");
    edit_end(&edit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sources_column_is_cleaned_for_all_its_readers_in_one_expression),
        cmocka_unit_test(a_targets_column_is_cleaned_for_it_alone),
        cmocka_unit_test(a_port_that_its_link_renames_is_cleaned_under_its_upstream_name),
        cmocka_unit_test(another_column_of_the_same_port_stays_raw),
        cmocka_unit_test(an_expression_that_computes_from_the_port_gets_it_clean),
        cmocka_unit_test(a_rename_takes_the_cleaning_along),
        cmocka_unit_test(what_has_no_rows_or_no_feed_is_refused),
        cmocka_unit_test(an_output_in_place_needs_its_input_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
