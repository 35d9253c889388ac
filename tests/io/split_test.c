/* The scan, the splitter and the cutting of blocks, held to each other and to libcsv. */
#include "engine/io/formats/delimited/dialect/offsets.h"
#include "engine/io/formats/delimited/dialect/quoting.h"
#include "engine/io/formats/delimited/reading/blocks.h"
#include "tests/support/test.h"

#include <csv.h>

#define PICK(seed, array) (array)[random_below(seed, MW_COUNT(array))]

static const mw_dialect usual = {.delimiter = {",", 1}, .quote = '"'};

static void add_noise(uint64_t *seed, mw_buf *text, uint64_t most)
{
    static const char *const pieces[] = {"a",    "bcd", "é",  " ",  ",",    ",", ";",  "\"", "\"",
                                         "\"\"", "'",   "\n", "\r", "\r\n", "|", "||", "\\"};
    for (uint64_t count = random_below(seed, most); count--;)
        mw_buf_add_text(text, PICK(seed, pieces));
}

/* A line for each record, with each field after its size. */
static mw_status describe(const mw_dialect *dialect, mw_str text, size_t block_size, bool with_lines, mw_buf *out,
                          mw_error *error)
{
    mw_csv_file file;
    mw_csv_block block = {0};
    mw_arena scratch = {0};
    mw_csv_record record;
    mw_status status = mw_csv_file_open(&file, &(mw_inflow_options){.text = text}, error);
    while (status == MW_OK && (status = mw_csv_file_take(&file, dialect, NULL, block_size, &block, error)) == MW_OK) {
        while ((status = mw_csv_block_next(&block, &scratch, &record, error)) == MW_OK || status == MW_ROW_ERROR) {
            if (with_lines)
                mw_buf_printf(out, "line %d ", (int)record.line);
            for (size_t i = 0; status == MW_OK && record.text.size && i < record.count; i++)
                mw_buf_printf(out, "%u<%.*s>", record.cells[i].size, MW_STR_ARG(mw_cell_text(&record.cells[i])));
            mw_buf_add_text(out, status != MW_OK ? "rejected\n" : record.text.size || with_lines ? "\n" : "");
        }
        status = status == MW_END ? MW_OK : status;
    }
    mw_csv_block_free(&block);
    mw_csv_file_close(&file);
    mw_arena_free(&scratch);
    return status;
}

static const char *described(const char *text)
{
    mw_buf out = {0};
    mw_error error;
    if (describe(&usual, mw_str_of(text), MW_CSV_BLOCK_SIZE, true, &out, &error) == MW_FAILED)
        mw_buf_add_text(&out, error.text);
    const char *kept = text_of("%s", mw_buf_text(&out));
    mw_buf_free(&out);
    return kept;
}

static void assert_lists_its_events(mw_scanner scanner, const mw_csv_scan *scan)
{
    uint32_t *offsets = test_malloc((scan->size + 2 * (size_t)MW_CHUNK_SIZE) * sizeof *offsets);
    const uint32_t *next = offsets, *end = mw_list_offsets(scanner, scan, offsets);
    const mw_csv_marks *marks = (const mw_csv_marks *)scan->marks.data;
    for (size_t at = 0; at < (scan->size / MW_CHUNK_SIZE + 1) * MW_CHUNK_SIZE; at++)
        if (marks[at / MW_CHUNK_SIZE].events >> at % MW_CHUNK_SIZE & 1)
            assert_int_equal(*next++, at);
    assert_ptr_equal(next, end);
    test_free(offsets);
}

