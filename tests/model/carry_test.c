/* Carrying a port to a node downstream, case by case. */
#include "engine/model/edit/ports/carry.h"
#include "tests/support/editing.h"
#include "tests/support/small_mapping.h"

#define S SOURCE(PORT("k", "integer") PORT("a", "string") PORT("x", "string"))
#define OTHER "<source name='o' file='o.csv'>" PORT("ok", "integer") PORT("x", "string") "</source>"
#define LIST(link, ports) "<input from='" link "'>" ports "</input>"
#define GROUP_LIST(group, link, ports) "<input group='" group "' from='" link "'>" ports "</input>"
#define P(name) "<port name='" name "'/>"
#define FILTER(name, input) "<filter name='" name "'>" input CONDITION("k > 0") "</filter>"

typedef struct carried {
    const char *xml; /* or why it failed */
    const char *notes, *name, *choices;
} carried;

static const char *joined(const mw_strings *texts)
{
    const char *text = "";
    MW_EACH (each, texts)
        text = text_of("%s%s%s", text, *text ? "|" : "", *each);
    return text;
}

static const mw_port *port_at(const mw_node *node, const char *name)
{
    MW_EACH (input, &node->inputs)
        if (mw_ports_find(&(*input)->ports, name))
            return mw_ports_find(&(*input)->ports, name);
    return mw_ports_find(&node->outputs.items[0]->ports, name);
}

/* `ports` are between spaces. `choice` answers every question, from 1; 0 answers none. */
static carried carry(editing *edit, const char *from, const char *ports, const char *to, size_t choice)
{
    mw_arena arena = {0};
    mw_carry request = {.arena = &arena, .to = mw_plan_node(edit->plan, to)};
    for (char *rest = mw_strdup(&arena, ports), *name; (name = strsep(&rest, " "));)
        MW_PUSH(&arena, &request.ports, port_at(mw_plan_node(edit->plan, from), name));
    mw_strings labels = {0};
    mw_status status;
    while ((status = mw_edit_carry(edit->copy, &request, &edit->error)) != MW_OK) {
        mw_document_release(edit->copy);
        edit->copy = mw_document_copy(edit->plan->document);
        MW_EACH (each, &request.question.choices)
            MW_PUSH(&arena, &labels, each->label);
        if (!request.question.subject || !choice)
            break;
        MW_PUSH(&arena, &request.answers, {request.question.subject, request.question.choices.items[choice - 1].id});
    }
    carried result = {text_of("%s", edit->error.text), joined(&request.notes), joined(&request.names), joined(&labels)};
    mw_arena_free(&arena);
    if (status == MW_OK) {
        result.xml = edit_next(edit);
        assert_string_equal(edit_errors(edit), "");
    }
    return result;
}

static carried carry_in(const char *body, const char *from, const char *ports, const char *to, size_t choice)
{
    editing edit = edit_start(body);
    assert_string_equal(edit_errors(&edit), "");
    carried result = carry(&edit, from, ports, to, choice);
    edit_end(&edit);
    return result;
}

static void listed_links_gain_the_port_and_side_branches_hold_it_back(void **state)
{
    (void)state;
    carried result = carry_in(S "<router name='r'>" LIST("s", P("k")) GROUP("g", "k > 1") "</router>" TO("g", "r.g")
                                  TO("rest", "r.DEFAULT"),
                              "s", "x a", "t_g", 0);
    assert_contains(result.xml, LIST("s", P("k") P("x") P("a")));
    assert_contains(result.xml, LIST("r.g", P("k") P("x") P("a")));
    assert_contains(result.xml, "<input from='r.DEFAULT' rest='true'><port name='x' pass='false'/>"
                                "<port name='a' pass='false'/></input>");
    assert_string_equal(result.name, "x|a");
    assert_string_equal(result.notes, "");
}

static void a_clash_is_settled_and_said_and_the_column_has_the_first_name(void **state)
{
    (void)state;
    carried result =
        carry_in(S OTHER "<joiner name='j'>" GROUP_LIST("master", "o", P("ok")) GROUP_LIST("detail", "s", P("k") P("x"))
                     CONDITION("k = ok") "</joiner>"
                                         "<target name='t' file='t.csv'>" LIST("j", P("k")) "</target>",
                 "o", "x", "t", 0);
    assert_contains(result.xml, P("ok") "<port name='x2' from='x'/>");
    assert_contains(result.xml, P("k") "<port name='x' from='x2'/>");
    assert_string_equal(result.notes, "j has a port x already, so there it is x2.");
}

