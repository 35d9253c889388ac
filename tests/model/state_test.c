/* Saved state. */
#include "engine/model/state/renames.h"
#include "engine/model/xml/xml.h"
#include "tests/support/test.h"

static mw_arena arena;

static const char *written(const mw_state *state)
{
    mw_buf text = {0};
    mw_state_write(state, &text);
    return mw_buf_finish(&text, &arena);
}

static void each_format_opens_whole(void **unused)
{
    (void)unused;
    const char *newest = project_path("tests/fixtures/state-2.state");
    assert_exits(0, "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' '%s' >windows.state", newest);
    const char *paths[] = {project_path("tests/fixtures/state-1.state"), newest, "windows.state"};
    for (size_t i = 0; i < MW_COUNT(paths); i++) {
        mw_state *state = mw_state_load(&arena, paths[i]);
        assert_string_equal(mw_state_get(state, "variable", "LASTID"), "7934");
        assert_string_equal(mw_state_get(state, "variable", "Note"), "two\nlines, a \\ and = sign ");
        assert_string_equal(mw_state_get(state, "sequence", "ids"), "240");
        assert_null(mw_state_get(state, "variable", "ids"));
        assert_int_equal(state->owner != NULL, i > 0);
        if (!state->owner) {
            state->owner = "daily load.xml";
            state->mapping = "orders";
        }
        assert_string_equal(written(state), read_file(newest));
    }
}

static void only_a_new_value_is_a_change(void **unused)
{
    (void)unused;
    assert_null(mw_state_load(&arena, "missing.state"));
    mw_state *state = mw_state_new(&arena);
    state->owner = state->mapping = "m";
    mw_state_set(state, "variable", "a", "\r\\n");
    assert_true(state->is_changed);
    write_file("m.state", written(state));
    mw_state *copy = mw_state_copy(&arena, mw_state_load(&arena, "m.state"));
    mw_state_set(copy, "variable", "A", "\r\\n");
    assert_false(copy->is_changed);
    mw_state_set(copy, "variable", "A", "");
    assert_true(copy->is_changed);
}

static void a_file_that_is_cut_short_or_newer_is_refused(void **unused)
{
    (void)unused;
    const char *whole = read_file(project_path("tests/fixtures/state-2.state"));
    for (size_t size = 0; size < strlen(whole) - 1; size++) {
        write_bytes("m.state", whole, size);
        assert_contains(mw_state_load(&arena, "m.state")->damage, "damaged");
    }
    write_file("m.state", "mapwright state 3\nend\n");
    assert_contains(mw_state_load(&arena, "m.state")->damage, "newer");
}

static void entries_follow_renames_there_and_back(void **unused)
{
    (void)unused;
    const char *xml = "<mapping format='1'><parameter name='a'/><sequence name='a'/><sequence name='b'/>"
                      "<sequence name='c'/><mapplet name='p'/></mapping>";
    mw_document *from = mw_document_parse(mw_str_of(xml), NULL, &(mw_diags){.arena = &arena});
    mw_document *to = mw_document_copy(from);
    static const char *const names[] = {"Last", "b", "c", "gone", "q"};
    for (size_t i = 0; i < MW_COUNT(names); i++)
        mw_set(to, to->root->children.items[i], "name", names[i]);
    mw_remove(mw_document_node(to, "gone"));
    const char *start = "mapwright state 2\nowner m.xml\nmapping m\n";
    const char *before =
        text_of("%svariable a=0\nsequence a=1\nsequence b=2\nsequence c=3\nsequence p/a=4\nend\n", start);
    write_file("m.state", before);
    mw_state *state = mw_state_load(&arena, "m.state");
    assert_int_equal(mw_state_follow_renames(state, from, to), 5);
    assert_string_equal(
        written(state),
        text_of("%svariable Last=0\nsequence b=1\nsequence c=2\nsequence a=3\nsequence q/a=4\nend\n", start));
    mw_state_follow_renames(state, to, from);
    assert_string_equal(written(state), before);
    mw_document_release(from);
    mw_document_release(to);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(each_format_opens_whole),
        folder_test(entries_follow_renames_there_and_back),
        folder_test(only_a_new_value_is_a_change),
        folder_test(a_file_that_is_cut_short_or_newer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