static void every_scanner_gives_the_same_marks(void **state)
{
    (void)state;
    const mw_dialect dialects[] = {
        usual, {.delimiter = {";", 1}, .quote = '"'}, {.delimiter = {",", 1}, .quote = '\''}, {.delimiter = {"|", 1}}};
    mw_buf text = {0};
    mw_csv_scan slow = {0}, fast = {0};
    for (uint64_t round = 0, seed = 1; round < 20000; round++) {
        const mw_dialect *dialect = &PICK(&seed, dialects);
        text.size = 0;
        add_noise(&seed, &text, 200);
        mw_csv_scan_text(MW_SCAN_BYTES, dialect, mw_buf_str(&text), round % 2, &slow);
        for (mw_scanner scanner = MW_SCAN_BYTES; scanner <= mw_best_scanner(); scanner++) {
            mw_csv_scan_text(scanner, dialect, mw_buf_str(&text), round % 2, &fast);
            assert_memory_equal(slow.marks.data, fast.marks.data,
                                (text.size / MW_CHUNK_SIZE + 1) * sizeof(mw_csv_marks));
            assert_int_equal(slow.size, fast.size);
            assert_int_equal(slow.lines, fast.lines);
            assert_int_equal(slow.is_in_quote, fast.is_in_quote);
            assert_lists_its_events(scanner, &fast);
        }
    }
    mw_buf_free(&text);
    mw_buf_free(&slow.marks);
    mw_buf_free(&fast.marks);
}

static void describe_libcsv_field(void *data, size_t size, void *out)
{
    mw_buf_printf(out, "%zu<%.*s>", size, (int)size, size ? (const char *)data : "");
}

static void describe_libcsv_record(int end, void *out)
{
    (void)end;
    mw_buf_add_byte(out, '\n');
}

static int is_never_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

static void describe_with_libcsv(mw_str text, mw_buf *out)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_space_func(&parser, is_never_space);
    assert_int_equal(csv_parse(&parser, text.data, text.size, describe_libcsv_field, describe_libcsv_record, out),
                     text.size);
    csv_fini(&parser, describe_libcsv_field, describe_libcsv_record, out);
    csv_free(&parser);
}

static void add_sound_records(uint64_t *seed, mw_buf *text)
{
    static const char *const bare[] = {"", "x", " y ", "1234567890123456789", "5\" pipe", "a\"\"b\"", " \"z\""};
    static const char *const ends[] = {",", ",", ",", "\n", "\r\n", "\r", "\n\n"};
    mw_quoter quoter;
    mw_quoter_init(&quoter, &usual);
    mw_buf field = {0};
    for (uint64_t count = 1 + random_below(seed, 60); count--;) {
        field.size = 0;
        add_noise(seed, &field, 8);
        if (random_below(seed, 2))
            mw_add_quoted(&quoter, mw_buf_str(&field), text);
        else
            mw_buf_add_text(text, PICK(seed, bare));
        if (count || random_below(seed, 2))
            mw_buf_add_text(text, PICK(seed, ends));
    }
    mw_buf_free(&field);
}

static void any_block_size_gives_the_answer_of_libcsv(void **state)
{
    (void)state;
    mw_buf text = {0}, wanted = {0}, got = {0};
    mw_error error;
    for (uint64_t round = 0, seed = 2; round < 3000; round++) {
        text.size = wanted.size = got.size = 0;
        add_sound_records(&seed, &text);
        describe_with_libcsv(mw_buf_str(&text), &wanted);
        size_t block_size = 1 + random_below(&seed, round % 2 ? 20 : 600);
        assert_int_equal(describe(&usual, mw_buf_str(&text), block_size, false, &got, &error), MW_END);
        assert_string_equal(mw_buf_text(&got), mw_buf_text(&wanted));
    }
    mw_buf_free(&text);
    mw_buf_free(&wanted);
    mw_buf_free(&got);
}

static void lines_and_faults_do_not_depend_on_the_block_size(void **state)
{
    (void)state;
    const mw_dialect dialects[] = {usual,
                                   {.delimiter = {"||", 2}, .quote = '"'},
                                   {.delimiter = {";", 1}, .quote = '\'', .escape = '\\'},
                                   {.delimiter = {",", 1}, .escape = '\\'}};
    mw_buf text = {0}, wanted = {0}, got = {0};
    for (uint64_t round = 0, seed = 3; round < 4000; round++) {
        const mw_dialect *dialect = &PICK(&seed, dialects);
        mw_error whole = {0}, cut = {0};
        text.size = wanted.size = got.size = 0;
        add_noise(&seed, &text, 120);
        assert_int_equal(describe(dialect, mw_buf_str(&text), MW_CSV_BLOCK_SIZE, true, &wanted, &whole),
                         describe(dialect, mw_buf_str(&text), 1 + random_below(&seed, 30), true, &got, &cut));
        assert_string_equal(mw_buf_text(&got), mw_buf_text(&wanted));
        assert_string_equal(cut.text, whole.text);
    }
    mw_buf_free(&text);
    mw_buf_free(&wanted);
    mw_buf_free(&got);
}

