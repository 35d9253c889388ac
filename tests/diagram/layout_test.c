/* What holds for the pictures of any mapping, tried on seeded random ones. */
#include "tests/support/documents.h"

#include "engine/base/buffer.h"
#include "engine/model/check/check.h"
#include "tui/diagram/layout/flow.h"
#include "tui/diagram/layout/labels.h"
#include "tui/diagram/layout/moves.h"
#include "tui/diagram/layout/overview.h"
#include "widgets/text.h"

#include <locale.h>

enum { MAPPINGS = 300, NODES_MAX = 40 };

typedef struct drawing {
    mw_arena arena;
    mw_plan *plan;
    graph nodes;
} drawing;

static drawing drawing_of(const char *body)
{
    mw_document *document = document_of(text_of("<mapping format='1'>%s</mapping>", body));
    drawing made = {.plan = mw_check(document, NULL, MW_TO_VALIDATE)};
    mw_document_release(document);
    made.nodes = graph_of_plan(&made.arena, made.plan);
    return made;
}

static void drawing_free(drawing *made)
{
    mw_plan_free(made->plan);
    mw_arena_free(&made->arena);
}

static const graph_node *node_named(const drawing *made, const char *name)
{
    MW_EACH (node, &made->nodes.nodes)
        if (strcmp((*node)->node->name, name) == 0)
            return *node;
    fail_msg("no node %s", name);
    return made->nodes.nodes.items[0];
}

typedef struct inventor {
    uint64_t seed;
    const char *names[NODES_MAX];
    bool is_router[NODES_MAX];
    size_t count, at;
} inventor;

/* Mostly a node just before, and now and then any at all, which may close a cycle. */
static const char *random_link(inventor *state)
{
    size_t back = random_below(&state->seed, random_below(&state->seed, 3) ? MW_MIN(state->at, 2) : state->at);
    size_t from = random_below(&state->seed, 60) ? state->at - 1 - back : random_below(&state->seed, state->count);
    static const char *const groups[] = {".one", ".the_second_group", ".DEFAULT"};
    return text_of("%s%s", state->names[from], state->is_router[from] ? groups[random_below(&state->seed, 3)] : "");
}

static const char *random_node(inventor *state)
{
    const char *name = state->names[state->at];
    if (!state->at || !random_below(&state->seed, 5))
        return text_of("<source name='%s' file='in.csv'><port name='k'/></source>", name);
    const char *a = random_link(state), *b = random_link(state), *c = random_link(state);
    switch (random_below(&state->seed, 10)) {
    case 0:
        state->is_router[state->at] = true;
        return text_of(
            "<router name='%s'><input from='%s'/><group name='one'/><group name='the_second_group'/></router>", name,
            a);
    case 1:
        return text_of("<joiner name='%s'><input group='master' from='%s'/><input group='detail' from='%s'/></joiner>",
                       name, a, b);
    case 2:
        return text_of("<lookup name='%s'><input from='%s'/><input group='table' from='%s'/></lookup>", name, a, b);
    case 3:
        return text_of("<union name='%s'><input group='a' from='%s'/><input group='b' from='%s'/><input group='c' "
                       "from='%s'/></union>",
                       name, a, b, c);
    case 4:
        return text_of("<sequence name='%s'/>", name);
    case 5:
        return text_of("<expression name='%s'><input from='%s'/><input from='%s'/></expression>", name, a, b);
    case 6:
        return text_of("<target name='%s' file='out/%s.csv'><input from='%s'/></target>", name, name, a);
    default:
        return text_of("<filter name='%s'><input from='%s'/></filter>", name, a);
    }
}

static drawing random_drawing(uint64_t seed)
{
    static const char *const stems[] = {"n", "exp_Count_Loaded_", "AVERYLONGNAMEWITHOUTANYWORDSINITATALLREALLY",
                                        "顧客の一覧_"};
    inventor state = {.seed = seed};
    state.count = 1 + random_below(&state.seed, NODES_MAX);
    for (size_t i = 0; i < state.count; i++)
        state.names[i] = text_of("%s%zu%s", stems[random_below(&state.seed, MW_COUNT(stems))], i,
                                 random_below(&state.seed, 3) ? "" : "_DETAIL_STG_TBL");
    mw_buf body = {0};
    for (; state.at < state.count; state.at++)
        mw_buf_add_text(&body, random_node(&state));
    drawing made = drawing_of(mw_buf_text(&body));
    mw_buf_free(&body);
    return made;
}

static picture random_flow(drawing *made, uint64_t seed)
{
    node_room *rooms = MW_NEW_ARRAY(&made->arena, node_room, made->nodes.nodes.count);
    for (size_t i = 0; seed % 3 && i < made->nodes.nodes.count; i++)
        rooms[i] = (node_room){(uint8_t)random_below(&seed, 10), (uint8_t)random_below(&seed, 6),
                               !random_below(&seed, 4), !random_below(&seed, 4)};
    return flow_lay_out(&made->arena, &made->nodes, rooms, seed % 2);
}

