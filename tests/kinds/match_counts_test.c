/* How many rows of Lookups and Joiners matched and missed. */
#include "tests/support/small_mapping.h"

#include <stdio.h>

#define SOURCES                                                                                                        \
    SOURCE(PORT("k", "integer"))                                                                                       \
    "<source name='m' file='m.csv'>" PORT("id", "integer") PORT("label", "string") "</source>"

static void write_small_files(void)
{
    write_file("s.csv", "k,x\n1,\n1,\n2,\n7,\n,x\n");
    write_file("m.csv", "id,label\n1,a\n1,b\n2,c\n3,d\n,e\n");
}

static const char *joiner(const char *type, const char *condition)
{
    return text_of(SOURCES "<joiner name='j' type='%s'><input group='master' from='m'/><input group='detail' from='s'/>"
                           "<condition>%s</condition></joiner>" TO("out", "j"),
                   type, condition);
}

static void a_joiner_counts_both_sides_under_every_type(void **state)
{
    (void)state;
    write_small_files();
    static const char *const types[] = {"normal", "master-outer", "detail-outer", "full-outer"};
    for (size_t i = 0; i < MW_COUNT(types); i++)
        assert_contains(must_run(joiner(types[i], "id = k"), .threads = 1).said,
                        "3 matched, 2 missed, 3 matched in master, 2 missed in master");
}

static void counts_are_the_same_on_disk_and_by_range(void **state)
{
    (void)state;
    FILE *rows = fopen("s.csv", "w"), *master = fopen("m.csv", "w");
    fputs("k\n", rows);
    fputs("id,label\n", master);
    for (int i = 0; i < 6000; i++) {
        fprintf(rows, "%d\n", 3 * i);
        fprintf(master, "%d,a label that takes some room\n", 2 * i);
    }
    fclose(rows);
    fclose(master);
    static const char *const conditions[] = {"id = k", "id &lt;= k AND id >= k"};
    for (size_t i = 0; i < 2 * MW_COUNT(conditions); i++) {
        real_run run =
            must_run(joiner("normal", conditions[i / 2]), .threads = 2, .block_size = 4096, .memory = i % 2 * 65536);
        assert_int_equal(run.spilled > 0, i % 2);
        assert_contains(run.said, "2000 matched, 4000 missed, 2000 matched in master, 4000 missed in master");
    }
}

static const char *lookup(const char *policy)
{
    return text_of(SOURCES "<lookup name='l' on-multiple='%s'><input from='s'/><input group='table' from='m'/>"
                           "<condition>id = k</condition></lookup>" TO("out", "l"),
                   policy);
}

static void a_lookup_counts_each_row_once(void **state)
{
    (void)state;
    write_small_files();
    assert_contains(must_run(lookup("first"), .threads = 1).said, "5 passed on, 4 matched, 1 missed\n");
    assert_contains(must_run(lookup("all"), .threads = 1).said, "7 passed on, 4 matched, 1 missed\n");
    assert_contains(must_run(lookup("error"), .threads = 1).said, "2 rejected, 2 matched, 1 missed\n");
}

static void an_unconnected_lookup_counts_its_calls(void **state)
{
    (void)state;
    write_small_files();
    real_run run = must_run(
        SOURCES "<lookup name='l' return='label'><input group='table' from='m'/>"
                "<argument name='wanted' type='integer'/><condition>id = wanted</condition></lookup>"
                "<expression name='e'>" FROM("s") OUTPUT("o", "IIF(k > 1, :LKP.l(k))") "</expression>" TO("out", "e"),
        .threads = 1);
    assert_contains(run.said, "1 matched\n");
    assert_contains(run.said, "1 missed\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_joiner_counts_both_sides_under_every_type),
        folder_test(counts_are_the_same_on_disk_and_by_range),
        folder_test(a_lookup_counts_each_row_once),
        folder_test(an_unconnected_lookup_counts_its_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
