/* CUME needs its rows in order. After a node that holds all its rows, the threads still share the work before it. */
#include "tests/support/real_run.h"

#include "engine/base/buffer.h"

static void write_rows(void)
{
    uint64_t seed = 7;
    mw_buf text = {0};
    mw_buf_add_text(&text, "t,k,x\n");
    for (int i = 0; i < 6000; i++)
        mw_buf_printf(&text, "%d,%ju,%ju.1\n", i / 500, (uintmax_t)random_below(&seed, 300),
                      (uintmax_t)random_below(&seed, 50));
    write_file("in.csv", mw_buf_text(&text));
    mw_buf_free(&text);
}

static void gives_the_same_rows_and_rejects_on_any_number_of_threads(void **state)
{
    (void)state;
    static const char *const holders[] = {
        "<aggregator name='h' group-by='k'><input from='e'/><output name='y'>SUM(x / 3)</output></aggregator>",
        "<aggregator name='h' group-by='k'><input from='e'/><output name='y'>SUM(CUME(x))</output></aggregator>",
        ("<aggregator name='h' group-by='t' sorted-input='true'><input from='e'/><output name='y'>SUM(x)</output>"
         "</aggregator>"),
        "<sorter name='h'><input from='e' rest='true'><port name='y' from='x'/></input><key port='k'/></sorter>",
        "<rank name='h' port='x' top='3' group-by='k'><input from='e'/><output name='y'>x</output></rank>",
    };
    write_rows();
    for (size_t i = 0; i < MW_COUNT(holders); i++) {
        const char *nodes =
            text_of("<source name='in' file='in.csv'><port name='t' type='integer'/><port name='k' type='integer'/>"
                    "<port name='x' type='double'/></source>"
                    "<expression name='e'><input from='in'/><output name='fails'>1 / (k - 5)</output></expression>%s"
                    "<expression name='c'><input from='h'/><output name='total'>CUME(y)</output></expression>"
                    "<target name='out' file='out.csv'><input from='c'/></target>",
                    holders[i]);
        real_run alone = must_run(nodes, .threads = 1, .block_size = 512);
        const char *written = shell("cat out.csv *.rejects.csv").out;
        assert_true(alone.rejected > 0);
        assert_contains(written, "division by zero");
        for (unsigned threads = 2; threads <= 8; threads *= 2) {
            must_run(nodes, .threads = threads, .block_size = 512);
            assert_string_equal(shell("cat out.csv *.rejects.csv").out, written);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(gives_the_same_rows_and_rejects_on_any_number_of_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
