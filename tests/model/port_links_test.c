/* Linking single ports and a target's columns. */
#include "engine/model/edit/ports/port_links.h"
#include "tests/support/editing.h"

#define SOURCE                                                                                                         \
    "<source name='s' file='s.csv'><port name='a' type='decimal' precision='6' scale='2'/><port name='b'/>"            \
    "<port name='c'/></source><expression name='e'><input from='s'/><output name='x'>b || c</output></expression>"

/* `from` is NULL to unlink. */
static mw_port_link link_of(const editing *edit, const char *name, const char *from, const char *port)
{
    const mw_output *output = from ? mw_plan_node(edit->plan, from)->outputs.items[0] : NULL;
    return (mw_port_link){.name = name, .from = output, .port = from ? mw_ports_find(&output->ports, port) : NULL};
}

static const char *relink(editing *edit, const char *node, mw_port_link *links, size_t count)
{
    mw_port_links list = {.items = links, .count = count};
    assert_int_equal(mw_edit_link_ports(edit->copy, edit->plan, edit_at(edit, node), NULL, &list, &edit->error), MW_OK);
    const char *text = edit_next(edit);
    assert_string_equal(edit_errors(edit), "");
    return text;
}

static const char *feeds(const editing *edit)
{
    const char *text = "";
    MW_EACH (column, &mw_plan_node(edit->plan, "t")->own_ports) {
        const mw_port *feed = (*column)->from ? (*column)->from->from : NULL;
        text = text_of("%s%s=%s ", text, (*column)->name, feed ? feed->name : "");
    }
    return text;
}

static void columns_keep_their_order_whatever_comes_to_feed_them(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<target name='t' file='t.csv'><input from='s'/></target>");
    relink(&edit, "t", (mw_port_link[]){link_of(&edit, "b", "e", "x")}, 1);
    assert_string_equal(feeds(&edit), "a=a b=x c=c ");
    const char *text = relink(&edit, "t", (mw_port_link[]){link_of(&edit, "a", NULL, NULL)}, 1);
    assert_string_equal(feeds(&edit), "a= b=x c=c ");
    assert_contains(text,
                    "<port name='a' type='decimal' precision='6' scale='2'/><port name='b'/><port name='c'/></target>");
    relink(&edit, "t", (mw_port_link[]){link_of(&edit, "c", NULL, NULL)}, 1);
    assert_string_equal(feeds(&edit), "a= b=x c= ");
    edit_end(&edit);
}

static void two_columns_swap_and_a_new_one_is_added_in_one_edit(void **state)
{
    (void)state;
    editing edit =
        edit_start(SOURCE "<target name='t' file='t.csv'><input from='s' rest='true'>"
                          "<port name='b' default=\"'?'\"/></input><port name='b'/><port name='c'/></target>");
    mw_port_link links[] = {link_of(&edit, "b", "s", "c"), link_of(&edit, "c", "s", "b"),
                            link_of(&edit, "z", "s", "b")};
    links[2].heading = "Z z";
    const char *text = relink(&edit, "t", links, 3);
    assert_string_equal(feeds(&edit), "b=c c=b z=b ");
    assert_contains(text, "<port name='b' from='c' default=");
    assert_contains(text, "<port name='z' column='Z z'/>");
    edit_end(&edit);
}

static void a_target_that_nothing_feeds_gets_its_first_link(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<target name='t' file='t.csv'><input/><port name='B'/><port name='z'/></target>");
    assert_contains(relink(&edit, "t", (mw_port_link[]){link_of(&edit, "B", "s", "b")}, 1),
                    "file='t.csv'><input from='s'><port name='B'/></input><port name='B'/>");
    edit_end(&edit);
}

static void an_unlinked_input_port_stays_with_its_type(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE);
    assert_contains(relink(&edit, "e", (mw_port_link[]){link_of(&edit, "a", NULL, NULL)}, 1),
                    "<input><port name='a' type='decimal' precision='6' scale='2'/></input>");
    edit_end(&edit);
}

