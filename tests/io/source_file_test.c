/* Rows that a source's file is said to hold are written, and the real reader gives back just those. */
#include "engine/io/endpoint/source_file.h"
#include "engine/model/check/check.h"
#include "engine/run/run.h"
#include "engine/value/dates/date.h"
#include "engine/value/order/compare.h"
#include "tests/support/documents.h"
#include "tests/support/random_value.h"

#include <stdlib.h>

enum { ROWS = 12, TRIES = 30, MOST_PORTS = 5 };

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A source takes one item from each list of settings, and some of the ports. */
typedef struct family {
    const char *place;
    const char *const *settings[8];
    const char *const *ports;
    const char *all_ports; /* instead */
} family;

#define TYPED_PORTS                                                                                                    \
    "type='string'", "type='string' precision='4'", "type='integer'", "type='integer' guessed='true'",                 \
        "type='decimal'", "type='decimal' precision='7' scale='2'", "type='decimal' guessed='true'", "type='double'",  \
        "type='date'", "type='date' format='DD-MON-RR'", "type='datetime'", "type='datetime' format='DD/MM/YYYY'",     \
        "type='datetime' guessed='true'", "type='binary'", "type='decimal' decimal-mark=',' thousands='.'",            \
        "type='decimal' currency='$' thousands='none'"
#define ENCODINGS LIST("", "", "encoding='MS1252'", "encoding='UTF-16'", "encoding='ISO-8859-15'")
#define TABLE_LAYOUTS                                                                                                  \
    LIST("", "", "header='false'", "header='false' skip='1'", "skip='2' footer='2'", "header-rows='3'",                \
         "skip='2' guessed='skip=2'", "header='false' footer='1'", "header='false' skip='1' guessed='skip=1'")

static const family tables = {
    "connection='none' table='t'", {LIST("", "columns='by-position'")}, LIST(TYPED_PORTS), NULL};

static const family delimited = {
    "file='s.csv'",
    {LIST("", "delimiter=';'", "delimiter='||'", "delimiter='tab' trim='true'", "delimiter=',' other-delimiters=';*'",
          "delimiter='space' merge-delimiters='true'",
          "delimiter='space' merge-delimiters='true' missing-fields='null'", "decimal-mark=','"),
     LIST("", "", "quote='none'", "quote='\"'", "quote='none' escape='\\'", "quote=\"'\" escape='\\'"), TABLE_LAYOUTS,
     LIST("", "", "null='\\N'", "null='NULL' other-nulls='a|0'", "empty-strings='null'", "null-rows='keep'"),
     LIST("", "", "comment='#'", "fields='7'", "extra-fields='ignore'"), ENCODINGS},
    LIST(TYPED_PORTS, "type='string' column='a, \"b\"'", "type='string' position='3'", "type='integer' position='6'"),
    NULL};

static const family fixed_width = {
    "file='s.txt' format='fixed-width'",
    {LIST("", "records='fixed'", "records='fixed' padding-bytes='2'", "record-length='200'"), LIST("", "skip='2'"),
     LIST("", "null-character='*'", "null-character=' ' null-repeats='true'", "null-character='*' null-leads='true'",
          "null-character='0' null-repeats='true'"),
     LIST("", "trailing-blanks='keep'"), ENCODINGS},
    LIST("type='string' width='5'", "type='string' width='3' align='right' pad='*'", "type='integer' width='4'",
         "type='integer' width='6' pad='0'", "type='integer' width='5' guessed='true' align='left'",
         "type='decimal' width='7' implied-decimals='2'", "type='decimal' scale='2' width='9' thousands=','",
         "type='double' width='12'", "type='date' width='6' format='YYMMDD'", "type='datetime' width='10'",
         "type='datetime' width='19'", "type='binary' width='8'", "type='string' width='4' offset='2'",
         "type='integer' width='3' offset='40'"),
    NULL};

