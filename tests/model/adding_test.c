/* What new nodes start with, and where a Sequence's numbers go. */
#include "engine/model/edit/graph/second_input.h"
#include "engine/model/edit/ports/passing.h"
#include "tests/support/editing.h"

#define SOURCE "<source name='s' file='s.csv'><port name='k' type='integer'/><port name='x' type='integer'/></source>"

static const char *outputs_of(const editing *edit, const char *node)
{
    const char *names = "";
    MW_EACH (port, &mw_plan_node(edit->plan, node)->outputs.items[0]->ports)
        names = text_of("%s%s ", names, (*port)->name);
    return names;
}

static void only_a_new_aggregator_passes_just_its_keys(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<aggregator name='old' group-by='k'><input from='s'/></aggregator>");
    mw_set(edit.copy, mw_edit_add_node(edit.copy, mw_kind_named("aggregator"), "g", "s"), "group-by", "k");
    edit_next(&edit);
    assert_string_equal(outputs_of(&edit, "old"), "k x ");
    assert_string_equal(outputs_of(&edit, "g"), "k ");

    mw_edit_pass_port(edit.copy, edit.plan, mw_plan_node(edit.plan, "g")->inputs.items[0]->ports.items[1], true);
    edit_next(&edit);
    assert_int_equal(mw_edit_rename(edit.copy, edit.plan, edit_at(&edit, "s/x"), "y", &edit.error), MW_OK);
    edit_next(&edit);
    assert_string_equal(outputs_of(&edit, "g"), "k y ");
    edit_end(&edit);
}

static const char *add_sequence(editing *edit, const char *link)
{
    mw_element *sequence = mw_edit_add_node(edit->copy, mw_kind_named("sequence"), NULL, NULL);
    const mw_output *branch = mw_plan_output(edit->plan, link, &edit->error);
    const char *fed = text_of("%s", mw_name(mw_edit_feed_branch(edit->copy, sequence, branch)));
    edit_next(edit);
    assert_string_equal(edit_errors(edit), "");
    return fed;
}

static void a_sequence_numbers_the_rows_that_leave_the_selection(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<filter name='f'><input from='s'/><condition>k > 1</condition></filter>"
                                     "<target name='t' file='t.csv'><input from='f'/></target>");
    assert_string_equal(add_sequence(&edit, "f"), "t");
    assert_string_equal(add_sequence(&edit, "s"), "numbered");
    edit_end(&edit);
}

static void a_second_sequence_gets_a_prefix(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<expression name='e'><input from='s'/></expression>");
    assert_string_equal(add_sequence(&edit, "e"), "e");
    assert_string_equal(add_sequence(&edit, "e"), "e");
    assert_string_equal(outputs_of(&edit, "e"), "k x NEXTVAL sequence2_NEXTVAL ");
    edit_end(&edit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_new_aggregator_passes_just_its_keys),
        cmocka_unit_test(a_sequence_numbers_the_rows_that_leave_the_selection),
        cmocka_unit_test(a_second_sequence_gets_a_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
