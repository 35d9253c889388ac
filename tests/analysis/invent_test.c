/* Invented rows reach the branches that they are said to. Plain runs, with no probes, are the judge. */
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#include "engine/analysis/invent/invent.h"
#include "engine/model/check/check.h"
#include "engine/value/fields/field.h"

#define PEOPLE                                                                                                         \
    SOURCE(PORT("id", "integer") PORT("name", "string") PORT("job", "string") PORT("hired", "date")                    \
               PORT("pay", "decimal") PORT("dept", "integer"))
#define DEPTS "<source name='d' file='d.csv'>" PORT("dept", "integer") PORT("city", "string") "</source>"
#define RECORDS SOURCE(PORT("kind", "string") PORT("n", "string") PORT("amount", "decimal"))
#define ROUTER(from, groups) "<router name='r'>" FROM(from) groups "</router>"
#define CITY_LOOKUP                                                                                                    \
    "<lookup name='l'>" FROM("s") "<input group='table' from='d' prefix='d_'/>" CONDITION("d_dept = dept") "</lookup>"

static mw_invention *invent_with(const char *nodes, mw_invent_options options)
{
    mw_document *document = document_of(text_of("<mapping format='1'>%s</mapping>", nodes));
    options.document = document;
    mw_invention *invention = mw_invent(&options);
    mw_document_release(document);
    return invention;
}

static mw_invention *invent(const char *nodes)
{
    mw_invention *invention = invent_with(nodes, (mw_invent_options){0});
    assert_int_equal(invention->status, MW_OK);
    assert_null(invention->failure);
    return invention;
}

static mw_status add_line(void *context, const mw_output *output, const mw_row *row)
{
    mw_row_write_csv(row, &output->ports, context);
    mw_buf_add_byte(context, '\n');
    return MW_OK;
}

/* What leaves there in a plain run on the rows. */
static const char *rows_at(mw_invention *invention, const char *link)
{
    mw_bindings bindings = invention->plan->bindings;
    mw_bind_invented(&invention->arena, invention, &bindings);
    mw_plan *plan = mw_check(invention->plan->document, &bindings, MW_TO_RUN);
    mw_error error;
    mw_buf lines = {0};
    const mw_output *output = mw_plan_output(plan, link, &error);
    assert_non_null(output);
    mw_observer observer = {.context = &lines, .outputs = &output, .output_count = 1, .row = add_line};
    mw_report *report = mw_execute(plan, &(mw_run_options){.observer = &observer});
    assert_int_equal(report->status, MW_OK);
    assert_int_equal(report->rejected, invention->rejected);
    mw_report_free(report);
    mw_plan_free(plan);
    return mw_buf_finish(&lines, &invention->arena);
}

static const char *left_over(mw_invention *invention)
{
    mw_outline outline = {.arena = &invention->arena};
    mw_buf text = {0};
    mw_coverage_outline(&invention->coverage, "not found", &outline);
    mw_outline_write(&outline, &text);
    return mw_buf_finish(&text, &invention->arena);
}

static void conditions_are_worked_back_to_their_cells(void **state)
{
    (void)state;
    static const char *const conditions[] = {
        "pay > 9000 AND pay &lt; 9001 AND job = 'PILOT'",
        "SUBSTR(name, 2, 3) = 'ORD' AND SUBSTR(name, -2) = 'zz' AND ISNULL(pay)",
        "GET_DATE_PART(hired, 'MM') = 2 AND hired = LAST_DAY(hired)",
        "MOD(id, 7) = 3 AND MOD(id, 5) = 1 AND id > 1000",
        "SUBSTR(name, 1, INSTR(name, ',') - 1) = 'Smith'",
        "name || '-' || job = 'a-b-c'",
        "IS_NUMBER(job) AND TO_INTEGER(job) = 41 AND LENGTH(LTRIM(job)) = 5",
        "TO_DATE(SUBSTR(job, 5, 4) || SUBSTR(job, 1, 4), 'YYYYMMDD') = hired",
        "GREATEST(pay, id) &lt; 0",
        "MOD(CRC32(name), 8) = 5",
        "MD5(name || TO_CHAR(id)) = MD5(job || TO_CHAR(dept))",
    };
    for (size_t i = 0; i < MW_COUNT(conditions); i++) {
        mw_invention *invention = invent(text_of(PEOPLE ROUTER("s", GROUP("g", "%s")), conditions[i]));
        if (!*rows_at(invention, "r.g") || !*rows_at(invention, "r.DEFAULT"))
            fail_msg("%s is not met both ways by\n%s", conditions[i], invention->sources.items[0].csv);
        assert_in_range(invention->sources.items[0].rows.count, 3, 8);
        assert_int_equal(invention->rejected, 0);
        mw_invention_free(invention);
    }
}

