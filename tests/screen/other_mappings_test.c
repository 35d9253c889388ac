/* Pasting between mappings, opening others, stepping into mapplets, and coming back. */
#include "tests/support/terminal.h"

#define SOURCE "<source name='in' file='in.csv'><port name='n' type='integer'/></source>"

static void write_mappings(void)
{
    write_file("in.csv", "n\n1\n2\n3\n");
    write_file("m.xml",
               "<mapping format='1'><parameter name='Rate' type='integer'>10</parameter>" SOURCE
               "<filter name='f'><input from='in'/><condition>n > 1</condition></filter>"
               "<mapplet name='call' file='outer.xml'><input from='f'/></mapplet>"
               "<target name='t' file='t.csv'><input from='call'><port name='big'/></input></target></mapping>");
    write_file("outer.xml", "<mapping format='1'><mapplet-input name='in'><port name='n' type='integer'/>"
                            "</mapplet-input><mapplet name='deep' file='inner.xml'><input from='in'/></mapplet>"
                            "<mapplet-output name='out'><input from='deep'/></mapplet-output></mapping>");
    write_file("inner.xml", "<mapping format='1'><parameter name='Rate' type='integer'>1</parameter>"
                            "<mapplet-input name='in'><port name='n' type='integer'/></mapplet-input>"
                            "<expression name='e'><input from='in'/><output name='big'>n * $$Rate</output></expression>"
                            "<mapplet-output name='out'><input from='e'/></mapplet-output></mapping>");
    write_file("other.xml", "<mapping format='1'>" SOURCE "<sequence name='ids'/></mapping>");
}

static void a_nested_mapplet_shows_its_callers_rows_and_saving_it_checks_the_caller(void **state)
{
    (void)state;
    write_mappings();
    terminal_start("mapwright m.xml -p Rate=111");
    assert_shows("m.xml");
    terminal_keys("]]M");
    assert_shows("m.xml › outer.xml");
    terminal_keys("]M");
    assert_shows("m.xml › outer.xml › inner.xml");
    terminal_keys("]");
    assert_shows("3 . +333");
    assert_hides("1 . +111");
    terminal_keys("v"); /* overruled-parameter */
    assert_shows("m.xml declares \\$\\$Rate otherwise");
    terminal_keys("<Esc>R");
    assert_shows("runs with the mapping that uses it");
    terminal_keys("1Gdv");
    assert_shows("m.xml has an error at t");
    terminal_keys("<Esc>b");
    assert_shows("Save before going back");
    terminal_keys("s");
    assert_shows("deep · Mapplet");
    assert_lacks(read_file("inner.xml"), "big");
    terminal_keys("b");
    assert_shows("^ m.xml  +✗ 1 error");
    assert_shows("call · Mapplet");
}

static void quitting_asks_about_each_mapping_and_a_hang_up_loses_no_edit(void **state)
{
    (void)state;
    write_mappings();
    terminal_start("mapwright m.xml");
    assert_shows("m.xml");
    terminal_keys("]r<C-u>sieve<Enter>Oother<Enter>");
    assert_shows("b goes back to m.xml");
    terminal_keys("Om.xml<Enter>");
    assert_shows("m.xml is open already");
    terminal_keys("r<C-u>feed<Enter>q");
    assert_shows("other.xml has unsaved edits");
    terminal_keys("d");
    assert_shows("m.xml has unsaved edits");
    terminal_keys("c");
    assert_shows("sieve · Filter");
    terminal_keys("Oother<Enter>r<C-u>again<Enter>");
    assert_shows("again · Source");
    terminal_hang_up();

    terminal_start("mapwright m.xml");
    assert_shows("Recover unsaved edits");
    terminal_keys("r");
    assert_shows("sieve");
    terminal_keys("Oother<Enter>");
    assert_shows("Edits to other.xml");
    terminal_keys("rqss");
    assert_int_equal(terminal_finish(), 0);
    assert_contains(read_file("m.xml"), "sieve");
    assert_contains(read_file("other.xml"), "again");
}

