/* Holds the SQL engines to the local one: the same bytes in each target, and the same counts. `make test-engines` runs
 * it, with the engines on PATH. Spark takes long to start, so all its scripts but one go in one batch. */
#include "engine/base/file.h"
#include "engine/convert/sql/sql.h"
#include "engine/model/check/check.h"
#include "engine/model/plan/kind.h"
#include "engine/model/xml/xml.h"
#include "tests/support/test.h"

#include <glob.h>
#include <stdlib.h>

/* Spark listens on loopback only. The rest makes it quick on a few rows. */
#define SPARK_OPTIONS                                                                                                  \
    "--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 "      \
    "--conf spark.master.rest.enabled=false --conf spark.sql.shuffle.partitions=2 "                                    \
    "--conf 'spark.driver.defaultJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' "                               \
    "--conf 'spark.executor.defaultJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' "
#define BATCH_OPTIONS                                                                                                  \
    "--master 'local[2]' --conf spark.sql.catalogImplementation=in-memory --conf spark.sql.codegen.wholeStage=false "  \
    "--conf spark.sql.codegen.factoryMode=NO_CODEGEN --conf spark.sql.adaptive.enabled=false "

#define VALUES                                                                                                         \
    "<source name='v' file='mappings/values.csv'><port name='i' type='integer'/><port name='j' type='integer'/>"       \
    "<port name='d' type='decimal'/><port name='e' type='decimal'/><port name='m' type='decimal' scale='2'/>"          \
    "<port name='x' type='double'/><port name='s'/><port name='t'/><port name='day' type='date'/>"                     \
    "<port name='moment' type='datetime'/></source>"

enum { LEAST_SAMPLES = 8 };

static mw_arena arena;

/* One mapping on one engine. */
typedef struct translation {
    const char *path, *folder;
    mw_plan *plan;
    const mw_sql_script *script; /* NULL when it is refused */
    mw_diags refusals;
} translation;

static translation translate(const char *path, const char *engine)
{
    translation made = {
        .path = path, .folder = text_of("%s/%s", engine, mw_path_stem(&arena, path)), .refusals.arena = &arena};
    mw_document *document = mw_document_load(path, &made.refusals);
    assert_non_null(document);
    made.plan = mw_check(document, &(mw_bindings){.out_dir = made.folder}, MW_TO_RUN);
    mw_document_release(document);
    if (made.plan->diags.errors)
        fail_msg("%s", shell("mapwright validate %s", path).out);
    mw_sql_options options = {
        .dialect = mw_sql_dialect_named(engine), .reports_back = true, .computes_constants = true};
    made.script = mw_sql_translate(made.plan, &options, &made.refusals);
    return made;
}

static const char *rendered(const mw_plan *plan, const mw_report *report)
{
    mw_buf text = {0};
    mw_report_render(plan, report, &text);
    return mw_buf_finish(&text, &arena);
}

static void compare(const translation *translated, const char *printed)
{
    assert_exits(0, "rm -rf local && mapwright run %s --out-dir local --reset", translated->path);
    /* A field to a line shows which differ. Spark's target is a folder of parts. */
    assert_exits(0,
                 "for file in local/*; do find \"%s/${file#local/}\" -type f ! -name '[._]*' | sort | xargs -d '\\n' "
                 "cat > theirs; "
                 "cmp \"$file\" theirs && continue; echo %s; tr , '\\n' < \"$file\" > fields; tr , '\\n' < theirs | "
                 "diff fields -; exit 1; done",
                 translated->folder, translated->path);
    mw_report *ours = mw_execute(translated->plan, &(mw_run_options){0}), *theirs = mw_sql_report_new(translated->plan);
    size_t counts = 0;
    for (char *rest = mw_strdup(&arena, printed), *line; (line = strsep(&rest, "\n"));)
        counts += mw_sql_take_counts(translated->script, line, theirs);
    assert_int_equal(counts, translated->script->counts.count);
    ours->counts_only_rows = true;
    for (size_t i = 0; i < translated->plan->nodes.count; i++)
        for (mw_tally tally = MW_TALLY_MATCHED; tally < MW_TALLY_KINDS; tally++)
            ours->nodes[i].tally[tally] = 0;
    assert_string_equal(rendered(translated->plan, theirs), rendered(translated->plan, ours));
    mw_report_free(ours);
    mw_report_free(theirs);
}

/* Mappings made of expressions */

static const char *write_expressions(const char *name, const char *attributes, const char *outputs)
{
    const char *path = text_of("%s.xml", name);
    write_file(path,
               text_of("<mapping format='1' name='m' %s>" VALUES "<expression name='e'><input from='v'/>%s</expression>"
                       "<target name='t' file='t.csv'><input from='e'/></target></mapping>",
                       attributes, outputs));
    return path;
}

