/* The diagram of a mapping that is larger than the screen, as a user moves through it. */
#include "tests/support/terminal.h"

#include "engine/base/buffer.h"

/* Four chains of five nodes and their sources, joined one after another, then a lookup and two targets: 32 nodes. */
static void write_large_mapping(void)
{
    static const char *const chains[] = {"Input", "Loaded", "Summary", "Errors"};
    write_file("one.csv", "k\n1\n");
    mw_buf xml = {0};
    const char *joined = NULL;
    for (size_t i = 0; i < MW_COUNT(chains); i++) {
        const char *last = text_of("LES_%s_RECORDS_TBL", chains[i]);
        mw_buf_printf(&xml, "<source name='%s' file='one.csv'><port name='k%zu' column='k'/></source>", last, i);
        for (int step = 1; step <= 5; step++) {
            const char *name = text_of("exp_Count_%s_Records_%d", chains[i], step);
            mw_buf_printf(&xml, "<expression name='%s'><input from='%s'/></expression>", name, last);
            last = name;
        }
        if (joined)
            mw_buf_printf(&xml,
                          "<joiner name='jnr_%s'><input group='master' from='%s'/><input group='detail' "
                          "from='%s'/><condition>k0 = k%zu</condition></joiner>",
                          chains[i], last, joined, i);
        joined = joined ? text_of("jnr_%s", chains[i]) : last;
    }
    write_file("m.xml",
               text_of("<mapping format='1'>%s<source name='periods' file='one.csv'><port name='k'/></source>"
                       "<lookup name='lkp_Period'><input from='%s'/><input group='table' from='periods'/><condition>k "
                       "= k0</condition></lookup><sequence name='ids'/>"
                       "<target name='COUNTER_TBL' file='a.csv'><input from='ids'/><input from='lkp_Period'/></target>"
                       "<target name='MESSAGE_FILE' file='b.csv'><input from='lkp_Period'/></target></mapping>",
                       mw_buf_text(&xml), joined));
    mw_buf_free(&xml);
}

static void write_lookup_mapping(void)
{
    write_staff_files();
    write_file(
        "m.xml",
        "<mapping format='1'><sequence name='key'/>"
        "<source name='dept' file='dept.csv'><port name='DEPTNO' column='DNO' type='integer'/></source>"
        "<source name='staff' file='emp.csv'><port name='JOB'/><port name='D' column='DEPTNO' type='integer'/></source>"
        "<lookup name='known'><input from='staff'/><input group='table' from='dept'/><condition>DEPTNO = "
        "D</condition></lookup>"
        "<filter name='some'><input from='known'/><condition>D > 10</condition></filter>"
        "<target name='t' file='t.csv'><input from='key'/><input from='some'/></target></mapping>");
}

static void the_overview_holds_over_thirty_nodes(void **state)
{
    (void)state;
    write_large_mapping();
    terminal_start("mapwright m.xml");
    assert_shows("✓ valid · all");
    assert_shows("more ↓ → o overview");
    assert_shows("▶ ƒ .*▶ ƒ .*▶ ƒ ");
    terminal_keys("o");
    assert_shows("Overview ─+ o flow");
    assert_shows("▤\\[LES_Input_RECORDS_TBL\\]");
    assert_shows("⋈─┘ jnr_Loaded");
    assert_shows("■ MESSAGE_FILE");
    assert_shows("├─■ COUNTER_TBL");
    assert_shows("LES_Input_RECORDS_TBL\\] +[0-9]+ │");
    terminal_keys("jl");
    assert_shows("exp_Count_Input_Records_1 .*\\[exp_Count_Summary_Records_4\\]");
    assert_shows("^└─ exp_Count_Summary_Records_4 · Expression");
    terminal_click("jnr_Loaded");
    assert_shows("^└─ jnr_Loaded · Joiner · k0 = k1");
    terminal_keys("<Enter>");
    assert_shows("Preview: jnr_Loaded");
    assert_shows("Tab here, then o: overview");
    terminal_keys("<Esc>");
    assert_shows("Overview");
    terminal_keys("<Esc>");
    assert_shows("─ Mapping ─");
    assert_shows("^│…");

    terminal_keys("z");
    assert_shows("Overview");
    terminal_keys("o");
    assert_hides("Overview");
    assert_hides("Preview");
}

