#include "tui/diagram/layout/moves.h"

#include <limits.h>
#include <stdlib.h>

enum {
    LINE_COST = 4,     /* in columns */
    ASKEW_COST = 24,   /* of a stop that is not straight above or below */
    BESIDE_WIDTH = 24, /* a stop further along the line than this yields to the one that a link leads to */
    SIGHT_LINES = 24,  /* how far to look for a better stop, or for any to the left or right */
    TIE_BREAK = 1024,
};

typedef struct navigator {
    mw_arena *arena;
    const picture *drawn;
    MW_VEC(const picture_item *) stops; /* in reading order */
    size_t *line_starts;                /* in `stops`, for each line and one more */
    const picture_item ***of_node;      /* by node: its own stop, then those of its groups */
    item_moves *moves;
    bool *is_reached;
} navigator;

static int compare_places(const void *left, const void *right)
{
    const picture_item *a = *(const picture_item *const *)left, *b = *(const picture_item *const *)right;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static void index_stops(navigator *state, const graph *nodes)
{
    state->of_node = MW_NEW_ARRAY(state->arena, const picture_item **, nodes->nodes.count);
    MW_EACH (node, &nodes->nodes)
        state->of_node[(*node)->index] = MW_NEW_ARRAY(state->arena, const picture_item *, 1 + (*node)->outlet_count);
    state->line_starts = MW_NEW_ARRAY(state->arena, size_t, (size_t)state->drawn->height + 1);
    MW_EACH (item, &state->drawn->items)
        if (item_is_stop(item)) {
            MW_PUSH(state->arena, &state->stops, item);
            state->of_node[item->node->index][item->role == ITEM_GROUP ? 1 + item->outlet : 0] = item;
            state->line_starts[item->y + 1]++;
        }
    for (int y = 0; y < state->drawn->height; y++)
        state->line_starts[y + 1] += state->line_starts[y];
    if (state->stops.count)
        qsort(state->stops.items, state->stops.count, sizeof *state->stops.items, compare_places);
}

/* The columns between them, counting from 1; or 0 when one is over the other. */
static int gap(const picture_item *a, const picture_item *b)
{
    return MW_MAX(MW_MAX(b->x - (a->x + a->width), a->x - (b->x + b->width)) + 1, 0);
}

static int64_t cost_of(const picture_item *from, const picture_item *item)
{
    int columns = gap(from, item), offset = abs(item->x - from->x);
    int64_t cost = (int64_t)abs(item->y - from->y) * LINE_COST + (columns ? ASKEW_COST + columns : 0);
    return cost * TIE_BREAK + MW_MIN(offset, TIE_BREAK - 1);
}

/* Each may be NULL. */
static const picture_item *nearer(const picture_item *from, const picture_item *a, const picture_item *b)
{
    return !a || (b && cost_of(from, b) < cost_of(from, a)) ? b : a;
}

/* The stop of line `y` that is nearest to `from`, on the side that `way` says if it says one; or NULL. */
static const picture_item *nearest_on_line(const navigator *state, const picture_item *from, heading way, int y)
{
    if (y < 0 || y >= state->drawn->height)
        return NULL;
    size_t start = state->line_starts[y], end = state->line_starts[y + 1], low = start, high = end;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const picture_item *item = state->stops.items[middle];
        if (way == GO_LEFT ? item->x + item->width <= from->x : item->x < from->x + (way == GO_RIGHT ? from->width : 0))
            low = middle + 1;
        else
            high = middle;
    }
    return nearer(from, way != GO_LEFT && low < end ? state->stops.items[low] : NULL,
                  way != GO_RIGHT && low > start ? state->stops.items[low - 1] : NULL);
}

static const picture_item *vertical_move(const navigator *state, const picture_item *from, heading way)
{
    const picture_item *best = NULL;
    int step = way == GO_UP ? -1 : 1, looked = 0;
    for (int y = from->y + step; y >= 0 && y < state->drawn->height && looked < SIGHT_LINES; y += step) {
        best = nearer(from, best, nearest_on_line(state, from, way, y));
        looked += best != NULL;
    }
    return best;
}

