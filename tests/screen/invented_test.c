/* Invented rows in the designer, and what is remembered of them and of files that stand in. */
#include "tests/support/terminal.h"

#define ORDERS                                                                                                         \
    "<source name='orders' file='orders.csv'><port name='id' type='integer'/><port name='country' precision='12'/>"    \
    "<port name='amount' type='decimal'/></source>"
#define ROUTE                                                                                                          \
    "<router name='route'><input from='orders'/><group name='France'><condition>country = "                            \
    "'France'</condition></group></router>"                                                                            \
    "<target name='t' file='t.csv'><input from='route.France'/></target>"                                              \
    "<target name='rest' file='rest.csv'><input from='route.DEFAULT'/></target>"
#define RATES(where)                                                                                                   \
    "<source name='rates' " where "><port name='rate'/></source>"                                                      \
    "<target name='u' file='u.csv'><input from='rates'/></target>"
#define REMEMBERED "state/mapwright/*.sources"

static void write_mapping(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", nodes));
}

static void invent_for(const char *nodes)
{
    write_mapping(nodes);
    terminal_start("mapwright m.xml");
    assert_shows("Press N to preview on invented rows");
    assert_shows("^ N Invent");
    terminal_keys("N");
    assert_shows("invented rows · .* all [0-9]+ rows");
}

/* A slow search would put up its progress first, and that takes no keys. */
static void open_sheet(void)
{
    terminal_keys("N<Enter>");
    assert_shows("Rows of orders");
}

static void keep_and_save(const char *answer)
{
    terminal_keys("t<Enter>");
    assert_shows("may hold values");
    terminal_keys(answer);
    assert_shows("Kept a test");
    terminal_keys("s");
    assert_shows("Saved");
}

static void quit(const char *keys)
{
    terminal_keys(keys);
    assert_int_equal(terminal_finish(), 0);
}

static void one_key_serves_all_unreadable_sources_and_the_rows_follow_typing(void **state)
{
    (void)state;
    write_file("real.csv", "word\nreal\n");
    const char *readable = "<source name='s' file='real.csv'><port name='word'/></source>"
                           "<target name='v' file='v.csv'><input from='s'/></target>";
    invent_for(text_of("%s%s", ORDERS ROUTE RATES("connection='Nowhere' table='rates'"), readable));
    assert_shows("The rows of (orders and rates|rates and orders) are invented");
    assert_shows("│ France +│");
    terminal_keys("<Enter><C-u>country = 'Peru'");
    assert_shows("│ Peru +│");
    assert_shows("country has .*'Peru'");
    terminal_keys("<Esc>");
    assert_shows("│ France +│");
    terminal_resize(40, 12);
    assert_shows("^ m.xml +invented rows · ");
    terminal_keys("<Tab>w");
    assert_shows("Why, on invented rows");
}

static void a_dynamic_source_gets_the_columns_that_are_named_behind_it(void **state)
{
    (void)state;
    invent_for("<source name='s' file='in/s.csv' dynamic='true'/>"
               "<filter name='f'><input from='s'/><condition>city = 'Lima' AND qty = 77</condition></filter>"
               "<target name='t' file='t.csv'><input from='f'/></target>");
    assert_shows("Lima.* 77");
    terminal_keys("N");
    assert_shows("Change the rows");
    terminal_keys("<Enter>");
    assert_shows("Rows of s");
    assert_shows("Lima.* 77");
}

static void a_run_never_takes_invented_rows(void **state)
{
    (void)state;
    invent_for(ORDERS ROUTE
               "<sequence name='numbers'/><expression name='e'><input from='orders'/>"
               "<input from='numbers'/></expression><target name='w' file='w.csv'><input from='e'/></target>");
    terminal_keys("R");
    assert_shows("never reach a target");
    terminal_keys("<Enter>RV");
    assert_shows("The run will write");
    assert_hides("invented rows");
    terminal_keys("<Enter>");
    assert_shows("The run failed");
    quit("<Enter>q");
    assert_string_equal(shell("find . -type f").out, "./m.xml\n");
}

