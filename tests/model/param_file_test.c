/* PowerCenter parameter files. */
#include "engine/model/parameters/bindings.h"
#include "tests/support/test.h"

static mw_arena arena;

static const char sessions[] = "# nightly\n"
                               "[Sales.WF:wf_night.ST:s_m_load]\n$$Region=north\n\n"
                               "[Sales.WF:wf_night.ST:s_purge]\n$$Region=south\n$$Year=2020\n\n"
                               "[Sales.WF:wf_night]\n$$Year=2024\n"
                               "[Sales.WF:wf_nightly]\n$$Year=1999\n"
                               "[Global]\n$$Year=1\n$$Region=all\n$Owner=a=b \n";

/* The values as NAME=VALUE; pairs, or the refusal. */
static const char *values(const char *text, const char *mapping, const char *section)
{
    mw_binding_list list = {0};
    mw_error error;
    write_file("p.txt", text);
    if (mw_param_file_read(&arena, "p.txt", mapping, section, &list, &error) != MW_OK)
        return text_of("%s", error.text);
    const char *pairs = "";
    MW_EACH (binding, &list)
        pairs = text_of("%s%s=%s;", pairs, binding->name, binding->value);
    return pairs;
}

static void the_later_binding_counts(void **state)
{
    (void)state;
    mw_binding_list list = {0};
    MW_PUSH(&arena, &list, {"Min", "1"});
    MW_PUSH(&arena, &list, {"$$MIN", "2"});
    assert_string_equal(mw_binding_find(&list, "$min"), "2");
    assert_null(mw_binding_find(&list, "Max"));
}

static void a_session_inherits_from_its_workflow_and_global(void **state)
{
    (void)state;
    assert_string_equal(values(sessions, "m_load", NULL), "$$Year=2024;$$Region=north;$Owner=a=b ;");
    assert_string_equal(values(sessions, "M_PURGE", NULL), "$$Year=2020;$$Region=south;$Owner=a=b ;");
    assert_string_equal(values(sessions, "m_nightly", NULL), "$$Year=1999;$$Region=all;$Owner=a=b ;");
}

static void sections_that_disagree_must_be_picked(void **state)
{
    (void)state;
    assert_contains(values(sessions, "other", NULL), "--param-section");
    assert_contains(values(sessions, "other", NULL), "[Sales.WF:wf_night.ST:s_m_load], [Sales.WF:wf_night.ST:s_purge]");
    assert_contains(values(sessions, "other", "s_purge"), "$$Region=south;");
    assert_contains(values(sessions, "m_load", "[Sales.WF:wf_night]"), "$$Year=2024;$$Region=all;");
    assert_contains(values(sessions, "m_load", "global"), "$$Year=1;");
    assert_contains(values(sessions, "m_load", "purge"), "has no section \"purge\"; it has [Sales");
    assert_contains(values("[a.s_x]\n$$A=1\n[b.s_x]\n$$A=2\n", "m_x", NULL), "disagree on $$A");
    assert_string_equal(values("[f.s_1]\n$$A=1\n[f.s_2]\n$$A=1\n$$B=2\n", "other", NULL), "$$A=1;$$B=2;");
}

static void files_as_people_type_them(void **state)
{
    (void)state;
    assert_string_equal(values("\xef\xbb\xbf[Global] \r\n$$A=1\r\n\r\n  $$B = x y \r\n$$C=<null>", "m", NULL),
                        "$$A=1;$$B=x y;$$C=;");
    assert_string_equal(values("$$A=1\r------\r;$$A=2\r", "m", NULL), "$$A=1;");
    assert_contains(values("[Global]\n$$A 1\n", "m", NULL), "p.txt:2: the line has no =");
    assert_contains(values("[Global\n", "m", NULL), "no closing ]");
    assert_contains(values("$$A=Z\xfcrich\n", "m", NULL), "encoding");
    assert_contains(values("\xff\xfe[", "m", NULL), "encoding");
    assert_contains(values("$$A=1\n$$a=2\n", "m", NULL), "two values");
}

static void a_run_says_when_a_string_is_padded(void **state)
{
    (void)state;
    write_file("m.xml", read_file(project_path("tests/fixtures/mapping-1.xml")));
    write_file("orders.csv", "id,Ship to,total\n1,Oslo,5\n");
    write_file("p.txt", "[f.s_orders]\r\n$$Least=1 \r\n$$Mark=to \r\n[f.s_other]\r\n$$Least=1\r\n$$Mark=at\r\n");
    assert_contains(assert_exits(0, "mapwright run m.xml --param-file p.txt").err,
                    "Mark: the parameter file gives \"to \"");
    assert_contains(read_file("out/large.csv"), ",to Oslo\n");
    assert_lacks(assert_exits(0, "mapwright run m.xml --param-file p.txt --param-section s_other").err, "padded-value");
    assert_contains(read_file("out/large.csv"), ",atOslo\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_later_binding_counts),
        folder_test(a_session_inherits_from_its_workflow_and_global),
        folder_test(sections_that_disagree_must_be_picked),
        folder_test(files_as_people_type_them),
        folder_test(a_run_says_when_a_string_is_padded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
