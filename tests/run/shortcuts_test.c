/* The quick ways through a run, held to the plain ones for any number of threads and any block size. */
#include "engine/base/utf8.h"
#include "engine/run/replay/reject_file.h"
#include "tests/support/small_mapping.h"

#include <inttypes.h>

enum { ROUNDS = 150, ROWS = 60, MOST_COLUMNS = 6, SPELLINGS = 8 };

#define PICK(seed, choices) (choices)[random_below(seed, MW_COUNT(choices))]

/* In a spelling, each # is a random digit. */
typedef struct column {
    const char *attributes;
    const char *spellings[SPELLINGS];
} column;

static const column columns[] = {
    {"type='integer'", {"#", "1##", "7#######", "1########", "-1#", "-#", "9###############", "9##################"}},
    {"type='integer' precision='3'", {"#", "1##", "2##", "1###", "+#", "0#", "-1##", "1.0"}},
    {"type='decimal' precision='6' scale='2'",
     {"#.##", "1###.##", "-#.##", "-0.00", "1####.##", "#.#", "#.###", ".##"}},
    {"type='decimal' scale='7'",
     {"#.#######", "1#######.#######", "-1#.#######", "#", "1#########.#######", "0.0000000", "#.", "#.########"}},
    {"type='decimal'", {"#", "#.#", "1##.#0", "-#.##", "-0", "1#######.#######", "#.#########", "#e#"}},
    {"type='double'", {"#", "#.#", "1##.#0", "-#.##", "-0", "1#######.#######", "0.00000#", "#e#"}},
    {"type='date'",
     {"20##-0#-1#", "19##-1#-2#", "20##-02-29", "####-0#-3#", "000#-01-0#", "20##-02-2#", "20##/01/1#", "20##-1-#"}},
    {"type='datetime'",
     {"20##-0#-1# 1#:3#:0#", "20##-01-2# 2#:5#:5#", "20##-02-29 00:00:00", "20##-01-1#T0#:1#:2#", "20##-0#-1#",
      "20##-01-1# 0#:##:##", "20##-01-1# 0#:1#:2#.##", "20##-01-1# 0#:1#"}},
    {"type='string'", {"#", "Zoë ##", "a,#", "a;b", "two\nlines", "say \"#\"", "a longer text, of #\r\nbytes", " # "}},
    {"type='string' precision='4'", {"#", "####", "#####", "éé##", "\"", "\n", ",", "NULL"}},
};

static void add_field(uint64_t *seed, const column *of, char delimiter, mw_buf *file)
{
    static const char *const misfits[] = {"", "", "", " ", "NULL", "-", "1 ", "x"};
    const char *spelling = random_below(seed, 12) ? PICK(seed, of->spellings) : PICK(seed, misfits);
    bool needs_quotes = strpbrk(spelling, text_of("%c\r\n", delimiter)) || spelling[0] == '"';
    bool is_quoted = needs_quotes || random_below(seed, 8) == 0;
    mw_buf_repeat(file, '"', is_quoted);
    for (const char *at = spelling; *at; at++) {
        char byte = *at == '#' ? PICK(seed, ((char[]){'0', '0', '1', '2', '4', '5', '8', '9'})) : *at;
        mw_buf_repeat(file, byte, byte == '"' && is_quoted ? 2 : 1);
    }
    mw_buf_repeat(file, '"', is_quoted);
}

/* Writes s.csv, and returns the ports that read it. */
static const char *write_source(uint64_t *seed, char delimiter)
{
    const column *chosen[MOST_COLUMNS];
    size_t width = 2 + random_below(seed, MOST_COLUMNS - 1);
    const char *ports = "", *line_end = random_below(seed, 3) ? "\n" : "\r\n";
    bool is_reversed = random_below(seed, 6) == 0;
    mw_buf file = {0};
    for (size_t i = 0; i < width; i++) {
        chosen[i] = &PICK(seed, columns);
        const char *port =
            i < 2 || random_below(seed, 8) ? text_of("<port name='c%zu' %s/>", i, chosen[i]->attributes) : "";
        ports = is_reversed ? text_of("%s%s", port, ports) : text_of("%s%s", ports, port);
        mw_buf_printf(&file, "c%zu%s", i, i + 1 < width ? text_of("%c", delimiter) : line_end);
    }
    for (size_t row = 0; row < ROWS; row++) {
        size_t fields = random_below(seed, 30) ? width : random_below(seed, width + 2);
        for (size_t i = 0; i < fields; i++) {
            mw_buf_repeat(&file, delimiter, i > 0);
            add_field(seed, i < width ? chosen[i] : columns, delimiter, &file);
        }
        mw_buf_add_text(&file, row + 1 < ROWS || random_below(seed, 2) ? line_end : "");
    }
    write_file("s.csv", mw_buf_text(&file));
    mw_buf_free(&file);
    return ports;
}

