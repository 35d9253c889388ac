/* Known tables are written in random dialects, with random titles, comments and footers. Every row must come through
 * `new` and `run` as it was, or a message must say what to set. */
#include "engine/base/buffer.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { ROUNDS = 300, MOST_COLUMNS = 6 };
enum { COUNT, AMOUNT, DAY, WORD, PROSE, COLUMN_KINDS };

#define PICK(seed, ...)                                                                                                \
    ((const char *[]){__VA_ARGS__})[random_below(seed, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

typedef struct table {
    uint64_t *seed;
    const char *delimiter, *line_end;
    char quote;
    bool escapes, quotes_all, spaces, pads_remarks, has_header;
    size_t width, rows;
    int kinds[MOST_COLUMNS];
    mw_buf file, expected; /* the latter is the rows as a target writes them */
} table;

static bool one_in(table *t, uint64_t times)
{
    return random_below(t->seed, times) == 0;
}

static void add_quoted(mw_buf *out, const char *text, char quote, bool escapes)
{
    mw_buf_add_byte(out, quote);
    for (; *text; text++) {
        if (*text == quote)
            mw_buf_add_byte(out, escapes ? '\\' : quote);
        mw_buf_add_byte(out, *text);
    }
    mw_buf_add_byte(out, quote);
}

static void add_field(table *t, size_t column, const char *text)
{
    if (column)
        mw_buf_printf(&t->file, "%s%s", t->delimiter, t->spaces ? " " : "");
    if (*text && (t->quotes_all || strstr(text, t->delimiter) || strchr(text, t->quote) || strchr(text, '\n')))
        add_quoted(&t->file, text, t->quote, t->escapes);
    else
        mw_buf_add_text(&t->file, text);
}

static const char *random_value(table *t, int kind, size_t row)
{
    unsigned number = (unsigned)random_below(t->seed, 900);
    switch (kind) {
    case COUNT:
        return text_of("%zu", number + row);
    case AMOUNT:
        return text_of("%s%u.%02u", one_in(t, 4) ? "-" : "", number + 1, number % 100);
    case DAY:
        return text_of("2024-%02u-%02u", number % 12 + 1, number % 28 + 1);
    case WORD:
        return PICK(t->seed, "Ada", "Bath", "Zürich", "red", "O'Neil", "Source", "Total Oil", "Kobe", "Lima");
    default:
        return PICK(t->seed, "Lee, Ann", "the \"Red\" one", "a; b", "two\nlines", "plain words here", "x|y",
                    "5\" pipe");
    }
}

static void add_row(table *t, size_t row)
{
    for (size_t i = 0; i < t->width; i++) {
        const char *text = i > 1 && one_in(t, 8) ? "" : random_value(t, t->kinds[i], row);
        add_field(t, i, text);
        mw_buf_add_text(&t->expected, i ? "," : "");
        if (strpbrk(text, ",\"\n"))
            add_quoted(&t->expected, text, '"', false);
        else
            mw_buf_add_text(&t->expected, text);
    }
    mw_buf_add_text(&t->file, t->line_end);
    mw_buf_add_byte(&t->expected, '\n');
}

static void add_remark(table *t, const char *first, const char *second)
{
    size_t cells = second ? 2 : 1;
    add_field(t, 0, first);
    if (second)
        add_field(t, 1, second);
    for (; t->pads_remarks && cells < t->width; cells++)
        mw_buf_add_text(&t->file, t->delimiter);
    mw_buf_add_text(&t->file, t->line_end);
}

static void add_title(table *t)
{
    for (uint64_t lines = random_below(t->seed, 3) + 1; lines; lines--)
        if (one_in(t, 3))
            add_remark(t, PICK(t->seed, "Account:", "Period:", "Printed:"),
                       PICK(t->seed, "12345", "2024-01-31", "May"));
        else if (one_in(t, 4))
            mw_buf_printf(&t->file, "# station 4, hourly, raw%s", t->line_end);
        else
            add_remark(t, PICK(t->seed, "Sales report", "Table 3: prices, by region", "Statement of account for May"),
                       NULL);
    if (one_in(t, 2))
        add_remark(t, "", NULL);
}

static void write_table(table *t)
{
    if (one_in(t, 2))
        add_title(t);
    for (size_t i = 0; t->has_header && i < t->width; i++)
        add_field(t, i, text_of("%s %c", PICK(t->seed, "Name", "amount", "Größe", "foo", "Unit price"), 'a' + (int)i));
    mw_buf_add_text(&t->file, t->has_header ? t->line_end : "");
    bool has_comments = one_in(t, 6);
    for (size_t row = 0; row < t->rows; row++) {
        add_row(t, row);
        if (has_comments && one_in(t, 4))
            mw_buf_printf(&t->file, "# checked by Bo%s", t->line_end);
    }
    if (one_in(t, 3))
        add_remark(t, "", NULL);
    for (uint64_t lines = one_in(t, 2) ? random_below(t->seed, 3) + 1 : 0; lines; lines--)
        add_remark(t, PICK(t->seed, "*** END ***", "Source: the office, 2024", "Notes:", "3 rows selected"), NULL);
}

static table random_table(uint64_t *seed)
{
    table t = {.seed = seed,
               .delimiter = PICK(seed, ",", ",", ";", "\t", "|", "^", "~", "\x01"),
               .line_end = PICK(seed, "\n", "\r\n"),
               .quote = '"'};
    t.quotes_all = one_in(&t, 3);
    t.quote = t.quotes_all && one_in(&t, 3) ? '\'' : '"';
    t.spaces = t.quotes_all && one_in(&t, 4);
    t.escapes = one_in(&t, 5);
    t.pads_remarks = one_in(&t, 2);
    t.has_header = !one_in(&t, 4);
    t.width = 2 + random_below(seed, MOST_COLUMNS - 1);
    t.rows = 1 + random_below(seed, one_in(&t, 2) ? 4 : 40);
    for (size_t i = 0; i < t.width; i++)
        t.kinds[i] = (int)random_below(seed, COLUMN_KINDS);
    return t;
}

static void every_row_is_found_or_a_message_says_why_not(void **state)
{
    (void)state;
    const char *asked = getenv("ROUNDS"); /* for a longer search, which also prints what ended in a message */
    const int rounds = asked ? (int)strtol(asked, NULL, 10) : ROUNDS;
    uint64_t seed = 16;
    int exact = 0, silent = 0;
    for (int round = 0; round < rounds; round++) {
        table t = random_table(&seed);
        write_table(&t);
        write_file("in.csv", mw_buf_text(&t.file));
        outcome got = shell("mapwright new in.csv -o m.xml --force && mapwright run m.xml");
        const char *copy = got.status == 0 || got.status == 3 ? read_file("out/in.csv") : "\n";
        bool is_exact = got.status == 0 && strcmp(strchr(copy, '\n') + 1, mw_buf_text(&t.expected)) == 0;
        bool is_told = got.status == 1 ? strstr(got.err, "set ") != NULL
                                       : strstr(got.err, "would reject") || strstr(got.err, "set header=") ||
                                             strstr(got.err, "set skip=") || strstr(got.err, "set footer=") ||
                                             strstr(got.err, "set delimiter=") || strstr(got.err, "set quote=");
        /* What `new` foretells, a run bears out. */
        is_told &= (got.status == 3) == (strstr(got.err, "would reject") != NULL) &&
                   !(got.status == 1 && strstr(got.err, "m.xml: source"));
        exact += is_exact;
        silent += !is_exact && !is_told;
        if (!is_exact && (!is_told || asked))
            print_error("%s in round %d, for\n%s\nit said\n%s\nand wrote\n%s\n", is_told ? "told" : "SILENT", round,
                        t.file.data, got.err, copy);
        mw_buf_free(&t.file);
        mw_buf_free(&t.expected);
    }
    assert_int_equal(silent, 0);
    /* A message is the lesser result. Tables of words with no header account for most of them. */
    assert_in_range(exact, rounds * 9 / 10, rounds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(every_row_is_found_or_a_message_says_why_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