static void what_is_written_reads_back_in_any_dialect(void **state)
{
    (void)state;
    const mw_dialect dialects[] = {usual,
                                   {.delimiter = {"||", 2}, .quote = '"'},
                                   {.delimiter = {"é", 2}, .quote = '\'', .escape = '\\'},
                                   {.delimiter = {"||", 2}, .escape = '\\'},
                                   {.delimiter = {";", 1}, .escape = '\\'}};
    mw_buf text = {0}, field = {0}, wanted = {0}, got = {0};
    mw_error error;
    for (uint64_t round = 0, seed = 4; round < 5000; round++) {
        const mw_dialect *dialect = &PICK(&seed, dialects);
        mw_quoter quoter;
        mw_quoter_init(&quoter, dialect);
        text.size = wanted.size = got.size = 0;
        for (int i = 0; i < 3; i++) {
            field.size = 0;
            add_noise(&seed, &field, 6);
            if (mw_needs_quoting(&quoter, mw_buf_str(&field)))
                mw_add_quoted(&quoter, mw_buf_str(&field), &text);
            else
                mw_buf_add_str(&text, mw_buf_str(&field));
            mw_buf_add_str(&text, i < 2 ? dialect->delimiter : mw_str_of("\n"));
            mw_buf_printf(&wanted, "%zu<%s>%s", field.size, mw_buf_text(&field), i < 2 ? "" : "\n");
        }
        assert_int_equal(describe(dialect, mw_buf_str(&text), 7, false, &got, &error), MW_END);
        assert_string_equal(mw_buf_text(&got), mw_buf_text(&wanted));
    }
    mw_buf_free(&text);
    mw_buf_free(&field);
    mw_buf_free(&wanted);
    mw_buf_free(&got);
}

static void a_record_knows_the_line_that_it_starts_on(void **state)
{
    (void)state;
    assert_string_equal(described("a\r\n\"b\r\nc\"\r\n\r\nd"), "line 1 1<a>\nline 2 4<b\r\nc>\nline 4 \nline 5 1<d>\n");
}

static void text_after_a_closing_quote_costs_one_record(void **state)
{
    (void)state;
    assert_string_equal(described("\"a\"b,c\n\"a\" \nd\n"), "line 1 rejected\nline 2 rejected\nline 3 1<d>\n");
}

static void an_open_quote_is_reported_where_it_opened(void **state)
{
    (void)state;
    assert_contains(described("a\n\"b\nc\",\"d\ne\n"), "opens on line 3 is never closed");
    assert_contains(described("a,b\n1,\"open\n2,x\n3,\"y\"\n"), "opens on line 2 is never closed");
}

static void a_bad_byte_is_reported_on_its_line(void **state)
{
    (void)state;
    assert_contains(described("a\n\"b\nZ\xfcrich\"\n"), ":3: byte 0xFC is not UTF-8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scanner_gives_the_same_marks),
        cmocka_unit_test(any_block_size_gives_the_answer_of_libcsv),
        cmocka_unit_test(lines_and_faults_do_not_depend_on_the_block_size),
        cmocka_unit_test(what_is_written_reads_back_in_any_dialect),
        cmocka_unit_test(a_record_knows_the_line_that_it_starts_on),
        cmocka_unit_test(text_after_a_closing_quote_costs_one_record),
        cmocka_unit_test(an_open_quote_is_reported_where_it_opened),
        cmocka_unit_test(a_bad_byte_is_reported_on_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
