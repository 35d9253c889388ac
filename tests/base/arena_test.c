/* AddressSanitizer sees the misuse of an arena as it would that of the heap. Without it these tests are skipped. */
#include "tests/support/test.h"

#include "engine/base/arena.h"

#include <stdlib.h>

static const char *this_program;

/* Runs in a process of its own, which the sanitizer ends. The neighbours would hide an overrun in a shared chunk. */
static int read_a_byte(const char *when, long index)
{
    mw_arena arena = {0};
    const volatile char *before_mark = mw_strdup(&arena, "kept");
    mw_arena_mark mark = mw_arena_here(&arena);
    const volatile char *five_bytes = mw_strdup(&arena, "four");
    mw_strdup(&arena, "next");
    if (strcmp(when, "rewound") == 0 || strcmp(when, "kept") == 0)
        mw_arena_rewind(&arena, mark);
    if (strcmp(when, "freed") == 0)
        mw_arena_free(&arena);
    mw_strdup(&arena, "anew");
    (void)(strcmp(when, "kept") == 0 ? before_mark : five_bytes)[index];
    mw_arena_free(&arena);
    return 0;
}

static void misuse_is_caught_and_fair_use_is_not(void **state)
{
    (void)state;
    static const struct {
        const char *arguments, *report;
    } cases[] = {
        {"live 0", NULL},
        {"live 4", NULL},
        {"kept 4", NULL},
        {"live 5", "heap-buffer-overflow"},
        {"live 8", "heap-buffer-overflow"},
        {"live -1", "use-after-poison"},
        {"rewound 0", "heap-use-after-free"},
        {"freed 0", "heap-use-after-free"},
    };
#ifndef __SANITIZE_ADDRESS__
    if (!MW_ARENA_IS_CHECKED)
        skip();
#endif
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        outcome got = assert_exits(cases[i].report ? 1 : 0, "%s %s", this_program, cases[i].arguments);
        if (cases[i].report)
            assert_contains(got.err, cases[i].report);
    }
}

int main(int argc, char **argv)
{
    if (argc == 3)
        return read_a_byte(argv[1], strtol(argv[2], NULL, 10));
    this_program = argv[0];
    const struct CMUnitTest tests[] = {cmocka_unit_test(misuse_is_caught_and_fair_use_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
