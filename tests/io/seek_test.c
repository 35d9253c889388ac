/* Reading at an offset: in a file itself, and in a copy of what cannot seek. */
#include "engine/io/bytes/inflow.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

static mw_inflow *opened(mw_inflow_options options)
{
    mw_inflow *inflow;
    mw_error error;
    assert_int_equal(mw_inflow_open(&options, &inflow, &error), MW_OK);
    return inflow;
}

/* The bytes, or the failure. */
static const char *at(mw_inflow *inflow, uint64_t offset, size_t size)
{
    mw_buf bytes = {0};
    mw_error error;
    const char *text =
        text_of("%s", mw_inflow_read_at(inflow, NULL, offset, size, &bytes, &error) == MW_OK ? mw_buf_text(&bytes)
                                                                                             : error.text);
    mw_buf_free(&bytes);
    return text;
}

static void assert_seeks_in_digits(mw_inflow_options options)
{
    mw_inflow *inflow = opened(options);
    mw_buf all = {0};
    mw_error error;
    uint64_t size;
    assert_true(mw_inflow_can_seek(inflow));
    assert_int_equal(mw_inflow_read(inflow, NULL, 1, &all, &error), MW_OK);
    assert_int_equal(mw_inflow_size(inflow, NULL, &size, &error), MW_OK);
    assert_int_equal(size, 10);
    assert_string_equal(at(inflow, 7, 3), "789");
    assert_string_equal(at(inflow, 0, 2), "01");
    assert_contains(at(inflow, 8, 3), "cut short");
    assert_contains(at(inflow, UINT64_MAX, 2), "cut short");
    while (mw_inflow_read(inflow, NULL, 3, &all, &error) == MW_OK)
        ;
    assert_string_equal(mw_buf_text(&all), "0123456789");
    mw_buf_free(&all);
    mw_inflow_close(inflow);
}

static int pipe_of_digits(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "0123456789", 10), 10);
    close(ends[1]);
    return ends[0];
}

static void a_file_seeks_and_others_are_copied(void **state)
{
    (void)state;
    assert_exits(0, "printf 0123456789 >a && gzip -k a && cp a.gz unnamed && mkdir tmp");
    setenv("TMPDIR", "missing", true);
    assert_seeks_in_digits((mw_inflow_options){.path = "a"});
    assert_seeks_in_digits((mw_inflow_options){.path = "a", .needs_seek = true});
    mw_inflow *inflow = opened((mw_inflow_options){.path = "a.gz", .needs_seek = true});
    assert_contains(at(inflow, 0, 1), "cannot copy the file to missing");
    mw_inflow_close(inflow);

    setenv("TMPDIR", "tmp", true);
    assert_seeks_in_digits((mw_inflow_options){.path = "a.gz", .is_binary = true, .needs_seek = true});
    assert_seeks_in_digits((mw_inflow_options){.path = "unnamed", .needs_seek = true});
    assert_seeks_in_digits((mw_inflow_options){.text = mw_str_of("0123456789"), .needs_seek = true});
    int fd = pipe_of_digits();
    assert_seeks_in_digits((mw_inflow_options){.path = text_of("/dev/fd/%d", fd), .needs_seek = true});
    close(fd);
    unsetenv("TMPDIR");
    assert_exits(0, "rmdir tmp");
}

static void what_is_not_copied_says_that_it_cannot_seek(void **state)
{
    (void)state;
    assert_exits(0, "printf 0123456789 | gzip >unnamed");
    const mw_inflow_options others[] = {{.path = "unnamed"}, {.path = "/dev/null"}, {.text = mw_str_of("01")}};
    for (size_t i = 0; i < MW_COUNT(others); i++) {
        mw_inflow *inflow = opened(others[i]);
        assert_false(mw_inflow_can_seek(inflow));
        assert_contains(at(inflow, 0, 1), "only from its start");
        mw_inflow_close(inflow);
    }
}

static void damage_and_change_are_faults(void **state)
{
    (void)state;
    assert_exits(0, "seq 99999 | tee a | gzip | head -c 500 >cut.gz");
    mw_inflow *inflow = opened((mw_inflow_options){.path = "cut.gz", .needs_seek = true});
    assert_contains(at(inflow, 0, 1), "the gzip data is cut short");
    mw_inflow_close(inflow);
    inflow = opened((mw_inflow_options){.path = "a"});
    assert_exits(0, "echo short >a");
    assert_contains(at(inflow, 0, 1), "while it was being read");
    mw_inflow_close(inflow);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_file_seeks_and_others_are_copied),
        folder_test(what_is_not_copied_says_that_it_cannot_seek),
        folder_test(damage_and_change_are_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