#define MAINFRAME_SETTINGS                                                                                             \
    LIST("", "code-page='MS1252'", "code-page='IBM273'"),                                                              \
        LIST("", "null-character='*'", "null-character='\\x00' null-repeats='true'"),                                  \
        LIST("", "trailing-blanks='keep'"), LIST("", "skip='1'")
#define DISPLAY_PORTS                                                                                                  \
    "type='string' picture='X(6)'", "type='string' picture='9(4)'", "type='integer' picture='9(3)'",                   \
        "type='decimal' scale='2' picture='S9(5)V99'", "type='decimal' picture='S9(3)V9' sign='leading'",              \
        "type='integer' picture='S9(3)' sign='leading-separate'", "type='decimal' picture='VPP99'",                    \
        "type='integer' picture='S9(3)PP' sign='trailing-separate'", "type='decimal' picture='-Z,ZZ9V99'",             \
        "type='decimal' picture='$$9V99DB'", "type='decimal' picture='ZZ9.99'",                                        \
        "type='date' format='YYYYMMDD' picture='9(8)'", "type='string' picture='X(4)' offset='1' redefined='true'",    \
        "type='integer' picture='S9(4)' offset='0' redefined='true'"

static const family mainframe[] = {
    {"file='s.dat' format='mainframe' records='lines'", {MAINFRAME_SETTINGS}, LIST(DISPLAY_PORTS), NULL},
    {"file='s.dat' format='mainframe'",
     {MAINFRAME_SETTINGS, LIST("", "padding-bytes='1'", "records='rdw'", "records='bdw'")},
     LIST(DISPLAY_PORTS, "type='decimal' picture='S9(4)V99' usage='packed'",
          "type='integer' picture='9(5)' usage='packed'", "type='integer' picture='S9(4)' usage='binary'",
          "type='decimal' picture='9(16)V99' usage='binary'", "type='double' usage='comp-1'",
          "type='double' usage='comp-2'", "type='binary' picture='X(3)'"),
     NULL},
    {"file='s.dat' format='mainframe'",
     {MAINFRAME_SETTINGS, LIST("", "records='rdw'")},
     NULL,
     "<port name='kind' type='integer' picture='9'/><port name='n' type='integer' picture='9'/>"
     "<port name='a1' picture='X(2)'/><port name='a2' picture='X(2)'/><port name='a3' picture='X(2)'/>"
     "<port name='sum' type='integer' picture='S9(5)' usage='packed' when-port='kind' when-value='0|1|2'/>"
     "<port name='word' picture='X(3)' offset='8' when-port='kind' when-value='3|4'/>"
     "<occurs depending-on='n' offset='2' width='2' most='3'/>"},
};

#define NESTED_PORTS                                                                                                   \
    "type='string' path='a.b'", "type='integer' path='a.c[2]'", "type='string' path='a'", "type='date' path='[\"x.y\"]'"

static const family json[] = {
    {"file='s.jsonl' format='json-lines'", {LIST("", "skip='1'"), ENCODINGS}, LIST(TYPED_PORTS, NESTED_PORTS), NULL},
    {"file='s.json' format='json'",
     {LIST("", "row-path='data'", "row-path='[*]'", "row-path='a[1].b[*][*]'", "row-path='rates.*'"), ENCODINGS},
     LIST(TYPED_PORTS, NESTED_PORTS),
     NULL},
    {"file='s.json' format='json'",
     {LIST("row-path='orders[*].lines[*]'", "row-path='orders.*.lines'", "row-path='shop.orders.*'")},
     LIST("type='integer'", "type='string' path='key()'", "type='string' path='/page'", NESTED_PORTS),
     NULL},
    {"file='s.json' format='json' row-path='orders[*].lines[*]'",
     {NULL},
     LIST("type='integer'", "type='integer' path='../id'", "type='string' path='../who.name'"),
     NULL},
};

