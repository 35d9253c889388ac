/* Run, mend, replay must give every target the rows of a clean run on the mended input. */
#include "engine/analysis/replay/replay.h"
#include "engine/base/file.h"
#include "engine/model/xml/xml.h"
#include "engine/run/replay/reject_file.h"
#include "tests/run/replay/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 40, ROWS = 25, MOST_NODES = 7 };

#define PICK(seed, list) (list)[random_below(seed, MW_COUNT(list))]
#define IN "<input from='%2$s'/>"

/* Each has the name %1$s, and passes on all the source's ports. `t` and `u` are text that some steps take as numbers.
 */
static const struct {
    const char *xml, *outputs[3];
} shapes[] = {
    {"<expression name='%1$s'>" IN "<output name='%1$s_a' type='double'>r / 3</output></expression>", {""}},
    {"<expression name='%1$s'>" IN "<output name='%1$s_a' type='integer'>t</output></expression>", {""}},
    {"<expression name='%1$s'>" IN "<output name='%1$s_a' type='integer'>u</output></expression>", {""}},
    {"<filter name='%1$s'>" IN CONDITION("MOD(id, 5) != 1") "</filter>", {""}},
    {"<router name='%1$s'>" IN GROUP("a", "MOD(id, 2) = 0") GROUP("b", "MOD(id, 3) = 0") "</router>",
     {".a", ".b", ".DEFAULT"}},
    {"<normalizer name='%1$s'><input from='%2$s'/><input from='%2$s'><port name='%1$s_1' from='n'/><port name='%1$s_2' "
     "from='id'/></input>"
     "<repeat name='%1$s_r' ports='%1$s_1 %1$s_2'/></normalizer>",
     {""}},
    {"<map name='%1$s'>" IN GROUP("a", "MOD(id, 2) = 0") "<group name='b' rejects='true'/></map>", {".a", ".b"}},
    {"<sorter name='%1$s'>" IN "<key port='id' order='descending'/></sorter>", {""}},
    {"<union name='%1$s'><input group='x' from='%2$s'/><input group='y' from='%2$s'/></union>", {""}},
    {"<lookup name='%1$s'>" IN
     "<input group='table' from='k'><port name='%1$s_k' from='k'/><port name='%1$s_v' from='v'/></input>" CONDITION(
         "%1$s_k = MOD(id, 4)") "</lookup>",
     {""}},
    {"<joiner name='%1$s'><input group='detail' from='%2$s'/><input group='master' from='k'><port name='%1$s_k' "
     "from='k'/>"
     "<port name='%1$s_v' from='v'/></input>" CONDITION("%1$s_k = MOD(id, 3)") "</joiner>",
     {""}},
    {"<update-strategy name='%1$s'>" IN CONDITION("IIF(n > 1, DD_INSERT, DD_UPDATE)") "</update-strategy>", {""}},
};

static const char *random_mapping(uint64_t *seed, size_t *targets)
{
    const char *links[3 * MOST_NODES + 1] = {"s"};
    size_t count = 1;
    const char *xml = SOURCE(PORT("id", "integer") PORT("n", "integer") PORT("s", "string") PORT("r", "double")
                                 PORT("d", "decimal") PORT("w", "datetime") PORT("b", "binary") PORT("t", "string")
                                     PORT("u", "string")) "<source name='k' file='k.csv'>" PORT("k", "integer")
        PORT("v", "string") "</source>";
    for (size_t i = 0, nodes = 1 + random_below(seed, MOST_NODES); i < nodes; i++) {
        size_t shape = random_below(seed, MW_COUNT(shapes));
        const char *name = text_of("n%zu", i), *link = links[count - 1 - random_below(seed, MW_MIN(count, (size_t)4))];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        xml = text_of("%s%s", xml, text_of(shapes[shape].xml, name, link));
        for (size_t j = 0; j < MW_COUNT(shapes->outputs) && shapes[shape].outputs[j]; j++)
            links[count++] = text_of("%s%s", name, shapes[shape].outputs[j]);
    }
    for (size_t i = 0; i < count; i++)
        xml = text_of("%s<target name='t%zu' file='out/%zu.jsonl' format='json-lines'><input from='%s'/>%s</target>",
                      xml, i, i, links[i],
                      random_below(seed, 3) ? "" : PORT("id", "integer") PORT("s", "string") PORT("t", "integer"));
    *targets = count;
    return xml;
}

