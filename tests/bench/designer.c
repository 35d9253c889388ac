/* Times the designer through a pseudo-terminal: `make bench-designer`. */
#include "tests/support/terminal.h"

#include "engine/base/buffer.h"
#include "engine/model/check/check.h"
#include "tests/bench/timing.h"
#include "tests/support/documents.h"
#include "tui/diagram/layout/flow.h"
#include "tui/diagram/layout/moves.h"
#include "tui/diagram/layout/overview.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALL_ROWS = 1000, LARGE_ROWS = 2000000, SAMPLE = 10000, STARTS = 21, KEYS_MAX = 400, KEYS_PER_START = 20 };
enum { FRAME_MS = 16, SETTLE_MS = 1000, SHORTEST_PAUSE_MS = 20, LONG_MAPPING_NODES = 1200 };
enum { PROVED_GROUPS = 50, PROVED_PORTS = 20 };

#define REAL_MAPPING "m_CPM_CDC_Load_CPM_CDC_Data_File.xml"

static double wait_for_text(const char *text, double start)
{
    while (!strstr(terminal_text(), text))
        if (!terminal_read(5000))
            fail_msg("the screen never showed \"%s\":\n%s", text, terminal_text());
    return now_ms() - start;
}

/* The first line on screen that holds the text, or "". */
static const char *line_with(const char *text)
{
    const char *screen = terminal_text(), *found = strstr(screen, text);
    const char *before = found ? memrchr(screen, '\n', (size_t)(found - screen)) : NULL;
    return before ? text_of("%.*s", (int)strcspn(before + 1, "\n"), before + 1) : "";
}

static void time_first_rows(void)
{
    double small[STARTS], large[STARTS];
    for (size_t i = 0; i < 2 * (size_t)STARTS; i++) {
        double start = now_ms();
        terminal_start(i % 2 ? "mapwright large.csv" : "mapwright small.csv");
        (i % 2 ? large : small)[i / 2] = wait_for_text("Person 1 ", start);
        terminal_hang_up();
    }
    double few = percentile(small, STARTS, 50), many = percentile(large, STARTS, 50);
    printf("first rows, median of %d: %.1f ms for 1,000 rows, %.1f ms for 2,000,000 (%.2f times)\n", STARTS, few, many,
           many / few);
}

static void write_mapping(const char *data)
{
    write_file("m.xml",
               text_of("<mapping format=\"1\"><source name=\"s\" file=\"%s\"><port name=\"id\" type=\"integer\"/>"
                       "<port name=\"name\"/><port name=\"country\"/><port name=\"salary\" type=\"decimal\"/></source>"
                       "<router name=\"r\"><input from=\"s\"/>"
                       "<group name=\"Early\"><condition>salary > 0 AND id &lt;= 10</condition></group>"
                       "<group name=\"Japan\"><condition>country = 'Japan'</condition></group></router></mapping>",
                       data));
}

/* Each key turns 10 into 100, or back. With `busy`, only keys answered while the count was running are kept. */
static void time_keys(const char *data, bool busy)
{
    double times[KEYS_MAX];
    size_t count = 0;
    write_mapping(data);
    for (int starts = 0; count < KEYS_MAX && starts < KEYS_MAX; starts++) {
        shell("rm -rf state");
        terminal_start("mapwright m.xml");
        terminal_keys("<Enter>");
        wait_for_text("true 10 ", 0);
        for (int key = 0; key < KEYS_PER_START && count < KEYS_MAX; key++) {
            terminal_settle(5);
            double start = now_ms();
            terminal_send(key % 2 ? "\177" : "0");
            times[count] = wait_for_text(key % 2 ? "true 10 " : "true 100 ", start);
            count += !busy || strstr(terminal_text(), "counting");
        }
        terminal_hang_up();
    }
    assert_true(count > 0);
    printf("key to new counts, %s, %zu keys: median %.1f ms, 95th percentile %.1f ms\n",
           busy ? "while 2,000,000 rows are counted" : "10,000 rows", count, percentile(times, count, 50),
           percentile(times, count, 95));
}

static const char *random_comparison(uint64_t *seed)
{
    static const char *const operators[] = {"&lt;", ">", ">=", "="};
    int port = (int)random_below(seed, PROVED_PORTS), value = (int)random_below(seed, 100);
    return port % 4 ? text_of("p%d %s %d", port, operators[random_below(seed, 4)], value)
                    : text_of("IN(p%d, 'v%d', 'v%d')", port, value / 10, value % 10);
}