static void a_boundary_gets_values_on_both_sides_where_it_decides(void **state)
{
    (void)state;
    mw_invention *invention = invent(PEOPLE ROUTER("s", GROUP("g", "job = 'PILOT' AND id >= 500")));
    assert_contains(rows_at(invention, "r.g"), "500,");
    const char *below = strstr(rows_at(invention, "r.DEFAULT"), "499,");
    assert_non_null(below);
    assert_contains(text_of("%.*s", (int)strcspn(below, "\n"), below), ",PILOT,");
    assert_string_equal(left_over(invention), "");
    mw_invention_free(invention);
}

static void a_quotient_keeps_only_the_places_that_it_needs(void **state)
{
    (void)state;
    mw_invention *invention = invent(PEOPLE ROUTER("s", GROUP("g", "ROUND(pay * 19, 2) = 400")));
    assert_contains(rows_at(invention, "r.g"), ",21.0526,");
    mw_invention_free(invention);
}

static void choices_share_rows(void **state)
{
    (void)state;
    mw_buf ports = {0}, outputs = {0};
    for (int i = 0; i < 40; i++) {
        mw_buf_printf(&ports, PORT("a%d", "decimal"), i);
        mw_buf_printf(&outputs, OUTPUT("o%d", "DECODE(SIGN(a%d), -1, 'minus', 0, 'none', 'plus')"), i, i);
    }
    mw_invention *invention = invent(text_of(SOURCE("%s") "<expression name='e'>" FROM("s") "%s</expression>",
                                             mw_buf_text(&ports), mw_buf_text(&outputs)));
    assert_int_equal(mw_count_branches(&invention->coverage, MW_REACHED), 120);
    assert_int_equal(invention->sources.items[0].rows.count, 3);
    mw_buf_free(&ports);
    mw_buf_free(&outputs);
    mw_invention_free(invention);
}

static void totals_get_the_groups_that_they_need(void **state)
{
    (void)state;
    mw_invention *invention =
        invent(PEOPLE "<aggregator name='a' group-by='dept' sorted-input='true'><input from='s'/>"
                      "<output name='n'>COUNT(*)</output><output name='total'>SUM(pay)</output></aggregator>"
                      "<router name='r'><input from='a'/>"
                      "<group name='many'><condition>n = 5</condition></group>"
                      "<group name='rich'><condition>total = 1000000 AND n = 2</condition></group></router>");
    assert_contains(rows_at(invention, "r.many"), ",5,");
    assert_contains(rows_at(invention, "r.rich"), ",2,1000000");
    mw_invention_free(invention);
}

static void a_trailer_agrees_with_its_rows(void **state)
{
    (void)state;
    mw_invention *invention =
        invent(RECORDS "<expression name='e'><input from='s'/>"
                       "<variable name='i' type='integer'>i + 1</variable>"
                       "<variable name='details' type='integer'>IIF(kind = 'D', details + 1, details)</variable>"
                       "<variable name='total' type='decimal'>IIF(kind = 'D', total + amount, total)</variable>"
                       "<output name='ok'>DECODE(TRUE, i = 1 AND kind != 'A', ABORT('no header'), "
                       "kind = 'Z' AND TO_INTEGER(n) != details, ABORT('count'), "
                       "kind = 'Z' AND amount != total, ABORT('total'), 1)</output></expression>"
                       "<router name='r'><input from='e'/>"
                       "<group name='last'><condition>kind = 'Z'</condition></group>"
                       "<group name='big'><condition>kind = 'D' AND amount > 1000</condition></group></router>");
    const mw_invented_source *source = &invention->sources.items[0];
    const mw_value *last = source->rows.items[source->rows.count - 1];
    assert_string_equal(mw_value_describe(&invention->arena, &source->rows.items[0][0], 0), "'A'");
    assert_string_equal(mw_value_describe(&invention->arena, &last[0], 0), "'Z'");
    assert_string_not_equal(rows_at(invention, "r.big"), "");
    assert_int_equal(mw_count_branches(&invention->coverage, MW_ABORTS), 3);
    assert_int_equal(mw_count_branches(&invention->coverage, MW_UNREACHED), 0);
    mw_invention_free(invention);
}