static const family xml[] = {
    {"file='s.xml' format='xml'",
     {LIST("row-path='/a/b'", "row-path='/a/b/c'", "row-path='/a/b[@k=\"1\"]/*'", "row-path='/a/b[2]/c'"), ENCODINGS},
     LIST(TYPED_PORTS, "type='string' path='@id'", "type='integer' path='../@n'", "type='string' path='/a/head/by'",
          "type='string' path='tel[2]'", "type='integer' path='tel[1]'", "type='string' path='at[@k=\"x\"]/city'",
          "type='string' path='at[@k=\"y\"]/@zip'", "type='string' path='text()'", "type='string' path='@xml:lang'"),
     NULL},
    {"file='s.xml' format='xml' row-path='/p:a/b'",
     {NULL},
     NULL,
     "<namespace prefix='p' uri='urn:p'/><namespace uri='urn:d'/><port name='x' path='p:x/@p:y'/>"
     "<port name='y' path='p:x/y' type='date'/>"},
};

static const family workbook = {"file='s.xlsx' format='xlsx'",
                                {LIST("", "sheet='Q1 &amp; Q2'"), LIST("", "range='C4'", "range='B2:J9'"),
                                 TABLE_LAYOUTS, LIST("", "null='NULL' other-nulls='a|0'", "empty-strings='null'")},
                                LIST(TYPED_PORTS, "type='string' position='3'"),
                                NULL};

static const family parquet = {
    "file='s.parquet' format='parquet'", {NULL}, LIST(TYPED_PORTS, "type='string' position='3'"), NULL};

static mw_arena arena;

static const char *one_of(uint64_t *seed, const char *const *list)
{
    size_t count = 0;
    while (list[count])
        count++;
    return list[random_below(seed, count)];
}

static const char *random_source(uint64_t *seed, const family *from)
{
    const char *settings = from->place, *ports = from->all_ports ?: "";
    for (const char *const *const *list = from->settings; *list; list++)
        settings = text_of("%s %s", settings, one_of(seed, *list));
    for (uint64_t i = from->ports ? 1 + random_below(seed, MOST_PORTS) : 0; i; i--) {
        const char *port = one_of(seed, from->ports);
        if (!strstr(ports, port))
            ports = text_of("%s<port name='field%d' %s/>", ports, (int)i, port);
    }
    return text_of("<mapping version='1'><source name='s' %s>%s</source></mapping>", settings, ports);
}

static mw_value some_value(uint64_t *seed, mw_type type)
{
    const char *const *pieces = LIST(" ", "\t", "\n", "\r", ",", ";", "|", "\"", "'", "\\", "\\N", "*", "#", "NULL",
                                     "007", "12", "=1", "<a>", "&", "é", "東", "\ufeff", "\x01", "a", "Ann", "x y");
    if (!random_below(seed, 4))
        return mw_null();
    if (type == MW_STRING) {
        const char *text = "";
        for (uint64_t count = random_below(seed, 4); count; count--)
            text = mw_printf(&arena, "%s%s", text, one_of(seed, pieces));
        return mw_string(mw_str_of(text));
    }
    if (!mw_type_is_numeric(type) || !random_below(seed, 4))
        return random_value(seed, type, &arena);
    int64_t small = random_below(seed, 2) ? (int64_t)random_below(seed, 5) : (int64_t)random_below(seed, 4000) - 2000;
    return type == MW_INTEGER ? mw_integer(small) : mw_decimal(small, (int32_t)random_below(seed, 4));
}

static bool values_stand_alone(const char *mapping)
{
    return !strstr(mapping, " path=") && !strstr(mapping, "offset=") && !strstr(mapping, "position=");
}