/* The source has no file, so a key costs only checking, proving and drawing. */
static void time_proofs(const char *match)
{
    uint64_t seed = 1;
    const char *ports = "", *groups = "";
    for (int i = 0; i < PROVED_PORTS; i++)
        ports = text_of("%s<port name='p%d' type='%s'/>", ports, i, i % 4 ? i % 2 ? "integer" : "decimal" : "string");
    for (int i = 0; i < PROVED_GROUPS; i++) {
        const char *parts[4];
        for (size_t part = 0; part < MW_COUNT(parts); part++)
            parts[part] = random_comparison(&seed);
        groups = text_of("%s<group name='g%d'><condition>%s AND (%s OR %s) AND %s</condition></group>", groups, i,
                         parts[0], parts[1], parts[2], parts[3]);
    }
    write_file("m.xml", text_of("<mapping format='1'><source name='s' file='none.csv'>%s</source>"
                                "<router name='r' match='%s'><input from='s'/>%s</router></mapping>",
                                ports, match, groups));
    shell("rm -rf state");
    terminal_start("mapwright m.xml");
    terminal_keys("<Enter><C-u>p1 > 50 AND p1 < 9");
    wait_for_text("p1 < 9 cannot", 0);
    double times[KEYS_MAX];
    for (size_t key = 0; key < KEYS_MAX; key++) {
        terminal_settle(5);
        double start = now_ms();
        terminal_send(key % 2 ? "\177" : "9");
        times[key] = wait_for_text(key % 2 ? "p1 < 9 cannot" : "p1 < 99", start);
    }
    terminal_hang_up();
    printf("key to new proofs, %d groups over %d ports, match %s: median %.1f ms, 95th percentile %.1f ms\n",
           PROVED_GROUPS, PROVED_PORTS, match, percentile(times, KEYS_MAX, 50), percentile(times, KEYS_MAX, 95));
}

/* From a key to the change that it makes in the line with this mark. The pauses between keys vary, so that some fall
 * while the answer to the one before is drawn. Returns whether the 95th percentile is within a frame. */
