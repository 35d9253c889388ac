/* Lost connections, crashes, other writers, and all manner of terminals. */
#include "tests/support/terminal.h"

#include <signal.h>
#include <unistd.h>

static void start_with_an_edit(void)
{
    write_staff_files();
    terminal_start("mapwright emp.csv");
    terminal_keys("aClerks<Enter>JOB = 'CLERK'<Enter>");
    assert_shows("Clerks +JOB = 'CLERK' +3 ");
}

static void recover(void)
{
    terminal_start("mapwright emp.csv");
    assert_shows("Recover unsaved edits");
    terminal_keys("<Enter>");
}

static void a_hang_up_keeps_even_the_open_expression(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_keys("aHalf<Enter>SAL > (");
    assert_shows("SAL > \\(");
    assert_int_equal(terminal_hang_up(), 0);
    recover();
    assert_shows("Clerks +JOB = 'CLERK'");
    assert_shows("Half +SAL > \\( .*✗");
    terminal_keys("s<Enter>q");
    assert_int_equal(terminal_finish(), 0);
    assert_string_equal(shell("find state -type f").out, "");
}

static void a_crash_restores_the_terminal_and_loses_nothing(void **state)
{
    (void)state;
    start_with_an_edit();
    assert_false(terminal_is_restored());
    kill(terminal_process(), SIGABRT);
    assert_int_not_equal(terminal_finish(), 0);
    assert_true(terminal_is_restored());
    recover();
    assert_shows("Clerks +JOB = 'CLERK' +3 ");
    kill(terminal_process(), SIGKILL);
    terminal_finish();
    recover();
    assert_shows("Clerks +JOB = 'CLERK' +3 ");
    terminal_keys("qd");
    assert_int_equal(terminal_finish(), 0);
    assert_true(terminal_is_restored());
    assert_string_equal(shell("find state -type f").out, "");
}

static void edits_are_offered_while_their_designer_still_hangs(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_hang_up();
    terminal_start("sh -c 'exec flock -o state/mapwright/* mapwright emp.csv'");
    assert_shows("still running");
    terminal_keys("<Enter>");
    assert_shows("Clerks +JOB = 'CLERK'");
}

static void the_first_recovery_format_still_opens(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_hang_up();
    assert_exits(0, "cp %s state/mapwright/*", project_path("tests/fixtures/recovery-1.recovery"));
    recover();
    assert_shows("Kept +SAL > 2000 +1 ");
}

static void a_file_that_changed_on_disk_is_not_overwritten_unasked(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_keys("s<Enter>");
    assert_shows("Saved emp.xml");
    write_file("emp.xml", text_of("%s<!-- theirs -->\n", read_file("emp.xml")));
    terminal_keys("rOthers<Enter>s");
    assert_shows("changed on disk");
    terminal_keys("<Enter>mine<Enter>");
    assert_shows("Saved mine.xml");
    assert_contains(read_file("emp.xml"), "theirs");
    assert_contains(read_file("mine.xml"), "Others");
}

static void saving_elsewhere_keeps_the_paths_true(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_keys("semp.csv<Enter>");
    assert_shows("not a mapping");
    assert_exits(0, "mkdir maps");
    terminal_keys("<C-u>maps/m.xml<Enter>");
    assert_shows("Saved maps/m.xml");
    assert_exits(0, "mapwright run maps/m.xml && test -f maps/out/Clerks.csv");
}

static void the_mouse_and_paste_work(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_click("1 Ports");
    assert_shows("ENAME +string");
    terminal_click("DEFAULT 3");
    assert_shows("Preview: DEFAULT");
    terminal_click("Clerks  ");
    terminal_keys("<Enter><Enter><C-u>");
    terminal_send("\033[200~SAL > 1000\rAND\tDEPTNO = 30\033[201~");
    assert_shows("│ AND DEPTNO = 30");
    terminal_click("[ OK ]");
    assert_shows("SAL > 1000 AND DEPTNO = 30 +2 ");
    terminal_send("\033[200~dq\033[201~");
    assert_shows("Pasted text");
    assert_shows("Clerks +SAL");
}

static void plain_terminals_get_plain_output(void **state)
{
    (void)state;
    write_file("t.csv", "city\nZürich\n東京\n");
    terminal_start("TERM=nonesuch LC_ALL=xx_XX.UTF-8 mapwright t.csv");
    assert_shows("2 │ 東京");
    assert_true(terminal_has_colour());
    terminal_start("NO_COLOR=1 mapwright --ascii t.csv");
    assert_shows("1 \\| Z\\\\u00fcrich");
    assert_hides("[^ -~]");
    assert_false(terminal_has_colour());
    terminal_start("TERM=dumb mapwright t.csv");
    assert_int_equal(terminal_finish(), 2);
    assert_contains(assert_exits(2, "mapwright t.csv").err, "terminal");
}

static void a_file_that_cannot_be_opened_is_explained_on_the_normal_screen(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format=\"1\">\n<router>");
    terminal_start("mapwright m.xml");
    assert_int_equal(terminal_finish(), 1);
    assert_shows("m.xml:2: error");
    assert_true(terminal_is_restored());
}

static void any_size_will_do(void **state)
{
    (void)state;
    start_with_an_edit();
    terminal_resize(20, 4);
    assert_shows("Too small");
    terminal_resize(44, 12);
    assert_shows("Clerks");
    terminal_resize(160, 50);
    assert_shows("^└─{77}┴─{80}┘$");
}

static void suspending_gives_the_terminal_back(void **state)
{
    (void)state;
    write_staff_files();
    terminal_start("sh -mc 'mapwright emp.csv; echo paused; read line; fg'");
    terminal_keys("<C-z>");
    assert_shows("paused");
    assert_true(terminal_is_restored());
    terminal_send("\n");
    assert_shows("FATIMA");
    terminal_keys("1");
    assert_shows("ENAME +string");
}

static void an_idle_designer_sleeps(void **state)
{
    (void)state;
    start_with_an_edit();
    const char *status = text_of("/proc/%d/status", terminal_process());
    while (!strstr(shell("cat %s", status).out, "Threads:\t1\n"))
        terminal_read(10);
    terminal_settle(200);
    const char *switches = shell("grep ctxt_switches %s", status).out;
    assert_false(terminal_read(400));
    assert_string_equal(shell("grep ctxt_switches %s", status).out, switches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_hang_up_keeps_even_the_open_expression),
        screen_test(a_crash_restores_the_terminal_and_loses_nothing),
        screen_test(edits_are_offered_while_their_designer_still_hangs),
        screen_test(the_first_recovery_format_still_opens),
        screen_test(a_file_that_changed_on_disk_is_not_overwritten_unasked),
        screen_test(saving_elsewhere_keeps_the_paths_true),
        screen_test(the_mouse_and_paste_work),
        screen_test(plain_terminals_get_plain_output),
        screen_test(a_file_that_cannot_be_opened_is_explained_on_the_normal_screen),
        screen_test(any_size_will_do),
        screen_test(suspending_gives_the_terminal_back),
        screen_test(an_idle_designer_sleeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
