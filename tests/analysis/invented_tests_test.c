/* Tests of invented rows, and the branches that a mapping's tests reach. */
#include "tests/support/export.h"
#include "tests/support/small_mapping.h"

#define PEOPLE SOURCE(PORT("n", "integer") PORT("t", "string"))
#define COMPUTED(outputs) "<expression name='e'>" FROM("s") outputs "</expression>"
#define BANDS "<router name='r'>" FROM("s") GROUP("big", "n > 100") "</router>" TO("big", "r.big")

static void write_m(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", nodes));
}

static const char *invent(int status, const char *flags)
{
    outcome run = assert_exits(status, "mapwright test --invent m.xml %s", flags);
    return text_of("%s%s", run.out, run.err);
}

static void the_net_is_never_rewritten_without_update(void **state)
{
    (void)state;
    write_m(PEOPLE BANDS);
    write_file("s.csv", "n,t\n500,real\n");
    assert_contains(invent(0, ""), "added the test \"invented rows\"");
    const char *saved = read_file("m.xml");
    assert_contains(saved, "invented=\"true\"");
    assert_lacks(saved, "real");
    assert_contains(invent(0, ""), "added no test");
    assert_file("m.xml", saved);

    shell("sed -i 's/n > 100/n >= 100/' m.xml");
    const char *changed = read_file("m.xml");
    assert_contains(invent(1, ""), "an invented one does not pass");
    assert_file("m.xml", changed);
    const char *said = invent(0, "--update");
    assert_contains(said, "replaced the invented tests");
    assert_contains(said, "+ row");
    assert_contains(assert_exits(0, "mapwright test m.xml").out, "1 passed");
    assert_false(file_exists("big.csv"));
}

static void a_further_test_has_rows_only_for_new_branches(void **state)
{
    (void)state;
    write_m(PEOPLE BANDS);
    invent(0, "");
    shell("sed -i \"s|</router>|<group name='rare'><condition>t = 'Qux'</condition></group>&|\" m.xml");
    assert_contains(assert_exits(0, "mapwright test m.xml --format json").out, "\"unreached\":[\"r.rare\"]");
    const char *said = invent(0, "");
    assert_contains(said, "added the test \"invented rows 2\", with 1 invented row for branches");
    assert_lacks(said, "r.rare");
}

static void it_passes_on_another_day_with_no_command_line(void **state)
{
    (void)state;
    write_m("<parameter name='Rate' type='integer'>1</parameter>"
            "<source name='s' file='s.csv'>"
            "<port name='n' type='integer'/><port name='t' type='string'/><port name='b' type='binary'/></source>"
            "<expression name='e'><input from='s'/>"
            "<output name='today'>SYSDATE</output>"
            "<output name='luck'>RAND()</output>"
            "<output name='rate'>$$Rate</output>"
            "<output name='padded'>' ' || t || CHR(13) || CHR(10) || '  '</output>"
            "<output name='blank'>''</output>"
            "<output name='control'>t || CHR(1)</output>"
            "<output name='clock'>SYSTIMESTAMP(IIF(ISNULL(n), 'US', 'NS'))</output></expression>"
            "<target name='t_o' file='o.csv'><input from='e'/></target>");
    const char *said = invent(0, "-p Rate=7");
    assert_contains(said, "control of t_o is not compared");
    assert_contains(said, "clock of t_o is not compared");
    assert_exits(0, "mapwright test m.xml --now 2031-05-06");
    assert_exits(1, "sed \"s/>''</>NULL || NULL</\" m.xml > n.xml; mapwright test n.xml");
    assert_exits(1, "sed \"s/'  '/' '/\" m.xml > n.xml; mapwright test n.xml");
}

static void no_secret_is_copied(void **state)
{
    (void)state;
    write_m("<parameter name='Login'/><parameter name='Salt'>x</parameter><parameter name='ApiToken'/>"
            "<parameter name='Region'/>"
            "<source name='s' connection='odbc:DSN=none;UID=$$Login' table='s'><port name='t' type='string'/></source>"
            "<expression name='e'><input from='s'/><variable name='k'>$$Salt</variable>"
            "<output name='hidden'>AES_ENCRYPT(t, k)</output>"
            "<output name='token'>$$ApiToken</output>"
            "<output name='region'>$$Region</output></expression>"
            "<target name='t_o' file='o.csv'><input from='e'/></target>");
    const char *flags = "-p Login=hunter1 -p Salt=hunter2 -p ApiToken=hunter3 -p Region=North";
    assert_contains(invent(0, flags), "$$Salt may be a secret");
    assert_lacks(read_file("m.xml"), "hunter");
    assert_contains(read_file("m.xml"), "<parameter name=\"Region\">North</parameter>");
    assert_exits(0, "mapwright test m.xml && mapwright test m.xml %s", flags);
}

