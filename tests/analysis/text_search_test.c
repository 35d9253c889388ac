#include "engine/analysis/text_search.h"
#include "tests/support/editing.h"

/* Each hit as "place|property|match", between semicolons. */
static const char *hits_of(const char *body, const char *sought)
{
    editing edit = edit_start(body);
    mw_arena arena = {0};
    mw_searched_texts texts = mw_texts_of_mapping(&arena, edit.plan);
    mw_text_hits hits = mw_find_text(&arena, &texts, sought, SIZE_MAX);
    const char *all = "";
    MW_EACH (hit, &hits.list)
        all = text_of("%s%s%s|%s|%.*s", all, *all ? ";" : "", hit->in->place, hit->in->property,
                      (int)(hit->end - hit->start), hit->in->text + hit->start);
    mw_arena_free(&arena);
    edit_end(&edit);
    return all;
}

#define SOURCE "<source name='s' file='s.csv'><port name='pay' type='integer'/></source>"

static void each_hit_has_its_place_and_property(void **state)
{
    (void)state;
    const char *body = "<parameter name='F' type='expression'>Pay * 2</parameter>" SOURCE
                       "<router name='r' description='by PAY'><input from='s'/><!-- pay day -->"
                       "<group name='g'><condition>pay > 1</condition></group></router>";
    assert_string_equal(hits_of(body, "pay"), "$$F|Value|Pay;s.pay|Name|pay;r|Description|PAY;r|Comment|pay;"
                                              "r.g|Condition|pay;r.pay|Port|pay");
    assert_string_equal(hits_of(body, "R.pa"), "r.pay|Port|pay");
    assert_string_equal(hits_of(body, " "), "");
}

static void case_and_line_ends_are_ignored(void **state)
{
    (void)state;
    const char *body = "<source name='s' connection='sqlite:a.db' description='ıſ ZÜRICH ΟΔΟΣ'>"
                       "<query>SELECT a\n   FROM t</query></source>";
    assert_string_equal(hits_of(body, "zürich οδος"), "s|Description|ZÜRICH ΟΔΟΣ");
    assert_string_equal(hits_of(body, "a from"), "s|SQL query|a FROM");
}

static void a_mapplet_is_searched_too(void **state)
{
    (void)state;
    write_file("part.xml", "<mapping format='1'><mapplet-input name='in'><port name='pay' type='integer'/>"
                           "</mapplet-input><expression name='e'><input from='in'/><output name='o'>ABS(pay)</output>"
                           "</expression><mapplet-output name='out'><input from='e'/></mapplet-output></mapping>");
    assert_string_equal(hits_of(SOURCE "<mapplet name='m' file='part.xml'><input from='s'/></mapplet>", "abs("),
                        "m/e.o|Expression|ABS(");
}

static void no_password_is_found(void **state)
{
    (void)state;
    assert_string_equal(hits_of("<parameter name='DbPassword' type='string'>tiger</parameter>"
                                "<source name='s' connection='odbc:DSN=x;PWD=tiger' table='t' password='tiger'/>"
                                "<source name='c' description='see https://scott:tiger@host/'><query>"
                                "SELECT * FROM dblink('host=h password=tiger', 'SELECT 1')</query></source>",
                                "tig"),
                        "");
    assert_contains(hits_of("<source name='s'><source-filter>key = 57</source-filter></source>", "key = 57"), "57");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(each_hit_has_its_place_and_property),
        folder_test(case_and_line_ends_are_ignored),
        folder_test(a_mapplet_is_searched_too),
        folder_test(no_password_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
