/* A source's port counts as used wherever leaving it unread could change a result. */
#include "engine/io/endpoint/format.h"
#include "engine/model/influence/used_slots.h"
#include "engine/model/xml/xml.h"
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#include <glob.h>

#define ABC SOURCE(PORT("a", "integer") PORT("b", "integer") PORT("c", "integer"))
#define XYZ "<source name='u' file='u.csv'>" PORT("x", "integer") PORT("y", "integer") PORT("z", "decimal") "</source>"
#define WRITES(port, link) "<target name='t' file='t.csv'>" FROM(link) "<port name='" port "'/></target>"
#define IN(group, link) "<input group='" group "' from='" link "'/>"
#define AGGREGATOR(settings, body) "<aggregator name='n' " settings ">" FROM("s") body "</aggregator>"
#define JOINER(type, condition)                                                                                        \
    XYZ "<joiner name='n' type='" type "'>" IN("master", "u") IN("detail", "s") CONDITION(condition) "</joiner>"
#define LOOKUP(several)                                                                                                \
    XYZ "<lookup name='n' on-multiple='" several "'>" FROM("s") IN("table", "u") CONDITION("x = b") "</lookup>"
#define AS_ABC(a, b, c)                                                                                                \
    "<input group='second' from='u'><port name='a' from='" a "'/><port name='b' from='" b "'/>"                        \
    "<port name='c' from='" c "'/></input>"

static mw_status blank(const mw_step *step, mw_op *op, mw_row *row)
{
    (void)op;
    const bool *is_used = step->data;
    MW_EACH (port, &step->node->own_ports) {
        if (is_used[(*port)->slot])
            continue;
        row->values[(*port)->slot] = mw_null();
        if (row->spelling)
            row->spelling[(*port)->slot] = (mw_str){0};
    }
    row->verbatim = NULL;
    return MW_OK;
}

/* As a source that leaves columns unread does. Returns the names of the sources' ports that keep their values. */
static const char *blank_unused(mw_plan *plan, const bool *is_used)
{
    const char *names = "";
    MW_EACH (each, &plan->nodes) {
        const mw_node *node = *each;
        if (node->kind->role != MW_SOURCE)
            continue;
        mw_stream *stream = node->outputs.items[0]->stream->entry;
        MW_INSERT(&plan->arena, &stream->steps, 0, {.node = node, .run = blank, .data = is_used});
        MW_EACH (port, &node->own_ports)
            names = text_of("%s%s", names, is_used[(*port)->slot] ? (*port)->name : "");
    }
    return names;
}

static mw_status note_row(void *notes, const mw_output *output, const mw_row *row)
{
    mw_buf_printf(notes, "%s: ", output->node->name);
    mw_row_write_csv(row, &output->ports, notes);
    mw_buf_add_byte(notes, '\n');
    return MW_OK;
}

static mw_status note_rejection(void *notes, const mw_rejection *rejection)
{
    mw_buf_printf(notes, "%s rejects: %s\n", rejection->node->name, rejection->reason);
    return MW_OK;
}

static const char *results_of(mw_plan *plan)
{
    MW_VEC(const mw_output *) written = {0};
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_TARGET)
            MW_PUSH(&plan->arena, &written, (*node)->outputs.items[0]);
    mw_buf notes = {0};
    mw_observer observer = {.context = &notes,
                            .outputs = written.items,
                            .output_count = written.count,
                            .row = note_row,
                            .rejected = note_rejection};
    mw_report *report = mw_execute(plan, &(mw_run_options){.observer = &observer});
    if (report->status != MW_OK)
        fail_msg("%s: %s", plan->name, report->error.text);
    mw_report_free(report);
    assert_true(notes.size > 0);
    return mw_buf_finish(&notes, &plan->arena);
}

static const char *made_up_rows(const mw_element *source)
{
    enum { ROWS = 5 };
    const char *text = "";
    for (int row = 0; row <= ROWS; row++) {
        const char *separator = row ? "\n" : "";
        MW_EACH_CHILD (port, source, "port") {
            const char *prefix = strstr(mw_get(port, "type"), "date") ? "2024-01-0" : "";
            text = text_of("%s%s%s", text, separator, row ? text_of("%s%d", prefix, row) : mw_name(port));
            separator = ",";
        }
    }
    return text;
}

static mw_plan *plan_of(const mw_document *document)
{
    mw_arena arena = {0};
    mw_bindings bindings = {.now = &(mw_date){0}, .ignore_state = true};
    MW_EACH_CHILD (source, document->root, "source")
        if (mw_uses_connection(source) || mw_format_of(source)->loads_duckdb)
            MW_PUSH(&arena, &bindings.source_texts, {mw_name(source), made_up_rows(source)});
    mw_plan *plan = mw_check(document, &bindings, MW_TO_RUN);
    mw_arena_free(&arena);
    if (plan->diags.errors)
        fail_msg("%s", diags_text(&plan->diags));
    return plan;
}