static void footnotes_stand_under_the_main_line_and_can_be_selected(void **state)
{
    (void)state;
    write_lookup_mapping();
    terminal_start("mapwright m.xml");
    assert_shows("^│\\[▤ staff\\]─+▶ ◎ known ─+▶ ▽ some ─+▶ ■ t.csv");
    assert_shows("└ ▤ dept 3");
    terminal_keys("lj");
    assert_shows("Preview: dept");
    terminal_keys("klllj");
    assert_shows("└\\[№ key\\]");
    terminal_click("▽ some");
    assert_shows("▽ Filter · D > 10");
    terminal_keys("z");
    assert_shows("◎ known ─+▶\\[▽ some\\]");
    assert_shows("◎─┘ known +6  Lookup · DEPTNO = D");
}

static void marked_nodes_are_deleted_in_one_step(void **state)
{
    (void)state;
    write_lookup_mapping();
    terminal_start("NO_COLOR=1 mapwright --ascii m.xml");
    assert_shows("\\[S staff\\]");
    terminal_keys("<Space>*");
    assert_shows("5 marked");
    terminal_keys("<Esc>");
    assert_hides("marked");
    terminal_keys("ll<Space>lj<Space>");
    assert_shows("F\\*some");
    terminal_keys("o");
    assert_shows("\\*F some");
    terminal_keys("od");
    assert_shows("Deleted 2 nodes");
    assert_shows("L known.*-> T t.csv");
    assert_hides("Q.key|marked");
    terminal_keys("u");
    assert_shows("F some");
    assert_shows("Q key");
}

static void a_lit_path_tells_values_from_conditions_without_colour(void **state)
{
    (void)state;
    write_lookup_mapping();
    terminal_start("NO_COLOR=1 mapwright m.xml");
    terminal_keys("/t.csv<Enter>1/JOB<Enter>i");
    assert_shows("Go there");
    terminal_keys("<Esc>");
    assert_shows("Mapping  t.JOB  = value  \\? condition");
    assert_shows("▤=staff ━+▶ ◎=known ━+▶ ▽=some ━+▶\\[■=t.csv\\]");
    assert_shows("№ key");
    terminal_keys("<S-Tab>o");
    assert_shows("^│= ▤ staff");
    assert_shows("^│  ┃ № key");
    terminal_keys("o/dept<Enter>1i<Esc>");
    assert_shows("Mapping  dept.DEPTNO");
    assert_shows("▤ staff ─+▶ ◎=known");
    terminal_keys("<S-Tab><Esc>");
    assert_hides("━|╌|= value");
}

static void a_wide_terminal_has_the_tabs_beside_the_preview(void **state)
{
    (void)state;
    write_lookup_mapping();
    terminal_start("mapwright m.xml");
    assert_shows("Preview: staff");
    terminal_resize(160, 45);
    assert_shows("1 Ports.*┬─ Preview: staff");
    terminal_click("CLERK");
    assert_shows("1 of 6");
    terminal_click("2 Groups");
    assert_shows("\\[2 Groups\\]");
    terminal_keys(":");
    assert_shows("overview +o +Show the whole mapping with a line for each node, or the flow again");
}

static void a_menu_shows_long_labels_where_there_is_room(void **state)
{
    (void)state;
    const char *name =
        "a_very_long_name_that_says_in_full_which_extract_this_is_and_of_which_day_and_region_and_system_2024.csv";
    write_file(name, "k\n1\n");
    terminal_start("mapwright");
    assert_shows("a_very_long.*…");
    terminal_resize(160, 45);
    assert_shows(name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_overview_holds_over_thirty_nodes),
        screen_test(footnotes_stand_under_the_main_line_and_can_be_selected),
        screen_test(marked_nodes_are_deleted_in_one_step),
        screen_test(a_lit_path_tells_values_from_conditions_without_colour),
        screen_test(a_wide_terminal_has_the_tabs_beside_the_preview),
        screen_test(a_menu_shows_long_labels_where_there_is_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