/* Each reads `in`, and is named x. */
static const char *const transformations[] = {
    "<filter name='x'>" FROM("in") CONDITION("NOT ISNULL(c1)") "</filter>",
    "<sorter name='x'>" FROM("in") "<key port='c1' order='descending'/></sorter>",
    "<sorter name='x' distinct='true'>" FROM("in") "</sorter>",
    "<expression name='x'>" FROM("in") "<variable name='v' type='integer'>v + 1</variable>" OUTPUT("n",
                                                                                                   "v") "</expression>",
    "<expression name='x'><input from='in'><port name='c1'/><port name='c0'/></input>" OUTPUT(
        "n", "c0 || c1") "</expression>",
    "<aggregator name='x' group-by='c0'>" FROM("in") OUTPUT("n", "COUNT(*)") OUTPUT("most", "MAX(c1)") "</aggregator>",
};

static mw_status add_shown_cells(void *out, const mw_reject_line *line, mw_error *error)
{
    (void)error;
    for (size_t i = 0; i <= MW_REJECT_CODE; i++)
        mw_buf_printf(out, "%s\n", line->cells[i].data);
    return MW_OK;
}

/* The other cells depend on the mapping. */
static const char *shown_rejects(void)
{
    mw_buf cells = {0};
    if (file_exists("m.rejects.csv"))
        assert_int_equal(mw_reject_file_read_path("m.rejects.csv", add_shown_cells, &cells, &(mw_error){0}), MW_OK);
    const char *text = text_of("%s", mw_buf_text(&cells));
    mw_buf_free(&cells);
    return text;
}

static const char *everything_written(void)
{
    return text_of("%s%s%s", read_file("in.csv"), read_file("x.csv"), shown_rejects());
}

/* A source with an escape is split and converted the plain way, and a Union forgets how its fields were spelt. */
static void any_threads_and_blocks_write_what_the_plain_way_does(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        char delimiter = random_below(&seed, 4) ? ',' : ';';
        const char *source = text_of("file='s.csv' delimiter='%c' %s>%s</source>", delimiter,
                                     random_below(&seed, 5) ? "" : "null='NULL'", write_source(&seed, delimiter));
        const char *rest =
            text_of("%s" TO("in", "in") "<target name='t' file='x.csv' delimiter='%c'>" FROM("x") "</target>",
                    PICK(&seed, transformations), random_below(&seed, 4) ? delimiter : ',');
        const char *attributes = random_below(&seed, 5) ? "" : "arithmetic='double'";
        must_run(text_of("<source name='s' escape='`' %s<union name='in'><input group='g' from='s'/></union>%s", source,
                         rest),
                 .attributes = attributes, .threads = 1);
        const char *wanted = everything_written();
        const char *nodes =
            text_of("<source name='s' %s<expression name='in'>" FROM("s") "</expression>%s", source, rest);
        static const unsigned thread_counts[] = {1, 2, 7};
        for (size_t i = 0; i < MW_COUNT(thread_counts); i++) {
            size_t block_size = random_below(&seed, 4) ? 1 + random_below(&seed, 300) : 0;
            must_run(nodes, .attributes = attributes, .threads = thread_counts[i], .block_size = block_size,
                     .memory = random_below(&seed, 4) == 0);
            if (strcmp(everything_written(), wanted) != 0)
                fail_msg("round %" PRIu64 ", %u threads, blocks of %zu:\n%s\n%s\nand not\n%s", round, thread_counts[i],
                         block_size, nodes, everything_written(), wanted);
        }
    }
}