static void a_table_is_held_to_its_actions(void **state)
{
    (void)state;
    write_m(PEOPLE "<target name='o' connection='sqlite:none.db' table='o'><input from='s'/>"
                   "<port name='n' key='true'/><port name='t'/></target>");
    invent(0, "");
    shell("sed -i 's/table=\"o\"/& treat-rows-as=\"delete\"/' m.xml");
    assert_contains(assert_exits(1, "mapwright test m.xml").out, "(action): 'insert'  ->  'delete'");
    assert_false(file_exists("none.db"));
}

static void what_has_no_sound_target_is_tested_as_far_as_it_goes(void **state)
{
    (void)state;
    write_m(PEOPLE COMPUTED(OUTPUT("one", "1")));
    invent(0, "");
    assert_contains(read_file("m.xml"), "<expect at=\"e\">");

    write_m(PEOPLE COMPUTED(OUTPUT("one", "1")) "<placeholder name='p'>" FROM("e") "</placeholder>" TO("o", "p"));
    const char *said = invent(1, "");
    assert_contains(said, "leaves out p and t_o");
    assert_contains(said, "not valid; of its sound parts, 1 passed");
    assert_contains(assert_exits(1, "sed -i 's/>1</>2</' m.xml; mapwright test m.xml").out, "1 failed");
}

static void what_cannot_keep_a_test_stays_as_it_was(void **state)
{
    (void)state;
    write_m(PEOPLE COMPUTED(OUTPUT("x", "IIF(SYSDATE > TO_DATE('2000', 'YYYY'), ABORT('late'), n)")) TO("o", "e"));
    const char *before = read_file("m.xml");
    assert_contains(invent(1, ""), "no test was added");
    assert_file("m.xml", before);

    export_source("in", "Oracle", "n number:10", "");
    export_write("m.xml");
    before = read_file("m.xml");
    assert_contains(invent(1, ""), "import it first");
    assert_file("m.xml", before);
}

static void unreached_branches_fill_a_screen_at_most(void **state)
{
    (void)state;
    const char *groups = "";
    for (int i = 0; i < 30; i++)
        groups = text_of("%s<group name='g%d'>" CONDITION("n = %d") "</group>", groups, i, i);
    write_m(text_of(PEOPLE "<router name='r'><input from='s'/>"
                           "<group name='never'><condition>n > 5 AND n &lt; 3</condition></group>%s</router>"
                           "<target name='t_o' file='o.csv'><input from='r.g29'/></target>"
                           "<test name='x'><given source='s'>n\n0</given><expect at='t_o'/></test>",
                    groups));
    const char *said = assert_exits(0, "mapwright test m.xml").out;
    assert_contains(said, "No test reaches:\n  untested     t_o: ");
    assert_contains(said, "proved dead  r.never: ");
    assert_contains(said, " more\nm.xml: 1 passed; ");
    assert_lacks(said, "r.g0:");
    assert_lacks(said, "r.g28");
    said = assert_exits(0, "mapwright test m.xml --format json").out;
    assert_contains(said, "\"groups\":32,\"unreached\":[\"r.never\",\"r.g1\",");
    assert_contains(said, "{\"at\":\"r.g28\",\"kind\":\"group\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_net_is_never_rewritten_without_update),
        folder_test(a_further_test_has_rows_only_for_new_branches),
        folder_test(it_passes_on_another_day_with_no_command_line),
        folder_test(no_secret_is_copied),
        folder_test(a_table_is_held_to_its_actions),
        folder_test(what_has_no_sound_target_is_tested_as_far_as_it_goes),
        folder_test(what_cannot_keep_a_test_stays_as_it_was),
        folder_test(unreached_branches_fill_a_screen_at_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
