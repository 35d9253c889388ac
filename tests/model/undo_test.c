/* Undo and redo. */
#include "engine/model/edit/undo.h"
#include "tests/support/documents.h"

#include <malloc.h>

static bool describe(mw_undo_stack *stack, uint32_t id, const char *text)
{
    mw_document *copy = mw_document_copy(mw_undo_current(stack));
    mw_set(copy, mw_document_find(copy, id), "description", text);
    return mw_undo_commit(stack, copy, text);
}

static void undo_and_redo_are_exact(void **state)
{
    (void)state;
    const char *fixture = read_file("tests/fixtures/mapping-1.xml");
    mw_undo_stack *stack = mw_undo_new(document_of(fixture), true);
    const mw_document *snapshot = mw_document_retain(mw_undo_current(stack));
    uint32_t id = mw_document_node(snapshot, "paid")->id;
    assert_null(mw_undo(stack));
    assert_true(describe(stack, id, "one") && describe(stack, id, "two"));
    assert_false(describe(stack, id, "two"));
    const char *second = xml_of(mw_undo_current(stack));
    assert_string_equal(mw_undo(stack), "two");
    assert_true(mw_undo_is_modified(stack));
    assert_string_equal(mw_undo(stack), "one");
    assert_false(mw_undo_is_modified(stack));
    assert_string_equal(xml_of(mw_undo_current(stack)), fixture);
    assert_int_equal(mw_document_find(mw_undo_current(stack), id)->line, 11);
    assert_string_equal(mw_redo(stack), "one");
    assert_string_equal(mw_redo(stack), "two");
    assert_null(mw_redo(stack));
    assert_string_equal(xml_of(mw_undo_current(stack)), second);

    mw_undo_mark_saved(stack, "m.xml");
    mw_undo(stack);
    assert_true(describe(stack, id, "three"));
    assert_null(mw_redo(stack));
    assert_true(mw_undo_is_modified(stack));
    mw_undo_free(stack);
    assert_string_equal(xml_of(snapshot), fixture);
    mw_document_release(snapshot);
}

static void every_revision_follows_the_file_to_another_folder(void **state)
{
    (void)state;
    mw_undo_stack *stack =
        mw_undo_new(document_of("<mapping format='1'><source name='s' file='s.csv'/></mapping>"), false);
    describe(stack, mw_undo_current(stack)->root->id, "one");
    mw_undo_mark_saved(stack, "jobs/m.xml");
    for (int undone = 0; undone < 2; undone++, mw_undo(stack)) {
        assert_string_equal(mw_undo_current(stack)->path, "jobs/m.xml");
        assert_contains(xml_of(mw_undo_current(stack)), "file=\"../s.csv\"");
        assert_int_equal(mw_undo_is_modified(stack), undone);
    }
    mw_undo_free(stack);
}

/* A sanitizer's allocator reports none. */
static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void a_thousand_edits_of_a_wide_mapping_stay_small(void **state)
{
    (void)state;
    mw_document *wide = mw_document_new("wide");
    mw_element *node = mw_add_child(wide, wide->root, "expression");
    for (int i = 0; i < 900; i++) {
        mw_element *port = mw_add_child(wide, node, "output");
        mw_set(wide, port, "name", text_of("PORT_%d", i));
        mw_set(wide, port, "expression", text_of("IIF(ISNULL(IN_%d), 0, IN_%d * 100)", i, i));
    }
    uint32_t first_port = node->id + 1;
    const char *first = xml_of(wide);
    size_t before = heap_in_use();
    mw_undo_stack *stack = mw_undo_new(wide, true);
    for (uint32_t i = 0; i < 1000; i++)
        assert_true(describe(stack, first_port + i % 900, text_of("edit %u", i)));
    assert_true(heap_in_use() <= before + (10 << 20));
    while (mw_undo_is_modified(stack))
        assert_non_null(mw_undo(stack));
    assert_string_equal(xml_of(mw_undo_current(stack)), first);
    mw_undo_free(stack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_are_exact),
        folder_test(every_revision_follows_the_file_to_another_folder),
        cmocka_unit_test(a_thousand_edits_of_a_wide_mapping_stay_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
