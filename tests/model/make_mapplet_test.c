/* Turning nodes into a mapplet changes nothing that a target gets, or else is refused. */
#include "tests/support/test.h"

#include "engine/model/check/check.h"
#include "engine/model/edit/edit.h"
#include "engine/model/edit/reuse/make_mapplet.h"
#include "engine/model/xml/xml.h"
#include "engine/run/real_run/run_mapping.h"

#include <unistd.h>

#define SOURCE SOURCE_NAMED("in")
#define SOURCE_NAMED(name)                                                                                             \
    "<source name='" name "' file='in.csv'><port name='n' type='integer'/><port name='s' column='S s'/>"               \
    "<port name='d' type='date' format='DD/MM/YYYY'/></source>"
#define TARGET(from) "<target name='t' file='t.csv'><input from='" from "'/></target>"

static void write_mapping(const char *body)
{
    write_file("in.csv", "n,S s,d\n1,a,31/01/2024\n2,b,01/02/2024\n3,a,02/02/2024\n4,c,\n5,b,29/02/2024\n0,a,\n");
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", body));
}

static mw_document *load(void)
{
    mw_arena arena = {0};
    mw_document *document = mw_document_load("m.xml", &(mw_diags){.arena = &arena});
    mw_arena_free(&arena);
    assert_non_null(document);
    return document;
}

static void run(void)
{
    mw_document *document = load();
    mw_run_outcome result = mw_run_mapping(&(mw_run_request){.document = document, .options.threads = 1});
    if (!result.report || result.report->status != MW_OK)
        fail_msg("%s\n%s", read_file("m.xml"),
                 result.report ? result.report->error.text : result.plan->diags.list.items[0]->message);
    mw_run_outcome_free(&result);
    mw_document_release(document);
}

/* Saves both files. Returns "", or why it was refused. */
static const char *make(const char *names, const char *name)
{
    mw_document *document = load();
    mw_arena arena = {0};
    mw_id_list nodes = {0};
    for (char *rest = mw_strdup(&arena, names), *node; (node = strsep(&rest, " "));)
        if (*node)
            MW_PUSH(&arena, &nodes, mw_document_node(document, node)->id);
    mw_made_mapplet made;
    mw_error error;
    bool is_made = mw_make_mapplet(document, NULL, &nodes, name, &made, &error) == MW_OK &&
                   mw_save_new_mapplet(made.mapplet, &error) == MW_OK &&
                   mw_document_save(made.caller, "m.xml", &error) == MW_OK;
    mw_document_release(made.caller);
    mw_document_release(made.mapplet);
    mw_document_release(document);
    mw_arena_free(&arena);
    return is_made ? "" : text_of("%s", error.text);
}

static void headings_formats_and_later_columns_come_through(void **state)
{
    (void)state;
    write_mapping("<source name='in' file='in.csv' dynamic='true'/><filter name='f'><input from='in'/>"
                  "<condition>n = 1</condition></filter>" TARGET("f"));
    assert_string_equal(make("f", "part"), "");
    assert_contains(read_file("part.xml"), "ports=\"fed\"");
    write_file("in.csv", "new one,n,d\nx,1,31/01/2024\n");
    run();
    assert_string_equal(read_file("t.csv"), read_file("in.csv"));
    assert_exits(0, "mapwright validate part.xml");
}

static void variables_histories_numbers_and_tests_go_on(void **state)
{
    (void)state;
    write_mapping("<parameter name='Rows' type='integer'/><sequence name='ids'/>" SOURCE
                  "<expression name='e'><input from='in'/><input from='ids'/>"
                  "<output name='c'>SETCOUNTVARIABLE($$Rows)</output></expression>"
                  "<aggregator name='a' incremental='a.history'><input from='e'><port name='c' pass='false'/>"
                  "<port name='NEXTVAL' pass='false'/></input><output name='most'>MAX(c)</output>"
                  "<output name='id'>MAX(NEXTVAL)</output><output name='seen'>COUNT(*)</output></aggregator>" TARGET(
                      "a") "<test name='one'><given source='in'>n\n7</given><expect at='e'>n\n7</expect></test>");
    run();
    assert_contains(make("ids e", "part"), "ids would lose what it has saved");
    assert_string_equal(make("e a", "part"), "");
    run();
    assert_string_equal(read_file("t.csv"), "most,id,seen\n12,12,12\n");
    assert_exits(0, "mapwright test m.xml");
}