static void rows_changed_by_hand_stay_through_renames_and_openings(void **state)
{
    (void)state;
    invent_for(ORDERS ROUTE);
    open_sheet();
    terminal_keys("j<Enter>many<Enter>");
    assert_shows("that is no integer");
    terminal_keys("<C-u>4711<Enter>l<Enter>The Central African Republic<Enter>");
    assert_shows("too many");
    terminal_keys("<C-u>Chad<Enter>ln");
    assert_shows("\\*2 │ +4711 │ Chad +│ +NULL");
    terminal_keys("dddddddd");
    assert_shows("It has no rows");
    terminal_keys("a0<Enter>4711<Enter>l<Enter>Chad<Enter><Esc>");
    assert_shows("No rows come this way");
    terminal_keys("Nlist<Enter>");
    assert_shows("with no row +route.France");
    terminal_keys("<Esc><S-Tab>[r<C-u>sales<Enter>");
    assert_shows("Preview: sales");
    assert_shows("4711 │ Chad");
    terminal_keys("D");
    assert_shows("Since the last save, on invented rows");
    assert_hides("cannot");
    quit("<Esc>qd");
    assert_string_equal(shell("stat -c %%a " REMEMBERED).out, "600\n");

    terminal_start("mapwright m.xml");
    assert_shows("As last time, rows are invented");
    terminal_keys("S<C-u>copy.xml<Enter>");
    assert_shows("Saved copy.xml");
    quit("q");
    terminal_start("mapwright copy.xml");
    assert_shows("invented rows · ✓ valid · 1 row");
    open_sheet();
    terminal_keys("f");
    assert_shows("\\*1 │ +4711 │ Chad");
    assert_shows(" 2 │.* France");
    terminal_keys("<Esc>V");
    assert_shows("cannot read");
}

static void one_key_keeps_a_test_and_one_undoes_it(void **state)
{
    (void)state;
    invent_for(ORDERS ROUTE);
    terminal_keys("t<Enter>");
    assert_shows("Kept a test with [0-9]+ invented rows");
    assert_shows("^ N Rows .* s Save");
    terminal_keys("s");
    assert_shows("Saved");
    assert_exits(0, "mapwright test m.xml");
    terminal_keys("uT");
    assert_shows("The mapping has no tests");
}

static void a_mapplet_gets_its_callers_invented_rows(void **state)
{
    (void)state;
    write_file("part.xml", "<mapping format='1'><mapplet-input name='in'><port name='country'/></mapplet-input>"
                           "<filter name='only'><input from='in'/><condition>country = 'Peru'</condition></filter>"
                           "<mapplet-output name='out'><input from='only'/></mapplet-output></mapping>");
    invent_for(ORDERS "<mapplet name='call' file='part.xml'><input from='orders'/></mapplet>"
                      "<target name='t' file='t.csv'><input from='call'/></target>");
    terminal_keys("]M");
    assert_shows("› part.xml +invented rows");
    assert_shows("│ Peru");
    terminal_keys("]3jj<Enter><C-u>country = 'Chad'");
    assert_shows("│ Chad");
}

/* Only the designer knows the file's name, so it makes one for the fixture to replace. */
static void remember(const char *command)
{
    invent_for(ORDERS ROUTE RATES("file='rates.csv'"));
    quit("q");
    assert_exits(0, "f=$(ls " REMEMBERED ") && %s <'%s' >$f", command,
                 project_path("tests/fixtures/remembered-1.sources"));
    write_file("rates_copy.csv", "rate\nhigh\n");
}

static void format_1_opens_and_a_run_names_its_stand_in_unless_source_overrules_it(void **state)
{
    (void)state;
    remember("cat");
    write_file("given.csv", "id,country,amount\n1,France,2\n");
    terminal_start("mapwright m.xml");
    assert_shows("invented rows, stand-in · ✓ valid · all 3 rows");
    assert_shows("7 │ France +│ +NULL");
    quit("q");
    terminal_start("mapwright m.xml --source orders=given.csv");
    assert_shows("m.xml +stand-in · ✓ valid · all 2 rows");
    terminal_keys("R");
    assert_shows("rates_copy.csv has stood in for rates since");
    terminal_keys("R<Enter>RF");
    assert_shows("It reads rates from rates_copy.csv");
    assert_exits(1, "test -e u.csv");
    terminal_keys("cV");
    assert_shows("m.xml +! 1 warning · cannot read");
    quit("q");
    assert_contains(shell("cat " REMEMBERED).out, "Korea, South");
}

static void a_file_of_a_later_version_or_a_damaged_one_is_left_alone(void **state)
{
    (void)state;
    remember("sed 1s/1/9/");
    terminal_start("mapwright m.xml");
    assert_shows("later");
    quit("q");
    assert_exits(0, "sed -i '1s/9/1/; 6,$d' " REMEMBERED);
    const char *damaged = shell("cat " REMEMBERED).out;
    terminal_start("mapwright m.xml");
    assert_shows("damaged");
    terminal_keys("N");
    assert_shows("lasts only until you quit");
    quit("Vq");
    assert_string_equal(shell("cat " REMEMBERED).out, damaged);
}