/* Fails the test if blanking the other ports changes any result. Releases the document. */
static const char *used_in(mw_document *document)
{
    mw_plan *plan = plan_of(document);
    const char *whole = results_of(plan);
    const char *names = blank_unused(plan, mw_find_used_slots(&plan->arena, plan));
    assert_string_equal(results_of(plan), whole);
    mw_plan_free(plan);
    mw_document_release(document);
    return names;
}

static mw_document *document_with(const char *nodes)
{
    write_file("s.csv", "a,b,c\n1,2,9\n2,1,8\n3,2,7\n4,1,8\n4,1,6\n5,3,5\n");
    write_file("u.csv", "x,y,z\n1,3,0.5\n2,2,1.5\n2,1,2.5\n7,4,3.5\n");
    return document_of(text_of("<mapping format='1'>" ABC "%s</mapping>", nodes));
}

#define assert_uses(names, nodes) assert_string_equal(used_in(document_with(nodes)), names)

static void blanking_a_port_in_use_is_noticed(void **state)
{
    (void)state;
    mw_document *document = document_with(WRITES("a", "s"));
    mw_plan *plan = plan_of(document);
    const char *whole = results_of(plan);
    blank_unused(plan, MW_NEW_ARRAY(&plan->arena, bool, plan->slot_count));
    assert_string_not_equal(results_of(plan), whole);
    mw_plan_free(plan);
    mw_document_release(document);
}

static void a_target_uses_its_columns_and_what_names_its_files(void **state)
{
    (void)state;
    assert_uses("abc", TO("t", "s"));
    assert_uses("a", WRITES("a", "s"));
    assert_uses("bc", "<target name='t' file='t.csv' file-name-port='c'>" FROM("s") PORT("b", "string") "</target>");
}

static void ports_that_only_pass_through_are_not_used(void **state)
{
    (void)state;
    assert_uses("ab", "<filter name='n'>" FROM("s") CONDITION("b = 1") "</filter>" WRITES("a", "n"));
    assert_uses("ac", "<router name='n'>" FROM("s") GROUP("g", "c = 8") "</router>" WRITES("a", "n.DEFAULT"));
    assert_uses("ac", "<expression name='n'>" FROM("s") OUTPUT("d", "1 / (c - 8)") "</expression>" WRITES("a", "n"));
    assert_uses("bc", "<map name='n'>" FROM("s") GROUP("g", "c = 8") "<group name='r' rejects='true'>" OUTPUT(
                          "d", "b") "</group></map>" WRITES("d", "n.r"));
    assert_uses("ab", "<transaction-control name='n'>" FROM("s") CONDITION(
                          "IIF(b = 1, TC_ROLLBACK_AFTER, TC_COMMIT_AFTER)") "</transaction-control>" WRITES("a", "n"));
}

static void an_aggregator_uses_its_keys_and_arguments(void **state)
{
    (void)state;
    assert_uses("ab", AGGREGATOR("group-by='b'", OUTPUT("d", "SUM(a)")) WRITES("d", "n"));
    assert_uses("bc", AGGREGATOR("group-by='b'", OUTPUT("d", "COUNT(*)")) WRITES("c", "n"));
    assert_uses("ac", AGGREGATOR("", OUTPUT("d", "SUM(a, c = 8)")) WRITES("d", "n"));
    assert_uses("ac", AGGREGATOR("", OUTPUT("d", "PERCENTILE(a, c)")) WRITES("d", "n"));
    assert_uses("ac", AGGREGATOR("group-by='a' sorted-input='true'", OUTPUT("d", "COUNT(*) + c")) WRITES("d", "n"));
    assert_uses("bc", AGGREGATOR("group-by='b'", OUTPUT("d", "MAX(COUNT(*) * c)")) WRITES("d", "n"));
    assert_uses("c", AGGREGATOR("group-by='k'", OUTPUT("k", "c % 2") OUTPUT("d", "COUNT(*)")) WRITES("d", "n"));
    assert_uses("abc", AGGREGATOR("group-by='b' incremental='h'", OUTPUT("d", "COUNT(*)")) WRITES("d", "n"));
}

static void a_sorter_and_a_rank_use_their_keys(void **state)
{
    (void)state;
    assert_uses("ab", "<sorter name='n'>" FROM("s") "<key port='b'/></sorter>" WRITES("a", "n"));
    assert_uses("abc", "<sorter name='n' distinct='true'>" FROM("s") "<key port='b'/></sorter>" WRITES("a", "n"));
    assert_uses("ac", "<rank name='n' port='c' bottom='2'>" FROM("s") "</rank>" WRITES("a", "n"));
    assert_uses("bc", "<rank name='n' port='c' top='1' group-by='b'>" FROM("s") "</rank>" WRITES("RANKINDEX", "n"));
}

