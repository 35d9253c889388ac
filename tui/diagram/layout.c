#include "tui/diagram/layout.h"

#include "tui/workspace/counts.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/text.h"

enum {
    ARROW = 3,   /* ──▶ */
    FORK = 3,    /* ─┬─ */
    JOIN = 2,    /* from the upright of further inputs to the arrow head */
    PADDING = 2, /* a node's brackets */
    NAME_MAX_WIDTH = 36,
};

typedef struct edge {
    const mw_node *to;
    const char *group;
    bool is_main;
} edge;

/* Where an output's lines start. A node without outputs has one too, for links that name it anyway. */
typedef struct outlet {
    MW_VEC(edge) links;
    int x;
} outlet;

typedef struct placement {
    int x, y, width, name_width, count_width;
    outlet *outlets;
    size_t outlet_count, link_count;
    bool has_parent, placed;
} placement;

typedef struct further_link {
    edge link;
    int x, y;
} further_link;

typedef struct planner {
    designer *app;
    const mw_plan *plan;
    placement *places;
    MW_VEC(further_link) further;
    layout result;
} planner;

static bool has_groups(const mw_node *node)
{
    return node->outputs.count && node->outputs.items[0]->name;
}

static const char *label_of(const mw_node *node)
{
    const char *file = node->kind->role == MW_TARGET ? mw_given(node->element, "file") : NULL;
    return file && wg_width(file) <= NAME_MAX_WIDTH ? file : *node->name ? node->name : node->kind->schema.label;
}

static int signed_width(const char *text, const mw_diag *problem)
{
    int width = wg_width(text);
    return MW_MIN(width, NAME_MAX_WIDTH) + (*problem_sign(problem) ? 2 : 0);
}

static uint64_t rejected_at(const planner *state, const mw_node *node)
{
    const mw_node_counts *counts = counts_of_node(state->app, node);
    return counts ? counts->tally[MW_TALLY_REJECTED] : 0;
}

/* What stands under a node: its rows, and those that it rejected. */
static const char *caption_of(planner *state, const mw_node *node)
{
    designer *app = state->app;
    uint64_t rejected = rejected_at(state, node);
    bool counted = node->outputs.count && !has_groups(node) && node->kind->role != MW_TARGET;
    const char *rows = counted ? counts_text(app, node->outputs.items[0]) : "";
    if (!rejected)
        return rows;
    return scratch_text(app, "%s%s✗%s", rows, *rows ? " " : "", count_text(app, rejected));
}

static const mw_diag *group_problem(planner *state, const mw_output *output)
{
    return output->element ? problem_at(designer_shown(state->app), output->element, NULL) : NULL;
}

/* Records the node's links at their sources, and moves it right of them all. */
static void gather_links(planner *state, const mw_node *node)
{
    placement *place = &state->places[node->index];
    const mw_element *main = main_link(node);
    MW_EACH_CHILD (input, node->element, "input") {
        const mw_node *from = NULL;
        const mw_output *output = link_source(state->app, input, &from);
        if (!from)
            continue;
        placement *source = &state->places[from->index];
        outlet *way_out = &source->outlets[output ? output->index : 0];
        edge added = {node, mw_given(input, "group"), input == main && from->index < node->index};
        MW_PUSH(&state->app->scratch, &way_out->links, added);
        place->has_parent |= added.is_main;
        place->link_count++;
    }
}

static int label_room(const edge *own)
{
    return own->group && !own->is_main ? wg_width(own->group) + PADDING + 1 : 0;
}

/* Called in the plan's order, so that the node's own x is final. */
static void measure(planner *state, const mw_node *node)
{
    placement *place = &state->places[node->index];
    int name = signed_width(label_of(node), problem_marked_at(state->app, node->element, NULL));
    int caption = wg_width(caption_of(state, node));
    place->width = MW_MAX(name, caption) + PADDING;
    for (size_t i = 0; has_groups(node) && i < node->outputs.count; i++) {
        const mw_output *output = node->outputs.items[i];
        int width = signed_width(output->name ? output->name : "", group_problem(state, output));
        int count = wg_width(counts_text(state->app, output));
        place->name_width = MW_MAX(place->name_width, width);
        place->count_width = MW_MAX(place->count_width, count);
    }
    int x = place->x + place->width;
    if (has_groups(node))
        x += FORK + place->name_width + PADDING + (place->count_width ? place->count_width + 1 : 0);
    for (outlet *way_out = place->outlets; way_out < place->outlets + place->outlet_count; way_out++) {
        way_out->x = x;
        MW_EACH (own, &way_out->links) {
            placement *reader = &state->places[own->to->index];
            int room = ARROW + (way_out->links.count > 1) + (reader->link_count > 1 ? JOIN : 0) + label_room(own);
            if (own->to->index > node->index)
                reader->x = MW_MAX(reader->x, x + room);
        }
    }
}

