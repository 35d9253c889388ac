/* The SQL export, and runs on a mock of Spark. tests/engines holds the scripts to real engines. */
#include "engine/convert/sql/sql.h"
#include "engine/model/plan/kind.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define SOURCE "<source name='s' file='s.csv'><port name='n' type='integer'/><port name='t'/></source>"
#define TARGET(from) "<target name='out' file='out/t.csv'><input from='" from "'/></target>"
#define EXPRESSION(children) SOURCE "<expression name='e'><input from='s'/>" children "</expression>" TARGET("e")
#define ROUTER                                                                                                         \
    "<parameter name='P'>x</parameter>" SOURCE "<router name='r'><input from='s'/><group name='select'>"               \
    "<condition>t = $$P</condition></group></router>" TARGET("r.select")
#define ON_SPARK "SPARK_HOME=$PWD/spark TMPDIR=$PWD/tmp mapwright run m.xml --engine spark"

static void write_mapping(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1' name='m'>%s</mapping>", nodes));
    write_file("s.csv", "n,t\n1,x\n");
}

static void each_node_is_a_named_step(void **state)
{
    (void)state;
    write_mapping(ROUTER);
    const char *spark = assert_exits(0, "mapwright export m.xml --to spark").out;
    const char *duckdb = assert_exits(0, "mapwright export m.xml --to duckdb").out;
    static const char *const steps[] = {"s", "r", "r_select", "r_DEFAULT", "out"};
    for (size_t i = 0; i < MW_COUNT(steps); i++) {
        assert_contains(spark, text_of("VIEW `%s` AS", steps[i]));
        assert_contains(duckdb, text_of("VIEW \"%s\" AS", steps[i]));
    }
    assert_contains(spark, "-- select: t = $$P\n");
    assert_false(file_exists("out"));
    assert_contains(assert_exits(2, "mapwright export m.xml").err, "--to");
}

static void text_stays_text(void **state)
{
    (void)state;
    write_mapping(ROUTER);
    write_file("value", "';\n.shell x ${y}\\");
    assert_contains(assert_exits(0, "mapwright export m.xml --to spark -p \"P=$(cat value)\"").out,
                    "(`t` = '\\u0027\\u003B\\n.shell x \\u0024{y}\\\\')");
    assert_contains(assert_exits(0, "mapwright export m.xml --to duckdb -p \"P=$(cat value)\"").out,
                    "(\"t\" = (''';' || chr(10) || '.shell x ${y}\\'))");
    write_mapping(EXPRESSION("<output name='o'>'${a};\nb' -- \\</output>"));
    assert_contains(assert_exits(0, "mapwright export m.xml --to spark").out, "-- o: '$_a}_ b' -- \\ \n");
}

static void the_clock_is_the_engines_unless_it_is_fixed(void **state)
{
    (void)state;
    write_mapping(EXPRESSION("<output name='o'>TRUNC(SYSDATE)</output>"));
    assert_contains(assert_exits(0, "mapwright export m.xml --to spark").out, "date_trunc('day', `_started`)");
    assert_contains(assert_exits(0, "mapwright export m.xml --to spark --now '2001-02-03 04:05:06'").out,
                    "'2001-02-03 00:00:00'");
}