static bool covers(const picture_item *item, int x1, int y1, int x2, int y2)
{
    return x1 < item->x + item->width && x2 >= item->x && y1 < item->y + item_height(item) && y2 >= item->y;
}

static bool touch(const picture_line *a, const picture_line *b)
{
    return a->x1 <= b->x2 && b->x1 <= a->x2 && a->y1 <= b->y2 && b->y1 <= a->y2;
}

static void assert_items_are_apart(const picture *drawn, uint64_t seed)
{
    MW_EACH (item, &drawn->items) {
        assert_true(item->x >= 0 && item->y >= 0 && item->y + item_height(item) <= drawn->height);
        for (const picture_item *other = drawn->items.items; other < item; other++)
            if (covers(item, other->x, other->y, other->x + other->width - 1, other->y + item_height(other) - 1))
                fail_msg("mapping %d: \"%s\" overlaps \"%s\"", (int)seed, item->text ?: "count",
                         other->text ?: "count");
    }
}

static void assert_all_is_shown(const drawing *made, const picture *drawn, uint64_t seed)
{
    MW_EACH (node, &made->nodes.nodes) {
        size_t stops = 0;
        MW_EACH (item, &drawn->items)
            stops += item_is_stop(item) && item->node == *node;
        assert_int_equal(stops, 1 + ((*node)->has_groups ? (*node)->outlet_count : 0));
        MW_EACH_CHILD (input, (*node)->node->element, "input") {
            const char *from = mw_given(input, "from");
            if (!from)
                continue;
            const graph_node *source = node_named(made, text_of("%.*s", (int)strcspn(from, "."), from));
            bool is_shown = false;
            MW_EACH (line, &drawn->lines)
                is_shown |= line->link && line->link->from == source && line->link->to == *node;
            MW_EACH (item, &drawn->items)
                is_shown |=
                    item->role == ITEM_REFERENCE && item->link && item->link->from == source && item->link->to == *node;
            if (!is_shown)
                fail_msg("mapping %d: nothing links %s to %s", (int)seed, from, (*node)->node->name);
        }
    }
}

static const graph_node *start_of(const picture_line *line)
{
    return line->link ? line->link->from : line->node;
}

/* Lines may meet where they leave one node or reach one. A footnote's line runs into both its nodes. */
static void assert_lines_are_clear(const picture *drawn, uint64_t seed)
{
    MW_EACH (line, &drawn->lines) {
        const graph_link *link = line->link;
        bool is_side = link && link->role == LINK_SIDE;
        MW_EACH (item, &drawn->items) {
            bool is_own = item->role == ITEM_NOTE ? link && item->link && item->link->to == link->to
                                                  : is_side && (item->node == link->from || item->node == link->to);
            if (!is_own && covers(item, line->x1, line->y1, line->x2, line->y2))
                fail_msg("mapping %d: a line from %s runs through \"%s\"", (int)seed, start_of(line)->node->name,
                         item->text ?: "count");
        }
        for (const picture_line *other = drawn->lines.items; other < line; other++)
            if (touch(line, other) && start_of(line) != start_of(other) &&
                !(link && other->link && link->to == other->link->to))
                fail_msg("mapping %d: lines from %s and %s meet", (int)seed, start_of(line)->node->name,
                         start_of(other)->node->name);
    }
}

static void the_flow_shows_every_node_and_link_and_nothing_overlaps(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= MAPPINGS; seed++) {
        drawing made = random_drawing(seed);
        picture drawn = random_flow(&made, seed);
        assert_items_are_apart(&drawn, seed);
        assert_all_is_shown(&made, &drawn, seed);
        assert_lines_are_clear(&drawn, seed);
        drawing_free(&made);
    }
}

static void visit(const picture *drawn, const item_moves *moves, const picture_item *from, bool *seen)
{
    seen[from - drawn->items.items] = true;
    for (heading way = GO_LEFT; way <= GO_DOWN; way++) {
        const picture_item *to = moves[from - drawn->items.items].to[way];
        if (!to)
            continue;
        assert_true(way == GO_LEFT    ? to->x < from->x
                    : way == GO_RIGHT ? to->x > from->x
                    : way == GO_UP    ? to->y < from->y
                                      : to->y > from->y);
        if (!seen[to - drawn->items.items])
            visit(drawn, moves, to, seen);
    }
}

static void arrows_go_their_way_and_reach_every_node_and_group(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= MAPPINGS; seed++) {
        drawing made = random_drawing(seed);
        picture drawn = random_flow(&made, seed);
        bool *seen = MW_NEW_ARRAY(&made.arena, bool, drawn.items.count);
        visit(&drawn, flow_moves(&made.arena, &made.nodes, &drawn), drawn.items.items, seen);
        MW_EACH (item, &drawn.items)
            if (item_is_stop(item) && !seen[item - drawn.items.items])
                fail_msg("mapping %d: no arrow leads to \"%s\"", (int)seed, item->text);
        drawing_free(&made);
    }
}