static void only_a_branch_that_rejects_has_a_rejected_row(void **state)
{
    (void)state;
    const char *nodes = PEOPLE "<expression name='e'><input from='s'/>"
                               "<output name='day'>TO_DATE(job, 'DD-MON-YY')</output></expression>"
                               "<update-strategy name='u'><input from='e'/>"
                               "<condition>DECODE(id, 1, DD_DELETE, 2, DD_REJECT, DD_UPDATE)</condition>"
                               "</update-strategy>";
    mw_invention *invention = invent(nodes);
    assert_string_equal(left_over(invention), "");
    assert_int_equal(invention->rejected, 1);
    mw_invention_free(invention);

    mw_document *strict = document_of(text_of("<mapping format='1' max-errors='0'>%s</mapping>", nodes));
    invention = mw_invent(&(mw_invent_options){.document = strict});
    assert_int_equal(invention->rejected, 0);
    assert_contains(left_over(invention), "u: a row is flagged to reject; the rows that reach it pass max-errors");
    mw_invention_free(invention);
    mw_document_release(strict);
}

static void what_is_not_reached_is_told_apart(void **state)
{
    (void)state;
    mw_invention *invention =
        invent("<parameter name='Full' type='integer'>0</parameter>" PEOPLE "<router name='r'><input from='s'/>"
               "<group name='dead'><condition>UPPER(job) = 'clerk'</condition></group>"
               "<group name='hard'><condition>MD5(name) = '0123456789abcdef0123456789abcdef'</condition></group>"
               "<group name='full'><condition>$$Full = 1</condition></group></router>");
    const char *lines = left_over(invention);
    assert_contains(lines, "proved dead  r.dead");
    assert_contains(lines, "not found    r.hard");
    assert_contains(lines, "not found    r.full: a row goes to the group; the parameters decide that");
    assert_string_equal(mw_coverage_summary(&invention->arena, &invention->coverage, "not found"),
                        "1 of 4 branches reached, 2 not found, 1 proved dead");
    mw_invention_free(invention);
}

static void invented_rows_match_a_real_table(void **state)
{
    (void)state;
    write_file("d.csv", "dept,city\n7001,Rome\n7002,Oslo\n");
    const char *name = "s";
    mw_invention *invention = invent_with(PEOPLE DEPTS CITY_LOOKUP ROUTER("l", GROUP("oslo", "d_city = 'Oslo'")),
                                          (mw_invent_options){.sources = &(mw_strings){&name, 1, 1}});
    assert_int_equal(invention->sources.count, 1);
    assert_contains(rows_at(invention, "r.oslo"), ",7002,7002,Oslo\n");
    assert_string_equal(left_over(invention), "");
    mw_invention_free(invention);
}

static void kept_rows_stay_and_are_added_to(void **state)
{
    (void)state;
    mw_binding kept = {"s", "id,name,gone\n77,\\N,x\n"};
    mw_invention *invention = invent_with(PEOPLE ROUTER("s", GROUP("g", "id = 5 AND name = 'Ada'")),
                                          (mw_invent_options){.kept = {&kept, 1, 1}});
    assert_contains(invention->sources.items[0].csv, "dept\n77,\\N,");
    assert_contains(rows_at(invention, "r.g"), "5,Ada,");
    mw_invention_free(invention);
}

static void a_mapping_that_rejects_every_row_gets_one_to_show_why(void **state)
{
    (void)state;
    mw_invention *invention =
        invent("<parameter name='Last'/>" PEOPLE ROUTER("s", GROUP("g", "hired > TO_DATE($$Last, 'YYYY')")));
    assert_int_equal(invention->sources.items[0].rows.count, 1);
    assert_int_equal(invention->rejected, 1);
    assert_contains(left_over(invention), "TO_DATE($$Last");
    mw_invention_free(invention);
}

static void a_cancelled_search_gives_nothing(void **state)
{
    (void)state;
    atomic_bool cancel = true;
    mw_invention *invention = invent_with(PEOPLE TO("all", "s"), (mw_invent_options){.cancel = &cancel});
    assert_int_equal(invention->status, MW_CANCELLED);
    assert_int_equal(invention->sources.count, 0);
    mw_invention_free(invention);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conditions_are_worked_back_to_their_cells),
        cmocka_unit_test(a_boundary_gets_values_on_both_sides_where_it_decides),
        cmocka_unit_test(a_quotient_keeps_only_the_places_that_it_needs),
        cmocka_unit_test(choices_share_rows),
        cmocka_unit_test(totals_get_the_groups_that_they_need),
        cmocka_unit_test(a_trailer_agrees_with_its_rows),
        cmocka_unit_test(only_a_branch_that_rejects_has_a_rejected_row),
        cmocka_unit_test(what_is_not_reached_is_told_apart),
        cmocka_unit_test_setup_teardown(invented_rows_match_a_real_table, enter_new_folder, leave_folder),
        cmocka_unit_test(kept_rows_stay_and_are_added_to),
        cmocka_unit_test(a_mapping_that_rejects_every_row_gets_one_to_show_why),
        cmocka_unit_test(a_cancelled_search_gives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
