/* Copying and pasting, always by way of the clipboard's file. */
#include "tests/support/documents.h"

#include "engine/model/check/check.h"
#include "engine/model/edit/reuse/paste.h"
#include "engine/model/xml/xml.h"

#include <sys/stat.h>

#define SOURCE "<source name='in' file='in.csv'><port name='n' type='integer'/><port name='s' column='S s'/></source>"
#define ROUTER "<router name='r'><input from='in'/><group name='g1'><condition>n = 1</condition></group></router>"
#define TARGET(name, from) "<target name='" name "' file='" name ".csv'><input from='" from "'/></target>"

static void write_mapping(const char *path, const char *body)
{
    assert_exits(0, "mkdir -p $(dirname %s)", path);
    write_file(path, text_of("<mapping format='1'>%s</mapping>", body));
}

static mw_plan *plan_of(const char *path)
{
    mw_arena arena = {0};
    mw_document *document = mw_document_load(path, &(mw_diags){.arena = &arena});
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_document_release(document);
    mw_arena_free(&arena);
    return plan;
}

static const mw_element *named_below(const mw_element *parent, const char *name)
{
    MW_EACH (child, &parent->children) {
        const char *own = mw_given(*child, "name") ?: mw_given(*child, "port") ?: "";
        const mw_element *found = strcmp(own, name) == 0 ? *child : named_below(*child, name);
        if (found)
            return found;
    }
    return NULL;
}

/* `names` stand between spaces. They are parts of `node` or, when that is NULL, children of the mapping. */
static void copy(const char *path, const char *node, const char *names)
{
    mw_plan *plan = plan_of(path);
    const mw_node *holder = node ? mw_plan_node(plan, node) : NULL;
    mw_copied_list chosen = {0};
    for (char *rest = mw_strdup(&plan->arena, names), *name; (name = strsep(&rest, " "));) {
        const mw_element *element = named_below(holder ? holder->element : plan->document->root, name);
        bool is_port = holder && (!element || element->schema->tab == MW_TAB_PORTS);
        MW_PUSH(&plan->arena, &chosen,
                {element, is_port ? mw_ports_find(&holder->outputs.items[0]->ports, name) : NULL});
    }
    mw_clip clip;
    mw_error error;
    assert_int_equal(mw_clip_make(plan, &chosen, &clip, &error), MW_OK);
    assert_int_equal(mw_clipboard_write("state", &clip, &error), MW_OK);
    mw_document_release(clip.document);
    mw_plan_free(plan);
}

/* Saves the result. Returns the remarks, or why it was refused. */
static const char *paste(const char *path, const char *node)
{
    mw_plan *plan = plan_of(path);
    mw_clip clip;
    mw_error error;
    mw_paste pasting = {.arena = &plan->arena,
                        .document = mw_document_copy(plan->document),
                        .plan = plan,
                        .node = node ? mw_plan_node(plan, node) : NULL};
    assert_int_equal(mw_clipboard_read("state", &clip, &error), MW_OK);
    mw_status status = mw_edit_paste(&pasting, &clip, &error);
    const char *said = status == MW_OK ? "" : text_of("%s", error.text);
    MW_EACH (remark, &pasting.remarks)
        said = text_of("%s%s\n", said, *remark);
    if (status == MW_OK)
        assert_int_equal(mw_document_save(pasting.document, path, &error), MW_OK);
    mw_document_release(pasting.document);
    mw_document_release(clip.document);
    mw_plan_free(plan);
    return said;
}

static int enter_with_data(void **state)
{
    int status = enter_new_folder(state);
    write_file("in.csv", "n,S s\n1,a\n2,b\n3,c\n");
    return status;
}

static void a_pasted_group_writes_the_rows_that_it_takes_from_default(void **state)
{
    (void)state;
    write_mapping("m.xml", SOURCE ROUTER TARGET("one", "r.g1") TARGET("rest", "r.DEFAULT"));
    assert_exits(0, "mkdir state && cp %s state/clipboard", project_path("tests/fixtures/clipboard-1"));
    assert_contains(paste("m.xml", "r"), "$$Limit came along");
    copy("m.xml", "r", "g1");
    paste("m.xml", "r");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("out/high.csv"), "n,S s\n3,c\n");
    assert_string_equal(read_file("out/g1_2.csv"), read_file("one.csv"));
    assert_string_equal(read_file("rest.csv"), "n,S s\n2,b\n");
    assert_contains(paste("m.xml", "in"), "cannot go in in, whose kind is Source");
}

static void pasted_nodes_follow_their_new_names_and_write_other_files(void **state)
{
    (void)state;
    write_mapping("m.xml", SOURCE "<source name='names' file='in.csv'><port name='k' column='n' type='integer'/>"
                                  "<port name='v' column='S s'/></source>"
                                  "<lookup name='l' return='v'><input group='table' from='names'/>"
                                  "<argument name='a' type='integer'/><condition>k = a</condition></lookup>"
                                  "<expression name='e'><input from='in'/><output name='x'>:LKP.l(n) || ':LKP.l'"
                                  "</output></expression><target name='t' file='t.csv.gz'><input from='e'/></target>");
    copy("m.xml", NULL, "names l e t");
    assert_contains(paste("m.xml", NULL), "t2 writes out/t2.csv.gz");
    assert_contains(read_file("m.xml"), ":LKP.l2(n) || ':LKP.l'");
    assert_contains(read_file("m.xml"), "from=\"names2\"");
    assert_exits(0, "mapwright run m.xml && cmp t.csv.gz out/t2.csv.gz");
}