static void what_cannot_be_right_is_refused_and_no_file_is_replaced(void **state)
{
    (void)state;
    write_mapping(SOURCE
                  "<sequence name='ids' reset='true'/><source name='table' file='in.csv'><port name='n' "
                  "type='integer'/></source><lookup name='l' return='n'><input group='table' from='table'/>"
                  "<argument name='a' type='integer'/><condition>n = a</condition></lookup>"
                  "<expression name='a'><input from='in'/><output name='x'>10 / n</output></expression>"
                  "<expression name='b'><input from='a'/><input from='ids'/></expression>"
                  "<expression name='c'><input from='b'/><output name='y'>:LKP.l(n)</output></expression>" TARGET("c"));
    const char *before = read_file("m.xml");
    assert_contains(make("t", "part"), "t is a target");
    assert_contains(make("c", "part"), "c calls l");
    assert_contains(make("a c l", "part"), "b lies between marked nodes");
    assert_contains(make("ids", "part"), "ids numbers the rows of b");
    assert_contains(make("a b", "part"), "ids would see each row at another point");
    assert_false(file_exists("part.xml"));
    write_file("part.xml", "mine");
    assert_contains(make("a", "part"), "cannot create");
    assert_string_equal(read_file("part.xml"), "mine");
    assert_string_equal(read_file("m.xml"), before);
}

static void two_readers_of_a_sequence_keep_their_turns(void **state)
{
    (void)state;
    write_mapping(SOURCE "<sequence name='ids'/><expression name='a'><input from='in'/></expression>"
                         "<expression name='b'><input from='in'/><input from='ids'/></expression>"
                         "<expression name='c'><input from='a'/><input from='ids'/></expression>" TARGET("c"));
    assert_contains(make("a c", "part"), "c would get its rows before b, which matters as branches share ids");
}

static void branches_of_one_origin_still_rejoin_when_the_mapplet_is_checked_alone(void **state)
{
    (void)state;
    write_mapping(SOURCE "<expression name='a'><input from='in'/><output name='x'>n + 1</output></expression>"
                         "<expression name='b'><input from='in'/><input from='a'><port name='x'/></input>"
                         "</expression>" TARGET("b"));
    assert_string_equal(make("b", "part"), "");
    assert_exits(0, "mapwright validate part.xml && mapwright run m.xml");
    assert_contains(read_file("t.csv"), "n,S s,d,x\n1,a,31/01/2024,2\n");
}

enum { MAPPINGS = 40, MOST_NODES = 8, TARGETS = 3 };

/* Every output has n, s and d. */
typedef struct generator {
    uint64_t seed;
    const char *links[2 * MOST_NODES + 2], *names[MOST_NODES + 2], *xml[MOST_NODES + TARGETS + 2];
    size_t link_count, name_count, xml_count;
} generator;

static const char *any_link(generator *g)
{
    size_t back = random_below(&g->seed, 2) ? 0 : random_below(&g->seed, g->link_count);
    return g->links[g->link_count - 1 - back];
}

#define KEPT "<port name='s'/><port name='d'/>"

static const char *random_node(generator *g, const char *name)
{
    static const char *const rules[] = {"old + 1", "TO_INTEGER(12 / (old - 2))", "old * $$Rate", "sum",
                                        "SETMAXVARIABLE($$Most, old)"};
    const char *from = any_link(g), *other = any_link(g);
    uint64_t kind = random_below(&g->seed, 9);
    g->links[g->link_count++] = kind == 0 ? text_of("%s.low", name) : name;
    switch (kind) {
    case 0:
        g->links[g->link_count++] = text_of("%s.DEFAULT", name);
        return text_of("<router name='%s'><input from='%s'/><group name='low'><condition>n &lt; 3</condition></group>"
                       "</router>",
                       name, from);
    case 1:
        return text_of("<filter name='%s'><input from='%s'/><condition>6 / n != 2</condition></filter>", name, from);
    case 2:
        return text_of("<sorter name='%s'><input from='%s'/><key port='s' order='descending'/></sorter>", name, from);
    case 3:
        return text_of("<union name='%s'><input group='a' from='%s'/><input group='b' from='%s'/></union>", name, from,
                       other);
    case 4:
        return text_of("<expression name='%s'><input from='%s'>" KEPT "</input><input from='ids'>"
                       "<port name='n' from='NEXTVAL'/></input></expression>",
                       name, from);
    case 5:
        return text_of("<lookup name='%s'><input from='%s'><port name='n'/><port name='d'/></input>"
                       "<input group='table' from='%s'><port name='k' from='n' pass='false'/><port name='s'/></input>"
                       "<condition>k = n</condition></lookup>",
                       name, from, other);
    default:
        return text_of("<expression name='%s'><input from='%s'><port name='old' from='n' pass='false'/>" KEPT
                       "</input><variable name='sum' type='integer'>%s</variable><output name='n' type='integer'>%s"
                       "</output></expression>",
                       name, from, kind == 6 ? "sum + old" : "old", rules[random_below(&g->seed, MW_COUNT(rules))]);
    }
}

