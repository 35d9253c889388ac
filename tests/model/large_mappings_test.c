/* Mappings at the limits, and lists long enough to be indexed. Their speed is for `make bench-mapping-size`. */
#include "engine/model/check/check.h"
#include "tests/support/documents.h"
#include "tests/support/real_run.h"

#include <pthread.h>

#define SOURCE "<source name='n0' file='in.csv'><port name='n' type='integer'/></source>"

/* The links stand last to first. The format takes a link's number as %1$d, and the one before as %2$d. */
static const char *backward_chain(int links, const char *format)
{
    mw_buf nodes = {0};
    mw_buf_printf(&nodes, "<target name='t' file='out.csv'><input from='n%d'/></target>", links);
    for (int i = links; i > 0; i--)
        mw_buf_printf(&nodes, format, i, i - 1);
    const char *text = text_of("%s" SOURCE, mw_buf_text(&nodes));
    mw_buf_free(&nodes);
    return text;
}

static void *check_document(void *document)
{
    return mw_check(document, NULL, MW_TO_VALIDATE);
}

static void checking_a_long_chain_needs_little_stack(void **state)
{
    (void)state;
    mw_document *document = document_of(
        text_of("<mapping format='1'>%s</mapping>",
                backward_chain(MW_MAX_NODES - 2, "<expression name='n%1$d'><input from='n%2$d'/></expression>")));
    pthread_attr_t small_stack;
    pthread_t thread;
    void *checked;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 512 << 10);
    assert_int_equal(pthread_create(&thread, &small_stack, check_document, document), 0);
    pthread_join(thread, &checked);
    mw_plan *plan = checked;
    assert_int_equal(plan->diags.errors, 0);
    assert_string_equal(plan->nodes.items[MW_MAX_NODES - 2]->name, text_of("n%d", MW_MAX_NODES - 2));
    mw_plan_free(plan);
    mw_document_release(document);
    pthread_attr_destroy(&small_stack);
}

static void the_longest_chains_run(void **state)
{
    (void)state;
    static const struct {
        int nodes;
        const char *format;
    } links[] = {
        {1, "<filter name='n%1$d'><input from='n%2$d'/><condition>n > 0</condition></filter>"},
        {1, "<joiner name='n%1$d'><input group='master' from='n0'><port name='k' from='n' pass='false'/></input>"
            "<input group='detail' from='n%2$d'/><condition>k = n</condition></joiner>"},
        {2, "<router name='r%1$d'><input from='n%2$d'/><group name='g'><condition>n = 1</condition></group></router>"
            "<union name='n%1$d'><input group='a' from='r%1$d.g'/><input group='b' from='r%1$d.DEFAULT'/></union>"},
        {3, "<expression name='e%1$d'><input from='n%2$d'/></expression>"
            "<lookup name='l%1$d' return='n'><input group='table' from='e%1$d'/><argument name='k' type='integer'/>"
            "<condition>n = k</condition></lookup>"
            "<expression name='n%1$d'><input from='n0'><port name='k' from='n' pass='false'/></input>"
            "<output name='n'>:LKP.l%1$d(k)</output></expression>"},
    };
    write_file("in.csv", "n\n1\n2\n");
    for (size_t i = 0; i < MW_COUNT(links); i++) {
        must_run(backward_chain((MW_MAX_NODES - 2) / links[i].nodes, links[i].format), .threads = 2);
        assert_string_equal(read_file("out.csv"), "n\n1\n2\n");
    }
}

static void assert_finds_the_first(const mw_ports *ports, const char *name, uint32_t slot)
{
    const mw_port *named = NULL, *slotted = NULL;
    for (size_t i = ports->count; i-- > 0;) {
        named = mw_name_equal(ports->items[i]->name, name) ? ports->items[i] : named;
        slotted = ports->items[i]->slot == slot ? ports->items[i] : slotted;
    }
    assert_ptr_equal(mw_ports_find(ports, name), named);
    assert_ptr_equal(mw_port_in_slot(ports, slot), slotted);
}

static void an_index_agrees_with_a_scan_as_a_list_and_its_copies_grow(void **state)
{
    (void)state;
    enum { PORTS = 600, DIFFERENT = 400 };
    uint64_t seed = 1;
    mw_arena arena = {0};
    mw_ports ports = {0}, earlier = {0};
    for (int i = 0; i < PORTS; i++) {
        mw_port *port = MW_NEW(&arena, mw_port);
        port->name = mw_printf(&arena, "É%ju", (uintmax_t)random_below(&seed, DIFFERENT));
        port->slot = (uint32_t)random_below(&seed, DIFFERENT);
        MW_PUSH(&arena, &ports, port);
        if (random_below(&seed, 3))
            mw_ports_index(&arena, &ports);
        if (!random_below(&seed, 20))
            earlier = ports;
        for (int tries = 0; tries < 5; tries++) {
            uint32_t number = (uint32_t)random_below(&seed, DIFFERENT);
            assert_finds_the_first(&ports, mw_printf(&arena, "é%u", number), number);
            assert_finds_the_first(&earlier, mw_printf(&arena, "é%u", number), number);
        }
    }
    mw_arena_free(&arena);
}

static void an_element_is_not_found_by_id_once_it_or_its_parent_is_removed(void **state)
{
    (void)state;
    mw_document *document = document_of("<mapping format='1'>" SOURCE "</mapping>");
    mw_element *source = mw_document_node(document, "n0"), *port = mw_child(source, "port");
    assert_ptr_equal(mw_document_find(document, port->id), port);
    mw_remove(source);
    assert_null(mw_document_find(document, source->id));
    assert_null(mw_document_find(document, port->id));
    mw_document_release(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checking_a_long_chain_needs_little_stack),
        folder_test(the_longest_chains_run),
        cmocka_unit_test(an_index_agrees_with_a_scan_as_a_list_and_its_copies_grow),
        cmocka_unit_test(an_element_is_not_found_by_id_once_it_or_its_parent_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
