/* A run that finds no more memory says so, and leaves nothing behind. */
#include "tests/support/file_safety.h"

#define KEYS(name) "<source name='" name "' file='in.csv' header='false'><port name='" name "_key'/></source>"
#define OUT "<target name='t' file='out/t.csv'><input from='x'/></target>"

/* The least address space in which the program starts, in steps of 8 MB. A sanitizer needs more than any. */
static int least_kilobytes(void)
{
    enum { STEP = 8 << 10, MOST = 512 << 10 };
    for (int limit = STEP; limit < MOST; limit += STEP)
        if (shell("ulimit -v %d; mapwright eval 1", limit).status == 0)
            return limit;
    return 0;
}

static void holding_rows_ends_with_advice(void **state)
{
    (void)state;
    static const char *const holders[] = {
        KEYS("a") "<sorter name='x'><input from='a'/><key port='a_key'/></sorter>" OUT,
        KEYS("a") "<aggregator name='x' group-by='a_key'><input from='a'/><output "
                  "name='c'>COUNT(*)</output></aggregator>" OUT,
        KEYS("a") KEYS("b") "<joiner name='x'><input group='master' from='a'/><input group='detail' from='b'/>"
                            "<condition>a_key = b_key</condition></joiner>" OUT,
    };
    int least = least_kilobytes();
    if (!least)
        skip();
    assert_exits(0, "seq -f %%040.0f 1500000 >in.csv");
    for (size_t i = 0; i < sizeof holders / sizeof *holders; i++) {
        save_mapping("m.xml", holders[i]);
        assert_refused(1, "--memory", "ulimit -v %d; mapwright run m.xml --memory 4G", least + (32 << 10));
    }
    assert_contains(assert_exits(1, "ulimit -v %d; mapwright run m.xml --format json", least + (32 << 10)).out,
                    "\"status\":\"failed\"");
    assert_exits(0, "ulimit -v %d; mapwright run m.xml --memory 8M --threads 1", least + (64 << 10));
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(holding_rows_ends_with_advice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
