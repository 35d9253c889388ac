/* Undo and redo. */
#include "engine/model/edit/undo.h"
#include "tests/support/documents.h"

static bool describe(mw_history *history, uint32_t id, const char *text)
{
    mw_document *copy = mw_document_copy(mw_history_current(history));
    mw_set(copy, mw_document_find(copy, id), "description", text);
    return mw_history_commit(history, copy, text);
}

static void undo_and_redo_are_exact(void **state)
{
    (void)state;
    const char *fixture = read_file("tests/fixtures/mapping-1.xml");
    mw_history *history = mw_history_new(document_of(fixture), true);
    const mw_document *snapshot = mw_document_retain(mw_history_current(history));
    uint32_t id = mw_document_node(snapshot, "paid")->id;
    assert_null(mw_history_undo(history));
    assert_true(describe(history, id, "one") && describe(history, id, "two"));
    assert_false(describe(history, id, "two"));
    const char *second = xml_of(mw_history_current(history));
    assert_string_equal(mw_history_undo(history), "two");
    assert_true(mw_history_is_modified(history));
    assert_string_equal(mw_history_undo(history), "one");
    assert_false(mw_history_is_modified(history));
    assert_string_equal(xml_of(mw_history_current(history)), fixture);
    assert_int_equal(mw_document_find(mw_history_current(history), id)->line, 11);
    assert_string_equal(mw_history_redo(history), "one");
    assert_string_equal(mw_history_redo(history), "two");
    assert_null(mw_history_redo(history));
    assert_string_equal(xml_of(mw_history_current(history)), second);

    mw_history_mark_saved(history, "m.xml");
    mw_history_undo(history);
    assert_true(describe(history, id, "three"));
    assert_null(mw_history_redo(history));
    assert_true(mw_history_is_modified(history));
    mw_history_free(history);
    assert_string_equal(xml_of(snapshot), fixture);
    mw_document_release(snapshot);
}

static void every_revision_follows_the_file_to_another_folder(void **state)
{
    (void)state;
    mw_history *history =
        mw_history_new(document_of("<mapping format='1'><source name='s' file='s.csv'/></mapping>"), false);
    describe(history, mw_history_current(history)->root->id, "one");
    mw_history_mark_saved(history, "jobs/m.xml");
    for (int undone = 0; undone < 2; undone++, mw_history_undo(history)) {
        assert_string_equal(mw_history_current(history)->path, "jobs/m.xml");
        assert_contains(xml_of(mw_history_current(history)), "file=\"../s.csv\"");
        assert_int_equal(mw_history_is_modified(history), undone);
    }
    mw_history_free(history);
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
    mw_history *history = mw_history_new(wide, true);
    for (uint32_t i = 0; i < 1000; i++)
        assert_true(describe(history, first_port + i % 900, text_of("edit %u", i)));
    assert_in_range(mw_history_size(history), 1, 10 << 20);
    while (mw_history_is_modified(history))
        assert_non_null(mw_history_undo(history));
    assert_string_equal(xml_of(mw_history_current(history)), first);
    mw_history_free(history);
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
