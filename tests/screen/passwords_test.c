/* A password that is typed into the designer, or that a file brings, is neither drawn nor kept. */
#include "tests/support/terminal.h"

static void start_with(const char *connection, const char *value)
{
    write_file("m.xml", text_of("<mapping format='1'><!-- was odbc:PWD=hunter --><parameter name='DB'>%s</parameter>"
                                "<source name='s' connection='%s' table='x'><port name='a'/></source>"
                                "<filter name='f'><input from='s'/><condition>TRUE</condition></filter>"
                                "<target name='t' file='out.csv'><input from='f'/></target></mapping>",
                                value, connection));
    terminal_start("mapwright m.xml");
    assert_shows("Ports");
}

static void type_unseen(const char *keys, const char *shown)
{
    terminal_keys(keys);
    assert_shows(shown);
    assert_lacks(terminal_text(), "hunter");
}

static void a_typed_one_is_drawn_as_stars_and_refused(void **state)
{
    (void)state;
    start_with("$$DB", "");
    type_unseen("m<Down><Enter>postgresql://ann:1234", "ann:\\*{4} ");
    type_unseen("hunter", "ann:\\*{10} ");
    type_unseen("@/shop<Enter>", "holds a password");
    type_unseen("<C-u>odbc:PWD=hunter<Left><Left><Left><Left><Left><Left><C-k>"
                "<C-a>x <C-y>",
                "› x \\*{6}odbc");
    type_unseen("<C-e><C-u>odbc:PWD=hunter<C-a>x", "› xodbc:PWD=\\*{6} ");
    type_unseen("<C-e><C-u>postgresql://:5432<Enter>", "DB.*postgresql://:5432");
}

static void a_piece_of_a_connection_is_judged_in_its_place(void **state)
{
    (void)state;
    start_with("odbc:DSN=absent;UID=$$DB", "");
    type_unseen("m<Down><Enter>scott/hunter<Enter>", "holds a password");
    assert_shows("scott/\\*{6} ");
}

static void a_hang_up_keeps_none(void **state)
{
    (void)state;
    start_with("$$DB", "");
    terminal_click(" f ");
    type_unseen("3<Down><Down><Enter>odbc:Token=hunter", "odbc:Token=\\*{6}");
    terminal_hang_up();
    assert_exits(0, "grep -r Token state");
    assert_exits(1, "grep -r hunter state");
}

static void one_in_the_file_is_not_shown_recovered_or_saved(void **state)
{
    (void)state;
    start_with("$$DB", "odbc:DSN=absent;PWD=hunter;UID=ann");
    type_unseen("m<Down><Enter>", "PWD=\\*\\*\\*;UID=ann");
    type_unseen("<Esc><Up>aP<Enter>", "Type");
    type_unseen("<Enter>v<Enter>", "P .* v");
    assert_exits(0, "grep -r UID=ann state");
    assert_exits(1, "grep -r hunter state");
    type_unseen("s", "Saved");
    assert_exits(1, "grep -r hunter .");
}

static void none_is_taken_for_a_path(void **state)
{
    (void)state;
    terminal_start("mapwright");
    type_unseen("postgresql://ann:hunter@/shop<Enter>", "holds a password");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(a_typed_one_is_drawn_as_stars_and_refused),
        screen_test(a_piece_of_a_connection_is_judged_in_its_place),
        screen_test(a_hang_up_keeps_none),
        screen_test(one_in_the_file_is_not_shown_recovered_or_saved),
        screen_test(none_is_taken_for_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
