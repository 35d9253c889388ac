/* Failures, rejections and doubts say as data which setting would mend them. */
#include "engine/io/infer/infer.h"
#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "engine/run/run.h"
#include "tests/support/test.h"

static mw_document *mapping_of(const char *nodes)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_parse(mw_str_of(text_of("<mapping>%s</mapping>", nodes)), "m.xml", &diags);
    assert_non_null(document);
    mw_arena_free(&arena);
    return document;
}

static const char *outline(const mw_document *document, const mw_fault *fault)
{
    const char *text =
        text_of("%s %s.%s", mw_error_code_name(fault->code),
                fault->element ? mw_name(mw_document_find(document, fault->element)) : "", fault->property ?: "");
    for (size_t i = 0; i < mw_suggestion_count(fault); i++)
        text = text_of("%s [%s]", text, fault->suggestions[i]);
    return fault->line ? text_of("%s @%d", text, (int)fault->line) : text;
}

/* Of the failure or else the first rejection, when the source's rows go to the nodes `after`. */
static const char *fault_before(const char *ports, const char *data, const char *after)
{
    if (data)
        write_file("in.csv", data);
    mw_document *document = mapping_of(text_of("<source name='s' file='in.csv'>%s</source>%s", ports, after));
    mw_plan *plan = mw_check(document, NULL, MW_TO_RUN);
    mw_report *report = mw_execute(plan, &(mw_run_options){.threads = 2});
    const char *text = outline(document, report->status == MW_OK ? &report->first_reject.fault : &report->error.fault);
    mw_report_free(report);
    mw_plan_free(plan);
    mw_document_release(document);
    return text;
}

static const char *fault_of(const char *ports, const char *data)
{
    return fault_before(ports, data, "<target name='t' file='out.csv'><input from='s'/></target>");
}

static void a_failure_names_its_setting_and_line(void **state)
{
    (void)state;
    const char *ports = "<port name='amount'/><port name='b'/>";
    assert_string_equal(fault_of(ports, NULL), "cannot-open .file");
    assert_string_equal(fault_of(ports, "amount,b\n1,2\n3,\xe9\n"), "bad-encoding .encoding @3");
    assert_string_equal(fault_of(ports, "amount,\xe9\n1,2\n"), "bad-encoding .encoding @1");
    assert_string_equal(fault_of(ports, "amount,b\n1,\"2\n"), "bad-quoting .quote [none] @2");
    assert_string_equal(fault_of(ports, "amuont,b\n1,2\n"), "no-such-column amount.column [amuont] @1");
    assert_string_equal(fault_of(ports, "1,2\n3,4\namount,b\n5,6\n7,8\n"), "bad-header .skip [2] @1");
}

static void a_rejection_names_its_port(void **state)
{
    (void)state;
    const char *date = "<port name='v' type='date'/>", *number = "<port name='v' type='decimal'/>";
    assert_string_equal(fault_of(date, "v\n03/04/2024\n"), "ambiguous-date v.format [DD/MM/YYYY] [MM/DD/YYYY]");
    assert_string_equal(fault_of(number, "v\n$5\n"), "bad-number v.currency [$]");
    assert_string_equal(fault_of(number, "v\nreset column\n"), "bad-number v.");
    assert_string_equal(fault_of("<port name='v' type='integer' guessed='true'/>", "v\n1.5\n"), "wrong-guess v.type");
    assert_string_equal(fault_of("<port name='v'/><port name='w'/>", "v,w\n1\n"), "bad-record .missing-fields [null]");
}

static void a_row_that_is_read_ahead_keeps_its_fault(void **state)
{
    (void)state;
    static const char *const readers[] = {
        "<sequence name='n'><input from='s'/></sequence>",
        "<aggregator name='n' group-by='v'><input from='s'/><output name='c'>COUNT(*)</output></aggregator>"};
    for (size_t i = 0; i < MW_COUNT(readers); i++)
        assert_string_equal(
            fault_before("<port name='v' type='decimal'/>", "v\n1\n$5\n",
                         text_of("%s<target name='t' file='out.csv'><input from='n'/></target>", readers[i])),
            "bad-number v.currency [$]");
}