static void add_item(planner *state, layout_item item)
{
    item.width = item.width ? item.width : wg_width(item.text);
    MW_PUSH(&state->app->scratch, &state->result.items, item);
    state->result.width = MW_MAX(state->result.width, item.x + item.width - (item.role == ITEM_NODE));
    state->result.height = MW_MAX(state->result.height, item.y + 1);
}

static void add_note(planner *state, int x, int y, wg_style style, const char *text)
{
    if (*text)
        add_item(state, (layout_item){.role = ITEM_NOTE, .x = x, .y = y, .text = text, .style = style});
}

static void add_line(planner *state, int x1, int y1, int x2, int y2, const mw_node *into)
{
    MW_PUSH(&state->app->scratch, &state->result.lines, {x1, MW_MIN(y1, y2), x2, MW_MAX(y1, y2), into});
}

static int place_node(planner *state, const mw_node *node, int y);

/* Each place_ function returns the line after those that it took. */
static int place_links(planner *state, const outlet *way_out, int y)
{
    int next = y, fork = way_out->x + 1;
    for (int pass = 0; pass < 2; pass++) /* main links first, to keep the flow on one line */
        MW_EACH (own, &way_out->links) {
            if (own->is_main != (pass == 0))
                continue;
            int start = next == y ? way_out->x : fork, line = next;
            if (line > y)
                add_line(state, fork, y, fork, line, NULL);
            if (own->is_main) {
                int head = state->places[own->to->index].x - 1;
                add_line(state, start, line, head, line, NULL);
                add_note(state, head, line, WG_FAINT, "▶");
                next = place_node(state, own->to, line);
            } else {
                MW_PUSH(&state->app->scratch, &state->further, {*own, start, next++});
            }
        }
    return MW_MAX(next, y + 1);
}

static int place_groups(planner *state, const mw_node *node, int y)
{
    const placement *place = &state->places[node->index];
    int start = place->x + place->width, next = y;
    for (size_t i = 0; i < node->outputs.count; i++) {
        const mw_output *output = node->outputs.items[i];
        if (i)
            add_line(state, start + 1, y, start + 1, next, NULL);
        add_line(state, start + (i > 0), next, start + FORK - 1, next, NULL);
        add_item(state, (layout_item){.role = ITEM_GROUP,
                                      .x = start + FORK,
                                      .y = next,
                                      .width = place->name_width + PADDING,
                                      .text = output->name ? output->name : "",
                                      .node = node,
                                      .output = i,
                                      .problem = group_problem(state, output)});
        const char *rows = counts_text(state->app, output);
        add_note(state, place->outlets[i].x - 1 - wg_width(rows), next, WG_PLAIN, rows);
        if (!place->outlets[i].links.count)
            add_note(state, place->outlets[i].x, next, WG_FAINT, "(no target)");
        next = place_links(state, &place->outlets[i], next);
    }
    return next;
}

static int place_node(planner *state, const mw_node *node, int y)
{
    placement *place = &state->places[node->index];
    place->y = y;
    place->placed = true;
    add_item(state, (layout_item){.role = ITEM_NODE,
                                  .x = place->x,
                                  .y = y,
                                  .width = place->width,
                                  .text = label_of(node),
                                  .node = node,
                                  .problem = problem_marked_at(state->app, node->element, NULL)});
    const char *caption = caption_of(state, node);
    add_note(state, place->x + place->width - 1 - wg_width(caption), y + 1,
             rejected_at(state, node) ? WG_WARNING : WG_FAINT, caption);
    int next = has_groups(node) ? place_groups(state, node, y) : place_links(state, &place->outlets[0], y);
    return MW_MAX(next, y + 1 + (*caption != '\0'));
}