static void a_refusal_names_the_node_and_the_reason(void **state)
{
    (void)state;
    static const char *const refused[][3] = {
        {EXPRESSION("<variable name='v' type='integer'>v + n</variable>"), "e.v", "previous row"},
        {EXPRESSION("<output name='o'>CUME(n)</output>"), "e.o", "CUME depends on earlier rows"},
        {EXPRESSION("<output name='o'>METAPHONE(t)</output>"), "e.o", "METAPHONE has no translation"},
        {EXPRESSION("<output name='o'>TO_DATE(t, t)</output>"), "e.o", "needs a constant"},
        {EXPRESSION("<output name='o'>REG_MATCH(t, '(a)\\1')</output>"), "e.o", "from \"\\1\" on"},
        {EXPRESSION("<output name='o'>EXP(n)</output>"), "e.o", "inside ROUND"},
        {EXPRESSION("<output name='o'>ROUND(FLOOR(LOG(10, n)))</output>"), "e.o", "inside ROUND"},
        {SOURCE "<aggregator name='a' incremental='h'><input from='s'/></aggregator>" TARGET("a"), "a", "history"},
        {"<source name='s' file='s.csv' encoding='UTF-16'><port name='t'/></source>" TARGET("s"), "s", "UTF-16"},
        {"<source name='s' file='_s.csv'><port name='t'/></source>" TARGET("s"), "s", "passes over"},
        {SOURCE "<target name='t' file='a' append='true'><input from='s'/></target>", "t", "appended"},
        {SOURCE "<target name='t' file='./s.csv'><input from='s'/></target>", "t", "which the source s reads"},
        {SOURCE "<target name='t' file='.'><input from='s'/></target>", "t", "other files in it"},
    };
    for (size_t i = 0; i < MW_COUNT(refused); i++) {
        write_mapping(refused[i][0]);
        const char *said = assert_exits(1, "mapwright validate m.xml --engine spark").out;
        assert_contains(said, text_of("error: %s: cannot run on Spark: ", refused[i][1]));
        assert_contains(said, refused[i][2]);
        assert_string_equal(assert_exits(1, "mapwright export m.xml --to spark").out, "");
    }
}

static void ports_that_only_a_file_can_bring_are_not_refused(void **state)
{
    (void)state;
    write_mapping(
        "<source name='s' file='s.csv' dynamic='true'/>"
        "<lookup name='l' return='t'><input group='table' from='s'/><argument name='k'/><condition>t = "
        "k</condition></lookup>"
        "<filter name='f'><input from='s'/><condition>ABS(n) > 0 AND :LKP.l(t) = UPPER(t)</condition></filter>"
        "<sorter name='o'><input from='f'/><key port='n'/></sorter>"
        "<rank name='r' port='n' top='1' group-by='t'><input from='o'/></rank>"
        "<aggregator name='a' group-by='t'><input from='r'/><output name='z'>MEDIAN(n) + "
        "SUM(n)</output></aggregator>" TARGET("a"));
    assert_contains(assert_exits(0, "mapwright export m.xml --to spark").out, "AS `n`");
    assert_lacks(assert_exits(0, "rm s.csv && mapwright validate m.xml --engine spark").out, "untranslatable");
}

/* `term` has its number as %1$zu. */
static size_t script_size(const char *start, const char *term, size_t count, const char *end)
{
    mw_buf terms = {0};
    for (size_t i = 0; i < count; i++)
        mw_buf_printf(&terms, term, i);
    write_mapping(text_of("%s%s%s", start, mw_buf_text(&terms), end));
    mw_buf_free(&terms);
    return strlen(assert_exits(0, "mapwright export m.xml --to duckdb").out);
}

static void a_script_grows_in_proportion(void **state)
{
    (void)state;
#define OUTPUT(start, term, end)                                                                                       \
    {                                                                                                                  \
        SOURCE "<expression name='e'><input from='s'/><output name='o'>" start, term,                                  \
            end "</output></expression>" TARGET("e")                                                                   \
    }
    static const char *const shapes[][3] = {
        OUTPUT("DECODE(n", ", %1$zu, %1$zu %% n", ")"),
        OUTPUT("FALSE", " OR %1$zu %% n = 1", ""),
        {SOURCE "<router name='r' match='first'><input from='s'/>",
         "<group name='g%1$zu'><condition>n = %1$zu</condition></group>", "</router>" TARGET("r.g1")},
        {SOURCE "<map name='p'><input from='s'/>",
         "<group name='g%1$zu'><condition>n = %1$zu</condition></group><group name='h%1$zu' rejects='true'>"
         "<condition>1 %% n = %1$zu</condition></group>",
         "</map>" TARGET("p.g1")},
    };
    for (size_t i = 0; i < MW_COUNT(shapes); i++)
        assert_in_range(script_size(shapes[i][0], shapes[i][1], 2000, shapes[i][2]), 1,
                        12 * script_size(shapes[i][0], shapes[i][1], 200, shapes[i][2]));
}

