/* The tabs and the expression editor. */
#include "tests/support/terminal.h"

#include "engine/base/buffer.h"

static const char mapping[] =
    "<mapping format=\"1\">\n"
    "  <source name=\"emp\" file=\"emp.csv\"><port name=\"ENAME\"/><port name=\"JOB\"/>\n"
    "    <port name=\"SAL\" type=\"decimal\"/><port name=\"COMM\" type=\"decimal\"/></source>\n"
    "  <expression name=\"calc\"><input from=\"emp\"/><output name=\"YEARLY\">SAL * 12</output></expression>\n"
    "  <router name=\"r\"><input from=\"calc\"/><dynamic name=\"Pay\" match=\"SAL|COMM\"/>\n"
    "    <group name=\"Rich\"><condition>YEARLY > 15000</condition></group></router>\n"
    "  <target name=\"t\" file=\"out/Rich.csv\"><input from=\"r.Rich\"/></target>\n"
    "</mapping>\n";

static void open_mapping(void)
{
    write_staff_files();
    write_file("m.xml", mapping);
    terminal_start("mapwright m.xml");
    assert_shows("Rich +YEARLY > 15000 +3 ");
}

static const char *saved(void)
{
    terminal_keys("s");
    assert_shows("Saved m.xml");
    return read_file("m.xml");
}

static void counts_and_preview_follow_the_text(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("<Enter><C-u>COMM > 0");
    assert_shows("true 2  false 1  NULL 3");
    assert_shows("row 1: NULL → NULL");
    assert_shows("Preview: Rich");
    assert_hides("DARA");
    terminal_keys("<PgDn>");
    assert_shows("row 2: 300 → TRUE");
    terminal_keys("<Esc>");
    assert_shows("Rich +YEARLY > 15000 +3 ");
    terminal_keys("<Enter><C-j>AND <C-y><Enter>");
    assert_shows("YEARLY > 15000 AND COMM > 0 +1 ");
}

static void the_editor_helps(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("<Enter><C-u>SUBSTR(JOB, ");
    assert_shows("SUBSTR\\(text, start");
    terminal_keys("<C-u>JOB = ");
    assert_shows("JOB has 'CLERK' 'SELLER'");
    terminal_keys("<Tab><Tab>");
    assert_shows("│ JOB = 'SELLER'");
    terminal_keys(" AND Pay > 0");
    assert_shows("Pay stands for each of: SAL, COMM");
    terminal_keys(" AND SLA > 1");
    assert_shows("\\^\\^\\^");
    assert_shows("did you mean \"SAL\"");
    terminal_keys("<C-u><S-Tab><Tab><Tab><Tab><Down><Enter>");
    assert_shows("│ JOB +│");
}

static void an_invalid_expression_is_kept_and_found_again(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("<Enter> AND (<Enter>");
    assert_shows("Enter again keeps it");
    terminal_keys("<Enter>");
    assert_shows("✗ 1 error");
    assert_contains(saved(), "15000 AND (<");
    terminal_keys("[[e");
    assert_shows("▸ Rich .*✗");
    terminal_keys("R");
    assert_shows("Not valid: 1 error");
    assert_false(file_exists("out"));
}

static void an_expression_becomes_a_parameter_in_one_step(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("<Enter><C-r>Rule<Enter><Enter><Enter>");
    assert_shows("Rich +\\$\\$Rule +3 ");
    terminal_keys("m");
    assert_shows("Parameter +Rule .*YEARLY > 15000");
    terminal_keys("u");
    assert_hides("Parameter +Rule");
    assert_hides("m.xml \\*");
}

static void a_rename_follows_through_and_is_undone(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("[1GrSAL<Enter>");
    assert_shows("Rename YEARLY");
    terminal_keys("<C-u>ANNUAL<Enter>]");
    assert_shows("Rich +ANNUAL > 15000 +3 ");
    terminal_keys("rTop<Enter><Esc>rsplit<Enter>");
    assert_contains(saved(), "from=\"split.Top\"");
    terminal_keys("uuu");
    assert_shows("Rich +YEARLY > 15000 +3 ");
    terminal_keys("U");
    assert_shows("Rich +ANNUAL > 15000");
}

static void ports_are_marked_moved_deleted_and_linked(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("]1<Space><Space>JJ");
    assert_shows("# │ +SAL │ +COMM │ ENAME +│ JOB");
    terminal_keys("d");
    assert_shows("# │ +SAL │ +COMM │ +YEARLY");
    terminal_keys("gcunlink<Enter>");
    assert_shows("SAL +decimal +nothing");
    terminal_keys("Lr.Rich<Enter><Enter>");
    assert_shows("Linked 1 column by name from r.Rich");
    terminal_keys("/COMM<Enter>cr.Rich.YEARLY<Enter>");
    assert_shows("COMM .*← r.Rich.YEARLY");
}

static void lineage_goes_both_ways(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("1/YEARLY<Enter>i");
    assert_shows("Its value comes from +emp.SAL");
    assert_shows("Its value goes to +t.YEARLY");
    assert_shows("- calc.YEARLY += SAL \\* 12");
    assert_shows("  emp.SAL +in emp.csv");
    terminal_keys("<Enter>");
    assert_shows("Mapping +r.YEARLY");
    assert_shows("▸ SAL +decimal +column");
}

static void actions_are_found_by_name_and_in_the_help(void **state)
{
    (void)state;
    open_mapping();
    terminal_keys("?");
    assert_shows("r F2 +Rename it");
    terminal_keys("<Esc>:rejected<Enter>");
    assert_shows("No row is rejected");
}

static void nine_hundred_ports_and_sixty_nodes(void **state)
{
    (void)state;
    mw_buf xml = {0}, header = {0};
    mw_buf_add_text(&xml, "<mapping format=\"1\"><source name=\"n0\" file=\"wide.csv\">");
    for (int i = 0; i < 900; i++) {
        mw_buf_printf(&xml, "<port name=\"c%d\"/>", i);
        mw_buf_printf(&header, "%sc%d", i ? "," : "", i);
    }
    mw_buf_add_text(&xml, "</source>");
    for (int i = 1; i < 60; i++)
        mw_buf_printf(&xml, "<expression name=\"n%d\"><input from=\"n%d\"/></expression>", i, i % 6 ? i - 1 : i / 3);
    write_file("m.xml", text_of("%s</mapping>", mw_buf_text(&xml)));
    write_file("wide.csv", text_of("%s\nx%s\n", mw_buf_text(&header), header.data));
    mw_buf_free(&xml);
    mw_buf_free(&header);

    terminal_start("mapwright m.xml");
    terminal_keys("/n59<Enter>");
    assert_shows("\\[ƒ n59");
    assert_shows("more ← ↑");
    terminal_keys("1/c899<Enter>");
    assert_shows("▸ c899 .*← n58.c899");
    terminal_keys("<Tab>$");
    assert_shows("‹ # │.* c899");
    terminal_keys("<Enter>");
    assert_shows("▸ c899 +string +c899");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(counts_and_preview_follow_the_text),
        screen_test(the_editor_helps),
        screen_test(an_invalid_expression_is_kept_and_found_again),
        screen_test(an_expression_becomes_a_parameter_in_one_step),
        screen_test(a_rename_follows_through_and_is_undone),
        screen_test(ports_are_marked_moved_deleted_and_linked),
        screen_test(lineage_goes_both_ways),
        screen_test(actions_are_found_by_name_and_in_the_help),
        screen_test(nine_hundred_ports_and_sixty_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
