/* Comparing two versions of a mapping. */
#include "tests/support/documents.h"
#include "tests/support/small_mapping.h"

#include "engine/analysis/diff/diff.h"

#define ROWS SOURCE(PORT("k", "string") PORT("n", "integer"))
#define KEEP(condition) "<filter name='f'>" FROM("s") CONDITION(condition) "</filter>" TO("o", "f")
#define COMPUTE(outputs) "<expression name='e'>" FROM("s") outputs "</expression>" TO("o", "e")

static void write_versions(const char *old, const char *new)
{
    write_file("s.csv", "k,n\na,1\nb,2\nb,3\nc,4\n");
    write_file("old.xml", text_of("<mapping format='1'>" ROWS "%s</mapping>", old));
    write_file("m.xml", text_of("<mapping format='1'>" ROWS "%s</mapping>", new));
}

static const char *diff(int status, const char *old, const char *new, const char *flags)
{
    write_versions(old, new);
    return assert_exits(status, "mapwright diff old.xml m.xml %s", flags).out;
}

static void settings_come_first_and_then_rows(void **state)
{
    (void)state;
    assert_string_equal(diff(4, KEEP("n &lt; 3"), KEEP("n > 1"), "--examples 1"),
                        "Settings: 1 change\n  filter f: condition changed\n    - n < 3\n    + n > 1\n\n"
                        "Rows: different in 1 of 1 target\n  t_o: 2 gained, 1 lost (2 -> 3 rows)\n\n"
                        "In t_o:\n  + s:3  k = 'b', n = 3\n    and 1 more gained\n  - s:1  k = 'a', n = 1\n");
    assert_contains(diff(0, KEEP("n > 1"), "<!-- note -->" KEEP("n  >\n1"), ""), "Settings: the same");
    const char *json =
        diff(4, COMPUTE(OUTPUT("x", "n")), COMPUTE(OUTPUT("x", "LEAST(n, 3)") OUTPUT("y", "1")), "--format json");
    assert_contains(json, "{\"change\":\"added\",\"element\":\"output\",\"place\":\"e.y\"");
    assert_contains(json, "\"gained\":0,\"lost\":0,\"changed\":1,\"reordered\":false,\"columns\":{\"added\":[\"y\"]");
    assert_contains(
        json,
        "\"old\":{\"k\":\"c\",\"n\":4,\"x\":4},\"new\":{\"k\":\"c\",\"n\":4,\"x\":3,\"y\":1},\"columns\":[\"x\"]");
    assert_contains(diff(4, TO("o", "s"),
                         "<sorter name='by'>" FROM("s") "<key port='n' order='descending'/></sorter>" TO("o", "by"),
                         ""),
                    "the same 4 rows, in another order");
    assert_contains(diff(4, TO("o", "s"), TO("p", "s"), ""), "t_o: removed, and had 4 rows");
    diff(0, TO("o", "s"), "<target name='renamed' file='o.csv'>" FROM("s") "</target>", "");
    assert_contains(diff(4, KEEP("n > 1"), KEEP("1 / (n - 1) > 0"), ""), "Rejected: 0 -> 1 row");
    assert_contains(diff(1, KEEP("n > 1"), KEEP("m > 1"), "--format json"), "\"status\":\"invalid\"");
    assert_string_equal(shell("ls -A").out, "m.xml\nold.xml\ns.csv\n");
}

#define FILE_WITH(settings) "<target name='t' file='o' " settings ">" FROM("s") "</target>"
#define TABLE_WITH(settings, children)                                                                                 \
    "<target name='t' connection='sqlite:o.db' " settings ">" FROM("s") children "</target>"
#define KEYED_BY_K "<port name='k' key='true'/><port name='n'/>"