/* A bad number is BAD and its digit, and mending takes BAD away. */
static const char *random_rows(uint64_t *seed)
{
    static const char *const strings[] = {"",    "\"\"", "=1+1",    "'=x", "\"a,\"\"b\"\"\"", "\"two\nlines\"",
                                          " é ", "NULL", "a\\n\tb", "x;=2"};
    static const char *const doubles[] = {"", "0.1", "1e-300", "-1.7976931348623157e308", "0.30000000000000004"};
    static const char *const decimals[] = {"", "1.50", "-0.000", "12345678901234567890.123456789"};
    static const char *const times[] = {"", "2024-02-29 23:59:59.123456789", "0001-01-01 00:00:00"};
    static const char *const binaries[] = {"", "00FF0A", "22"};
    static const char *const numbers[] = {"1", "2", "", "7", "3", "BAD4"};
    const char *text = "s,id,n,r,d,w,b,t,u\n";
    for (int id = 0; id < ROWS; id++) {
        text = text_of("%s%s,%d", text, PICK(seed, strings), id);
        const char *const *lists[] = {numbers, doubles, decimals, times, binaries, numbers, numbers};
        size_t sizes[] = {MW_COUNT(numbers),  MW_COUNT(doubles), MW_COUNT(decimals), MW_COUNT(times),
                          MW_COUNT(binaries), MW_COUNT(numbers), MW_COUNT(numbers)};
        for (size_t i = 0; i < MW_COUNT(lists); i++)
            text = text_of("%s,%s", text, lists[i][random_below(seed, sizes[i])]);
        text = text_of("%s\n", text);
    }
    return text;
}

static const char *mended(const char *text)
{
    for (const char *bad; (bad = strstr(text, "BAD"));)
        text = text_of("%.*s%s", (int)(bad - text), text, bad + strlen("BAD"));
    return text;
}

typedef struct mending {
    uint64_t *seed;
    mw_buf file;
    bool only_rows;
    size_t left_bad;
} mending;

static mw_status mend_line(void *context, const mw_reject_line *line, mw_error *error)
{
    (void)error;
    mending *self = context;
    mw_reject_line copy = *line;
    bool is_left = self->left_bad && !random_below(self->seed, 4);
    mw_reject_column column = self->only_rows || !line->cells[MW_REJECT_VALUES].size ? MW_REJECT_ROW : MW_REJECT_VALUES;
    if (!is_left)
        copy.cells[column] = mw_str_of(mended(line->cells[column].data));
    mw_reject_line_write(&self->file, &copy);
    return MW_OK;
}

/* Returns whether it was not refused. */
static bool mend_and_replay(mending how)
{
    mw_error error;
    mw_reject_heading_write(&how.file);
    assert_int_equal(mw_reject_file_read_path("m.rejects.csv", mend_line, &how, &error), MW_OK);
    write_file("fixed.csv", mw_buf_text(&how.file));
    mw_buf_free(&how.file);
    mw_arena arena = {0};
    mw_document *document = mw_document_load("m.xml", &(mw_diags){.arena = &arena});
    mw_run_outcome ended =
        mw_replay_mapping(&(mw_run_request){.document = document}, &(mw_replay_request){.file = "fixed.csv"});
    bool is_done = ended.report->status == MW_OK;
    if (!is_done && !(how.only_rows && strstr(ended.report->error.text, "mend its values cell")))
        fail_msg("%s\n%s", ended.report->error.text, read_file("m.xml"));
    mw_run_outcome_free(&ended);
    mw_document_release(document);
    mw_arena_free(&arena);
    return is_done;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A row that arrived before its mending has its bad text still. */
static const char *all_rows(size_t targets)
{
    mw_arena arena = {0};
    mw_strings lines = {0};
    mw_buf text = {0};
    for (size_t i = 0; i < targets; i++)
        for (mw_str rest = mw_str_of(read_file(text_of("out/%zu.jsonl", i))); rest.size;) {
            mw_str line = mw_take_line(&rest);
            MW_PUSH(&arena, &lines, mended(mw_printf(&arena, "%zu %.*s\n", i, MW_STR_ARG(line))));
        }
    assert_true(lines.count > 0);
    if (lines.items)
        qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
    MW_EACH (line, &lines)
        mw_buf_add_text(&text, *line);
    const char *result = text_of("%s", mw_buf_finish(&text, &arena));
    mw_arena_free(&arena);
    return result;
}

static void a_replay_completes_the_run(void **state)
{
    (void)state;
    size_t by_rows = 0;
    write_file("k.csv", "k,v\n0,zero\n1,one\n1,uno\n");
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        size_t targets;
        const char *nodes = random_mapping(&seed, &targets), *rows = random_rows(&seed);
        write_mapping(nodes);
        write_file("s.csv", mended(rows));
        assert_int_equal(must_run(nodes).rejected, 0);
        const char *wanted = all_rows(targets);
        write_file("s.csv", rows);
        must_run(nodes, .threads = 3, .block_size = 200);
        remove("s.csv");
        for (size_t attempt = 0; file_exists("m.rejects.csv"); attempt++) {
            mending how = {.seed = &seed, .only_rows = round % 2, .left_bad = attempt == 0};
            assert_true(attempt < 3);
            bool is_done = mend_and_replay(how);
            by_rows += is_done && how.only_rows;
            how.only_rows = false;
            assert_true(is_done || mend_and_replay(how));
        }
        if (strcmp(all_rows(targets), wanted) != 0)
            fail_msg("seed %d: %s\ngot\n%s\nwanted\n%s", (int)round, nodes, all_rows(targets), wanted);
    }
    assert_true(by_rows > ROUNDS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(a_replay_completes_the_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