static void rows_that_match_real_ones_stay_out_of_a_test(void **state)
{
    (void)state;
    write_file("lands.csv", "code\nSECRET\n");
    invent_for(ORDERS "<source name='lands' file='lands.csv'><port name='code'/></source>"
                      "<lookup name='l'><input from='orders'/><input group='table' from='lands'/>"
                      "<condition>country = code</condition></lookup>"
                      "<target name='t' file='t.csv'><input from='l'/></target>");
    open_sheet();
    terminal_keys("<Enter><C-u>4711<Enter>");
    assert_shows("\\*[0-9] │.* SECRET");
    quit("qq");
    terminal_start("mapwright m.xml");
    assert_shows("invented rows · .* all [0-9]+ rows");
    terminal_keys("Nevery<Enter>");
    assert_shows("The rows of lands are invented");
    keep_and_save("<Enter>");
    assert_exits(0, "grep -q '<given' m.xml && ! grep SECRET m.xml");
    keep_and_save("K");
    assert_exits(0, "grep 4711 m.xml");
}

static void a_saved_variable_stays_out_of_a_test(void **state)
{
    (void)state;
    write_file("orders.csv", "id,country,amount\n1,SECRET,2\n");
    const char *nodes = "<parameter name='Last'>none</parameter>" ORDERS
                        "<filter name='f'><input from='orders'/><condition>country != $$Last</condition></filter>"
                        "<expression name='e'><input from='f'/><output name='last'>SETVARIABLE($$Last, country)"
                        "</output></expression><target name='t' file='t.csv'><input from='e'/></target>";
    write_mapping(nodes);
    assert_exits(0, "mapwright run m.xml && rm orders.csv");
    invent_for(nodes);
    assert_shows("SECRET");
    terminal_keys("t<Enter>");
    assert_shows("Kept a test");
    terminal_keys("s");
    assert_shows("Saved");
    assert_exits(1, "grep SECRET m.xml");
}

static void a_kept_value_outlasts_a_type_or_a_port_and_a_move(void **state)
{
    (void)state;
    remember("cat");
    assert_exits(0, "sed -i \"s/'12'/'6'/; s/'amount'/'sum'/\" m.xml");
    terminal_start("mapwright m.xml");
    assert_shows("7 │ France +│ +[0-9]"); /* the search has filled the new port */
    open_sheet();
    terminal_keys("<Enter><C-u>4711<Enter>");
    assert_shows("8 │ ! Korea, South");
    quit("qq");
    assert_exits(0, "mv m.xml moved.xml");
    terminal_start("mapwright moved.xml");
    assert_shows("4711 │ France");
    assert_exits(0, "grep 'Korea, South.*,12.50' " REMEMBERED);
}

/* The file changes under an open designer, as it does when there are two. */
static void rows_that_another_designer_changed_are_not_lost(void **state)
{
    (void)state;
    invent_for(ORDERS ROUTE);
    assert_exits(0, "cat '%s' >$(ls " REMEMBERED ")", project_path("tests/fixtures/remembered-1.sources"));
    terminal_keys("Vs");
    assert_shows("Saved");
    assert_exits(0, "grep Korea " REMEMBERED);
    terminal_keys("N");
    assert_shows("invented rows · .* all [0-9]+ rows");
    open_sheet();
    terminal_keys("<Enter><C-u>4711<Enter>");
    assert_shows("another designer changed are set aside");
    assert_exits(0, "grep 4711 " REMEMBERED " && grep Korea state/mapwright/*.replaced");
}

static void invented_rows_are_named_until_real_ones_replace_them(void **state)
{
    (void)state;
    invent_for("<source name='s' connection='sqlite:endless.db'><query>with recursive n(i) as (select 1 union all "
               "select i + 1 from n) select max(i) as i from n</query><port name='i' type='integer'/></source>");
    write_file("endless.db", "");
    terminal_keys("V");
    assert_shows("old invented rows · ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(one_key_serves_all_unreadable_sources_and_the_rows_follow_typing),
        screen_test(a_dynamic_source_gets_the_columns_that_are_named_behind_it),
        screen_test(a_run_never_takes_invented_rows),
        screen_test(rows_changed_by_hand_stay_through_renames_and_openings),
        screen_test(one_key_keeps_a_test_and_one_undoes_it),
        screen_test(a_mapplet_gets_its_callers_invented_rows),
        screen_test(format_1_opens_and_a_run_names_its_stand_in_unless_source_overrules_it),
        screen_test(a_file_of_a_later_version_or_a_damaged_one_is_left_alone),
        screen_test(rows_that_match_real_ones_stay_out_of_a_test),
        screen_test(a_saved_variable_stays_out_of_a_test),
        screen_test(a_kept_value_outlasts_a_type_or_a_port_and_a_move),
        screen_test(rows_that_another_designer_changed_are_not_lost),
        screen_test(invented_rows_are_named_until_real_ones_replace_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
