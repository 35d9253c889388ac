/* Adding, linking, deleting and moving. */
#include "engine/model/plan/kind.h"
#include "tests/support/editing.h"

#include <sys/stat.h>

#define SOURCE                                                                                                         \
    "<source name='s' file='s.csv'><port name='a' type='string' precision='5'/><port name='b' "                        \
    "type='integer'/></source>"
#define TARGET(name, from) "<target name='" name "' file='out/" name ".csv'><input from='" from "'/></target>"

static void groups_bring_their_targets_and_take_them_away(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE);
    mw_element *router = mw_edit_add_node(edit.copy, mw_kind_named("router"), "S", "s");
    assert_string_equal(mw_name(router), "S2");
    assert_non_null(mw_edit_add_group(edit.copy, router, "low", "b < 1", &edit.error));
    assert_non_null(mw_edit_add_group(edit.copy, router, "s", "b > 1", &edit.error));
    static const char *const refused[][2] = {{"LOW", "taken"}, {"default", "no group"}, {"a b", "not a name"}};
    for (size_t i = 0; i < MW_COUNT(refused); i++) {
        assert_null(mw_edit_add_group(edit.copy, router, refused[i][0], "1", &edit.error));
        assert_contains(edit.error.text, refused[i][1]);
    }
    assert_contains(edit_next(&edit), "</group></router>" TARGET(
                                          "low", "S2.low") "<target name='s3' file='out/s.csv'><input from='S2.s'/>"
                                                           "</target>" TARGET("DEFAULT", "S2.DEFAULT"));
    assert_string_equal(edit_errors(&edit), "");

    mw_edit_delete(edit.copy, edit.plan, edit_at(&edit, "S2/low"));
    assert_lacks(edit_next(&edit), "low");
    assert_string_equal(edit_errors(&edit), "");
    mw_edit_delete(edit.copy, edit.plan, edit_at(&edit, "S2/s"));
    assert_string_equal(edit_next(&edit), SOURCE "<router name='S2'><input from='s'/></router>");
    edit_end(&edit);
}

static void every_kind_can_be_inserted_and_deleted_again(void **state)
{
    (void)state;
    const mw_kind *kind;
    for (size_t i = 0; (kind = mw_kind_at(i)); i++) {
        editing edit = edit_start(SOURCE TARGET("t", "s"));
        mw_edit_insert_node(edit.copy, kind, "new", "s");
        bool passes_rows = kind->role == MW_TRANSFORMATION && (kind->input_group_count || kind->takes_any_groups);
        assert_contains(edit_next(&edit), passes_rows ? "<input from='new" : TARGET("t", "s"));
        assert_null(mw_diags_find(&edit.plan->diags, "unknown-attribute"));
        assert_null(mw_diags_find(&edit.plan->diags, "unknown-element"));
        mw_edit_delete(edit.copy, edit.plan, edit_at(&edit, "new"));
        assert_string_equal(edit_next(&edit), SOURCE TARGET("t", "s"));
        edit_end(&edit);
    }
}

static void connecting_fills_the_right_input(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE TARGET("t", "j"));
    mw_element *joiner = mw_edit_add_node(edit.copy, mw_kind_named("joiner"), "j", "s");
    mw_element *all = mw_edit_add_node(edit.copy, mw_kind_named("union"), "u", "j");
    assert_int_equal(mw_edit_connect(edit.copy, "s", joiner, "master", &edit.error), MW_OK);
    assert_int_equal(mw_edit_connect(edit.copy, "j", all, NULL, &edit.error), MW_OK);
    static const char *const refused[][3] = {{"u", "master", "cycle"},         {"j", "master", "cycle"},
                                             {"t", "master", "is a target"},   {"s", "master", "already"},
                                             {"s", "table", "no input named"}, {"x", "detail", "no node"}};
    for (size_t i = 0; i < MW_COUNT(refused); i++) {
        assert_int_equal(mw_edit_connect(edit.copy, refused[i][0], joiner, refused[i][1], &edit.error), MW_FAILED);
        assert_contains(edit.error.text, refused[i][2]);
    }
    assert_contains(edit_next(&edit),
                    "<joiner name='j'><input group='master' from='s'/><input group='detail' from='s'/></joiner>"
                    "<union name='u'><input group='j' from='j'/><input group='j2' from='j'/></union><target");
    edit_end(&edit);
}

