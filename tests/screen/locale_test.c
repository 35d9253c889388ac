/* The user's locale changes nothing. Turkish is the hard one: "I" is not the capital of "i", and 1.5 is 1,5. */
#include "tests/support/postgresql.h"
#include "tests/support/terminal.h"

/* What to put before a command. The locale is built once, in the server's temporary folder. */
static const char *in_turkish;

static int start(void **state)
{
    (void)state;
    const char *folder = create_postgresql();
    assert_exits(0, "localedef -i tr_TR -f UTF-8 %s/tr_TR.UTF-8", folder);
    /* glibc leaks its copy of LOCPATH. */
    in_turkish = text_of("ASAN_OPTIONS=detect_leaks=0 LOCPATH=%s LC_ALL=tr_TR.UTF-8", folder);
    assert_string_equal(assert_exits(0, "%s locale decimal_point", in_turkish).out, ",\n");
    return 0;
}

static int stop(void **state)
{
    (void)state;
    remove_postgresql();
    return 0;
}

static void the_designer_finds_names_in_either_case(void **state)
{
    (void)state;
    write_file("in.csv", "ID,city\n1,İzmir\n");
    write_file("m.xml", "<mapping format='1'>"
                        "<source name='s' file='in.csv'><port name='ID' type='integer'/><port name='city'/></source>"
                        "<expression name='e'><input from='s'/>"
                        "<output name='half' type='double'>iif(id = 1, 1.5, 0)</output></expression>"
                        "<target name='t' file='out.csv'><input from='e'/></target></mapping>");
    terminal_start(text_of("%s mapwright m.xml", in_turkish));
    assert_shows("┌");
    terminal_click(" e ");
    assert_shows("İzmir .*1\\.5");
}

/* PostgreSQL's ODBC driver calls setlocale as it connects. */
static void a_driver_does_not_bring_the_locale_back(void **state)
{
    (void)state;
    postgresql_sql("CREATE TABLE prices (id integer, price float8); INSERT INTO prices VALUES (1, 1.5)");
    write_file("m.xml", text_of("<mapping format='1'><source name='s' connection='%s' table='prices'>"
                                "<port name='ID' type='integer'/><port name='PRICE' type='double'/></source>"
                                "<target name='t' file='out.csv'><input from='s'/></target></mapping>",
                                postgresql_odbc_connection()));
    assert_exits(0, "%s mapwright run m.xml", in_turkish);
    assert_string_equal(read_file("out.csv"), "ID,PRICE\n1,1.5\n");
}

static void a_question_mark_in_a_pattern_is_one_character_in_any_locale(void **state)
{
    (void)state;
    write_file("in_s.csv", "a\n1\n");
    write_file("in_ş.csv", "a\n2\n");
    write_file("m.xml", "<mapping format='1'><source name='s' file='in_?.csv'><port name='a'/></source>"
                        "<target name='t' file='out.csv'><input from='s'/></target></mapping>");
    assert_exits(0, "LC_ALL=C mapwright run m.xml");
    assert_string_equal(read_file("out.csv"), "a\n1\n2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_designer_finds_names_in_either_case),
        folder_test(a_driver_does_not_bring_the_locale_back),
        folder_test(a_question_mark_in_a_pattern_is_one_character_in_any_locale),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