static void a_node_is_pasted_in_another_designer_as_one_step(void **state)
{
    (void)state;
    write_mappings();
    terminal_start("mapwright other.xml");
    assert_shows("other.xml");
    terminal_keys("P");
    assert_shows("Nothing has been copied yet");
    terminal_keys("]y");
    assert_shows("Copied node ids");
    terminal_keys("q");
    assert_int_equal(terminal_finish(), 0);
    terminal_start("mapwright m.xml");
    assert_shows("m.xml");
    terminal_keys("P");
    assert_shows("Pasted node ids. ids counts by itself");
    terminal_keys("uq");
    assert_int_equal(terminal_finish(), 0);
}

static void marked_nodes_become_a_mapplet_that_can_be_entered_at_once(void **state)
{
    (void)state;
    write_mappings();
    terminal_start("mapwright m.xml");
    assert_shows("m.xml");
    terminal_keys("]<Space>]<Space>M<C-u>other<Enter>");
    assert_shows("other.xml is taken");
    terminal_keys("<C-u>both<Enter>");
    assert_shows("Wrote both.xml");
    terminal_keys("M");
    assert_shows("m.xml › both.xml");
    assert_shows("3 . +3");
    terminal_keys("qs");
    assert_int_equal(terminal_finish(), 0);
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.csv"), "big\n20\n30\n");
}

static void edits_that_wait_in_a_mapplet_are_told_and_a_hit_there_says_how_to_step_in(void **state)
{
    (void)state;
    write_mappings();
    terminal_start("mapwright m.xml");
    assert_shows("m.xml");
    terminal_keys("<C-f>deep<Enter>");
    assert_shows("M steps in to call/deep");
    terminal_keys("M<Esc>r<C-u>feed<Enter>");
    assert_shows("feed · Mapplet Input");
    terminal_hang_up();
    terminal_start("mapwright m.xml");
    assert_shows("outer.xml has unsaved edits; M on call");
}

static void a_mapping_whose_check_never_ends_can_be_given_up(void **state)
{
    (void)state;
    write_mappings();
    assert_exits(0, "mkfifo pipe");
    write_file("stuck.xml", "<mapping format='1'><mapplet name='call' file='pipe'/></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("m.xml");
    terminal_keys("Ostuck<Enter>");
    assert_shows("Checking the mapping");
    terminal_keys("<C-c>");
    assert_shows("It was not opened");
    terminal_keys("]");
    assert_shows("f · Filter");
}

static void an_exports_mapping_is_still_that_after_a_hang_up(void **state)
{
    (void)state;
    assert_exits(0, "cp %s export.xml", project_path("tests/fuzz/powercenter/seeds/mapplet.xml"));
    terminal_start("mapwright export.xml --mapping m");
    assert_shows("From export.xml");
    terminal_keys("r<C-u>staff<Enter>");
    assert_shows("staff · Source");
    terminal_hang_up();
    terminal_start("mapwright export.xml --mapping m");
    assert_shows("Recover unsaved edits");
    terminal_keys("rM");
    assert_shows("mapplets are copied in");
    terminal_keys("O");
    assert_shows("Mappings in export.xml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_nested_mapplet_shows_its_callers_rows_and_saving_it_checks_the_caller),
        screen_test(quitting_asks_about_each_mapping_and_a_hang_up_loses_no_edit),
        screen_test(edits_that_wait_in_a_mapplet_are_told_and_a_hit_there_says_how_to_step_in),
        screen_test(a_mapping_whose_check_never_ends_can_be_given_up),
        screen_test(an_exports_mapping_is_still_that_after_a_hang_up),
        screen_test(marked_nodes_become_a_mapplet_that_can_be_entered_at_once),
        screen_test(a_node_is_pasted_in_another_designer_as_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