static const char *output(size_t number, const char *expression, const char *attributes)
{
    return text_of("<output name='o%zu' %s><![CDATA[%s]]></output>\n", number, attributes, expression);
}

/* A default takes the place of a row error, so that the engines must also agree on which rows fail. NULL when the
 * expression is refused. */
static const char *output_with_default(size_t number, const char *expression, const char *engine)
{
    translation alone = translate(write_expressions("alone", "", output(number, expression, "")), engine);
    bool is_date = mw_type_is_date(mw_plan_node(alone.plan, "e")->own_ports.items[0]->type);
    mw_plan_free(alone.plan);
    return alone.script ? output(number, expression, is_date ? "default=\"TO_DATE('1111', 'YYYY')\"" : "default='-999'")
                        : NULL;
}

static const char *listed_expressions(const char *engine, const char *arithmetic)
{
    mw_buf outputs = {0};
    char *rest = mw_strdup(&arena, read_file("expressions.txt"));
    size_t number = 0;
    for (const char *line; *(line = strsep(&rest, "\n"));) {
        const char *made = output_with_default(++number, line, engine);
        if (!made)
            fail_msg("%s is refused on %s", line, engine);
        mw_buf_add_text(&outputs, made);
    }
    return write_expressions(arithmetic, text_of("arithmetic='%s'", arithmetic), mw_buf_finish(&outputs, &arena));
}

/* Each example of an aggregate is a group of rows, and every such example is worked out for each group. */
static const char *aggregate_examples(void)
{
    mw_buf rows = {0}, outputs = {0};
    const mw_function *function;
    size_t number = 0;
    mw_buf_add_text(&rows, "example,x\n");
    for (size_t i = 0; (function = mw_function_at(i)); i++)
        for (const mw_example *example = function->examples;
             function->aggregate && example < function->examples + MW_MAX_EXAMPLES && example->expression; example++) {
            mw_buf_add_text(&outputs, output(++number, example->expression, ""));
            for (char *rest = mw_strdup(&arena, example->rows), *value; (value = strsep(&rest, ","));)
                mw_buf_printf(&rows, "%zu,%s\n", number, value);
        }
    write_file("aggregates.csv", mw_buf_finish(&rows, &arena));
    write_file("aggregates.xml", text_of("<mapping format='1' name='m'><source name='v' file='aggregates.csv' "
                                         "null='NULL'><port name='example' type='integer'/>"
                                         "<port name='x' type='integer'/></source><aggregator name='a' "
                                         "group-by='example'><input from='v'/>%s</aggregator>"
                                         "<target name='t' file='t.csv'><input from='a'/></target></mapping>",
                                         mw_buf_finish(&outputs, &arena)));
    return "aggregates.xml";
}

/* An example may be refused only where the manual's table says that some calls are. */
static const char *function_examples(const char *engine)
{
    mw_buf outputs = {0};
    const mw_function *function;
    size_t number = 0, refused = 0;
    for (size_t i = 0; (function = mw_function_at(i)); i++) {
        mw_sql_support support = mw_sql_function_support(mw_sql_dialect_named(engine), function);
        for (size_t k = 0;
             support.is_translated && !function->aggregate && k < MW_MAX_EXAMPLES && function->examples[k].expression;
             k++) {
            const char *made = output_with_default(++number, function->examples[k].expression, engine);
            if (!made && !support.limits)
                fail_msg("%s is refused on %s", function->examples[k].expression, engine);
            mw_buf_add_text(&outputs, made ? made : "");
            refused += !made;
        }
    }
    print_message("%s: %zu examples, of which %zu are refused\n", engine, number, refused);
    return write_expressions("examples", "", mw_buf_finish(&outputs, &arena));
}

/* `format` has the number as %1$zu. */
static const char *repeated(const char *format, size_t count)
{
    mw_buf text = {0};
    for (size_t i = 0; i < count; i++)
        mw_buf_printf(&text, format, i);
    return mw_buf_finish(&text, &arena);
}