static void a_match_uses_its_condition_and_what_is_wanted_of_its_table(void **state)
{
    (void)state;
    assert_uses("abx", JOINER("normal", "x = b") WRITES("a", "n"));
    assert_uses("bxz", JOINER("full-outer", "x = b") WRITES("z", "n"));
    assert_uses("abcxyz", JOINER("normal", "x = b AND y &lt; a AND z > 1 AND c > 6") WRITES("x", "n"));
    assert_uses("bxy", LOOKUP("last") WRITES("y", "n"));
    assert_uses("bxz", LOOKUP("all") WRITES("z", "n"));
    assert_uses("abx", LOOKUP("error") WRITES("a", "n"));
    assert_uses("bxz",
                XYZ "<lookup name='l' return='z'>" IN("table", "u") "<argument name='k' type='integer'/>" CONDITION(
                    "x = k") "</lookup><expression name='n'>" FROM("s")
                    OUTPUT("d", ":LKP.l(b)") "</expression>" WRITES("d", "n"));
    assert_uses("abc",
                "<joiner name='n'><input group='master' from='s'><port name='k' from='a'/>"
                "<port name='v' from='c'/></input>" IN("detail", "s") CONDITION("k = b") "</joiner>" WRITES("v", "n"));
}

static void a_union_uses_what_is_wanted_of_it_or_must_be_widened(void **state)
{
    (void)state;
    assert_uses("by", XYZ "<union name='n'>" IN("first", "s") AS_ABC("x", "y", "x") "</union>" WRITES("b", "n"));
    assert_uses("acx", XYZ "<union name='n'>" IN("first", "s") AS_ABC("x", "y", "z") "</union>" WRITES("a", "n"));
    assert_uses("bcxy", XYZ "<union name='m'>" IN("first", "s")
                            AS_ABC("x", "y", "x") "</union><lookup name='n'>"
                                                  "<input from='u'><port name='y'/></input>" IN("table", "m")
                                                      CONDITION("b = y") "</lookup>" WRITES("c", "n"));
}

static void a_mapplet_uses_what_its_nodes_do(void **state)
{
    (void)state;
    write_file("p.xml", "<mapping format='1'><mapplet-input name='i'>" PORT("a", "integer") PORT("b", "integer")
                            PORT("c", "integer") "</mapplet-input><sorter name='o'>" FROM(
                                "i") "<key port='c'/></sorter>"
                                     "<mapplet-output name='e'>" FROM("o") "</mapplet-output></mapping>");
    assert_uses("ac", "<mapplet name='n' file='p.xml'>" FROM("s") "</mapplet>" WRITES("a", "n.e"));
}

static void an_update_strategy_uses_what_its_condition_reads(void **state)
{
    (void)state;
    assert_uses("ab", "<update-strategy name='n'>" FROM("s")
                          CONDITION("IIF(b = 1, DD_REJECT, DD_INSERT)") "</update-strategy>" WRITES("a", "n"));
}

static void no_sample_needs_a_port_that_counts_as_unused(void **state)
{
    (void)state;
    glob_t found;
    mw_arena arena = {0};
    assert_int_equal(glob(project_path("samples/*/*.xml"), 0, NULL, &found), 0);
    size_t mappings = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        mw_document *document = mw_document_load(found.gl_pathv[i], &(mw_diags){.arena = &arena});
        if (document && mw_child(document->root, "target")) {
            used_in(document);
            mappings++;
        } else if (document) {
            mw_document_release(document);
        }
    }
    globfree(&found);
    assert_int_equal(glob(project_path("samples/*"), GLOB_ONLYDIR, NULL, &found), 0);
    assert_true(mappings >= found.gl_pathc);
    globfree(&found);
    mw_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(blanking_a_port_in_use_is_noticed),
        folder_test(a_target_uses_its_columns_and_what_names_its_files),
        folder_test(ports_that_only_pass_through_are_not_used),
        folder_test(an_aggregator_uses_its_keys_and_arguments),
        folder_test(a_sorter_and_a_rank_use_their_keys),
        folder_test(a_match_uses_its_condition_and_what_is_wanted_of_its_table),
        folder_test(a_union_uses_what_is_wanted_of_it_or_must_be_widened),
        folder_test(a_mapplet_uses_what_its_nodes_do),
        folder_test(an_update_strategy_uses_what_its_condition_reads),
        folder_test(no_sample_needs_a_port_that_counts_as_unused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