static void another_folder_reads_the_same_files_and_keeps_its_own_history(void **state)
{
    (void)state;
    write_mapping("m.xml",
                  "<parameter name='Rate' type='integer'>2</parameter>"
                  "<parameter name='Rule' type='expression'>n</parameter>"
                  "<parameter name='Unused'/>" SOURCE
                  "<expression name='e'><input from='in'/><output name='x'>$$Rule * $$Rate</output></expression>"
                  "<aggregator name='a' incremental='a.history'><input from='e'><port name='x' pass='false'/>"
                  "</input><output name='total'>SUM(x)</output></aggregator>" TARGET("t", "a"));
    write_mapping("sub/other.xml", "<parameter name='Rate' type='integer'>5</parameter>");
    assert_exits(0, "mapwright run m.xml && cp a.history kept && rm t.csv");
    copy("m.xml", NULL, "in e a t");
    const char *said = paste("sub/other.xml", NULL);
    assert_contains(said, "$$Rate is different here, so what was pasted uses $$Rate2");
    assert_contains(said, "a starts a history of its own");
    assert_lacks(read_file("sub/other.xml"), "Unused");
    assert_exits(0, "mapwright run sub/other.xml && cmp a.history kept && test ! -e t.csv");
    assert_string_equal(read_file("sub/out/t.csv"), "total\n12\n");
}

static void a_deleted_target_comes_back_with_its_file_and_a_loose_link_is_told(void **state)
{
    (void)state;
    write_mapping("m.xml", SOURCE TARGET("t", "in"));
    copy("m.xml", NULL, "t");
    write_mapping("m.xml", SOURCE);
    assert_string_equal(paste("m.xml", NULL), "");
    assert_contains(read_file("m.xml"), "file=\"t.csv\"");
    write_mapping("empty.xml", "");
    assert_contains(paste("empty.xml", NULL), "There is no in here");
}

static void a_variable_that_is_set_gets_a_value_of_its_own(void **state)
{
    (void)state;
    write_mapping("m.xml", "<parameter name='Most' type='integer'/>" SOURCE "<expression name='e'><input from='in'/>"
                           "<output name='x'>SETMAXVARIABLE($$Most, n)</output></expression>");
    copy("m.xml", NULL, "e");
    assert_contains(paste("m.xml", NULL), "keeps a value of its own in $$Most2");
    assert_contains(read_file("m.xml"), "SETMAXVARIABLE($$Most2, n)");
    copy("m.xml", NULL, "Most");
    paste("m.xml", NULL);
    assert_contains(read_file("m.xml"), "<parameter name=\"Most3\"");
}

static void ports_keep_their_meaning_in_any_node(void **state)
{
    (void)state;
    write_mapping("m.xml", SOURCE "<expression name='e'><input from='in'/><variable name='v'>n * 2</variable>"
                                  "<output name='x'>v + n</output></expression>"
                                  "<filter name='f'><input from='in'><port name='n'/></input>"
                                  "<condition>n = 1</condition></filter>" TARGET("t", "e") TARGET("u", "f"));
    copy("m.xml", "e", "n v x");
    paste("m.xml", "e");
    assert_contains(read_file("m.xml"), "<output name=\"x2\">v2 + n</output>");
    assert_contains(paste("m.xml", "f"), "Variable port v cannot go in f");
    copy("m.xml", "e", "s");
    paste("m.xml", "f");
    assert_contains(paste("m.xml", "f"), "has those ports already");
    paste("m.xml", "e");
    copy("m.xml", "e", "x");
    assert_contains(paste("m.xml", "u"), "u now lists its columns");
    assert_exits(0, "mapwright run m.xml");
    assert_contains(read_file("t.csv"), "n,S s,s2,x,x2\n1,a,a,3,3\n");
    assert_string_equal(read_file("u.csv"), "n,S s,x\n1,a,\n");
}

static void sort_keys_go_to_another_sorter(void **state)
{
    (void)state;
    write_mapping("m.xml", SOURCE "<sorter name='a'><input from='in'/><key port='n' order='descending'/></sorter>"
                                  "<sorter name='b'><input from='in'/></sorter>" TARGET("t", "b"));
    copy("m.xml", "a", "n");
    paste("m.xml", "b");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.csv"), "n,S s\n3,c\n2,b\n1,a\n");
}