static const char *outline_doubts(const mw_document *document, const mw_doubts *doubts)
{
    const char *text = "";
    MW_EACH (doubt, doubts) {
        text = text_of("%s%s:%s", text, mw_name(mw_document_find(document, doubt->port)), doubt->property);
        MW_EACH (choice, &doubt->choices) {
            text = text_of("%s |", text);
            MW_EACH (setting, &choice->settings)
                text = text_of("%s %s=%s", text, setting->key, setting->value);
        }
        text = text_of("%s;", text);
    }
    return text;
}

/* It also checks that they are found again from a sample of two rows, and that no port describes them. */
static const char *doubts_of(const char *path, const char *data)
{
    write_file(path, data);
    mw_arena arena = {0};
    mw_document *document = mw_document_new("m");
    mw_inference first = {.arena = &arena}, again = {.arena = &arena, .rows = 2};
    mw_error error;
    const mw_element *source = mw_infer_source(document, path, &first, &error);
    assert_string_equal(error.text, "");
    MW_EACH_CHILD (port, source, "port")
        assert_null(mw_given(port, "description"));
    assert_int_equal(mw_find_doubts(document, source, &again, &error), MW_OK);
    const char *text = outline_doubts(document, &first.doubts);
    assert_string_equal(outline_doubts(document, &again.doubts), text);
    mw_document_release(document);
    mw_arena_free(&arena);
    return text;
}

static void doubts_are_found_again_in_every_format(void **state)
{
    (void)state;
    const char *orders = "d:format | type=date format=DD/MM/YYYY | type=date format=MM/DD/YYYY;";
    assert_string_equal(doubts_of("a.csv", "n,d\nx,03/04/2024\n"), orders);
    assert_string_equal(doubts_of("a.xml", "<r><o><d>03/04/2024</d></o><o><d>03/04/2024</d></o></r>"), orders);
    assert_string_equal(doubts_of("a.jsonl", "{\"d\":\"03/04/2024\"}\n"), orders);
    assert_string_equal(doubts_of("b.jsonl", "{\"v\":\"1,250\",\"n\":1.250}\n"),
                        "v:decimal-mark | type=decimal decimal-mark=, | type=decimal decimal-mark=. thousands=,;");
}

static void a_late_value_explains_a_string(void **state)
{
    (void)state;
    assert_string_equal(doubts_of("a.csv", "k,n\n1,1\n2,2\n3,3\n4,4\n5,NA\n"), "n:null | null=NA;");
}

static void a_string_that_was_chosen_has_no_doubt(void **state)
{
    (void)state;
    write_file("in.csv", "a,b\n03/04/2024,03/04/2024\n");
    mw_document *document =
        mapping_of("<source name='s' file='in.csv'><port name='a' description='The day or the month "
                   "could be first. '/><port name='b' guessed='true'/></source>");
    mw_arena arena = {0};
    mw_inference inference = {.arena = &arena};
    mw_error error;
    assert_int_equal(mw_find_doubts(document, mw_document_node(document, "s"), &inference, &error), MW_OK);
    assert_int_equal(inference.doubts.count, 1);
    assert_string_equal(mw_name(mw_document_find(document, inference.doubts.items[0].port)), "b");
    mw_arena_free(&arena);
    mw_document_release(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_failure_names_its_setting_and_line),     folder_test(a_rejection_names_its_port),
        folder_test(a_row_that_is_read_ahead_keeps_its_fault), folder_test(doubts_are_found_again_in_every_format),
        folder_test(a_late_value_explains_a_string),           folder_test(a_string_that_was_chosen_has_no_doubt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