static void write_random_mapping(generator *g)
{
    g->links[g->link_count++] = g->names[g->name_count++] = "in";
    g->xml[g->xml_count++] = SOURCE;
    if (random_below(&g->seed, 2)) {
        g->links[g->link_count++] = g->names[g->name_count++] = "more";
        g->xml[g->xml_count++] = SOURCE_NAMED("more");
    }
    for (size_t left = 3 + random_below(&g->seed, MOST_NODES - 2); left; left--) {
        const char *name = g->names[g->name_count++] = text_of("x%zu", left);
        g->xml[g->xml_count++] = random_node(g, name);
    }
    for (size_t i = 0; i < TARGETS; i++)
        g->xml[g->xml_count++] =
            text_of("<target name='t%zu' file='t%zu.csv'><input from='%s'/></target>", i, i, any_link(g));
    const char *body = "<parameter name='Rate' type='integer'>2</parameter><parameter name='Most' type='integer'/>"
                       "<sequence name='ids'/>";
    for (; g->xml_count; g->xml_count--) { /* in any order, which decides the order of steps */
        size_t at = random_below(&g->seed, g->xml_count);
        body = text_of("%s%s", body, g->xml[at]);
        g->xml[at] = g->xml[g->xml_count - 1];
    }
    write_mapping(body);
}

static const char *results(void)
{
    run();
    const char *state = file_exists("m.state") ? read_file("m.state") : "";
    const char *all = text_of("%s|%s|%s|%s", read_file("t0.csv"), read_file("t1.csv"), read_file("t2.csv"), state);
    unlink("m.state");
    return all;
}

static void targets_and_saved_state_are_the_same_for_any_marked_nodes(void **state)
{
    (void)state;
    size_t made = 0;
    for (uint64_t seed = 1; seed <= MAPPINGS; seed++) {
        generator g = {.seed = seed};
        write_random_mapping(&g);
        const char *original = read_file("m.xml"), *marked = "";
        for (size_t i = random_below(&g.seed, g.name_count), left = 4; left && i < g.name_count; left--) {
            marked = text_of("%s %s", marked, g.names[i]);
            i += 1 + !random_below(&g.seed, 3);
        }
        unlink("part.xml");
        if (*make(marked, "part"))
            continue;
        made++;
        const char *changed = read_file("m.xml"), *after = results();
        write_file("m.xml", original);
        const char *before = results();
        if (strcmp(before, after) != 0)
            fail_msg("seed %d:%s\n%s\n%s\n%s\n%s", (int)seed, marked, original, changed, before, after);
    }
    assert_in_range(made, MAPPINGS / 3, MAPPINGS);
}

static void a_parameter_that_the_mapplet_shares_keeps_its_name(void **state)
{
    (void)state;
    write_mapping("<parameter name='Least' type='integer'>2</parameter><parameter name='Spare' type='integer'/>" SOURCE
                  "<filter name='f'><input from='in'/><condition>n > $$Least</condition></filter>" TARGET("f"));
    assert_string_equal(make("f", "sieve"), "");
    mw_document *document = load(), *copy = mw_document_copy(document);
    mw_plan *plan = mw_check(document, NULL, MW_TO_DESIGN);
    mw_error error;
    assert_int_equal(mw_edit_rename(copy, plan, mw_child_named(copy->root, "parameter", "Least"), "Floor", &error),
                     MW_FAILED);
    assert_contains(error.text, "sieve.xml declares $$Least too");
    assert_int_equal(mw_edit_rename(copy, plan, mw_child_named(copy->root, "parameter", "Spare"), "Other", &error),
                     MW_OK);
    mw_plan_free(plan);
    mw_document_release(copy);
    mw_document_release(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(headings_formats_and_later_columns_come_through),
        folder_test(variables_histories_numbers_and_tests_go_on),
        folder_test(what_cannot_be_right_is_refused_and_no_file_is_replaced),
        folder_test(a_parameter_that_the_mapplet_shares_keeps_its_name),
        folder_test(two_readers_of_a_sequence_keep_their_turns),
        folder_test(branches_of_one_origin_still_rejoin_when_the_mapplet_is_checked_alone),
        folder_test(targets_and_saved_state_are_the_same_for_any_marked_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