/* So many groups and terms that the export finds a row's group once, and cuts long conditions into columns. */
static const char *wide_mapping(void)
{
    static const char *const outputs[] = {"r.g0", "r.g3", "r.g15", "r.DEFAULT", "p.g7", "p.h0", "p.h19", "e"};
    mw_buf targets = {0};
    for (size_t i = 0; i < MW_COUNT(outputs); i++)
        mw_buf_printf(&targets, "<target name='t%zu' file='t%zu.csv' null-rows='keep'><input from='%s'/></target>", i,
                      i, outputs[i]);
    write_file(
        "wide.xml",
        text_of("<mapping format='1' name='m'>" VALUES "<router name='r' match='first'><input from='v'/>%s</router>"
                "<map name='p'><input from='v'/>%s%s</map><expression name='e'><input "
                "from='v'/>%s%s</expression>%s</mapping>",
                repeated("<group name='g%1$zu'><condition>i &lt;= %1$zu</condition></group>", 20),
                repeated("<group name='g%1$zu'><condition>i = %1$zu</condition></group>", 20),
                repeated("<group name='h%1$zu' rejects='true'><condition>100 %% i > %1$zu - 9</condition></group>", 20),
                output(1, text_of("DECODE(i, %s-1)", repeated("%1$zu, 7 %% j, ", 110)), "default='-999'"),
                output(2, text_of("REPLACESTR(1, s, %s'n')", repeated("'%1$zu', ", 120)), ""),
                mw_buf_finish(&targets, &arena)));
    return "wide.xml";
}

typedef MW_VEC(translation) translations;

static void add_translation(translations *all, const char *path, const char *engine)
{
    translation made = translate(path, engine);
    if (!made.script)
        fail_msg("%s: %s", path, made.refusals.list.items[0]->message);
    MW_PUSH(&arena, all, made);
}

