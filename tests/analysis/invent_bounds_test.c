/* Inventing stays true and bounded with awkward mappings, real sources and dynamic ones. */
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#include "engine/analysis/coverage/deadline.h"
#include "engine/analysis/invent/invent.h"

#include <sys/stat.h>

#define NUMBERS SOURCE(PORT("a", "integer") PORT("b", "integer") PORT("text", "string"))
#define COMPUTE(outputs) "<expression name='e'>" FROM("s") outputs "</expression>" TO("e", "e")
#define TABLE(settings) "<source name='r' " settings ">" PORT("k", "integer") PORT("secret", "string") "</source>"
#define TABLE_INPUT "<input group='table' from='r'/>"
#define LOOKUP "<lookup name='l'>" FROM("s") TABLE_INPUT CONDITION("k = a") "</lookup>"

enum { SMALL_BUDGET = 1000000 };

static mw_invention *invent(const char *nodes, const char *only)
{
    mw_document *document = document_of(text_of("<mapping format='1'>%s</mapping>", nodes));
    mw_strings sources = {.items = &only, .count = 1};
    mw_invention *invention = mw_invent(
        &(mw_invent_options){.document = document, .sources = only ? &sources : NULL, .budget = SMALL_BUDGET});
    mw_document_release(document);
    return invention;
}

/* The summary, the branches that are left, and the rows. */
static const char *report_of(const char *nodes, const char *only)
{
    mw_invention *invention = invent(nodes, only);
    assert_int_equal(invention->status, MW_OK);
    assert_null(invention->failure);
    mw_outline outline = {.arena = &invention->arena};
    mw_buf text = {0};
    mw_buf_printf(&text, "%s\n", mw_coverage_summary(&invention->arena, &invention->coverage, "not found"));
    mw_coverage_outline(&invention->coverage, "not found", &outline);
    mw_outline_write(&outline, &text);
    MW_EACH (source, &invention->sources)
        mw_buf_add_text(&text, source->csv);
    const char *report = text_of("%s", mw_buf_text(&text));
    mw_buf_free(&text);
    mw_invention_free(invention);
    return report;
}

static void an_update_strategy_has_only_the_actions_that_it_can_give(void **state)
{
    (void)state;
    const char *nodes = NUMBERS "<update-strategy name='u'>" FROM("s") CONDITION("%s") "</update-strategy>";
    assert_contains(report_of(text_of(nodes, "IIF(a = 1, 7, DD_UPDATE)"), NULL), "4 of 4 branches reached\n");
    assert_contains(report_of(text_of(nodes, "a = 5"), NULL), "2 of 2 branches reached\n");
}

static void a_transaction_control_gets_only_its_constants(void **state)
{
    (void)state;
    const char *nodes =
        NUMBERS "<transaction-control name='c'>" FROM("s") CONDITION("%s") "</transaction-control>" TO("c", "c");
    assert_contains(report_of(text_of(nodes, "b"), NULL), "1 of 1 branch reached\n");
    assert_contains(report_of(text_of(nodes, "DECODE(a, 1, TC_COMMIT_AFTER)"), NULL),
                    "2 of 3 branches reached, 1 not found\nnot found    c: a is nothing that DECODE lists; the rows "
                    "that reach it abort the run at c");
}

static void branches_that_cannot_exist_are_proved_dead(void **state)
{
    (void)state;
    const char *outputs = "<output name='x'>IIF(0 &lt;= LENGTH(text), 1, 2)</output>"
                          "<output name='y'>CHOOSE(2, a, b)</output>"
                          "<output name='z'>DECODE(a, 1, 1, 1, 2)</output>";
    const char *report = report_of(text_of(NUMBERS COMPUTE("%s"), outputs), NULL);
    assert_contains(report, "proved dead  e.x: LENGTH(text) is just below 0; 0 > LENGTH(text) is never true");
    assert_contains(report, "proved dead  e.y: 2 is 1; the index 2 is a constant");
    assert_contains(report, "proved dead  e.z: a is 1 (occurrence 2)");
    assert_lacks(report, "not found");
}