static bool time_echoes(const char *what, const char *mark, const char *const *keys)
{
    double times[KEYS_MAX];
    uint64_t seed = 1;
    const char *const *key = keys;
    terminal_settle(SETTLE_MS);
    for (size_t i = 0; i < KEYS_MAX; i++, key = key[1] ? key + 1 : keys) {
        double resume = now_ms() + (double)(SHORTEST_PAUSE_MS + random_below(&seed, SHORTEST_PAUSE_MS));
        while (now_ms() < resume)
            terminal_read(1);
        const char *before = line_with(mark);
        double start = now_ms();
        terminal_send(*key);
        while (strcmp(before, line_with(mark)) == 0)
            if (!terminal_read(5000))
                fail_msg("a key changed nothing:\n%s", terminal_text());
        times[i] = now_ms() - start;
    }
    double slow = percentile(times, KEYS_MAX, 95);
    printf("key to echo, %s: median %.1f ms, 95th percentile %.1f ms\n", what, percentile(times, KEYS_MAX, 50), slow);
    return slow <= FRAME_MS;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Its source is a table, for which a file of rows that are nearly empty stands in, so that counts and previews go on
 * meanwhile. */
static bool time_real_mapping(const char *export)
{
    assert_exits(0, "mapwright import '%s' -o real; test -f real/" REAL_MAPPING, export);
    assert_exits(0,
                 "sed -n '/<source /,/<\\/source>/s/.*<port name=\"\\([^\"]*\\).*/\\1/p' real/" REAL_MAPPING
                 " | paste -sd, >wide.csv; yes 1$(tr -cd , <wide.csv) | head -n %d >>wide.csv",
                 SAMPLE);
    shell("rm -rf state");
    terminal_start("mapwright real/" REAL_MAPPING " --source CPM_NEWPAY_TBL=wide.csv");
    bool is_quick = time_echoes("real mapping, from node to node", "Validate ]", KEYS("]", "]", "]", "[", "[", "["));
    terminal_hang_up();
    terminal_start("mapwright real/" REAL_MAPPING " --source CPM_NEWPAY_TBL=wide.csv");
    terminal_keys("/exp_Convert<Enter>1G");
    is_quick &= time_echoes("real mapping, on the Ports tab", "▸", KEYS("k", "k", "j", "j"));
    terminal_keys("<Enter>");
    wait_for_text("On the sample", 0);
    terminal_keys("<C-u>'open");
    is_quick &= time_echoes("real mapping, typing an invalid expression", "'open", KEYS("x", "\177"));
    terminal_keys("<C-u>'a' || 'b'<Left>");
    is_quick &= time_echoes("real mapping, typing a valid expression", "'a' ||", KEYS("x", "\177"));
    terminal_keys("<Enter>");
    is_quick &= time_echoes("real mapping, undo and redo", "did:", KEYS("u", "U"));
    terminal_hang_up();
    return is_quick;
}

static bool time_long_mapping(void)
{
    mw_buf xml = {0};
    mw_buf_add_text(&xml,
                    "<mapping format='1'><source name='n0' file='small.csv'><port name='id' type='integer'/></source>");
    for (int i = 1; i <= LONG_MAPPING_NODES; i++)
        mw_buf_printf(&xml, "<filter name='n%d'><input from='n%d'/><condition>id > 0</condition></filter>", i, i - 1);
    write_file("m.xml", text_of("%s</mapping>", mw_buf_text(&xml)));
    mw_buf_free(&xml);
    shell("rm -rf state");
    terminal_start("mapwright m.xml");
    wait_for_text("n0", 0);
    bool is_quick =
        time_echoes(text_of("%d nodes, from node to node", LONG_MAPPING_NODES), "Validate ]", KEYS("]", "["));
    terminal_hang_up();
    return is_quick;
}

/* A chain of Joiners, each with a source of its own, takes longer to lay out than a plain chain or a fan. */
static void time_layout(int nodes)
{
    static const char source[] = "<source name='%c%d' file='small.csv'><port name='k%d' column='id'/></source>";
    mw_buf xml = {0};
    mw_buf_printf(&xml, source, 'j', 0, 0);
    for (int i = 1; i < nodes / 2; i++) {
        mw_buf_printf(&xml, source, 's', i, i);
        mw_buf_printf(
            &xml, "<joiner name='j%d'><input group='detail' from='j%d'/><input group='master' from='s%d'/></joiner>", i,
            i - 1, i);
    }
    mw_document *document = document_of(text_of("<mapping format='1'>%s</mapping>", mw_buf_text(&xml)));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_arena arena = {0};
    clock_t start = clock();
    graph drawn = graph_of_plan(&arena, plan);
    const node_room *rooms = MW_NEW_ARRAY(&arena, node_room, drawn.nodes.count);
    flow_lay_out(&arena, &drawn, rooms, false);
    picture narrow = flow_lay_out(&arena, &drawn, rooms, true);
    flow_moves(&arena, &drawn, &narrow);
    overview_lay_out(&arena, &drawn);
    printf("CPU to lay out every view of %zu nodes: %.1f ms\n", drawn.nodes.count,
           1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC);
    mw_arena_free(&arena);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_buf_free(&xml);
}

static void measure_moves(const char *pane, const char *prepare, const char *moves)
{
    terminal_keys(prepare);
    size_t most = 0;
    for (; *moves; moves++) {
        terminal_settle(60);
        size_t before = terminal_bytes_received();
        terminal_keys(text_of("%c", *moves));
        terminal_settle(60);
        most = MW_MAX(most, terminal_bytes_received() - before);
    }
    printf("bytes for a cursor move at 80x24, the most in the %s: %zu\n", pane, most);
}

static void measure(void **state)
{
    (void)state;
    write_customers("small.csv", SMALL_ROWS);
    write_customers("sample.csv", SAMPLE);
    write_customers("large.csv", LARGE_ROWS);
    time_first_rows();
    time_keys("sample.csv", false);
    time_keys("large.csv", true);
    time_proofs("all");
    time_proofs("first");
    time_layout(200);
    time_layout(2000);
    bool is_quick = time_long_mapping();
    const char *export = getenv("REAL_EXPORT");
    if (export && file_exists(export))
        is_quick &= time_real_mapping(export);
    else
        printf("no real mapping was timed: set REAL_EXPORT to CPM_CDC.xml, as docs/performance.md says\n");

    terminal_start(text_of("mapwright '%s'", project_path("samples/customers/customers.xml")));
    assert_shows("all [0-9,]+ rows");
    measure_moves("Groups tab", "", "jjkk");
    measure_moves("preview", "G<Tab>", "jjjjjjjjjjllhk");
    measure_moves("diagram", "<Tab>", "hlljjh");
    if (!is_quick)
        fail_msg("some keys took over %d ms at the 95th percentile", FRAME_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {screen_test(measure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
