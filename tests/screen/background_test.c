/* The designer goes on while a check does not. A lease on a file holds up whoever opens it. */
#include "tests/support/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static int hold(const char *path)
{
    enum { TRIES = 500, PAUSE_MS = 10 };
    signal(SIGIO, SIG_IGN);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    for (int tries = 0; fcntl(fd, F_SETLEASE, F_WRLCK) != 0; tries++) { /* the designer may have it open */
        assert_true(tries < TRIES);
        terminal_read(PAUSE_MS);
    }
    return fd;
}

static void let_go(int fd)
{
    assert_int_equal(fcntl(fd, F_SETLEASE, F_UNLCK), 0);
    close(fd);
}

/* Every check opens the mapplet's file, and nothing else does. */
static void start_with_mapplet(void)
{
    write_staff_files();
    write_file("part.xml", "<mapping format='1'><mapplet-input name='in'><port name='DEPTNO' type='integer'/>"
                           "</mapplet-input><mapplet-output name='out'><input from='in'/></mapplet-output></mapping>");
    write_file("m.xml", "<mapping format='1'><source name='emp' file='emp.csv'><port name='DEPTNO' type='integer'/>"
                        "</source><mapplet name='part' file='part.xml'><input from='emp'/></mapplet>"
                        "<router name='r'><input from='emp'/>"
                        "<group name='A'><condition>DEPTNO = 1</condition></group>"
                        "<group name='B'><condition>DEPTNO = 20</condition></group>"
                        "<group name='C'><condition>DEPTNO = 30</condition></group></router></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("all 6 rows");
}

static void typing_is_echoed_while_the_check_is_held_up(void **state)
{
    (void)state;
    start_with_mapplet();
    terminal_keys("<Enter>");
    assert_shows("true 0 ");
    int lease = hold("part.xml");
    terminal_keys("0");
    assert_shows("DEPTNO = 10 ");
    terminal_keys(" OR TRUE");
    assert_shows("DEPTNO = 10 OR TRUE");
    assert_shows("true 0 ");
    let_go(lease);
    assert_shows("true 6 ");
}

static void enter_judges_the_text_as_it_stands(void **state)
{
    (void)state;
    start_with_mapplet();
    terminal_keys("<Enter>");
    assert_shows("true 0 ");
    int lease = hold("part.xml");
    terminal_keys(" AND<Enter>");
    assert_shows("DEPTNO = 1 AND");
    let_go(lease);
    assert_shows("Enter again keeps it");
}

static void invalid_text_before_the_first_check_leaves_the_rows(void **state)
{
    (void)state;
    start_with_mapplet();
    int lease = hold("part.xml");
    terminal_keys("j<Enter>");
    assert_shows("On the sample");
    terminal_keys(" AND");
    assert_shows("DEPTNO = 20 AND");
    let_go(lease);
    assert_shows("Results show once it is valid");
    assert_shows("Preview: B");
    assert_hides("1 error");
}

static void moves_and_undo_go_on_with_the_last_plan(void **state)
{
    (void)state;
    start_with_mapplet();
    terminal_keys("<Enter>0<Enter>");
    assert_shows("▸ A +DEPTNO = 10 ");
    int lease = hold("part.xml");
    terminal_keys("u");
    assert_shows("checking…");
    assert_shows("Undid: change the condition of A");
    terminal_keys("j");
    assert_shows("▸ B ");
    terminal_keys("?");
    assert_shows("Go to the next pane|Edit the row");
    terminal_keys("<Esc>");
    assert_shows("▸ B ");
    let_go(lease);
    assert_shows("A +DEPTNO = 1 ");
    assert_hides("checking…");
}

static void keys_after_a_deletion_act_on_the_new_rows(void **state)
{
    (void)state;
    start_with_mapplet();
    int lease = hold("part.xml");
    terminal_keys("d");
    assert_shows("Deleted A");
    terminal_keys("j");
    assert_shows("Checking the mapping");
    terminal_keys("ds");
    terminal_settle(300);
    let_go(lease);
    assert_shows("Saved m.xml");
    assert_contains(read_file("m.xml"), "name=\"B\"");
    assert_lacks(read_file("m.xml"), "name=\"A\"");
    assert_lacks(read_file("m.xml"), "name=\"C\"");
}

static void a_waiting_save_can_be_taken_back(void **state)
{
    (void)state;
    start_with_mapplet();
    int lease = hold("part.xml");
    terminal_keys("dsd");
    assert_shows("Checking the mapping");
    terminal_keys("<C-c>");
    assert_shows("Cancelled the keys that waited");
    terminal_keys("u");
    assert_shows("Undid: delete A");
    let_go(lease);
    assert_hides("checking…");
    assert_shows("m.xml  ");
    assert_contains(read_file("m.xml"), "name='A'");
}

static void moves_wait_after_a_setting_that_changes_other_rows(void **state)
{
    (void)state;
    start_with_mapplet();
    int lease = hold("part.xml");
    terminal_keys("3/match<Enter><Enter>first<Enter>");
    assert_shows("checking…");
    terminal_keys("g");
    assert_shows("Checking the mapping");
    let_go(lease);
    assert_shows("▸ Name ");
}

static void an_action_chosen_by_name_may_have_lapsed(void **state)
{
    (void)state;
    assert_exits(0, "mkfifo in.csv");
    write_file("m.xml", "<mapping format='1'><source name='s' file='in.csv'><port name='word'/></source></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("· a pipe is not previewed");
    terminal_keys("F"); /* it waits for the check of the sources' columns, during which the action always applies */
    assert_shows("Read s from");
    terminal_keys("<C-c>:settle");
    assert_shows("settle-reading");
    assert_exits(0, "echo word >file; mv file in.csv"); /* so nothing need stand in for it */
    terminal_keys("<Enter>");
    assert_shows("settle-reading no longer applies");
    terminal_keys("q");
    assert_int_equal(terminal_finish(), 0);
}

static void a_run_tells_of_the_killed_one_before_it(void **state)
{
    (void)state;
    write_file("in.csv", "v\n1\n");
    write_file("m.xml", "<mapping format='1'><source name='s' file='in.csv'><port name='v'/></source>"
                        "<target name='t' file='out/t.csv'><input from='s'/></target></mapping>");
    assert_exits(0, "mkfifo pipe; exec 3<>pipe; mapwright run m.xml --source s=pipe & "
                    "yes v | timeout 20 head -c 4000000 >&3; kill -9 $!; wait; test -d out");
    terminal_start("mapwright m.xml");
    terminal_keys("RR");
    assert_shows("interrupted");
    assert_shows("Done");
}

static void a_stream_blocks_only_the_previews_that_it_feeds(void **state)
{
    (void)state;
    write_staff_files();
    assert_exits(0, "mkfifo pipe");
    write_file("m.xml", "<mapping format='1'><source name='emp' file='emp.csv'><port name='ENAME'/></source>"
                        "<source name='other' file='pipe'><port name='x'/></source></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("BRUNO");
    terminal_keys("<S-Tab>w");
    assert_shows("other is a stream, and following a row");
    terminal_keys("]");
    assert_shows("looking would use up its rows");
}

static void long_values_are_counted_whole_and_kept_in_part(void **state)
{
    (void)state;
    /* They differ only at their ends, and together pass what is kept whole. The last is the commonest. */
    assert_exits(0, "{ echo v; for n in $(seq 200) 200 200; do printf '%%0100000d\\n' $n | tr 0 x; done; } >in.csv");
    write_file("m.xml", "<mapping format='1'><source name='s' file='in.csv'><port name='v'/></source></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("all 202 rows");
    terminal_keys("<S-Tab>f");
    assert_shows("200 values in 202 rows");
    terminal_keys("<Enter>");
    assert_shows("too long to keep");
}

static void splits_that_rejoin_are_walked_once(void **state)
{
    (void)state;
    enum { SPLITS = 60, MORE_THAN_A_SAMPLE = 10001 };
    write_customers("in.csv", MORE_THAN_A_SAMPLE);
    const char *nodes = "<source name='n0' file='in.csv'><port name='id' type='integer'/></source>";
    for (int i = 0; i < SPLITS; i++)
        nodes = text_of("%s<router name='r%d'><input from='n%d'/><group name='low'><condition>id &lt; 5</condition>"
                        "</group></router><union name='n%d'><input group='a' from='r%d.low'/>"
                        "<input group='b' from='r%d.DEFAULT'/></union>",
                        nodes, i, i, i + 1, i, i);
    write_file("m.xml", text_of("<mapping format='1'>%s<filter name='last'><input from='n%d'/>"
                                "<condition>id &lt; 3</condition></filter></mapping>",
                                nodes, SPLITS));
    terminal_start("mapwright m.xml");
    terminal_keys("[[3");
    assert_shows("Preview: last");
    terminal_keys("/Condition<Enter><Enter>");
    assert_shows("Preview: last.*from a sample ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(typing_is_echoed_while_the_check_is_held_up),
        screen_test(enter_judges_the_text_as_it_stands),
        screen_test(invalid_text_before_the_first_check_leaves_the_rows),
        screen_test(moves_and_undo_go_on_with_the_last_plan),
        screen_test(keys_after_a_deletion_act_on_the_new_rows),
        screen_test(a_waiting_save_can_be_taken_back),
        screen_test(moves_wait_after_a_setting_that_changes_other_rows),
        screen_test(an_action_chosen_by_name_may_have_lapsed),
        screen_test(a_run_tells_of_the_killed_one_before_it),
        screen_test(a_stream_blocks_only_the_previews_that_it_feeds),
        screen_test(long_values_are_counted_whole_and_kept_in_part),
        screen_test(splits_that_rejoin_are_walked_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
