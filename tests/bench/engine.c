/* Times whole runs of the program, beside DuckDB and Polars where the PATH has them: `make bench-engine` and
 * `make bench-rows`. It works in $FOLDER, and takes $ROWS, $RUNS and the names in $ONLY. */
#include "tests/bench/jobs.h"
#include "tests/bench/measure.h"
#include "tests/bench/shipments.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { MAPWRIGHT, DUCKDB, POLARS, TOOLS };
enum { GROWTH = 10, MOST_SLOWDOWN = 12, MOST_EXTRA_MEGABYTES = 2 };

static mw_arena arena;

static command mapwright_command(const job *each)
{
    const char *path = text_of("%s.xml", each->name);
    write_file(path, text_of("<mapping format='1'>%s</mapping>", each->nodes));
    return (command){.words = {"mapwright", "run", path}};
}

/* Of the distinct lines, since DuckDB keeps no order in a join or a partition, and may repeat a header. */
static const char *digest_of_rows(const job *each, const command *what)
{
    run_once(what);
    return assert_exits(0, "find out -name '*.csv' -exec cat {} + | LC_ALL=C sort -u | %s",
                        each->rounds_otherwise ? "wc -l" : "cksum")
        .out;
}

static void compare(const job *each, const bool *is_present)
{
    command commands[TOOLS] = {mapwright_command(each)};
    if (is_present[DUCKDB]) {
        commands[DUCKDB] = (command){.words = {"duckdb", "-c", each->duckdb}};
        if (strcmp(digest_of_rows(each, &commands[MAPWRIGHT]), digest_of_rows(each, &commands[DUCKDB])) != 0)
            fail_msg("%s: the rows differ from DuckDB's", each->name);
    }
    if (is_present[POLARS] && each->polars)
        commands[POLARS] = (command){.words = {"python3", "-c", each->polars}};
    cost costs[TOOLS];
    measure(commands, TOOLS, costs);
    printf("| %s ", each->name);
    double fastest = 0;
    for (size_t tool = 0; tool < TOOLS; tool++) {
        double seconds = costs[tool].seconds;
        printf("| %s", seconds ? text_of("%.2f s, %.0f MB ", seconds, costs[tool].megabytes) : "");
        if (tool != MAPWRIGHT && seconds && (!fastest || seconds < fastest))
            fastest = seconds;
    }
    printf("| %s|\n", fastest ? text_of("%.1f ", fastest / costs[MAPWRIGHT].seconds) : "");
    fflush(stdout);
}

static void beside_peers(void **state)
{
    (void)state;
    bool is_present[TOOLS] = {true, shell("duckdb --version").status == 0,
                              shell("python3 -c 'import polars'").status == 0};
    unsigned rows = setting("ROWS", UINT32_MAX);
    write_shipments(rows);
    write_other_shapes(rows);
    puts("| Job | Mapwright | DuckDB | Polars | Times as fast |\n|---|---|---|---|---|");
    jobs all = all_jobs(&arena);
    MW_EACH (each, &all)
        if (is_chosen(each->name))
            compare(each, is_present);
}

/* False when it grows too much. */
static bool compare_sizes(const job *each)
{
    const char *run = text_of("exec mapwright run %s", mapwright_command(each).words[2]);
    const char *on_many = text_of("%s --source s=many/shipments.csv%s", run,
                                  strstr(each->nodes, "accounts.csv") ? " --source a=many/accounts.csv" : "");
    cost costs[2];
    measure((command[]){{.words = {"sh", "-c", run}}, {.words = {"sh", "-c", on_many}}}, MW_COUNT(costs), costs);
    cost few = costs[0], many = costs[1];
    printf("| %s | %.2f s, %.0f MB | %.2f s, %.0f MB | %.1f |\n", each->name, few.seconds, few.megabytes, many.seconds,
           many.megabytes, many.seconds / few.seconds);
    fflush(stdout);
    return many.seconds <= MOST_SLOWDOWN * few.seconds &&
           (each->holds_rows || many.megabytes <= few.megabytes + MOST_EXTRA_MEGABYTES);
}

static void scaling(void **state)
{
    (void)state;
    unsigned rows = setting("ROWS", UINT32_MAX / GROWTH);
    write_shipments(GROWTH * rows);
    assert_exits(0, "mkdir -p many && mv shipments.csv accounts.csv many");
    write_shipments(rows);
    printf("| Job | %u rows | %u rows | Times as long |\n|---|---|---|---|\n", rows, GROWTH * rows);
    bool holds = true;
    jobs all = all_jobs(&arena);
    MW_EACH (each, &all)
        if (each->is_main && is_chosen(each->name))
            holds &= compare_sizes(each);
    if (!holds)
        fail_msg("a job took over %d times as long, or one that holds no rows took more memory", MOST_SLOWDOWN);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(beside_peers), cmocka_unit_test(scaling)};
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