static void the_clipboard_is_private_and_holds_no_password(void **state)
{
    (void)state;
    write_mapping("m.xml", "<parameter name='Key'>sesame</parameter>" SOURCE
                           "<target name='t' connection='postgresql://u:$$Key@h/d' table='facts'><input from='in'/>"
                           "</target><source name='q' connection='DSN=a;PWD=hunter2' table='b'/>");
    assert_exits(0, "mkdir state && touch state/clipboard && chmod 666 state/clipboard");
    copy("m.xml", NULL, "t q");
    struct stat about;
    assert_int_equal(stat("state/clipboard", &about), 0);
    assert_int_equal(about.st_mode & ACCESSPERMS, S_IRUSR | S_IWUSR);
    assert_lacks(read_file("state/clipboard"), "sesame");
    assert_lacks(read_file("state/clipboard"), "hunter2");
    assert_contains(paste("m.xml", NULL), "t2 loads table facts, as its original does");
}

static void a_damaged_or_newer_clipboard_is_refused(void **state)
{
    (void)state;
    mw_clip clip;
    mw_error error;
    assert_int_equal(mw_clipboard_read(".", &clip, &error), MW_END);
    write_file("clipboard", "mapwright clipboard 2\n");
    assert_int_equal(mw_clipboard_read(".", &clip, &error), MW_FAILED);
    assert_contains(error.text, "newer release");
    const char *const damaged[] = {"group 1\n/m.xml\n<mapping", "group 1\n/m.xml\n<mapping format='1'/>",
                                   "parameter 1\n/m.xml\n<mapping format='1'><filter/></mapping>",
                                   "group 1\n/m.xml\n<mapping format='1'><router/></mapping>", "x"};
    for (size_t i = 0; i < MW_COUNT(damaged); i++) {
        write_file("clipboard", text_of("mapwright clipboard 1\n%s", damaged[i]));
        assert_int_equal(mw_clipboard_read(".", &clip, &error), MW_FAILED);
        assert_contains(error.text, "is damaged");
    }
}

#define RATE(value) "<parameter name='Rate' type='integer'>" #value "</parameter>"
#define SCALED(name) "<expression name='" name "'><input from='in'/><output name='big'>n * $$Rate</output></expression>"
#define CALL(name) "<mapplet name='" name "' file='inner.xml'><input from='in'/></mapplet>" TARGET("t", name)

static void write_inner(void)
{
    write_mapping("inner.xml",
                  RATE(2) "<mapplet-input name='in'><port name='n' type='integer'/></mapplet-input>" SCALED(
                      "e") "<mapplet-output name='out'><input from='e'/></mapplet-output>");
}

static void a_parameter_that_comes_along_leaves_a_mapplets_own_alone(void **state)
{
    (void)state;
    write_inner();
    write_mapping("m.xml", SOURCE CALL("call"));
    write_mapping("other.xml", RATE(100) SOURCE SCALED("x") TARGET("xs", "x"));
    copy("other.xml", NULL, "x xs");
    assert_contains(paste("m.xml", NULL), "uses $$Rate2");
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("t.csv"), "n,big\n1,2\n2,4\n3,6\n");
    assert_contains(read_file("out/xs.csv"), "3,c,300");
}

static void a_pasted_mapplet_keeps_the_values_that_its_caller_gave(void **state)
{
    (void)state;
    write_inner();
    write_mapping("m.xml", RATE(10) SOURCE CALL("call"));
    write_mapping("bare.xml", SOURCE);
    write_mapping("own.xml", RATE(7) SOURCE);
    copy("m.xml", NULL, "call t");
    paste("bare.xml", NULL);
    assert_exits(0, "mapwright run bare.xml");
    assert_contains(read_file("out/t.csv"), "3,30");
    assert_contains(paste("own.xml", NULL), "the pasted mapplet gets this mapping's");
    assert_lacks(read_file("own.xml"), "Rate2");
}

static void a_connection_that_cannot_be_moved_is_told(void **state)
{
    (void)state;
    write_mapping("sub/m.xml", "<parameter name='DB' type='string'>sqlite:w.db</parameter>"
                               "<target name='t' connection='$$DB' table='t'/>");
    write_mapping("m.xml", SOURCE);
    copy("sub/m.xml", NULL, "t");
    assert_contains(paste("m.xml", NULL), "$$DB may be another database");
}

#define data_test(test) cmocka_unit_test_setup_teardown(test, enter_with_data, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        data_test(a_pasted_group_writes_the_rows_that_it_takes_from_default),
        data_test(pasted_nodes_follow_their_new_names_and_write_other_files),
        data_test(another_folder_reads_the_same_files_and_keeps_its_own_history),
        data_test(a_deleted_target_comes_back_with_its_file_and_a_loose_link_is_told),
        data_test(a_variable_that_is_set_gets_a_value_of_its_own),
        data_test(a_parameter_that_comes_along_leaves_a_mapplets_own_alone),
        data_test(a_pasted_mapplet_keeps_the_values_that_its_caller_gave),
        data_test(a_connection_that_cannot_be_moved_is_told),
        data_test(ports_keep_their_meaning_in_any_node),
        data_test(sort_keys_go_to_another_sorter),
        data_test(the_clipboard_is_private_and_holds_no_password),
        data_test(a_damaged_or_newer_clipboard_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
