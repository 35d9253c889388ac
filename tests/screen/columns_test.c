/* A target's columns, and linking ports. */
#include "tests/support/database.h"
#include "tests/support/terminal.h"

#define SOURCE                                                                                                         \
    "<source name='in' file='in.csv'><port name='id' type='integer'/><port name='name'/><port name='city'/></source>"

static void open_last_node(const char *nodes)
{
    write_file("in.csv", "id,name,city\n1,Ann,Oslo\n");
    write_file("m.xml", text_of("<mapping format='1'>" SOURCE "%s</mapping>", nodes));
    terminal_start("mapwright m.xml");
    terminal_keys("]1");
}

static void a_column_shows_its_feed_and_unwritten_ports_are_folded(void **state)
{
    (void)state;
    open_last_node("<target name='t' file='t.csv'><input from='in'/><port name='name'/><port name='place'/></target>");
    assert_shows("▸ name +string +← in.name");
    assert_shows("place +string +nothing");
    assert_shows("\\(not written\\) +2 ports +id, city");
    assert_hides("← in.id");
    terminal_keys("G<Enter>");
    assert_shows("▸ id +integer +← in.id +not written");
    terminal_keys("oK");
    assert_shows("# │ name +│ +id │ place");
    terminal_keys("jcin.city<Enter>");
    assert_shows("▸ place +string +← in.city");
    assert_hides("not written");
    terminal_keys("c<Enter>rtown<Enter>");
    assert_shows("▸ town +string +← in.city");
}

static void a_long_link_keeps_its_ports_name(void **state)
{
    (void)state;
    const char *name = "a_node_whose_name_is_far_too_long_to_stand_before_the_name_of_a_port";
    open_last_node(text_of("<expression name='%s'><input from='in'/></expression>"
                           "<target name='t' file='t.csv'><input from='%s'/></target>",
                           name, name));
    terminal_keys("]");
    assert_shows("city +string +← a_node_whose.*…\\.city");
}

static void linking_many_replaces_no_link_unasked(void **state)
{
    (void)state;
    open_last_node("<target name='t' file='t.csv'><input from='in'><port name='b' from='city'/></input>"
                   "<port name='a'/><port name='b'/><port name='c'/></target>");
    terminal_keys("Lposition<Enter>");
    assert_shows("●a ← id");
    assert_shows(" b ← name +would replace in.city");
    terminal_keys("<Enter>");
    assert_shows("1 │ +1 │ Oslo +│ Oslo");
    terminal_keys("u");
    assert_shows("a +string +nothing");
    terminal_keys("gj<Space><Space>Lposition<Enter>name<Enter><Space><Enter>");
    assert_shows("1 │ NULL +│ Ann +│ Oslo");
}

static void the_table_adds_its_rules_and_its_other_columns(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT, \"home town\" VARCHAR(9) NOT NULL)");
    open_last_node("<target name='t' connection='sqlite:shop.db' table='item'><input from='in'/></target>");
    assert_shows("id +integer +← in.id +PK");
    assert_shows("city +string +← in.city +not in table");
    assert_shows("home town +VARCHAR\\(9\\) +nothing: not listed +NOT NULL");
    terminal_keys("Gcin.city<Enter>");
    assert_shows("home_town +string +← in.city, column: home town +NOT NULL");
    assert_shows("✓ valid");
}

static void no_list_of_links_starts_on_a_loss(void **state)
{
    (void)state;
    open_last_node("<target name='t' file='t.csv'><input from='in'/><port name='id'/><port name='place'/></target>");
    terminal_keys("c<Enter><Esc>c");
    assert_shows("▸ \\(leave it as it is\\)");
    terminal_keys("<Enter>[1Gc");
    assert_shows("▸ t.place +nothing feeds it");
    assert_shows("t.id +would replace in.id");
    assert_hides("m.xml \\*");
    terminal_keys("<Enter>]");
    assert_shows("place +string +← in.city");
}

static void a_mapplet_has_only_its_files_outputs(void **state)
{
    (void)state;
    write_file("part.xml", "<mapping format='1'><mapplet-input name='i'><port name='name'/></mapplet-input>"
                           "<mapplet-output name='o'><input from='i'/></mapplet-output></mapping>");
    open_last_node("<mapplet name='p' file='part.xml'><input from='in'/></mapplet>");
    assert_shows("name +string +in +← in.name");
    assert_shows("name +string +out");
    assert_hides("in, out");
    terminal_keys("o");
    assert_shows("p makes its own outputs");
}

static void any_nodes_input_ports_are_linked_by_position(void **state)
{
    (void)state;
    open_last_node("<expression name='e'><input><port name='key' type='integer'/><port name='who' "
                   "type='string'/></input></expression>");
    terminal_keys("Lposition<Enter>");
    assert_shows("who ← name");
    terminal_keys("<Enter>");
    assert_shows("Linked 2 ports by position from in");
    assert_shows("1 │ +1 │ Ann");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_column_shows_its_feed_and_unwritten_ports_are_folded),
        screen_test(any_nodes_input_ports_are_linked_by_position),
        screen_test(a_long_link_keeps_its_ports_name),
        screen_test(linking_many_replaces_no_link_unasked),
        screen_test(the_table_adds_its_rules_and_its_other_columns),
        screen_test(no_list_of_links_starts_on_a_loss),
        screen_test(a_mapplet_has_only_its_files_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