static mw_value *held_row(uint64_t *seed, const mw_node *source, const mw_value *first, bool stands_alone)
{
    const mw_ports *ports = &mw_endpoint_of(source)->ports;
    mw_value *row = MW_NEW_ARRAY(&arena, mw_value, ports->count);
    for (size_t i = 0; i < ports->count; i++)
        for (int tries = 0;; tries++) {
            row[i] = some_value(seed, ports->items[i]->datatype.type);
            if (mw_value_as_read(&arena, source, i, &row[i]))
                break;
            if (tries == TRIES)
                return NULL;
        }
    size_t changed = random_below(seed, 2) ? random_below(seed, ports->count) : MW_NO_CHANGED_COLUMN;
    mw_value *whole = memcpy(MW_NEW_ARRAY(&arena, mw_value, ports->count), row, ports->count * sizeof *row);
    return !mw_row_as_read(&arena, source, first, changed, whole) ? NULL : stands_alone ? row : whole;
}

typedef struct comparison {
    const mw_source_rows *rows;
    size_t seen, values;
    const char *difference;
} comparison;

static mw_status compare_row(void *context, const mw_output *output, const mw_row *row)
{
    comparison *c = context;
    for (size_t i = 0; c->seen < c->rows->count && i < mw_endpoint_of(output->node)->ports.count; i++) {
        const mw_value *read = &row->values[output->ports.items[i]->slot], *written = &c->rows->items[c->seen][i];
        c->values += !mw_is_null(read);
        if (!c->difference && !mw_value_same(read, written))
            c->difference = text_of("row %zu, %s: %s is read as %s", c->seen + 1, output->ports.items[i]->name,
                                    mw_quote_value(written).text, mw_quote_value(read).text);
    }
    c->seen++;
    return MW_OK;
}

/* Gives the number of values, other than NULL, that came back. */
static size_t try_source(uint64_t *seed, const char *mapping)
{
    mw_document *document = document_of(mapping);
    mw_plan *own = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_value *items[ROWS];
    mw_source_rows rows = {.source = own->nodes.items[0], .items = items};
    for (int i = 0; i < ROWS; i++)
        rows.count += (items[rows.count] = held_row(seed, rows.source, rows.count ? items[0] : NULL,
                                                    values_stand_alone(mapping))) != NULL;
    mw_binding file = {"s", mw_source_file_name(&arena, rows.source)};
    mw_plan *plan = mw_check(document, &(mw_bindings){.sources = {&file, 1, 1}}, MW_TO_RUN);
    comparison c = {.rows = &rows};
    mw_buf bytes = {0};
    mw_error error = {0};
    bool is_sound = plan->nodes.items[0]->is_valid && rows.count;
    bool is_written = is_sound && mw_spell_source_file(&rows, &bytes, &error) == MW_OK;
    if (is_sound && !is_written && !(error.fault.code == MW_BAD_HEADER && strstr(mapping, "column='a, ")))
        fail_msg("%s\n%s", mapping, error.text);
    if (is_written) {
        write_bytes(file.value, bytes.data, bytes.size);
        const mw_output *output = plan->nodes.items[0]->outputs.items[0];
        mw_observer observer = {.context = &c, .outputs = &output, .output_count = 1, .row = compare_row};
        mw_report *report = mw_execute(plan, &(mw_run_options){.threads = 1, .observer = &observer});
        const char *fault = report->status != MW_OK ? report->error.text
                            : report->rejected      ? report->first_reject.text
                            : c.seen != rows.count  ? text_of("%zu of %zu rows are read", c.seen, rows.count)
                                                    : c.difference;
        if (fault)
            fail_msg("%s\n%s\n%s", mapping, fault, mw_buf_text(&bytes));
        mw_report_free(report);
    }
    mw_buf_free(&bytes);
    mw_plan_free(plan);
    mw_plan_free(own);
    mw_document_release(document);
    mw_arena_free(&arena);
    return c.values;
}

static void try_families(const family *families, size_t count, size_t sources)
{
    for (const family *each = families; each != families + count; each++) {
        uint64_t seed = 21;
        size_t values = 0;
        for (size_t i = 0; i < sources; i++)
            values += try_source(&seed, random_source(&seed, each));
        if (values < sources * ROWS / 2)
            fail_msg("only %zu values got through for %s", values, each->place);
    }
}