/* `body` follows lines that set $parts to the folder for the target, and $counts to lines that make each count 7. */
static void mock_spark(const char *body)
{
    assert_exits(0, "mkdir -p spark/bin tmp out && echo old > out/t.csv");
    write_file("spark/bin/spark-sql",
               text_of("#!/bin/sh\nprintf '%%s\\n' \"$@\" > arguments\nfor script; do :; done\ncp \"$script\" job.sql\n"
                       "parts=$(sed -n \"s/^INSERT OVERWRITE DIRECTORY 'file:\\([^']*\\)'.*/\\1/p\" job.sql)\n"
                       "counts=$(grep \"'mapwright counts'\" job.sql | grep -o '[0-9]*, coalesce(' | sed "
                       "'s/\\(.*\\),.*/mapwright counts \\1 7/')\n%s\n",
                       body));
    assert_exits(0, "chmod +x spark/bin/spark-sql");
}

#define WRITES_PARTS                                                                                                   \
    "mkdir $parts; echo 2 > $parts/part-100000-a; echo 1 > $parts/part-99999-a; touch $parts/_SUCCESS\n"

static void assert_nothing_changed(void)
{
    assert_string_equal(assert_exits(0, "ls -A out; cat out/t.csv").out, "t.csv\nold\n");
}

static void a_run_joins_the_parts_and_reports_the_counts(void **state)
{
    (void)state;
    write_mapping(ROUTER);
    write_file("m.rejects.csv", "transformation,source line,reason,row\n");
    mock_spark(WRITES_PARTS "stat -c %a \"$parts/..\" >mode; echo \"$counts\"");
    outcome ran = assert_exits(0, "umask 022; " ON_SPARK " --master yarn --conf 'a=b c' -- --num-executors 4");
    assert_contains(ran.err, "r.select   7 passed on");
    assert_contains(ran.err, "7 written to out/t.csv");
    assert_string_equal(read_file("mode"), "700\n");
    assert_contains(read_file("arguments"), "--master\nyarn\n--conf\na=b c\n--num-executors\n4\n-f\n");
    assert_string_equal(assert_exits(0, "ls -A out; ls -A tmp; cat out/t.csv").out, "t.csv\n1\n2\n");
    assert_false(file_exists("m.rejects.csv"));
}

static void an_address_is_left_to_spark(void **state)
{
    (void)state;
    assert_exits(0, "mkdir job");
    write_mapping("<source name='s' file='hdfs:///in/*.csv'><port name='t'/></source>" TARGET("s"));
    mock_spark("echo \"$counts\"");
    assert_exits(0,
                 "mv m.xml job && SPARK_HOME=$PWD/spark mapwright run job/m.xml --engine spark --target out=hdfs:///t");
    assert_contains(read_file("job.sql"), "path 'hdfs:///in/*.csv'");
    assert_contains(read_file("job.sql"), "DIRECTORY 'hdfs:///t'");
    assert_false(file_exists("hdfs:"));
}

static void a_failed_run_changes_nothing(void **state)
{
    (void)state;
    static const char *const failures[][2] = {
        {WRITES_PARTS
         "echo 'WARN x'; echo '[USER_RAISED_EXCEPTION] mapwright failure 1 select: no (line 2 of s) SQLSTATE: "
         "P0001' >&2; exit 1",
         "mapwright: r: select: no (line 2 of s)\n"},
        {"echo 'Error: Unrecognized option: --x' >&2; echo Usage; exit 3", "status 3: Error: Unrecognized option: --x"},
        {WRITES_PARTS, "without giving the row counts"},
        {"echo \"$counts\"", "every executor must share"},
        {WRITES_PARTS "kill -TERM $PPID; exec sleep 60", "cancelled"},
    };
    write_mapping(ROUTER);
    for (size_t i = 0; i < MW_COUNT(failures); i++) {
        mock_spark(failures[i][0]);
        assert_contains(assert_exits(1, ON_SPARK).err, failures[i][1]);
        assert_nothing_changed();
    }
}