static void a_file_differs_when_its_bytes_or_its_place_do(void **state)
{
    (void)state;
    assert_contains(diff(4, FILE_WITH(""), FILE_WITH("delimiter=';'"), ""),
                    "t: the same 4 rows, written otherwise\n    - k,n\n    + k;n\n");
    static const char *const others[] = {FILE_WITH("quoting='strings'"),
                                         FILE_WITH("header='false'"),
                                         FILE_WITH("line-end='crlf'"),
                                         FILE_WITH("encoding='UTF-16'"),
                                         FILE_WITH("format='json-lines'"),
                                         FILE_WITH("append='true'"),
                                         "<target name='t' file='o.gz'>" FROM("s") "</target>",
                                         TABLE_WITH("table='o'", "")};
    for (size_t i = 0; i < MW_COUNT(others); i++)
        diff(4, FILE_WITH(""), others[i], "");
    diff(4, FILE_WITH("format='xml'"), FILE_WITH("format='xml' row-path='/all/one'"), "");
    diff(0, FILE_WITH(""), FILE_WITH("null='N' spreadsheet='false' decimal-mark=','"), "");
}

static void a_table_differs_when_what_is_done_to_it_does(void **state)
{
    (void)state;
    static const char plain[] = TABLE_WITH("table='o'", KEYED_BY_K),
                      updated[] = TABLE_WITH("table='o' treat-rows-as='update'", KEYED_BY_K);
    assert_contains(diff(4, plain, TABLE_WITH("table='o' treat-rows-as='delete'", KEYED_BY_K), ""),
                    "(action): 'insert'  ->  'delete'");
    diff(4, plain, updated, "--out-dir copy");
    diff(4, plain, TABLE_WITH("table='o'", "<port name='k'/><port name='n' type='double'/>"), "");
    static const char deleting[] =
        "<target name='d' connection='sqlite:o.db' table='o' treat-rows-as='delete'>" FROM("s") KEYED_BY_K "</target>";
    assert_contains(diff(4, text_of("%s%s", plain, deleting), text_of("%s%s", deleting, plain), ""),
                    "order among targets");
    diff(4, updated, TABLE_WITH("table='o' treat-rows-as='update' on-update='update-else-insert'", KEYED_BY_K), "");
    assert_contains(diff(4, updated,
                         TABLE_WITH("table='o' treat-rows-as='update'", "<port name='k'/><port name='n' key='true'/>"),
                         ""),
                    "differs in: keys");
    assert_contains(diff(4, plain,
                         TABLE_WITH("table='p' truncate='true'", KEYED_BY_K "<pre-sql>DELETE FROM q</pre-sql>"),
                         "--format json"),
                    "\"handling\":[\"table\",\"truncate\",\"pre-sql\"]");
    assert_contains(diff(4, plain, TABLE_WITH("table='o'", "<port name='k'/><port name='n' type='string'/>"), ""),
                    "differs in: types");
    diff(0, plain,
         "<sorter name='by'>" FROM("s") "<key port='n' order='descending'/></sorter>"
                                        "<target name='t' connection='sqlite:o.db' table='o'>" FROM("by") "</target>",
         "");
}

static void a_group_is_known_by_its_key(void **state)
{
    (void)state;
#define TOTALS(condition)                                                                                              \
    "<filter name='f'>" FROM("s") CONDITION(condition) "</filter><aggregator name='a' group-by='k'>" FROM("f")         \
        OUTPUT("total", "SUM(n)") "</aggregator>" TO("o", "a")
    const char *said = diff(4, TOTALS("TRUE"), TOTALS("n > 2"), "");
    assert_contains(said, "1 lost, 1 changed");
    assert_contains(said, "total: 5  ->  3");
}

static void both_versions_get_the_same_pipe_time_and_state(void **state)
{
    (void)state;
    const char *nodes = "<sequence name='q'/><expression name='e'>" FROM("s") FROM("q")
        OUTPUT("t", "TO_CHAR(SYSDATE, 'SS.US') || RAND()") "</expression>" TO("o", "e");
    write_versions(nodes, nodes);
    assert_exits(0, "mapwright run m.xml && rm o.csv && mkdir then && mv old.xml then");
    const char *saved = read_file("m.state");
    assert_contains(assert_exits(0, "gzip < s.csv | mapwright diff then/old.xml m.xml --source s=-").out,
                    "the same 4 rows");
    assert_exits(0, "cat then/old.xml | mapwright diff /dev/stdin m.xml");
    assert_contains(assert_exits(1, "echo k | mapwright diff m.xml m.xml --source s=-").err, "standard input:1");
    write_file("j.xml",
               "<mapping format='1'><source name='s' file='-' format='json-lines'><port name='k'/></source>" TO(
                   "o", "s") "</mapping>");
    assert_contains(assert_exits(1, "printf '\\37\\213\\10' | mapwright diff j.xml j.xml").err, "standard input");
    assert_string_equal(read_file("m.state"), saved);
    assert_false(file_exists("o.csv"));
    diff(4, KEEP("n > 1"), "<parameter name='Min' type='integer'>1</parameter>" KEEP("n > $$Min"), "-p Min=2");
    diff(1, KEEP("n > 1"), KEEP("n > 1"), "-p Min=2");
}

