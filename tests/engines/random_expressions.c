/* Holds DuckDB to the local engine on seeded random expressions: each row has the same value on both, or is rejected on
 * both. The script may instead fail a row as one that only a local run can work out, or overflow, as the manual says.
 * `make test-engines` runs it, and SEEDS='FIRST COUNT' tries other seeds.
 *
 * A seed gives a file of rows and some mappings that differ only after their Sorter. DuckDB takes long to plan a
 * source, so it reads the rows once and then runs the rest of each script. */
#include "engine/base/file.h"
#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "tests/engines/generator.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { ROWS = 60, EXPRESSIONS = 60, DEFAULT_SEEDS = 8, DECIMAL_BASE = 10 };

#define OWN_PART "\n-- expression e\n"
#define NEXT_CASE "the next case"

static uint64_t first_seed = 1, seed_count = DEFAULT_SEEDS;

typedef struct tally {
    size_t expressions, overflows, values, rejections, only_local, differences;
} tally;

typedef struct test_case {
    const char *output; /* its element */
    const char *script;
} test_case;

/* The port's type and default bring in conversions, and the errors that a default replaces. */
static const char *random_output(randomiser *r)
{
    static const char *const settings[] = {"default='NULL'",
                                           "type='integer'",
                                           "type='integer' convert='lenient'",
                                           "type='decimal' precision='6' scale='2'",
                                           "type='decimal' convert='lenient'",
                                           "type='double'",
                                           "type='string' precision='5'",
                                           "type='string' precision='5' too-long='cut' default=\"'?'\"",
                                           "type='date'"};
    size_t chosen = random_below(&r->seed, 3 * MW_COUNT(settings));
    return mw_printf(r->arena, "<output name='o' %s><![CDATA[%s]]></output>",
                     chosen < MW_COUNT(settings) ? settings[chosen] : "", random_expression(r));
}

/* Writes N.xml. NULL when it is not valid, is refused, or works nothing out. */
static const char *translate(randomiser *r, size_t number, const char *arithmetic, const char *output)
{
    const char *path = mw_printf(r->arena, "%zu.xml", number);
    write_file(path,
               mw_printf(r->arena,
                         "<mapping format='1' name='m' arithmetic='%s'><source name='v' file='v.csv'>%s</source>"
                         "<sorter name='sorted'><input from='v'/><key port='id'/></sorter>"
                         "<expression name='e'><input from='sorted'/>%s</expression>"
                         "<target name='t' file='%zu.csv'><input from='e'><port name='id'/><port name='o'/></input>"
                         "</target></mapping>",
                         arithmetic, random_ports(r), output, number));
    mw_diags diags = {.arena = r->arena};
    mw_document *document = mw_document_load(path, &diags);
    assert_non_null(document);
    mw_plan *plan = mw_check(document, &(mw_bindings){.out_dir = "duckdb"}, MW_TO_RUN);
    mw_document_release(document);
    mw_sql_options options = {.dialect = r->dialect};
    const mw_sql_script *script = plan->diags.errors ? NULL : mw_sql_translate(plan, &options, &diags);
    mw_plan_free(plan);
    return script && strstr(script->text, "TABLE \"e_rows\"") ? script->text : NULL;
}

/* With error() made harmless, each row keeps the failure that it would have raised. One case's error must not stop the
 * next, so the transaction ends after the source. */
static const char *batch_of(mw_arena *arena, const test_case *cases)
{
    mw_buf batch = {0};
    int shared = (int)(strstr(cases[0].script, OWN_PART) - cases[0].script);
    mw_buf_printf(&batch, "SET threads = 1;\n%.*sCOMMIT;\nCREATE MACRO error(message) AS message;\n", shared,
                  cases[0].script);
    for (size_t i = 0; i < EXPRESSIONS; i++) {
        assert_memory_equal(cases[i].script, cases[0].script, (size_t)shared + strlen(OWN_PART));
        const char *own = cases[i].script + shared;
        mw_buf_printf(&batch, "SELECT system.main.error('" NEXT_CASE "');\nDROP TABLE IF EXISTS e_rows;%.*s",
                      (int)(strlen(own) - strlen("COMMIT;\n")), own);
        mw_buf_printf(&batch,
                      "COPY (SELECT id, COLUMNS('^(id|_checked.*)$') FROM e_rows) TO 'duckdb/%zu.faults' (FORMAT csv, "
                      "QUOTE '', ESCAPE '');\n",
                      i);
    }
    return mw_buf_finish(&batch, arena);
}

/* What follows the row's id, or NULL when the file lacks the row. */
static const char *row_in(mw_arena *arena, const char *file, size_t row)
{
    const char *start = strstr(file, mw_printf(arena, "\n#%zu#,", row));
    if (!start)
        return NULL;
    start = strchr(start, ',') + 1;
    const char *end = strstr(start, "\n#") ?: start + strlen(start) - 1;
    return mw_str_copy(arena, (mw_str){start, (size_t)(end - start)});
}