static void a_plain_file_stands_for_a_table(void **state)
{
    (void)state;
    try_families(&tables, 1, 40);
}

static void delimited_files_read_back(void **state)
{
    (void)state;
    try_families(&delimited, 1, 250);
}

static void fixed_width_files_read_back(void **state)
{
    (void)state;
    try_families(&fixed_width, 1, 100);
}

static void mainframe_files_read_back(void **state)
{
    (void)state;
    try_families(mainframe, MW_COUNT(mainframe), 50);
}

static void json_reads_back(void **state)
{
    (void)state;
    try_families(json, MW_COUNT(json), 30);
}

static void xml_reads_back(void **state)
{
    (void)state;
    try_families(xml, MW_COUNT(xml), 40);
}

static void workbooks_read_back(void **state)
{
    (void)state;
    try_families(&workbook, 1, 20);
}

static void parquet_reads_back(void **state)
{
    (void)state;
    if (!getenv("MAPWRIGHT_DUCKDB"))
        skip();
    try_families(&parquet, 1, 6);
}

/* What the one port's value becomes, or "refused". */
static const char *as_read(const char *settings, const char *port, mw_value value)
{
    mw_document *document = document_of(text_of(
        "<mapping version='1'><source name='s' file='s' %s><port name='p' %s/></source></mapping>", settings, port));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    const char *result = mw_value_as_read(&arena, plan->nodes.items[0], 0, &value)
                             ? text_of("%s", mw_quote_value(&value).text)
                             : "refused";
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
    return result;
}

static void a_value_becomes_what_its_field_holds(void **state)
{
    (void)state;
    const mw_value word = mw_string(mw_str_of("a,é")), empty = mw_string(mw_str_of(""));
    const mw_value noon = mw_date_value((mw_date){mw_day_number(2024, 2, 29), MW_NANOS_PER_DAY / 2}, MW_DATETIME);
    assert_string_equal(as_read("", "", word), "'a,é'");
    assert_string_equal(as_read("", "", empty), "''");
    assert_string_equal(as_read("empty-strings='null'", "", empty), "NULL");
    assert_string_equal(as_read("quote='none'", "", word), "refused");
    assert_string_equal(as_read("encoding='ASCII'", "", word), "refused");
    assert_string_equal(as_read("header='false'", "", mw_null()), "refused");
    assert_string_equal(as_read("", "type='datetime' format='YYYYMMDD'", noon), "2024-02-29 00:00:00");
    assert_string_equal(as_read("format='fixed-width' trailing-blanks='keep'", "width='5'", word), "'a,é  '");
    assert_string_equal(as_read("format='fixed-width' trailing-blanks='keep'", "width='5'", mw_null()), "refused");
    assert_string_equal(as_read("format='fixed-width'", "width='2'", word), "'a,'");
    assert_string_equal(as_read("format='fixed-width'", "type='integer' width='2'", mw_integer(100)), "refused");
    assert_string_equal(as_read("format='mainframe'", "type='integer' picture='9(3)'", mw_integer(-1)), "refused");
    assert_string_equal(as_read("format='mainframe'", "type='decimal' picture='S9V9'", mw_decimal(-125, 2)), "-1.3");
    assert_string_equal(as_read("format='mainframe'", "picture='9(3)'", mw_string(mw_str_of("7"))), "'007'");
    assert_string_equal(as_read("format='mainframe'", "type='integer' picture='oops'", mw_integer(1)), "refused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_plain_file_stands_for_a_table),
        folder_test(delimited_files_read_back),
        folder_test(fixed_width_files_read_back),
        folder_test(mainframe_files_read_back),
        folder_test(json_reads_back),
        folder_test(xml_reads_back),
        folder_test(workbooks_read_back),
        folder_test(parquet_reads_back),
        folder_test(a_value_becomes_what_its_field_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