static void a_port_that_goes_nowhere_is_still_checked_and_rejected_with_its_row(void **state)
{
    (void)state;
    write_file("s.csv", "a,note,n,b\n1,\"x,y\",2,3\n4,5\" pipe,six,7\n8,z,9,10\n11,\"\"\"\",12,13\n");
    must_run(
        SOURCE(PORT("a", "integer") PORT("note", "string") PORT("n", "integer") PORT(
            "b", "string")) "<union name='u'><input group='one' from='s'><port name='a'/></input>"
                            "<input group='two' from='s'><port name='a' from='b' type='integer'/></input></union>" TO(
                                "u", "u"),
        .threads = 2, .block_size = 12);
    assert_file("u.csv", "a\n1\n8\n11\n3\n10\n13\n");
    assert_contains(read_file("m.rejects.csv"), "\"4,5\"\" pipe,six,7\"");
}

/* With the constant first, a condition has no prefilter. */
static void prefilters_change_no_condition(void **state)
{
    (void)state;
    static const char *const texts[] = {"", "a", "ab", "ba", "abcd", "abcd-1-wxyz", "abcd-2-wxyz"};
    static const char *const tails[] = {"", "", " AND 6 / n > 1", " AND n > 1 AND t > 'a'", " OR n = 2"};
    const char *rows = "t,n\n";
    for (size_t i = 0; i < 5 * MW_COUNT(texts); i++)
        rows = text_of("%s%s,%s\n", rows, texts[i / 5], i % 5 < 4 ? text_of("%zu", i % 5) : "");
    write_file("s.csv", rows);
    for (uint64_t round = 0; round < 40; round++) {
        const char *written[2];
        for (int is_turned = 0; is_turned < 2; is_turned++) {
            uint64_t seed = round;
            const char *outputs = "";
            for (int i = 0; i < 8; i++) {
                bool is_text = (random_below(&seed, 8) == 0) == round % 2;
                const char *sides[] = {is_text ? "t" : "n", is_text ? text_of("'%s'", PICK(&seed, texts))
                                                                    : text_of("%" PRIu64, random_below(&seed, 4))};
                outputs = text_of("%s" OUTPUT("o%d", "%s = %s%s"), outputs, i, sides[is_turned], sides[!is_turned],
                                  PICK(&seed, tails));
            }
            must_run(text_of(SOURCE(PORT("t", "string") PORT("n", "integer")) "<expression name='x'>" FROM(
                                 "s") "%s</expression>" TO("in", "s") TO("x", "x"),
                             outputs),
                     .threads = 1);
            written[is_turned] = everything_written();
        }
        assert_string_equal(written[0], written[1]);
    }
}

static void utf8_is_valid_as_far_as_it_decodes(void **state)
{
    (void)state;
    static const char *const sound[] = {"a", "plain text ", "é", "語", "\xe0\xa4\x85", "\xed\x9f\xbf", "😀"};
    static const char *const faults[] = {"\x80",         "\xc3",         "\xc0\xaf",     "\xc1\xbf",         "\xe8\xaa",
                                         "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xff"};
    mw_buf text = {0};
    for (uint64_t seed = 1, round = 0; round < 20000; round++) {
        uint64_t kinds = 1 + random_below(&seed, MW_COUNT(sound));
        text.size = 0;
        for (uint64_t left = random_below(&seed, 100); left; left--)
            mw_buf_add_text(&text, random_below(&seed, 80) ? sound[random_below(&seed, kinds)] : PICK(&seed, faults));
        size_t decoded = 0;
        for (mw_str rest = mw_buf_str(&text); rest.size && mw_utf8_take(&rest) != MW_BAD_CHARACTER;)
            decoded = text.size - rest.size;
        assert_int_equal(mw_utf8_valid_size(mw_buf_str(&text)), decoded);
    }
    mw_buf_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(any_threads_and_blocks_write_what_the_plain_way_does),
        folder_test(a_port_that_goes_nowhere_is_still_checked_and_rejected_with_its_row),
        folder_test(prefilters_change_no_condition),
        cmocka_unit_test(utf8_is_valid_as_far_as_it_decodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
