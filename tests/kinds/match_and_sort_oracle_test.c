/* Random joins, lookups, sorts and ranks must give SQLite's answers, in memory and spilled, on any number of threads.
 */
#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "engine/run/commit/commit.h"
#include "engine/run/run.h"
#include "tests/support/test.h"

#include <sqlite3.h>
#include <stdlib.h>

#define PICK(array) (array)[random_below(&seed, MW_COUNT(array))]

static uint64_t seed;
static sqlite3 *db;

static bool chance(uint64_t one_in)
{
    return random_below(&seed, one_in) == 0;
}

static int below(int bound)
{
    return (int)random_below(&seed, (uint64_t)bound);
}

static void sql(const char *statement)
{
    if (sqlite3_exec(db, statement, NULL, NULL, NULL) != SQLITE_OK)
        fail_msg("%s: %s", statement, sqlite3_errmsg(db));
}

/* Writes NAME.csv and the table NAME, whose columns all start with `prefix`, and returns the source's XML. */
static const char *make_table(const char *name, const char *prefix, int rows, bool ignores_case)
{
    static const char *const words[] = {
        "a", "A", "ab", "aB", "b", "B", "a long shared start 1", "A long shared start 1", "a long shared start 2",
        "zé"};
    static const struct {
        const char *name, *type, *sql_type;
    } columns[] = {{"id", "integer", "INT"}, {"k", "integer", "INT"}, {"s", "string", "TEXT"},
                   {"d", "decimal", "REAL"}, {"f", "double", "REAL"}, {"day", "date", "TEXT"},
                   {"lo", "integer", "INT"}, {"hi", "integer", "INT"}};
    mw_buf csv = {0}, xml = {0}, create = {0};
    for (size_t c = 0; c < MW_COUNT(columns); c++) {
        mw_buf_printf(&csv, "%s%s%s", c ? "," : "", prefix, columns[c].name);
        mw_buf_printf(&xml, "<port name='%s%s' type='%s'/>", prefix, columns[c].name, columns[c].type);
        mw_buf_printf(&create, "%s%s%s %s %s", c ? "," : "", prefix, columns[c].name, columns[c].sql_type,
                      ignores_case ? "COLLATE NOCASE" : "");
    }
    sql(text_of("DROP TABLE IF EXISTS %s; CREATE TABLE %s (%s)", name, name, create.data));
    sqlite3_stmt *insert;
    sqlite3_prepare_v2(db, text_of("INSERT INTO %s VALUES (?,?,?,?,?,?,?,?)", name), -1, &insert, NULL);
    mw_arena arena = {0};
    for (int id = 1; id <= rows; id++) {
        int low = below(400) - 200;
        const char *fields[] = {mw_printf(&arena, "%d", id),
                                mw_printf(&arena, "%d", below(20) - 10),
                                PICK(words),
                                mw_printf(&arena, "%.*f", 1 + below(2), (below(40) - 20) / 2.0),
                                mw_printf(&arena, "%g", (below(40) - 20) / 2.0),
                                mw_printf(&arena, "2024-%02d-1%d", 1 + below(12), below(3)),
                                mw_printf(&arena, "%d", low),
                                mw_printf(&arena, "%d", low + below(chance(10) ? 100 : 8))};
        for (size_t c = 0; c < MW_COUNT(fields); c++) {
            const char *field = c && chance(12) ? NULL : fields[c];
            mw_buf_printf(&csv, "%s%s", c ? "," : "\n", field ? field : "");
            sqlite3_bind_text(insert, (int)c + 1, field, -1, SQLITE_STATIC);
        }
        assert_int_equal(sqlite3_step(insert), SQLITE_DONE);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    write_file(text_of("%s.csv", name), text_of("%s\n", csv.data));
    const char *source = text_of("<source name='%s' file='%s.csv'>%s</source>", name, name, xml.data);
    mw_arena_free(&arena);
    mw_buf_free(&csv);
    mw_buf_free(&xml);
    mw_buf_free(&create);
    return source;
}

static void write_answer(const char *query, mw_buf *csv)
{
    sqlite3_stmt *rows;
    if (sqlite3_prepare_v2(db, query, -1, &rows, NULL) != SQLITE_OK)
        fail_msg("%s: %s", query, sqlite3_errmsg(db));
    while (sqlite3_step(rows) == SQLITE_ROW) {
        size_t start = csv->size;
        for (int c = 0; c < sqlite3_column_count(rows); c++) {
            const unsigned char *text = sqlite3_column_text(rows, c);
            mw_buf_printf(csv, "%s%s", c ? "," : "", text ? (const char *)text : "");
        }
        if (csv->size - start == (size_t)sqlite3_column_count(rows) - 1) {
            csv->size = start;
            mw_buf_add_text(csv, "\"\"");
            mw_buf_repeat(csv, ',', (size_t)sqlite3_column_count(rows) - 1);
        }
        mw_buf_add_byte(csv, '\n');
    }
    sqlite3_finalize(rows);
}

/* Returns how many rows spilled. */
static uint64_t run(const mw_document *document, mw_run_options options)
{
    mw_error error;
    assert_int_equal(mw_commit_begin(&(mw_commit_options){.mapping = "m.xml"}, &options.commit, &error), MW_OK);
    mw_plan *plan = mw_check(document, NULL, MW_TO_RUN);
    MW_EACH (diag, &plan->diags.list)
        if ((*diag)->level == MW_ERROR)
            fail_msg("%s", (*diag)->message);
    mw_report *report = mw_execute(plan, &options);
    if (report->status != MW_OK)
        fail_msg("%s", report->error.text);
    uint64_t spilled = report->nodes[mw_plan_node(plan, "x")->index].tally[MW_TALLY_SPILLED];
    mw_report_free(report);
    mw_plan_free(plan);
    mw_commit_end(options.commit);
    return spilled;
}

/* `nodes` holds the node under test, x, and `result` names the node whose `ports` must be the query's answer. Returns
 * whether x spilled when it had little memory. */
static bool agree(const char *nodes, const char *result, const char *ports, const char *query)
{
    static const unsigned threads[] = {1, 2, 7};
    const char *xml = text_of("<mapping format='1'>%s<target name='t' file='got.csv' header='false'>"
                              "<input from='%s'>%s</input></target></mapping>",
                              nodes, result, ports);
    mw_arena arena = {0};
    mw_document *document = mw_document_parse(mw_str_of(xml), "m.xml", &(mw_diags){.arena = &arena});
    assert_non_null(document);
    mw_buf wanted = {0};
    write_answer(query, &wanted);
    uint64_t spilled = 0;
    size_t first = random_below(&seed, MW_COUNT(threads));
    for (size_t i = 0; i < MW_COUNT(threads); i++) {
        bool is_tight = i == 1 || (i == 2 && chance(2));
        mw_run_options options = {.threads = threads[(first + i) % MW_COUNT(threads)],
                                  .memory = is_tight ? 256 : 0,
                                  .block_size = 300 + random_below(&seed, 2000)};
        uint64_t count = run(document, options);
        assert_true(is_tight || count == 0);
        spilled += count;
        if (strcmp(read_file("got.csv"), mw_buf_text(&wanted)) != 0)
            fail_msg("%u threads and %zu bytes differ from SQLite:\n%s\n%s", options.threads, options.memory, xml,
                     query);
    }
    mw_buf_free(&wanted);
    mw_document_release(document);
    mw_arena_free(&arena);
    return spilled > 0;
}

typedef struct condition {
    const char *text, *where_null_matches;
} condition;

/* ~ stands for an = between the two sides. */
static const char *spell(const char *term, const char *equals)
{
    const char *mark = strchr(term, '~');
    return mark ? text_of("%.*s%s%s", (int)(mark - term), term, equals, mark + 1) : term;
}

static condition random_condition(void)
{
    static const char *const narrow[] = {"m_k ~ k",
                                         "s ~ m_s",
                                         "m_d ~ d",
                                         "m_d ~ k",
                                         "m_k ~ f",
                                         "m_f ~ d",
                                         "day ~ m_day",
                                         "m_k + 1 ~ k * 2",
                                         "m_lo <= lo AND m_hi >= lo",
                                         "lo > m_lo AND lo < m_hi",
                                         "m_lo >= lo AND m_lo <= hi",
                                         "(m_lo = lo OR m_hi = hi)"};
    static const char *const further[] = {"m_k ~ k",      "m_s ~ s",   "m_s < s",     "s <= m_s",  "m_s <> s",
                                          "m_day >= day", "m_d > k",   "f >= m_k",    "m_hi > hi", "m_k > 0",
                                          "k <> 3",       "m_s = 'a'", "m_k + k > 2", "1 = 1"};
    condition made = {PICK(narrow), NULL};
    made = (condition){spell(made.text, "="), spell(made.text, "IS")};
    for (int count = below(3); count; count--) {
        const char *term = PICK(further);
        made = (condition){text_of("%s AND %s", spell(term, "="), made.text),
                           text_of("%s AND %s", spell(term, "IS"), made.where_null_matches)};
    }
    return made;
}

static const char *make_both_tables(bool ignores_case)
{
    const char *table = make_table("m", "m_", chance(12) ? 0 : 150, ignores_case);
    return text_of("%s%s", table, make_table("r", "", chance(12) ? 0 : 90, ignores_case));
}

static const char *const pair_ports = "<port name='id'/><port name='s'/><port name='m_id'/><port name='m_s'/>";

static void joins_agree(void **state)
{
    (void)state;
    static const char *const types[] = {"normal", "master-outer", "detail-outer", "full-outer"};
    static const char *const sql_types[] = {"INNER", "LEFT", "RIGHT", "FULL"};
    int spilled = 0;
    for (int round = 0; round < 32; round++) {
        seed = 100 + round;
        bool ignores_case = chance(3);
        const char *sources = make_both_tables(ignores_case);
        condition on = random_condition();
        spilled += agree(text_of("%s<joiner name='x' type='%s' case-sensitive='%s'><input group='master' from='m'/>"
                                 "<input group='detail' from='r'/><condition><![CDATA[%s]]></condition></joiner>",
                                 sources, types[round % 4], ignores_case ? "false" : "true", on.text),
                         "x", pair_ports,
                         text_of("SELECT id, s, m_id, m_s FROM r %s JOIN m ON %s ORDER BY id NULLS LAST, m_id",
                                 sql_types[round % 4], on.text));
    }
    assert_true(spilled > 20);
}

static void connected_lookups_agree(void **state)
{
    (void)state;
    static const char *const policies[] = {"first", "last", "any", "all", "error"};
    static const char *const choices[] = {"min(m_id)", "max(m_id)", "min(m_id)", "m_id", "min(m_id)"};
    int spilled = 0;
    for (int round = 0; round < 30; round++) {
        seed = 200 + round;
        bool ignores_case = chance(3);
        const char *sources = make_both_tables(ignores_case);
        condition on = random_condition();
        const char *groups[] = {"GROUP BY id", "GROUP BY id", "GROUP BY id", "", "GROUP BY id HAVING count(*) = 1"};
        spilled += agree(text_of("%s<lookup name='x' on-multiple='%s' case-sensitive='%s'><input from='r'/>"
                                 "<input group='table' from='m'/><condition><![CDATA[%s]]></condition></lookup>",
                                 sources, policies[round % 5], ignores_case ? "false" : "true", on.text),
                         "x", pair_ports,
                         text_of("SELECT id, s, %s, m_s FROM r LEFT JOIN m ON %s %s ORDER BY id, m_id",
                                 choices[round % 5], on.where_null_matches, groups[round % 5]));
    }
    assert_true(spilled > 20);
}

static void called_lookups_agree(void **state)
{
    (void)state;
    int spilled = 0;
    for (int round = 0; round < 10; round++) {
        seed = 300 + round;
        const char *sources = make_both_tables(false), *policy = round % 2 ? "last" : "first";
        condition on = random_condition();
        spilled +=
            agree(text_of("%s<lookup name='x' on-multiple='%s' return='m_id'><input group='table' from='m'/>"
                          "<argument name='k' type='integer'/><argument name='s'/><argument name='d' type='decimal'/>"
                          "<argument name='f' type='double'/><argument name='day' type='date'/>"
                          "<argument name='lo' type='integer'/><argument name='hi' type='integer'/>"
                          "<condition><![CDATA[%s]]></condition></lookup><expression name='e'><input from='r'/>"
                          "<output name='found'>:LKP.x(k, s, d, f, day, lo, hi) + id</output></expression>",
                          sources, policy, on.text),
                  "e", "<port name='id'/><port name='found'/>",
                  text_of("SELECT id, (SELECT %s(m_id) FROM m WHERE %s) + id FROM r", round % 2 ? "max" : "min",
                          on.where_null_matches));
    }
    assert_true(spilled > 5);
}

static const char *const key_ports[] = {"k", "s", "d", "f", "day", "lo"};

static void sorts_agree(void **state)
{
    (void)state;
    for (int round = 0; round < 16; round++) {
        seed = 400 + round;
        bool ignores_case = chance(2), is_null_low = chance(2);
        const char *keys = "", *order = "";
        for (int count = 1 + below(3); count; count--) {
            const char *port = PICK(key_ports);
            bool descends = chance(2);
            keys = text_of("%s<key port='%s' order='%s'/>", keys, port, descends ? "descending" : "ascending");
            order = text_of("%s%s %s NULLS %s, ", order, port, descends ? "DESC" : "ASC",
                            descends == is_null_low ? "LAST" : "FIRST");
        }
        assert_true(agree(text_of("%s<sorter name='x' nulls='%s' case-sensitive='%s'><input from='r'/>%s</sorter>",
                                  make_table("r", "", 700, ignores_case), is_null_low ? "low" : "high",
                                  ignores_case ? "false" : "true", keys),
                          "x", "<port name='id'/><port name='s'/><port name='day'/>",
                          text_of("SELECT id, s, day FROM r ORDER BY %s id", order)));
    }
}

static void distinct_sorts_agree(void **state)
{
    (void)state;
    for (int round = 0; round < 4; round++) {
        seed = 500 + round;
        assert_true(agree(text_of("%s<sorter name='x' distinct='true' case-sensitive='%s'><input from='r'>"
                                  "<port name='k'/><port name='s'/></input><key port='s' order='descending'/></sorter>",
                                  make_table("r", "", 700, round % 2), round % 2 ? "false" : "true"),
                          "x", "",
                          "SELECT k, s FROM r WHERE id IN (SELECT min(id) FROM r GROUP BY k, s) "
                          "ORDER BY s DESC NULLS FIRST, k NULLS LAST"));
    }
}

static void ranks_agree(void **state)
{
    (void)state;
    static const struct {
        const char *ports, *partition, *order;
    } groupings[] = {{"", "", ""},
                     {"s", "PARTITION BY s", "s NULLS LAST,"},
                     {"k day", "PARTITION BY k, day", "k NULLS LAST, day NULLS LAST,"}};
    static const int counts[] = {1, 2, 3, 10, 300};
    int spilled = 0;
    for (int round = 0; round < 18; round++) {
        seed = 600 + round;
        bool ignores_case = chance(2), is_top = chance(2);
        const char *port = PICK(key_ports);
        int count = PICK(counts);
        const char *window =
            text_of("%s ORDER BY %s %s NULLS LAST", groupings[round % 3].partition, port, is_top ? "DESC" : "ASC");
        spilled += agree(
            text_of("%s<rank name='x' port='%s' %s='%d' group-by='%s' case-sensitive='%s'><input from='r'/></rank>",
                    make_table("r", "", 700, ignores_case), port, is_top ? "top" : "bottom", count,
                    groupings[round % 3].ports, ignores_case ? "false" : "true"),
            "x", "<port name='id'/><port name='s'/><port name='RANKINDEX'/>",
            text_of("SELECT id, s, place FROM (SELECT *, rank() OVER (%s) AS place, row_number() OVER (%s, id) AS n "
                    "FROM r) WHERE n <= %d ORDER BY %s n",
                    window, window, count, groupings[round % 3].order));
    }
    assert_true(spilled > 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(joins_agree), folder_test(connected_lookups_agree), folder_test(called_lookups_agree),
        folder_test(sorts_agree), folder_test(distinct_sorts_agree),    folder_test(ranks_agree),
    };
    sqlite3_open(":memory:", &db);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    sqlite3_close(db);
    return failed;
}