static void rows_that_multiply_are_given_up_with_the_reason(void **state)
{
    (void)state;
    const char *nodes = "<source name='n0' file='s.csv'>" PORT("a", "integer") "</source>";
    for (int i = 1; i <= 12; i++)
        nodes = text_of("%s<union name='n%d'><input group='x' from='n%d'/><input group='y' from='n%d'/></union>", nodes,
                        i, i - 1, i - 1);
    nodes = text_of("%s<expression name='e'>" FROM("n12") OUTPUT("long", "LPAD(TO_CHAR(a), 60000)") "</expression>%s",
                    nodes, TO("e", "e"));
    assert_contains(report_of(nodes, NULL), "a run on the rows for it fails: they multiply too much");
}

static void branches_that_the_search_never_came_to_are_counted_and_not_listed(void **state)
{
    (void)state;
    const char *arms = "";
    for (int i = 0; i < 40; i++)
        arms = text_of("%s, %d, %d", arms, i, i);
    const char *outputs = text_of("<output name='long'>LPAD('', 300000 + a - a, 'xxxxxxxxxxxxxxxx')</output>"
                                  "<output name='y'>DECODE(b%s)</output>",
                                  arms);
    const char *report = report_of(text_of(NUMBERS COMPUTE("%s"), outputs), NULL);
    assert_contains(report, " not tried\n");
    assert_contains(report, " branches, as the search came to its limit");
    assert_lacks(report, "b is 39");
}

static void a_deadline_goes_by_the_processor(void **state)
{
    (void)state;
    mw_deadline now = mw_deadline_in(0), later = mw_deadline_in(1000);
    assert_true(mw_is_past(&now));
    later.by_clock = now.by_clock;
    assert_false(mw_is_past(&later));
}

static void a_miss_in_a_large_real_table_is_a_real_one(void **state)
{
    (void)state;
    assert_exits(0, "(echo k,secret; seq 2000 -1 0 | sed 's/$/,private/') >r.csv");
    const char *report = report_of(NUMBERS TABLE("file='r.csv'") LOOKUP, "s");
    assert_contains(report, "2 of 2 branches reached\n");
    assert_contains(report, "\n99999999");
    assert_lacks(report, "private");
    const char *called = "<lookup name='l' return='k'><input group='table' from='r'/>"
                         "<argument name='a' type='integer'/><condition>k = a</condition></lookup>"
                         "<expression name='e'><input from='s'/><output name='x'>:LKP.l(b)</output></expression>"
                         "<target name='t_e' file='e.csv'><input from='e'/></target>";
    report = report_of(text_of(NUMBERS TABLE("file='r.csv'") "%s", called), "s");
    assert_contains(report, "3 of 3 branches reached\n");
    const char *filtered = "<filter name='f'><input from='s'/><condition>a = 5</condition></filter>"
                           "<lookup name='l'><input from='f'/><input group='table' from='r'/>"
                           "<condition>k = a</condition></lookup>";
    report = report_of(text_of(NUMBERS TABLE("file='r.csv'") "%s", filtered), "s");
    assert_contains(report, "not found    l: a row finds no match; the search saw only the first rows of r");
}

static void no_pipe_is_read_through_a_list(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_file("r.list", "pipe\n");
    mw_invention *invention = invent(NUMBERS TABLE("file='r.list' list='true'") LOOKUP, "s");
    assert_int_equal(invention->status, MW_FAILED);
    assert_contains(invention->error.text, "pipe cannot be");
    mw_invention_free(invention);
}