/* A lane passes no mark, and a mark stands straight under another only if it reads that one. */
static void assert_lanes_tell_the_truth(const picture *drawn)
{
    const picture_item *above = NULL;
    MW_EACH (item, &drawn->items) {
        if (!item_is_stop(item))
            continue;
        bool reads_above = false;
        MW_EACH (line, &drawn->lines) {
            assert_false(line->x1 == item->mark_x && line->y1 < item->y && line->y2 > item->y);
            assert_false(line->y1 <= item->y && line->y2 >= item->y && line->x2 >= item->x);
            reads_above |= line->x1 == item->mark_x && line->y1 == item->y - 1 && line->y2 == item->y;
        }
        assert_int_equal(item->y, above ? above->y + 1 : 0);
        assert_true(!above || above->mark_x != item->mark_x || reads_above);
        above = item;
    }
}

static void the_overview_has_a_line_for_each_and_shows_every_link(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= MAPPINGS; seed++) {
        drawing made = random_drawing(seed);
        picture drawn = overview_lay_out(&made.arena, &made.nodes);
        assert_items_are_apart(&drawn, seed);
        assert_all_is_shown(&made, &drawn, seed);
        assert_lanes_tell_the_truth(&drawn);
        drawing_free(&made);
    }
}

static void nodes_of_one_kind_never_share_a_label(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= MAPPINGS; seed++) {
        drawing made = random_drawing(seed);
        const node_label *labels = labels_of_graph(&made.arena, &made.nodes, seed % 2);
        for (size_t i = 0; i < made.nodes.nodes.count; i++)
            for (size_t j = 0; j < i; j++)
                assert_false(made.nodes.nodes.items[i]->node->kind == made.nodes.nodes.items[j]->node->kind &&
                             strcmp(labels[i].first, labels[j].first) == 0 &&
                             strcmp(labels[i].second ?: "", labels[j].second ?: "") == 0);
        drawing_free(&made);
    }
}

static void tables_sequences_and_called_lookups_are_footnotes(void **state)
{
    (void)state;
    drawing made =
        drawing_of("<sequence name='key'/><source name='dim' file='d.csv'><port name='k'/></source>"
                   "<filter name='current'><input from='dim'/></filter>"
                   "<source name='rates' file='r.csv'><port name='r'/></source><source name='in' file='i.csv'><port "
                   "name='id'/></source>"
                   "<lookup name='rate' return='r'><input group='table' from='rates'/><argument name='x'/><condition>r "
                   "= x</condition></lookup>"
                   "<lookup name='known'><input group='table' from='current'/><input from='in'/><condition>k = "
                   "id</condition></lookup>"
                   "<expression name='e'><input from='known'/><output name='o'>:LKP.rate(id)</output></expression>"
                   "<source name='m' file='m.csv'><port name='j'/></source>"
                   "<joiner name='j'><input group='master' from='m'/><input group='detail' from='e'/><condition>j = "
                   "id</condition></joiner>"
                   "<target name='t' file='t.csv'><input from='key'/><input from='j'/></target>");
    const char *const hosts[][2] = {
        {"key", "t"}, {"dim", "current"}, {"current", "known"}, {"rates", "rate"}, {"rate", "e"}};
    for (size_t i = 0; i < MW_COUNT(hosts); i++) {
        const graph_link *host = node_named(&made, hosts[i][0])->host;
        assert_string_equal(host ? host->to->node->name : "none", hosts[i][1]);
    }
    assert_null(node_named(&made, "m")->host);
    picture drawn = random_flow(&made, 0);
    const char *const main_line[] = {"in", "known", "e", "j", "t"};
    for (size_t i = 0; i < MW_COUNT(main_line); i++)
        assert_int_equal(picture_find(&drawn, mw_plan_node(made.plan, main_line[i]), NULL)->y, 0);
    drawing_free(&made);
}

static void every_kind_has_marks_of_its_own(void **state)
{
    (void)state;
    const mw_kind *kind = NULL;
    for (size_t i = 0; (kind = mw_kind_at(i)); i++) {
        assert_int_equal(wg_width(kind->look.mark ?: ""), 1);
        assert_int_equal(strlen(kind->look.ascii_mark ?: ""), 1);
        for (size_t j = 0; j < i; j++) {
            assert_string_not_equal(kind->look.mark, mw_kind_at(j)->look.mark);
            assert_string_not_equal(kind->look.ascii_mark, mw_kind_at(j)->look.ascii_mark);
        }
    }
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_flow_shows_every_node_and_link_and_nothing_overlaps),
        cmocka_unit_test(arrows_go_their_way_and_reach_every_node_and_group),
        cmocka_unit_test(the_overview_has_a_line_for_each_and_shows_every_link),
        cmocka_unit_test(nodes_of_one_kind_never_share_a_label),
        cmocka_unit_test(tables_sequences_and_called_lookups_are_footnotes),
        cmocka_unit_test(every_kind_has_marks_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
