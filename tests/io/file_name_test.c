/* Names from data stay inside their folder. */
#include "engine/io/files/file_name.h"
#include "tests/support/test.h"

#include <unistd.h>

static const char *path_for(const char *name)
{
    mw_arena arena = {0};
    mw_error error;
    const char *path = NULL;
    mw_status status = mw_file_name_path(&arena, ".", mw_str_of(name), &path, &error);
    path = text_of("%s", status == MW_OK ? path : error.text);
    mw_arena_free(&arena);
    return path;
}

static void plain_names_stay_as_they_are(void **state)
{
    (void)state;
    assert_string_equal(path_for("Zürich 100%.csv"), "./Zürich 100%.csv");
    assert_string_equal(path_for("-"), "./-");
}

static void no_name_leaves_the_folder(void **state)
{
    (void)state;
    assert_string_equal(path_for(".."), "./%2E.");
    assert_string_equal(path_for("../up.csv"), "./%2E.%2Fup.csv");
    assert_string_equal(path_for("/top\n"), "./%2Ftop%0A");
    assert_string_equal(path_for("a%2Fb"), "./a%252Fb");
    assert_int_equal(symlink("../elsewhere", "link.csv"), 0);
    assert_contains(path_for("link.csv"), "not a plain file");
}

static void unusable_names_are_refused(void **state)
{
    (void)state;
    assert_contains(path_for(""), "empty");
    assert_contains(path_for(text_of("%0201d", 1)), "longer than 200");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(plain_names_stay_as_they_are),
        folder_test(no_name_leaves_the_folder),
        folder_test(unusable_names_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