static void an_unfed_column_is_fed_and_a_new_one_comes_last(void **state)
{
    (void)state;
    editing edit = edit_start(S "<target name='t' connection='sqlite:t.db' table='T'>" LIST("s", P("k")) P("X")
                                  P("k") "</target>");
    carried result = carry(&edit, "s", "x", "t", 0);
    assert_contains(result.xml, LIST("s", P("k") P("X")) P("X") P("k") "</target>");
    assert_string_equal(result.notes, "");
    result = carry(&edit, "s", "a", "t", 0);
    assert_contains(result.xml, P("X") P("k") P("a") "</target>");
    assert_string_equal(carry(&edit, "s", "a", "t", 0).xml, result.xml);
    edit_end(&edit);
}

static void what_would_change_rows_is_refused(void **state)
{
    (void)state;
    assert_string_equal(
        carry_in(S "<sorter name='d' distinct='true'>" LIST("s", P("k")) "</sorter>" TO("t", "d"), "s", "x", "t_t", 1)
            .xml,
        "d drops repeated rows, and with x it would drop fewer");
    assert_string_equal(
        carry_in(S "<aggregator name='g' group-by='k' incremental='h'>" LIST("s", P("k")) "</aggregator>" TO("t", "g"),
                 "s", "x", "t_t", 1)
            .xml,
        "the groups in the history of g have no x");
    assert_contains(
        carry_in(S "<xml-generator name='g'>" FROM("s") "<node port='k' xpath='/a/b/@k'/></xml-generator>" TO("t", "g"),
                 "s", "x", "t_t", 1)
            .xml,
        "g merges rows");
    assert_string_equal(carry_in(S OTHER TO("t", "s"), "o", "x", "t_t", 1).xml, "t_t is not downstream of o.x");
}

static void an_aggregator_asks_unless_the_port_is_a_key(void **state)
{
    (void)state;
    const char *body = S "<aggregator name='g' group-by='k a'>" LIST(
        "s", P("k") "<port name='a' pass='false'/>") "</aggregator>" TO("t", "g");
    assert_contains(carry_in(body, "s", "x", "t_t", 0).xml, "g makes one row of many, and x is none of its keys");
    assert_contains(carry_in(body, "s", "x", "t_t", 1).xml, "group-by='k a'");
    assert_contains(carry_in(body, "s", "a", "t_t", 0).xml, LIST("g", P("k") P("a")));
    assert_contains(carry_in(body, "s", "x", "g", 0).xml, "<port name='x' pass='false'/>");
    body = S "<aggregator name='g' group-by='k' passes='keys'>" FROM("s") "</aggregator>" TO("t", "g");
    assert_contains(carry_in(body, "s", "x", "t_t", 1).xml, "passes='keys' also-passes='x'>" FROM("s"));
}

static void a_self_join_asks_which_side(void **state)
{
    (void)state;
    const char *body = S "<joiner name='j'>" GROUP_LIST("master", "s", "<port name='m' from='k'/>")
        GROUP_LIST("detail", "s", P("k")) CONDITION("k = m + 1") "</joiner>" TO("t", "j");
    assert_string_equal(carry_in(body, "s", "x", "t_t", 0).choices, "As master, from s|As detail, from s");
    assert_contains(carry_in(body, "s", "x", "t_t", 1).xml, "<port name='m' from='k'/>" P("x"));
    assert_contains(carry_in(body, "s", "x", "t_t", 2).xml, GROUP_LIST("detail", "s", P("k") P("x")));
}

static void the_other_groups_of_a_union_give_null_until_they_are_filled(void **state)
{
    (void)state;
    editing edit = edit_start(S OTHER "<union name='u'>" GROUP_LIST("one", "s", P("k"))
                                  GROUP_LIST("two", "o", "<port name='k' from='ok'/>") "</union>" TO("t", "u"));
    carried result = carry(&edit, "s", "x", "t_t", 0);
    assert_string_equal(result.notes, "x is NULL in the rows that u takes from o.");
    assert_contains(result.xml, "<input group='two'><port name='x' type='string'/></input>");
    assert_int_equal(edit.plan->diags.warnings, 0);
    assert_contains(carry(&edit, "o", "x", "t_t", 0).xml, "u has a port x already");
    result = carry(&edit, "o", "x", "t_t", 1);
    assert_contains(result.xml, "<port name='k' from='ok'/>" P("x") "</input></union>");
    assert_string_equal(result.name, "x");
    edit_end(&edit);
}