static void a_real_table_is_read_without_its_pre_sql(void **state)
{
    (void)state;
    assert_exits(0, "sqlite3 r.db \"create table r(k integer, secret text); with recursive n(i) as (select 0 union all "
                    "select i + 1 from n where i < 500) insert into r select i, 'private' from n\"");
    const char *nodes = NUMBERS "<source name='r' connection='sqlite:r.db' table='r'><pre-sql>delete from r</pre-sql>"
                                "<port name='k' type='integer'/></source>" LOOKUP;
    const char *report = report_of(nodes, "s");
    assert_contains(report, "2 of 2 branches reached\n");
    assert_string_equal(assert_exits(0, "sqlite3 r.db 'select count(*) from r'").out, "501\n");
}

static void a_dynamic_source_gets_the_columns_that_the_mapping_names(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format='1'>"
                        "<source name='s' file='in/s.csv' dynamic='true'/>"
                        "<source name='r' file='in/r.csv' dynamic='true'/>"
                        "<source name='bare' file='in/bare.csv' dynamic='true'/>"
                        "<target name='t_bare' file='bare.csv'><input from='bare'/></target>"
                        "<lookup name='l'><input from='s'/><input group='table' from='r' prefix='r_'/>"
                        "<condition>r_dept = dept</condition></lookup>"
                        "<filter name='f'><input from='l'/><dynamic name='all' match='amount_.*'/>"
                        "<condition>qty * price = 100 AND GET_DATE_PART(hired, 'MM') = 2 AND "
                        "UPPER(r_city) = 'OSLO' AND all != 0</condition></filter>"
                        "<sorter name='o'><input from='f'/><key port='region'/></sorter>"
                        "<target name='t' file='t.csv'><input from='o'/><port name='born' type='date'/></target>"
                        "</mapping>");
    assert_contains(assert_exits(0, "mapwright invent m.xml -o made").out, "6 of 6 branches reached\n");
    assert_string_equal(assert_exits(0, "head -qn1 made/bare.csv made/r.csv").out, "column_1\ndept,city\n");
    assert_string_equal(assert_exits(0, "head -1 made/s.csv | tr , '\\n' | sort | xargs").out,
                        "amount_1 born dept hired price qty region\n");
    const char *united = "<source name='x' file='in/x.csv' dynamic='true'/>"
                         "<source name='y' file='in/y.csv' dynamic='true'/>"
                         "<union name='u'><input group='x' from='x'/><input group='y' from='y'/></union>"
                         "<filter name='f'><input from='u'><port name='n' from='k'/></input>"
                         "<condition>n = 3</condition></filter>";
    assert_contains(report_of(united, NULL), "2 of 2 branches reached\n");
}

static void no_path_leads_past_the_check_of_a_users_file(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format='1'>" NUMBERS TO("s", "s") "</mapping>");
    assert_exits(0, "mkdir made && echo mine >made/s.csv");
    assert_contains(assert_exits(1, "mapwright invent m.xml -o made/new/..").err, "was not invented");
    assert_file("made/s.csv", "mine\n");
    write_file("m.xml", text_of("<mapping format='1'>" NUMBERS
                                "<source name='x%0300d' file='x.csv'>" PORT("a", "date") "</source></mapping>",
                                0));
    assert_contains(assert_exits(1, "mapwright invent m.xml -o other").err, "too long");
    assert_false(file_exists("other"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_update_strategy_has_only_the_actions_that_it_can_give),
        cmocka_unit_test(a_transaction_control_gets_only_its_constants),
        cmocka_unit_test(branches_that_cannot_exist_are_proved_dead),
        cmocka_unit_test(rows_that_multiply_are_given_up_with_the_reason),
        cmocka_unit_test(branches_that_the_search_never_came_to_are_counted_and_not_listed),
        cmocka_unit_test(a_deadline_goes_by_the_processor),
        folder_test(a_miss_in_a_large_real_table_is_a_real_one),
        folder_test(no_pipe_is_read_through_a_list),
        folder_test(a_real_table_is_read_without_its_pre_sql),
        folder_test(a_dynamic_source_gets_the_columns_that_the_mapping_names),
        folder_test(no_path_leads_past_the_check_of_a_users_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