static void a_link_whose_ports_are_unknown_is_not_cut_short(void **state)
{
    (void)state;
    editing edit = edit_start("<source name='s' file='none.csv' dynamic='true'><port name='a'/></source>"
                              "<target name='t' file='t.csv'><input from='s'/></target>");
    mw_port_links list = {.items = (mw_port_link[]){{.name = "a"}}, .count = 1};
    assert_int_equal(mw_edit_link_ports(edit.copy, edit.plan, edit_at(&edit, "t"), NULL, &list, &edit.error),
                     MW_FAILED);
    assert_contains(edit.error.text, "depend on a file");
    edit_end(&edit);
}

static void a_namesake_is_the_same_near_or_ambiguous(void **state)
{
    (void)state;
    editing edit = edit_start("<source name='s' file='s.csv'><port name='FirstName'/><port name='o_CITY3'/>"
                              "<port name='line1'/><port name='line2'/><port name='zip_code'/></source>");
    const mw_ports *ports = &mw_plan_node(edit.plan, "s")->outputs.items[0]->ports;
    mw_name_likeness likeness;
    assert_string_equal(mw_namesake_of_column(ports, "FIRST_NAME", NULL, &likeness)->name, "FirstName");
    assert_int_equal(likeness, MW_SAME_NAME);
    assert_string_equal(mw_namesake_of_column(ports, "z", "Zip Code", &likeness)->name, "zip_code");
    assert_string_equal(mw_namesake_of_column(ports, "city", NULL, &likeness)->name, "o_CITY3");
    assert_int_equal(likeness, MW_NEAR_NAME);
    assert_null(mw_namesake_of_column(ports, "line", NULL, &likeness));
    assert_null(mw_namesake_of_column(ports, "name", NULL, &likeness));
    edit_end(&edit);
}

#define DATES                                                                                                          \
    "<source name='s' file='s.csv'><port name='day' column='The day' type='date' format='DD/MM/YYYY'/><port "          \
    "name='at' type='datetime'/><port name='due' type='date'/></source>"

static void a_table_that_is_yet_to_be_made_keeps_its_columns_names(void **state)
{
    (void)state;
    editing edit = edit_start(
        DATES "<target name='t' connection='sqlite:t.db' table='t' create='true'><input from='s'/></target>");
    assert_contains(relink(&edit, "t", (mw_port_link[]){link_of(&edit, "due", "s", "day")}, 1),
                    "<port name='day' column='The day'/>");
    edit_end(&edit);
}

static void a_column_loses_no_time_to_the_format_of_its_earlier_port(void **state)
{
    (void)state;
    editing edit = edit_start(DATES "<target name='t' file='t.csv'><input from='s'/></target>");
    assert_contains(relink(&edit, "t", (mw_port_link[]){link_of(&edit, "day", "s", "due")}, 1),
                    "<port name='day' column='The day' format='DD/MM/YYYY'/><port name='at'/>");
    assert_contains(relink(&edit, "t", (mw_port_link[]){link_of(&edit, "day", "s", "at")}, 1),
                    "<port name='day' column='The day'/><port name='at'/>");
    edit_end(&edit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_that_is_yet_to_be_made_keeps_its_columns_names),
        cmocka_unit_test(a_column_loses_no_time_to_the_format_of_its_earlier_port),
        cmocka_unit_test(columns_keep_their_order_whatever_comes_to_feed_them),
        cmocka_unit_test(two_columns_swap_and_a_new_one_is_added_in_one_edit),
        cmocka_unit_test(a_target_that_nothing_feeds_gets_its_first_link),
        cmocka_unit_test(an_unlinked_input_port_stays_with_its_type),
        cmocka_unit_test(a_link_whose_ports_are_unknown_is_not_cut_short),
        cmocka_unit_test(a_namesake_is_the_same_near_or_ambiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
