/* Every sample runs from a copy of its folder, and writes what its expected/ holds. */
#include "tests/support/test.h"

#include <glob.h>

static void every_sample_writes_what_it_expects(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(project_path("samples/*/expected"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *folder = found.gl_pathv[i];
        *strrchr(folder, '/') = '\0';
        const char *name = strrchr(folder, '/') + 1;
        assert_exits(0, "cp -r '%s' . && cd %s && rm -rf out *.state", folder, name);
        assert_exits(0, "cd %s && mapwright validate --strict %s.xml", name, name);
        assert_exits(0, "cd %s && mapwright test %s.xml", name, name);
        outcome run = shell("cd %s && mapwright run %s.xml", name, name);
        if (run.status != 0 && run.status != 3)
            fail_msg("%s: %s", name, run.err);
        assert_exits(0, "diff -r -x '*.db' -x '.*.written' %s/expected %s/out", name, name);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(every_sample_writes_what_it_expects)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