static void spark_is_not_started_for_a_run_that_cannot_succeed(void **state)
{
    (void)state;
    mock_spark("");
    write_mapping(EXPRESSION("<output name='o'>CUME(n)</output>"));
    assert_contains(assert_exits(1, ON_SPARK).err, "[untranslatable]");
    write_mapping(ROUTER);
    assert_contains(assert_exits(1, ON_SPARK " --source s=gone.csv").err, "s: cannot open gone.csv");
    assert_contains(assert_exits(1, ON_SPARK " --target out=s.csv").err, "s.csv");
    assert_contains(assert_exits(1, "SPARK_HOME= PATH=tmp $MAPWRIGHT run m.xml --engine spark").err,
                    "conda-forge pyspark");
    assert_contains(assert_exits(2, "mapwright run m.xml --master yarn").err, "needs --engine spark");
    assert_contains(assert_exits(2, ON_SPARK " other.xml").err, "unexpected");
    assert_false(file_exists("arguments"));
    assert_nothing_changed();
}

static const char *cell(mw_sql_support support)
{
    return !support.is_translated ? "No" : support.limits ? text_of("Yes: %s", support.limits) : "Yes";
}

/* Functions of which the same is true share a row. */
static void add_function_rows(mw_buf *out)
{
    mw_arena arena = {0};
    MW_VEC(struct {
        const char *names;
        const char *cells;
    })
    rows = {0};
    const mw_function *function;
    for (size_t i = 0; (function = mw_function_at(i)); i++) {
        if (mw_function_find(mw_str_of(function->name), NULL) != function)
            continue;
        const char *cells = text_of("%s | %s", cell(mw_sql_function_support(mw_sql_dialect_named("spark"), function)),
                                    cell(mw_sql_function_support(mw_sql_dialect_named("duckdb"), function)));
        size_t at = 0;
        while (at < rows.count && strcmp(rows.items[at].cells, cells) != 0)
            at++;
        if (at == rows.count)
            MW_PUSH(&arena, &rows, {"", cells});
        rows.items[at].names = text_of("%s `%s`", rows.items[at].names, function->name);
    }
    MW_EACH (row, &rows)
        mw_buf_printf(out, "|%s | %s |\n", row->names, row->cells);
    mw_arena_free(&arena);
}

static void the_manuals_tables_are_current(void **state)
{
    (void)state;
    const char *page = read_file("docs/spark.md"), *start = strstr(page, "make docs -->\n"),
               *end = strstr(page, "<!-- End of");
    assert_true(start && end);
    mw_buf made = {0};
    mw_buf_printf(&made, "%.*smake docs -->\n\n| Node | Spark and DuckDB |\n|---|---|\n", (int)(start - page), page);
    for (size_t i = 0; mw_kind_at(i); i++)
        mw_buf_printf(&made, "| `%s` | %s |\n", mw_kind_at(i)->schema.tag, cell(mw_sql_kind_support(mw_kind_at(i))));
    mw_buf_add_text(&made, "\n| Functions | Spark | DuckDB |\n|---|---|---|\n");
    add_function_rows(&made);
    mw_buf_printf(&made, "\n%s", end);
    if (getenv("MAPWRIGHT_UPDATE_DOCS"))
        write_file("docs/spark.md", mw_buf_text(&made));
    if (strcmp(read_file("docs/spark.md"), mw_buf_text(&made)) != 0)
        fail_msg("docs/spark.md is out of date; run make docs");
    mw_buf_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(each_node_is_a_named_step),
        folder_test(text_stays_text),
        folder_test(the_clock_is_the_engines_unless_it_is_fixed),
        folder_test(a_refusal_names_the_node_and_the_reason),
        folder_test(ports_that_only_a_file_can_bring_are_not_refused),
        folder_test(a_script_grows_in_proportion),
        folder_test(a_run_joins_the_parts_and_reports_the_counts),
        folder_test(an_address_is_left_to_spark),
        folder_test(a_failed_run_changes_nothing),
        folder_test(spark_is_not_started_for_a_run_that_cannot_succeed),
        cmocka_unit_test(the_manuals_tables_are_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