/* Whether the node, or one that hangs from it, gives a further input to a node that has its place. */
static bool feeds_placed(const planner *state, const mw_node *node)
{
    const placement *place = &state->places[node->index];
    for (size_t i = 0; i < place->outlet_count; i++)
        MW_EACH (own, &place->outlets[i].links)
            if (own->is_main ? feeds_placed(state, own->to) : state->places[own->to->index].placed)
                return true;
    return false;
}

static size_t tree_size(const planner *state, const mw_node *node)
{
    const placement *place = &state->places[node->index];
    size_t size = 1;
    for (size_t i = 0; i < place->outlet_count; i++)
        MW_EACH (own, &place->outlets[i].links)
            size += own->is_main ? tree_size(state, own->to) : 0;
    return size;
}

/* One that feeds what is drawn, so that it stands near; otherwise the one with the most nodes downstream. */
static const mw_node *next_root(const planner *state)
{
    const mw_node *largest = NULL;
    size_t most = 0;
    MW_EACH (node, &state->plan->nodes) {
        const placement *place = &state->places[(*node)->index];
        if ((*node)->owner || place->has_parent || place->placed)
            continue;
        if (feeds_placed(state, *node))
            return *node;
        size_t size = tree_size(state, *node);
        if (size > most) {
            most = size;
            largest = *node;
        }
    }
    return largest;
}

static bool is_clear(const planner *state, int x, int top, int bottom, const mw_node *into)
{
    MW_EACH (item, &state->result.items)
        if (item->y >= top && item->y <= bottom && x >= item->x && x < item->x + item->width)
            return false;
    MW_EACH (line, &state->result.lines)
        if (line->into != into && line->y1 <= bottom && line->y2 >= top && x >= line->x1 && x <= line->x2)
            return false;
    return true;
}

static void place_further_link(planner *state, const further_link *own)
{
    const mw_node *to = own->link.to;
    const placement *reader = &state->places[to->index];
    const char *group = own->link.group;
    int x = reader->x - 1 - JOIN;
    bool below = own->y > reader->y;
    if (reader->has_parent && x > own->x + label_room(&own->link) &&
        is_clear(state, x, below ? reader->y + 1 : own->y, below ? own->y : reader->y - 1, to)) {
        add_line(state, own->x, own->y, x, own->y, to);
        add_line(state, x, own->y, x, reader->y, to);
        if (group)
            add_note(state, x - label_room(&own->link), own->y, WG_FAINT, scratch_text(state->app, " %s ", group));
        return;
    }
    add_line(state, own->x, own->y, own->x + ARROW - 1, own->y, NULL);
    add_note(state, own->x + ARROW - 1, own->y, WG_FAINT, "▶");
    const char *text =
        scratch_text(state->app, " (%s%s%s %s)", group ? group : "", group ? " of " : "", to->name, below ? "↑" : "↓");
    add_item(
        state,
        (layout_item){
            .role = ITEM_REFERENCE, .x = own->x + ARROW, .y = own->y, .text = text, .style = WG_FAINT, .node = to});
}

layout layout_diagram(designer *app)
{
    const mw_plan *plan = designer_plan(app);
    planner state = {.app = app, .plan = plan, .places = MW_NEW_ARRAY(&app->scratch, placement, plan->nodes.count)};
    MW_EACH (node, &plan->nodes) {
        placement *place = &state.places[(*node)->index];
        place->outlet_count = has_groups(*node) ? (*node)->outputs.count : 1;
        place->outlets = MW_NEW_ARRAY(&app->scratch, outlet, (*node)->outputs.count + 1);
    }
    MW_EACH (node, &plan->nodes)
        if (!(*node)->owner)
            gather_links(&state, *node);
    MW_EACH (node, &plan->nodes)
        if (!(*node)->owner)
            measure(&state, *node);
    int y = 0;
    for (const mw_node *root; (root = next_root(&state));)
        y = place_node(&state, root, y);
    MW_EACH (own, &state.further)
        place_further_link(&state, own);
    return state.result;
}