static void a_mapplet_is_gone_around_unless_it_makes_its_own_rows(void **state)
{
    (void)state;
    const char *mapplet = "<mapping format='1'><mapplet-input name='in'>" PORT(
        "k", "integer") "</mapplet-input>%s"
                        "<mapplet-output name='out'>" FROM("inner") "</mapplet-output></mapping>";
    const char *body = S "<mapplet name='m' file='m.xml'>" LIST("s", P("k")) "</mapplet>" TO("t", "m");
    write_file("m.xml", text_of(mapplet, "<expression name='inner'>" FROM("in") "</expression>"));
    assert_contains(carry_in(body, "s", "x", "t_t", 0).xml, FROM("m") LIST("s", P("x")) "</target>");
    write_file("m.xml", text_of(mapplet, FILTER("inner", FROM("in"))));
    assert_string_equal(carry_in(body, "s", "x", "t_t", 0).xml, "m makes rows of its own, so its file must carry x");
}

static void a_dynamic_port_and_a_map_keep_their_ports(void **state)
{
    (void)state;
    carried result =
        carry_in(S "<map name='m'>" LIST("s", P("k") P("a")) "<dynamic name='all' type='string'/>"
                                                             "<group name='g'>" OUTPUT(
                                                                 "x", "k + 1") "</group></map>" TO("t", "m.g"),
                 "s", "x", "t_t", 0);
    assert_contains(result.xml, "<dynamic name='all' type='string' except='x'/>");
    assert_contains(result.xml, OUTPUT("x2", "x"));
    assert_string_equal(result.name, "x2");
}

static void a_sequence_draws_no_more_numbers(void **state)
{
    (void)state;
    const char *body = S "<sequence name='q' ports='both'/><target name='t' file='t.csv'>" LIST("q", P("CURRVAL"))
        FROM("s") "</target>";
    assert_contains(carry_in(body, "q", "NEXTVAL", "t", 0).xml,
                    LIST("q", P("CURRVAL") P("NEXTVAL")) FROM("s") "</target>");
}

static void a_dynamic_source_goes_on_bringing_its_columns(void **state)
{
    (void)state;
    editing edit = edit_start(
        "<source name='d' file='d.csv' dynamic='true'>" PORT("k", "integer") PORT("x", "string") "</source>" FILTER(
            "f", "<input from='d' rest='true'>" P("k") "<port name='x' pass='false'/></input>") TO("one", "f")
            TO("two", "f"));
    write_file("d.csv", "k,x,late\n1,a,b\n");
    must_run(carry(&edit, "d", "x", "t_one", 0).xml);
    assert_file("one.csv", "k,late,x\n1,b,a\n");
    assert_file("two.csv", "k,late\n1,b\n");
    edit_end(&edit);
}

static void destinations_are_listed_targets_first(void **state)
{
    (void)state;
    editing edit = edit_start(S FILTER("f", LIST("s", P("k"))) "<sorter name='d' distinct='true'>" FROM(
        "f") "</sorter>" TO("d", "d") TO("s", "s") OTHER);
    mw_arena arena = {0};
    mw_carry_destinations list = mw_find_carry_destinations(&arena, port_at(mw_plan_node(edit.plan, "s"), "x"));
    const char *text = "";
    MW_EACH (each, &list)
        text = text_of("%s%s%s%s ", text, each->node->name, each->refusal ? "!" : "", each->present ? "=" : "");
    assert_string_equal(text, "t_d! t_s= f d ");
    mw_arena_free(&arena);
    edit_end(&edit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_links_gain_the_port_and_side_branches_hold_it_back),
        cmocka_unit_test(a_clash_is_settled_and_said_and_the_column_has_the_first_name),
        cmocka_unit_test(an_unfed_column_is_fed_and_a_new_one_comes_last),
        folder_test(what_would_change_rows_is_refused),
        cmocka_unit_test(an_aggregator_asks_unless_the_port_is_a_key),
        cmocka_unit_test(a_self_join_asks_which_side),
        cmocka_unit_test(the_other_groups_of_a_union_give_null_until_they_are_filled),
        folder_test(a_mapplet_is_gone_around_unless_it_makes_its_own_rows),
        cmocka_unit_test(a_dynamic_port_and_a_map_keep_their_ports),
        cmocka_unit_test(a_sequence_draws_no_more_numbers),
        folder_test(a_dynamic_source_goes_on_bringing_its_columns),
        cmocka_unit_test(destinations_are_listed_targets_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
