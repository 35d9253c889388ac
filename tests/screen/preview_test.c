/* Counts, the preview and runs. */
#include "tests/support/terminal.h"

#include <sys/stat.h>

static void the_preview_reaches_the_whole_file(void **state)
{
    (void)state;
    write_customers("big.csv", 30000);
    terminal_start("mapwright big.csv");
    assert_shows("all 30,000 rows");
    terminal_keys("<Tab>G");
    assert_shows("▸ 30,000 │ 30000 │ Person 30000");
    terminal_keys("#12,345<Enter>");
    assert_shows("▸ 12,345 │ 12345");
    terminal_keys("/person 2999<Enter>");
    assert_shows("▸ 29,990 │");
    terminal_keys("llf");
    assert_shows("France +12,000 +█");
    assert_shows("5 values in 30,000 rows");
    terminal_keys("/Chile<Tab><Enter>");
    assert_shows("Chile +country = 'Chile' +3,000");
    terminal_keys("<Tab>#20<Enter>");
    assert_shows("Row 20 does not come this way");
    assert_shows("▸ +29 │");
}

static void odd_values_look_odd_and_make_true_conditions(void **state)
{
    (void)state;
    write_file("odd.csv", "id,v\n1,France \n2,\n3,\"a\033[2Jb\r\nc\"\n4,O'Brien\n5,NULL\n6,\xe2\x80\xaexy\n");
    terminal_start("mapwright odd.csv");
    assert_shows("1 │ France·");
    assert_shows("2 │ NULL");
    assert_shows("3 │ a\\\\x1b\\[2Jb\\\\r\\\\nc");
    assert_shows("5 │ 'NULL'");
    assert_shows("6 │ \\\\u202exy");
    terminal_keys("<Tab>lf*<Enter>z");
    assert_shows("✓ valid");
    assert_shows("DEFAULT +rows that match no group +0 ");
}

static void a_late_misfit_widens_its_port(void **state)
{
    (void)state;
    write_customers("c.csv", 3000);
    write_file("c.csv", text_of("%sX1,Last,Peru,5\n", read_file("c.csv")));
    terminal_start("mapwright c.csv");
    assert_shows("Widened c.id to string");
    assert_shows("all 3,001 rows *$");
    terminal_keys("ux");
    assert_shows("1 rejected");
    assert_shows("3,002 │ c +│.*X1");
}

static void a_run_says_what_it_will_write_and_what_it_did(void **state)
{
    (void)state;
    write_staff_files();
    terminal_start("mapwright emp.csv");
    terminal_keys("aClerks<Enter>JOB = 'CLERK'<Enter>R");
    assert_shows("out/Clerks.csv +new");
    assert_false(file_exists("out"));
    terminal_keys("<Enter>");
    assert_shows("✓ Done");
    assert_contains(read_file("out/Clerks.csv"), "FATIMA");
    terminal_keys("<Enter>R");
    assert_shows("out/Clerks.csv +replaced");
}

static void a_pipe_is_left_for_the_run_which_can_be_cancelled(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format=\"1\"><source name=\"s\" file=\"pipe\"><port name=\"a\"/></source>"
                        "<target name=\"t\" file=\"t.csv\"><input from=\"s\"/></target></mapping>");
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    terminal_start("sh -c '(echo a; yes) >pipe & exec mapwright m.xml'");
    assert_shows("source \"s\" is a stream");
    terminal_keys("R<Enter>");
    assert_shows("[1-9][0-9,]+ rows read");
    terminal_keys("<Esc>");
    assert_shows("running, [0-9,]+ rows");
    terminal_keys("<C-c>");
    assert_shows("The run was cancelled");
    assert_false(file_exists("t.csv"));
}

static void a_pipe_is_previewed_from_a_copy_that_loses_no_row(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format=\"1\"><source name=\"s\" file=\"pipe\"><port name=\"a\"/></source>"
                        "<target name=\"t\" file=\"t.csv\"><input from=\"s\"/></target></mapping>");
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    terminal_start("sh -c '(echo a; seq 30000) >pipe & exec mapwright m.xml'");
    assert_shows("A file can stand in for s");
    terminal_keys("Fcopy<Enter><Enter>");
    assert_shows("all 30,000 rows");
    terminal_keys("R");
    assert_shows("It reads s from s.copy");
    terminal_keys("<Enter>");
    assert_shows("✓ Done");
    assert_string_equal(read_file("t.csv"), read_file("s.copy"));
    terminal_keys("<Enter>sq");
    assert_int_equal(terminal_finish(), 0);
    assert_contains(read_file("m.xml"), "file=\"pipe\"");
}