static translations translate_all(const char *engine)
{
    translations all = {0};
    glob_t found;
    assert_exits(0, "cp -r '%s'/* '%s' .", project_path("tests/engines"), project_path("samples"));
    assert_int_equal(glob("samples/*/expected", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *folder = mw_path_folder(&arena, found.gl_pathv[i]);
        translation sample = translate(text_of("%s/%s.xml", folder, mw_path_base(folder)), engine);
        if (sample.script)
            MW_PUSH(&arena, &all, sample);
        else
            mw_plan_free(sample.plan);
    }
    print_message("%s: %zu of %zu samples are translated\n", engine, all.count, found.gl_pathc);
    assert_true(all.count >= LEAST_SAMPLES);
    globfree(&found);
    add_translation(&all, "mappings/grouping.xml", engine);
    add_translation(&all, "mappings/matching.xml", engine);
    add_translation(&all, "mappings/spellings.xml", engine);
    add_translation(&all, "mappings/offsets.xml", engine);
    add_translation(&all, "mappings/texts.xml", engine);
    add_translation(&all, "mappings/long_keys.xml", engine);
    add_translation(&all, function_examples(engine), engine);
    add_translation(&all, aggregate_examples(), engine);
    add_translation(&all, listed_expressions(engine, "exact"), engine);
    return all;
}

/* Tests */

static void duckdb_agrees(void **state)
{
    (void)state;
    translations all = translate_all("duckdb");
    add_translation(&all, listed_expressions("duckdb", "double"), "duckdb");
    add_translation(&all, "mappings/cluster.xml", "duckdb");
    add_translation(&all, wide_mapping(), "duckdb");
    MW_EACH (each, &all) {
        write_file("job.sql", each->script->text);
        compare(each, assert_exits(0, "duckdb -bail -list -noheader < job.sql").out);
        mw_plan_free(each->plan);
    }
}

static void duckdb_fails_on_a_row_that_would_be_rejected(void **state)
{
    (void)state;
    static const char *const rows[][2] = {{"x,1", "s: a: x is not"},
                                          {"1.5,1", "s: a: 1.5 is not"},
                                          {"1", "too few fields"},
                                          {"1,2,3", "too many fields"},
                                          {"\"1\"2,3", "after a closing quote"},
                                          {"1,\"2", "never closed"},
                                          {"1,0", "e: unread: division by zero (line 3 of s)"},
                                          {"1,100", "s: b: 100 is too large"}};
    write_file("m.xml", "<mapping format='1' name='m'><source name='s' file='s.csv'><port name='a' type='integer'/>"
                        "<port name='b' type='decimal' precision='2'/></source>"
                        "<expression name='e'><input from='s'/><output name='unread'>a / b</output></expression>"
                        "<target name='t' file='out/t.csv'><input from='s'/></target></mapping>");
    assert_exits(0, "mapwright export m.xml --to duckdb > job.sql");
    for (size_t i = 0; i < MW_COUNT(rows); i++) {
        write_file("s.csv", text_of("a,b\n1,1\n%s\n", rows[i][0]));
        assert_contains(assert_exits(1, "duckdb < job.sql").err, rows[i][1]);
        assert_false(file_exists("out"));
        assert_int_not_equal(shell("mapwright run m.xml --out-dir local").status, 0);
    }
    assert_contains(assert_exits(1, "rm s.csv && duckdb < job.sql").err, "cannot open");
    write_file("s.csv", "B,other,a\n4,,1\n");
    assert_exits(0, "duckdb < job.sql");
    assert_string_equal(read_file("out/t.csv"), "a,b\n1,4\n");
}

static void duckdb_fails_on_a_value_that_a_guessed_type_would_change(void **state)
{
    (void)state;
    static const char *const rows[] = {"00731,,,", "(5),,,",  "1.0,,,",      ",-0.0,,",
                                       ",.5,,",    ",12E3,,", ",,20240305,", ",,,13-04-2024"};
    write_file("s.csv", "a,b,c,d\n-5,-0.50,2024-03-05,13/04/2024\n");
    assert_exits(0, "mapwright new s.csv -o m.xml && mapwright export m.xml --to duckdb > job.sql");
    assert_exits(0, "duckdb < job.sql && cmp s.csv out/s.csv");
    for (size_t i = 0; i < MW_COUNT(rows); i++) {
        write_file("s.csv", text_of("a,b,c,d\n%s\n", rows[i]));
        assert_contains(assert_exits(1, "duckdb < job.sql").err, "guessed type");
    }
}

static void duckdb_neither_passes_over_a_row_nor_takes_a_header_for_one(void **state)
{
    (void)state;
    static const char *const files[][2] = {{"9,q\nid,name\n1,y\n", "does not have one column named"},
                                           {"Staff\nid,name\n1,y\nid,name\n", "the header again"},
                                           {"Staff\nid,name\n1,y\n\"ID\",Name\n", "the header again"},
                                           {"Staff\nid,name\n1,y\nname,id\nz,2\n", "in another order"},
                                           {"Staff\nid,name\n1,\"Heavy\n2,Plain\n3,Mix 12\"\n", "may be rows"}};
    write_file("s.csv", "Staff, by name\nid,name\na1,y\nb2,z\n");
    assert_exits(0, "mapwright new s.csv -o m.xml && mapwright export m.xml --to duckdb > job.sql && duckdb < job.sql");
    for (size_t i = 0; i < MW_COUNT(files); i++) {
        write_file("s.csv", files[i][0]);
        assert_contains(assert_exits(1, "duckdb < job.sql").err, files[i][1]);
        assert_int_not_equal(shell("mapwright run m.xml --out-dir local").status, 0);
    }
}

/* The batch ends with a script that must fail. */
static void spark_agrees(void **state)
{
    (void)state;
    translations all = translate_all("spark");
    mw_buf batch = {0};
    MW_EACH (each, &all)
        mw_buf_printf(&batch, "%sSELECT 'end of script';\n", each->script->text);
    mw_buf_add_text(&batch, assert_exits(0, "mapwright export %s --to spark",
                                         write_expressions("failing", "",
                                                           output(1, "IIF(i = 0, DATE_COMPARE(SYSDATE, day) / j)", "")))
                                .out);
    write_file("batch.sql", mw_buf_finish(&batch, &arena));
    outcome ran = shell("spark-sql " SPARK_OPTIONS BATCH_OPTIONS "-f batch.sql 2> spark.log");
    const char *errors = shell("grep -m 3 SQLSTATE spark.log || tail spark.log").out;
    assert_contains(errors, "mapwright: e: o1: division by zero (line 4 of v)");
    assert_int_not_equal(ran.status, 0);
    assert_false(file_exists("t.csv"));
    const char *printed = ran.out;
    MW_EACH (each, &all) {
        const char *end = strstr(printed, "end of script");
        assert_non_null(end);
        compare(each, mw_str_copy(&arena, (mw_str){printed, (size_t)(end - printed)}));
        mw_plan_free(each->plan);
        printed = end + 1;
    }
}

static void a_run_on_two_executors_is_as_a_local_run(void **state)
{
    (void)state;
    assert_exits(0, "cp -r '%s' here && cp -r here there", project_path("tests/engines/mappings"));
    outcome here = assert_exits(0, "cd here && mapwright run cluster.xml 2>../counts && "
                                   "sed -E 's/, [0-9]+ (matched|missed)( in master)?//g' ../counts >&2");
    outcome there = assert_exits(
        0, "cd there && mapwright run cluster.xml --engine spark --master 'local-cluster[2,1,1024]' -- " SPARK_OPTIONS);
    assert_string_equal(there.err, here.err);
    assert_exits(0, "diff -r here there");
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        folder_test(duckdb_agrees),
        folder_test(duckdb_fails_on_a_row_that_would_be_rejected),
        folder_test(duckdb_neither_passes_over_a_row_nor_takes_a_header_for_one),
        folder_test(duckdb_fails_on_a_value_that_a_guessed_type_would_change),
        folder_test(spark_agrees),
        folder_test(a_run_on_two_executors_is_as_a_local_run),
    };
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    mw_arena_free(&arena);
    return failed;
}
