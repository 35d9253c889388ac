/* scripts/check-includes, on small trees. */
#include "tests/support/test.h"

static void include(const char *file, const char *header)
{
    assert_exits(0, "mkdir -p $(dirname %s) && echo '#include \"%s\"' >>%s", file, header, file);
}

static outcome check_tree(int status)
{
    include("engine/model/plan/plan.h", "engine/base/arena.h");
    include("widgets/grid.c", "widgets/grid.h");
    include("tui/shell.c", "widgets/grid.h");
    include("cli/main.c", "tui/shell.h");
    return assert_exits(status, "%s .", project_path("scripts/check-includes"));
}

static void a_file_may_include_a_header_whose_source_includes_its_own(void **state)
{
    (void)state;
    include("tui/a.c", "tui/b.h");
    include("tui/b.c", "tui/a.h");
    assert_string_equal(check_tree(0).err, "");
}

static void a_cycle_of_folders_is_named_with_its_includes(void **state)
{
    (void)state;
    include("tui/a/one.c", "tui/b/two.h");
    include("tui/b/two.c", "tui/c/three.h");
    include("tui/c/three.c", "tui/a/one.h");
    assert_contains(check_tree(1).err, "these folders include each other:\n"
                                       "    tui/a -> tui/b (one.c includes two.h)\n"
                                       "    tui/b -> tui/c (two.c includes three.h)\n"
                                       "    tui/c -> tui/a (three.c includes one.h)\n");
}

static void a_cycle_of_headers_is_found_within_a_folder(void **state)
{
    (void)state;
    include("tui/a.h", "tui/b.h");
    include("tui/b.h", "a.h");
    assert_contains(check_tree(1).err,
                    "these headers include each other:\n    tui/a.h -> tui/b.h\n    tui/b.h -> tui/a.h\n");
}

static void a_layer_may_use_only_those_below_it(void **state)
{
    (void)state;
    include("engine/run/run.c", "engine/io/reader.h");
    include("engine/expr/expr.c", "widgets/text.h");
    include("widgets/list.c", "engine/value/value.h");
    include("tui/help.c", "cli/flags.h");
    include("engine/extra/new.c", "engine/base/arena.h");
    include("engine/base/name.c", "../run/run.h");
    const char *said = check_tree(1).err;
    assert_contains(said, "engine/run/run.c includes engine/io/reader.h: engine/run may not use engine/io");
    assert_contains(said, "engine/expr may not use widgets");
    assert_contains(said, "widgets may not use engine/value");
    assert_contains(said, "tui may not use cli");
    assert_contains(said, "engine/extra is not a layer");
    assert_contains(said, "../run/run.h: spell the path from the root");
}

static void only_the_shell_may_include_a_pane(void **state)
{
    (void)state;
    include("tui/shell/panes.c", "tui/tabs/tabs.h");
    include("tui/tabs/rows.c", "tui/tabs/state.h");
    assert_string_equal(check_tree(0).err, "");
    include("tui/diagram/diagram.c", "tui/tabs/tabs.h");
    include("tui/shell/loop.c", "tui/sources/state.h");
    const char *said = check_tree(1).err;
    assert_contains(said, "tui/diagram/diagram.c includes tui/tabs/tabs.h: only the shell knows the panes");
    assert_contains(said, "tui/shell/loop.c includes tui/sources/state.h: that is for its own folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_file_may_include_a_header_whose_source_includes_its_own),
        folder_test(a_cycle_of_folders_is_named_with_its_includes),
        folder_test(a_cycle_of_headers_is_found_within_a_folder),
        folder_test(a_layer_may_use_only_those_below_it),
        folder_test(only_the_shell_may_include_a_pane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