static void listed_ports_outlive_their_link(void **state)
{
    (void)state;
    editing edit = edit_start(SOURCE "<target name='t' file='t.csv'><input from='s' prefix='x_'/></target>");
    mw_edit_list_ports(edit.copy, edit.plan, edit_at(&edit, "t/<input"));
    assert_contains(edit_next(&edit), "<input from='s'><port name='x_a' from='a'/><port name='x_b' from='b'/></input>");
    mw_edit_disconnect(edit.copy, edit.plan, edit_at(&edit, "t/<input"));
    assert_contains(edit_next(&edit), "<input><port name='x_a' from='a' type='string' precision='5'/>"
                                      "<port name='x_b' from='b' type='integer'/></input>");
    edit_end(&edit);
}

static void a_deleted_port_does_not_come_back(void **state)
{
    (void)state;
    editing edit = edit_start(
        SOURCE "<target name='t' file='t.csv'><input from='s' rest='true'><port name='b'/></input></target>");
    mw_edit_delete(edit.copy, edit.plan, edit_at(&edit, "t/<input/b"));
    assert_contains(edit_next(&edit), "<input from='s'><port name='a'/></input>");
    mw_edit_delete(edit.copy, edit.plan, edit_at(&edit, "t/<input/a"));
    assert_contains(edit_next(&edit), "file='t.csv'><input/></target>");
    edit_end(&edit);
}

static void relocating_keeps_paths_on_their_files(void **state)
{
    (void)state;
    const char *body =
        "<source name='s' file='in/s.csv'/><source name='p' file='$$Dir/p.csv'/>"
        "<target name='t' file='../t.csv'/><target name='u' file='-'/><target name='v' file='/data/v.csv'/>";
    editing edit = edit_start(body);
    assert_int_equal(mkdir("in", 0777), 0);
    mw_edit_relocate(edit.copy, "in/m.xml");
    assert_contains(edit_next(&edit),
                    "file='s.csv'/><source name='p' file='$$Dir/p.csv'/><target name='t' file='../../t.csv'/>");
    mw_edit_relocate(edit.copy, "not/yet/m.xml");
    assert_contains(edit_next(&edit), "file='../../in/s.csv'");
    mw_edit_relocate(edit.copy, "m.xml");
    assert_string_equal(edit_next(&edit), body);
    edit_end(&edit);
}

static void saving_in_a_folder_named_like_a_pattern_changes_no_path(void **state)
{
    (void)state;
    const char *body = "<source name='s' file='s.csv'/>";
    editing edit = edit_start(body);
    edit.copy->path = "data [old]/m.xml";
    mw_edit_relocate(edit.copy, "data [old]/m.xml");
    assert_string_equal(edit_next(&edit), body);
    mw_edit_relocate(edit.copy, "data [old]/jobs/m.xml");
    assert_contains(edit_next(&edit), "file='../s.csv'");
    mw_edit_relocate(edit.copy, "m.xml");
    assert_contains(edit_next(&edit), "file='data ${[}old]/s.csv'");
    edit_end(&edit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_bring_their_targets_and_take_them_away),
        cmocka_unit_test(every_kind_can_be_inserted_and_deleted_again),
        cmocka_unit_test(connecting_fills_the_right_input),
        cmocka_unit_test(listed_ports_outlive_their_link),
        cmocka_unit_test(a_deleted_port_does_not_come_back),
        folder_test(relocating_keeps_paths_on_their_files),
        folder_test(saving_in_a_folder_named_like_a_pattern_changes_no_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