/* The stop at the other end of the line that leaves this side, or NULL. */
static const picture_item *along_link(const navigator *state, const picture_item *from, heading way)
{
    const graph_node *node = from->node;
    if (way == GO_LEFT && from->role == ITEM_GROUP)
        return state->of_node[node->index][0];
    if (way == GO_LEFT) {
        const graph_link *link = node->main;
        return link ? state->of_node[link->from->index][link->from->has_groups ? 1 + link->outlet : 0] : NULL;
    }
    if (node->has_groups && from->role == ITEM_NODE)
        return state->of_node[node->index][1];
    const graph_links *outlet = &node->outlets[from->outlet];
    const graph_link *link = outlet->count ? outlet->items[0] : NULL;
    return link && link->role != LINK_SIDE && link_is_forward(link) ? state->of_node[link->to->index][0] : NULL;
}

static const picture_item *level_move(const navigator *state, const picture_item *from, heading way, bool prefers_links)
{
    const picture_item *beside = nearest_on_line(state, from, way, from->y);
    if (beside && (!prefers_links || gap(from, beside) <= BESIDE_WIDTH))
        return beside;
    const picture_item *best = along_link(state, from, way) ?: beside;
    if (best)
        return best;
    for (int y = from->y - SIGHT_LINES; y <= from->y + SIGHT_LINES; y++)
        best = nearer(from, best, nearest_on_line(state, from, way, y));
    return best;
}

static item_moves *moves_of(const navigator *state, const picture_item *item)
{
    return &state->moves[item - state->drawn->items.items];
}

static bool *reached(const navigator *state, const picture_item *item)
{
    return &state->is_reached[item - state->drawn->items.items];
}

/* Returns how many stops were not reached before. */
static size_t reach_from(navigator *state, const picture_item *start)
{
    MW_VEC(const picture_item *) found = {0};
    MW_PUSH(state->arena, &found, start);
    *reached(state, start) = true;
    for (size_t i = 0; i < found.count; i++)
        for (heading way = 0; way < HEADINGS; way++) {
            const picture_item *next = moves_of(state, found.items[i])->to[way];
            if (next && !*reached(state, next)) {
                *reached(state, next) = true;
                MW_PUSH(state->arena, &found, next);
            }
        }
    return found.count;
}

/* Says whether they lead to every stop. */
static bool find_moves(navigator *state, bool prefers_links)
{
    MW_EACH (stop, &state->stops)
        *moves_of(state, *stop) = (item_moves){{
            [GO_LEFT] = level_move(state, *stop, GO_LEFT, prefers_links),
            [GO_RIGHT] = level_move(state, *stop, GO_RIGHT, prefers_links),
            [GO_UP] = vertical_move(state, *stop, GO_UP),
            [GO_DOWN] = vertical_move(state, *stop, GO_DOWN),
        }};
    state->is_reached = MW_NEW_ARRAY(state->arena, bool, state->drawn->items.count);
    return reach_from(state, state->drawn->items.items) == state->stops.count;
}

/* Makes the nearest way down that passes the stop's line call at it. All the lines above it are reached. */
static void add_detour(navigator *state, const picture_item *stop)
{
    const picture_item **down = &moves_of(state, moves_of(state, stop)->to[GO_UP])->to[GO_DOWN];
    while ((*down)->y < stop->y)
        down = &moves_of(state, *down)->to[GO_DOWN];
    moves_of(state, stop)->to[GO_DOWN] = *down;
    *down = stop;
    reach_from(state, stop);
}

const item_moves *flow_moves(mw_arena *arena, const graph *nodes, const picture *drawn)
{
    navigator state = {.arena = arena, .drawn = drawn, .moves = MW_NEW_ARRAY(arena, item_moves, drawn->items.count)};
    index_stops(&state, nodes);
    if (!state.stops.count || find_moves(&state, true))
        return state.moves;
    /* Now left and right always keep to a line, so only whole lines can be missed, and never the first. */
    find_moves(&state, false);
    MW_EACH (stop, &state.stops)
        if (!*reached(&state, *stop))
            add_detour(&state, *stop);
    return state.moves;
}

const picture_item *stop_lines_away(const picture *drawn, const picture_item *from, int lines)
{
    const picture_item *best = NULL;
    int64_t best_cost = INT64_MAX;
    MW_EACH (item, &drawn->items) {
        int64_t cost = (int64_t)abs(item->y - from->y - lines) * INT_MAX + abs(item->x - from->x);
        if (item_is_stop(item) && (lines < 0 ? item->y < from->y : item->y > from->y) && cost < best_cost) {
            best = item;
            best_cost = cost;
        }
    }
    return best;
}
