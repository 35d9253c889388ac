/* `make bench-mapping-size`: what each command costs on a mapping, and on one ten times its size. It works in $FOLDER,
 * and takes $RUNS and the shapes in $ONLY. */
#include "engine/model/check/check.h"
#include "engine/model/edit/edit.h"
#include "engine/model/edit/undo.h"
#include "engine/model/xml/xml.h"
#include "tests/bench/measure.h"
#include "tests/bench/shapes.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

enum { GROWTH = 10, MOST_GROWTH = 12, MOST_RUNS = 99 };

typedef struct task {
    const char *name;
    command command;
} task;

static void rename_element(mw_undo_stack *stack, bool is_port)
{
    mw_error error;
    mw_plan *plan = mw_check(mw_undo_current(stack), NULL, MW_TO_DESIGN);
    mw_document *copy = mw_document_copy(mw_undo_current(stack));
    mw_element *source = mw_document_node(copy, "in");
    mw_element *renamed = is_port ? mw_child_named(source, "port", "c0") : source;
    assert_int_equal(mw_edit_rename(copy, plan, renamed, "renamed", &error), MW_OK);
    assert_true(mw_undo_commit(stack, copy, "rename"));
    mw_plan_free(plan);
}

/* As the designer would: renames a port and a node, undoes both, and saves. */
static int edit(void)
{
    mw_arena arena = {0};
    mw_error error;
    mw_undo_stack *stack = mw_undo_new(mw_document_load("m.xml", &(mw_diags){.arena = &arena}), true);
    rename_element(stack, true);
    rename_element(stack, false);
    while (mw_undo(stack))
        continue;
    mw_status status = mw_document_save(mw_undo_current(stack), "out/saved.xml", &error);
    mw_undo_free(stack);
    mw_arena_free(&arena);
    return status != MW_OK;
}

static cost cost_in(const char *folder, const command *what)
{
    assert_int_equal(chdir(folder), 0);
    cost one = run_once(what);
    assert_int_equal(chdir(".."), 0);
    return one;
}

static cost least_of(cost a, cost b)
{
    return (cost){.cpu_seconds = MW_MIN(a.cpu_seconds, b.cpu_seconds), .megabytes = MW_MIN(a.megabytes, b.megabytes)};
}

/* The two sizes take turns, and the least cost of each counts, since other work on the machine only adds to it. */
static bool grows_in_proportion(const shape *which, const task *what)
{
    cost small = cost_in("small", &what->command), large = cost_in("large", &what->command);
    for (unsigned runs = setting("RUNS", MOST_RUNS); runs > 1; runs--) {
        small = least_of(small, cost_in("small", &what->command));
        large = least_of(large, cost_in("large", &what->command));
    }
    double time = large.cpu_seconds / small.cpu_seconds, memory = large.megabytes / small.megabytes;
    bool holds = time <= MOST_GROWTH && memory <= MOST_GROWTH;
    printf("| %s | %u %s | %s | %.0f ms, %.0f MB | %.0f ms, %.0f MB | %.1f | %.1f%s |\n", which->name, which->size,
           which->unit, what->name, small.cpu_seconds * 1e3, small.megabytes, large.cpu_seconds * 1e3, large.megabytes,
           time, memory, holds ? "" : " TOO MUCH");
    fflush(stdout);
    return holds;
}

static void write_in(const char *folder, const shape *which, unsigned size)
{
    assert_exits(0, "rm -rf %s && mkdir %s", folder, folder);
    assert_int_equal(chdir(folder), 0);
    write_shape(which, size);
    assert_int_equal(chdir(".."), 0);
}

static void ten_times_the_mapping(void **state)
{
    (void)state;
    const char *program = getenv("MAPWRIGHT");
    const task tasks[] = {
        {"validate", {.words = {program, "validate", "m.xml"}}},
        {"run", {.words = {program, "run", "m.xml", "--threads", "2"}}},
        {"preview", {.words = {program, "preview", "m.xml"}}},
        {"trace", {.words = {program, "trace", "m.xml", "--row", "in:1"}}},
        {"diff", {.words = {program, "diff", "m.xml", "m.xml"}}},
        {"export", {.words = {program, "export", "m.xml", "--to", "duckdb"}}},
        {"edit", {.words = {"/proc/self/exe", "edit"}}},
    };
    printf("| Shape | N | Command | CPU and memory at N | At 10 N | Times the CPU | Times the memory |\n"
           "|---|---|---|---|---|---|---|\n");
    bool holds = true;
    const shape *which;
    for (size_t i = 0; (which = shape_at(i)); i++) {
        if (!is_chosen(which->name))
            continue;
        write_in("small", which, which->size);
        write_in("large", which, GROWTH * which->size);
        for (size_t j = 0; j < MW_COUNT(tasks); j++)
            holds &= grows_in_proportion(which, &tasks[j]);
    }
    if (!holds)
        fail_msg("ten times the size took over %d times the time or the memory", MOST_GROWTH);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "edit") == 0)
        return edit();
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_times_the_mapping)};
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