static void each_version_has_its_own_mapplets(void **state)
{
    (void)state;
    assert_exits(0, "cp -r '%s' new && cp -r new old && rm old/*.csv && sed -i s/INITCAP/UPPER/ old/tidy.xml",
                 project_path("samples/clean_names"));
    const char *said = assert_exits(4, "mapwright diff old/clean_names.xml new/clean_names.xml").out;
    assert_contains(said, "output customer/tidy.clean: expression changed\n    - UPPER(");
    assert_contains(said, "'ADA MWANGI'  ->  'Ada Mwangi'");
}

static mw_document *version_keeping(uint64_t divisor, uint64_t modulus)
{
    return document_of(text_of(
        "<mapping format='1'>" ROWS "<filter name='f'>" FROM("s") CONDITION(
            "MOD(n, %d) != 0") "</filter>"
                               "<expression name='e'><input from='f'><port name='n' pass='false'/></input>" OUTPUT(
                                   "v", "MOD(n, %d)") "</expression>" TO("o", "e") "</mapping>",
        (int)divisor, (int)modulus));
}

/* Few values and many rows, so that alike rows crowd each round, in memory and on disk. */
static void counts_agree_with_counting_by_hand(void **state)
{
    (void)state;
    enum { ROUNDS = 12, ROW_COUNT = 4000, MOST_VALUES = 40 };
    uint64_t seed = 7;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t divisors[] = {2 + random_below(&seed, 3), 2 + random_below(&seed, 3)};
        uint64_t moduli[] = {1 + random_below(&seed, MOST_VALUES), 1 + random_below(&seed, MOST_VALUES)};
        int64_t surplus[MOST_VALUES] = {0};
        mw_buf csv = {0};
        mw_buf_add_text(&csv, "k,n\n");
        for (int row = 0; row < ROW_COUNT; row++) {
            uint64_t n = random_below(&seed, 1000);
            mw_buf_printf(&csv, "x,%d\n", (int)n);
            surplus[n % moduli[MW_OLD]] -= n % divisors[MW_OLD] != 0;
            surplus[n % moduli[MW_NEW]] += n % divisors[MW_NEW] != 0;
        }
        write_file("s.csv", mw_buf_text(&csv));
        mw_buf_free(&csv);
        uint64_t only_new = 0, only_old = 0;
        for (size_t i = 0; i < MOST_VALUES; i++)
            *(surplus[i] > 0 ? &only_new : &only_old) += (uint64_t)MW_MAX(surplus[i], -surplus[i]);

        mw_diff_options options = {.documents = {version_keeping(divisors[MW_OLD], moduli[MW_OLD]),
                                                 version_keeping(divisors[MW_NEW], moduli[MW_NEW])},
                                   .run.memory = round % 2 ? 64 << 10 : 0,
                                   .examples = 3};
        mw_diff *found = mw_compare_versions(&options);
        assert_int_equal(found->status, MW_OK);
        const uint64_t *counts = found->targets.items[0].counts;
        assert_int_equal(counts[MW_GAINED] + counts[MW_CHANGED], only_new);
        assert_int_equal(counts[MW_LOST] + counts[MW_CHANGED], only_old);
        mw_diff_free(found);
        mw_document_release(options.documents[MW_OLD]);
        mw_document_release(options.documents[MW_NEW]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(settings_come_first_and_then_rows),
        folder_test(a_file_differs_when_its_bytes_or_its_place_do),
        folder_test(a_table_differs_when_what_is_done_to_it_does),
        folder_test(a_group_is_known_by_its_key),
        folder_test(both_versions_get_the_same_pipe_time_and_state),
        folder_test(each_version_has_its_own_mapplets),
        folder_test(counts_agree_with_counting_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