/* CHR(0) would end the text early. */
static const char *read_output(mw_arena *arena, const char *folder, size_t number, const char *extension)
{
    mw_buf text = {0};
    assert_int_equal(
        mw_file_read(mw_printf(arena, "%s/%zu.%s", folder, number, extension), SIZE_MAX / 2, &text, &(mw_error){0}),
        MW_OK);
    for (size_t i = 0; i < text.size; i++)
        text.data[i] = (char)(text.data[i] ?: '\1');
    return mw_buf_finish(&text, arena);
}

static void compare_rows(mw_arena *arena, size_t number, const char *about, tally *counts)
{
    outcome ran = shell("mapwright run %zu.xml --out-dir local", number);
    if (ran.status != 0 && ran.status != 3)
        fail_msg("%s: %s", about, ran.err);
    const char *local = read_output(arena, "local", number, "csv"),
               *theirs = read_output(arena, "duckdb", number, "csv");
    const char *faults = read_output(arena, "duckdb", number, "faults");
    for (size_t row = 0; row < ROWS; row++) {
        const char *ours = row_in(arena, local, row), *value = row_in(arena, theirs, row);
        const char *fault = strstr(row_in(arena, faults, row), MW_SQL_FAILURE);
        if (fault && strstr(fault, "run the mapping locally")) {
            counts->only_local++;
        } else if (fault ? !ours : ours && value && strcmp(ours, value) == 0) {
            ++*(fault ? &counts->rejections : &counts->values);
        } else {
            print_error("%s\n  row %s\n  local  %.200s\n  DuckDB %.200s\n", about, row_in(arena, read_file("v.csv"), row),
                        ours ?: "rejects it", fault ?: value ?: "lacks it");
            counts->differences++;
            return;
        }
    }
}

/* `error` is the first that DuckDB itself raised. Only a decimal may overflow there. */
static bool is_overflow(const char *error)
{
    return (strstr(error, "Out of Range Error") || strstr(error, "Conversion Error")) && strstr(error, "DECIMAL(38");
}

static void try_seed(uint64_t seed, tally *counts)
{
    mw_arena arena = {0};
    randomiser r = {
        .seed = seed, .arena = &arena, .dialect = mw_sql_dialect_named("duckdb"), .has_extremes = seed % 2 == 0};
    const char *arithmetic = seed % 3 ? "exact" : "double";
    write_file("v.csv", random_rows(&r, ROWS));
    test_case cases[EXPRESSIONS] = {0};
    for (size_t i = 0; i < EXPRESSIONS; i++)
        while (!cases[i].script) {
            cases[i].output = random_output(&r);
            cases[i].script = translate(&r, i, arithmetic, cases[i].output);
        }
    write_file("batch.sql", batch_of(&arena, cases));
    const char *errors = shell("rm -rf local duckdb; mkdir duckdb; duckdb < batch.sql").err,
               *next = strstr(errors, NEXT_CASE);
    if (!next || memchr(errors, '\n', (size_t)(next - errors)))
        fail_msg("seed %zu: the rows are not read: %.500s", (size_t)seed, errors);
    for (size_t i = 0; i < EXPRESSIONS; i++, counts->expressions++) {
        assert_non_null(next);
        const char *line = next + strlen(NEXT_CASE "\n"),
                   *error = mw_str_copy(&arena, (mw_str){line, strcspn(line, "\n")});
        next = strstr(line, NEXT_CASE);
        const char *about = mw_printf(&arena, "seed %zu, %s: %s", (size_t)seed, arithmetic, cases[i].output);
        if (!*error || strstr(error, NEXT_CASE)) {
            compare_rows(&arena, i, about, counts);
        } else if (is_overflow(error)) {
            counts->overflows++;
        } else {
            print_error("%s\n  DuckDB %.200s\n", about, error);
            counts->differences++;
        }
    }
    mw_arena_free(&arena);
}

static void duckdb_agrees_on_random_expressions(void **state)
{
    (void)state;
    tally counts = {0};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        try_seed(seed, &counts);
    print_message("%zu expressions, of which %zu overflow; %zu values, %zu rejections, %zu left to a local run\n",
                  counts.expressions, counts.overflows, counts.values, counts.rejections, counts.only_local);
    assert_int_equal(counts.differences, 0);
    /* The two ways out must stay rare, or they would hide a fault. */
    assert_true(counts.values + counts.rejections >= counts.expressions * ROWS * 4 / 5);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {folder_test(duckdb_agrees_on_random_expressions)};
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    char *seeds = getenv("SEEDS");
    if (seeds && *seeds) {
        first_seed = strtoull(seeds, &seeds, DECIMAL_BASE);
        seed_count = MW_MAX(strtoull(seeds, NULL, DECIMAL_BASE), 1);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