static void a_file_stands_in_for_a_database_that_is_out_of_reach(void **state)
{
    (void)state;
    assert_int_equal(mkdir("job", S_IRWXU), 0);
    write_file("job/m.xml", "<mapping format=\"1\"><parameter name=\"Db\"/><source name=\"s\" connection=\"$$Db\" "
                            "table=\"t\"><port name=\"a\"/></source></mapping>");
    write_file("like.csv", "a\nhere\n");
    terminal_start("mapwright job");
    terminal_keys("m.xml<Enter>");
    assert_shows("\\$\\$Db has no value");
    terminal_keys("<Tab>");
    assert_shows("s has no connection yet");
    terminal_keys("Ffile<Enter>like<Enter>");
    assert_shows("1 │ here");
}

static void the_preview_follows_the_port_at_hand(void **state)
{
    (void)state;
    assert_exits(0, "(seq -s, -f column_%%g 40; seq -s, 101 140) >wide.csv");
    terminal_start("mapwright wide.csv");
    terminal_keys("<Esc>d1G");
    assert_shows("1 │.* 140");
    terminal_keys("g");
    assert_shows("1 │ +101");
    terminal_keys("<Esc>aexpr<Enter>a<Enter>twice<Enter>column_1 * 2");
    assert_shows("1 │.* 140 │ +202");
    terminal_keys("<Enter><Tab>a");
    assert_shows("a does nothing here. In Diagram \\(Tab\\): add a source");
}

static void a_missing_file_is_explained(void **state)
{
    (void)state;
    write_file("m.xml",
               "<mapping format=\"1\"><source name=\"s\" file=\"gone.csv\"><port name=\"a\"/></source></mapping>");
    terminal_start("mapwright m.xml");
    assert_shows("gone.csv.*No such file");
    write_file("gone.csv", "a\nback\n");
    terminal_keys("<C-r>");
    assert_shows("1 │ back");
}

static void a_file_that_needs_a_setting_opens_on_it(void **state)
{
    (void)state;
    write_file("old.csv", "city;n\nZ\xfcrich;1\n");
    terminal_start("mapwright old.csv");
    assert_shows("▸ Encoding");
    assert_shows("byte 0xFC is not UTF-8");
    terminal_keys("<Enter>");
    assert_shows("1 │ Zürich │ 1");
    terminal_keys("windows-1251");
    assert_shows("1 │ Zьrich │ 1");
    terminal_keys("<Down><Esc>F<Enter>");
    assert_shows("Encoding +windows-1252");
    assert_shows("1 │ Zürich │ 1");
}

static void ports_follow_a_setting_in_one_step(void **state)
{
    (void)state;
    write_file("years.csv", "2023,2024\n5,\"6\n7,8\n");
    terminal_start("mapwright years.csv");
    assert_shows("never closed");
    terminal_keys("<Enter>");
    assert_shows("› none");
    terminal_keys("<Enter>/Header<Enter>");
    assert_shows("# │ +_2023");
    terminal_keys("<Enter>");
    assert_shows("# │ +column1");
    terminal_keys("u");
    assert_shows("# │ +_2023");
}

static void the_guess_that_there_is_no_header_can_be_overruled(void **state)
{
    (void)state;
    write_file("sizes.csv", "item,10,12\nbolt,5,6\nnut,7,8\n");
    terminal_start("mapwright sizes.csv");
    assert_shows("# │ column1");
    terminal_keys("[3/Header<Enter><Enter>");
    assert_shows("# │ item +│ +_10 │ +_12");
}

static void each_doubt_about_a_file_is_settled_beside_its_rows(void **state)
{
    (void)state;
    write_file("d.csv", "day,n\n03/04/2024,1\n05/06/2024,n/a\n07/08/2024,3\n");
    terminal_start("mapwright d.csv");
    assert_shows("day: The day or the month could be first");
    terminal_keys("F");
    assert_shows("1 │ 2024-04-03");
    terminal_keys("<Down>");
    assert_shows("1 │ 2024-03-04");
    terminal_keys("<Enter>");
    assert_shows("n: Most values are numbers");
    terminal_keys("F");
    assert_shows("2 │ 2024-05-06 │ NULL");
    terminal_keys("<Enter>[1");
    assert_shows("day +date");
    assert_shows("n +integer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_preview_reaches_the_whole_file),
        screen_test(odd_values_look_odd_and_make_true_conditions),
        screen_test(a_late_misfit_widens_its_port),
        screen_test(a_run_says_what_it_will_write_and_what_it_did),
        screen_test(a_pipe_is_left_for_the_run_which_can_be_cancelled),
        screen_test(a_pipe_is_previewed_from_a_copy_that_loses_no_row),
        screen_test(a_file_stands_in_for_a_database_that_is_out_of_reach),
        screen_test(the_preview_follows_the_port_at_hand),
        screen_test(a_missing_file_is_explained),
        screen_test(a_file_that_needs_a_setting_opens_on_it),
        screen_test(ports_follow_a_setting_in_one_step),
        screen_test(the_guess_that_there_is_no_header_can_be_overruled),
        screen_test(each_doubt_about_a_file_is_settled_beside_its_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
