/* Columns are settled first. Then each straight run of nodes takes the highest line that is free all along it. Runs are
 * placed from right to left, so the way down from a fork is still clear when its turn comes. */
#include "tui/diagram/layout/flow.h"

#include "tui/diagram/layout/labels.h"
#include "widgets/text.h"

enum {
    FORK = 3,    /* ─┬─ */
    PADDING = 2, /* a node's brackets */
    INDENT = 2,  /* of a footnote */
    GROUP_WIDTH_MAX = 36,
    REFERENCE_WIDTH = 24,
};

static const char no_target[] = "(no target)";

typedef struct placement {
    node_label label;
    int x, y, width;
    int block_width, block_height; /* with its caption and footnotes */
    int group_width, way_out;      /* from `x`: where its links start */
    int join_floor;                /* the line under the lowest link that joins it */
    bool has_joins, is_placed;
} placement;

typedef struct planner {
    mw_arena *arena;
    const node_room *rooms;
    bool is_narrow;
    int arrow, join; /* the widths of ──▶, and from the upright of further inputs to the arrow head */
    placement *places;
    MW_VEC(int) floor;                  /* by column: the first free line */
    MW_VEC(const graph_node *) feeders; /* the roots of trees that join what is placed */
    picture result;
} planner;

static placement *place_of(const planner *state, const graph_node *node)
{
    return &state->places[node->index];
}

static int way_out(const planner *state, const graph_node *node)
{
    return place_of(state, node)->x + place_of(state, node)->way_out;
}

/* Columns */

static const char *side_reference(planner *state, const graph_link *link)
{
    return mw_printf(state->arena, " + %s ",
                     label_under(state->arena, link->from->node, link->to->node, state->is_narrow));
}

/* Footnotes come before their readers in the plan, so theirs are known. */
static void measure(planner *state, const graph_node *node)
{
    placement *place = place_of(state, node);
    node_room room = state->rooms[node->index];
    if (node->host)
        place->label =
            (node_label){label_under(state->arena, node->node, node->host->to->node, state->is_narrow), NULL};
    int first = wg_width(place->label.first) + (room.has_sign ? SIGN_WIDTH : 0),
        second = wg_width(place->label.second ?: "");
    place->width = NAME_INDENT + MW_MAX(MW_MAX(first, second), node->host ? 0 : room.caption) + 1;
    place->block_width = place->width + (node->host && room.caption ? room.caption + 1 : 0);
    place->block_height = 1 + (place->label.second != NULL) + (!node->host && room.caption);
    MW_EACH (each, &node->inputs) {
        const graph_link *link = *each;
        place->has_joins |= link->role == LINK_JOIN;
        if (link->role != LINK_SIDE)
            continue;
        const placement *note = link->from->host == link ? place_of(state, link->from) : NULL;
        int width = note ? note->block_width : wg_width(side_reference(state, link));
        place->block_width = MW_MAX(place->block_width, INDENT + width);
        place->block_height += note ? note->block_height : 1;
    }
    place->way_out = place->block_width;
    if (!node->has_groups)
        return;
    for (size_t i = 0; i < node->outlet_count; i++) {
        int width = wg_width(group_name(node, i));
        place->group_width = MW_MAX(place->group_width, MW_MIN(width, GROUP_WIDTH_MAX));
    }
    place->group_width += PADDING + (room.has_group_sign ? SIGN_WIDTH : 0);
    place->way_out += FORK + place->group_width + (room.group_count ? room.group_count + 1 : 0);
}

/* The outlet's link at this place, if it is one with a line. */
static const graph_link *drawn_link(const graph_links *outlet, size_t index)
{
    return index < outlet->count && outlet->items[index]->role != LINK_SIDE ? outlet->items[index] : NULL;
}

static int input_name_room(const graph_link *link)
{
    return link->group && link->role == LINK_JOIN ? wg_width(link->group) + PADDING + 1 : 0;
}

/* From the start of the link's source to the start of its reader. */
static int least_distance(const planner *state, const graph_link *link)
{
    bool forks = drawn_link(&link->from->outlets[link->outlet], 1);
    return place_of(state, link->from)->way_out + state->arrow + forks + input_name_room(link) +
           (place_of(state, link->to)->has_joins ? state->join : 0);
}

/* Each node goes as far left as its inputs allow. Then a chain that only joins another moves up to where it joins. */
static void settle_columns(planner *state, const graph_nodes *nodes)
{
    MW_EACH (node, nodes)
        MW_EACH (link, &(*node)->inputs)
            if ((*link)->role != LINK_SIDE && link_is_forward(*link)) {
                int x = place_of(state, (*link)->from)->x + least_distance(state, *link);
                place_of(state, *node)->x = MW_MAX(place_of(state, *node)->x, x);
            }
    bool *only_joins = MW_NEW_ARRAY(state->arena, bool, nodes->count);
    for (size_t i = nodes->count; i-- > 0;) {
        const graph_node *node = nodes->items[i];
        const graph_link *link = drawn_link(node->outlets, 0);
        only_joins[i] = link && !node->has_groups && !drawn_link(node->outlets, 1) && link_is_forward(link) &&
                        (link->role == LINK_JOIN ? link->to->root != node->root : only_joins[link->to->index]);
        if (only_joins[i])
            place_of(state, node)->x = place_of(state, link->to)->x - least_distance(state, link);
    }
}

/* Lines */

static int *floor_at(planner *state, int x)
{
    while (state->floor.count <= (size_t)x)
        MW_PUSH(state->arena, &state->floor, 0);
    return &state->floor.items[x];
}

static int free_line(planner *state, int left, int right)
{
    int line = 0;
    floor_at(state, right);
    for (int x = left; x <= right; x++)
        line = MW_MAX(line, state->floor.items[x]);
    return line;
}

static void fill_above(planner *state, int left, int right, int line)
{
    floor_at(state, right);
    for (int x = left; x <= right; x++)
        state->floor.items[x] = MW_MAX(state->floor.items[x], line);
}

static void add_item(planner *state, picture_item item)
{
    picture_add_item(state->arena, &state->result, item);
    const picture_item *added = &state->result.items.items[state->result.items.count - 1];
    fill_above(state, added->x, added->x + added->width - 1, added->y + item_height(added));
}

static void add_line(planner *state, picture_line owner, int x1, int y1, int x2, int y2)
{
    picture_add_line(state->arena, &state->result, owner, x1, y1, x2, y2);
    fill_above(state, x1, x2, MW_MAX(y1, y2) + 1);
}

/* The column of the upright by which the link can join its reader, or -1 when the way is not clear. */
static int join_column(planner *state, const graph_link *link)
{
    const placement *reader = place_of(state, link->to);
    int x = reader->x - 1 - state->join;
    bool is_clear =
        link_is_forward(link) && link->to->main && reader->is_placed && *floor_at(state, x) == reader->join_floor;
    return is_clear ? x : -1;
}

static const char *join_reference(planner *state, const graph_link *link)
{
    const char *name = label_shorten(state->arena, name_of_node(link->to->node), REFERENCE_WIDTH);
    return mw_printf(state->arena, " (%s%s%s)", link->group ?: "", link->group ? " of " : "", name);
}

static int reach_of_join(planner *state, const graph_link *link)
{
    int column = join_column(state, link);
    return column >= 0 ? column : way_out(state, link->from) + FORK + wg_width(join_reference(state, link));
}

/* The last column of the run that leaves by this outlet. */
static int reach_of_outlet(planner *state, const graph_node *node, size_t outlet)
{
    const graph_link *link = drawn_link(&node->outlets[outlet], 0);
    for (; link && link->role == LINK_MAIN; link = drawn_link(node->outlets, 0))
        node = link->to;
    return link ? reach_of_join(state, link) : way_out(state, node) + (node->has_groups ? wg_width(no_target) : 0);
}

static void place_node(planner *state, const graph_node *node, int y);

static void add_arrow(planner *state, const graph_link *link, int start, int head, int y)
{
    add_line(state, (picture_line){.link = link}, start, y, head, y);
    add_item(state, (picture_item){.role = ITEM_NOTE, .x = head, .y = y, .text = "▶", .link = link});
}

static void place_join(planner *state, const graph_link *link, int start, int y)
{
    placement *reader = place_of(state, link->to);
    picture_line owner = {.link = link};
    int x = join_column(state, link), head = way_out(state, link->from) + FORK - 1;
    if (x < 0) {
        add_arrow(state, link, start, head, y);
        add_item(state, (picture_item){.role = ITEM_REFERENCE,
                                       .x = head + 1,
                                       .y = y,
                                       .text = join_reference(state, link),
                                       .node = link->to,
                                       .link = link});
        return;
    }
    add_line(state, owner, start, y, x, y);
    add_line(state, owner, x, y, x, reader->y);
    add_line(state, owner, x, reader->y, reader->x - 1, reader->y);
    reader->join_floor = y + 1;
    if (link->group)
        add_item(state, (picture_item){.role = ITEM_NOTE,
                                       .x = x - input_name_room(link),
                                       .y = y,
                                       .text = mw_printf(state->arena, " %s ", link->group),
                                       .link = link});
}

static void place_links(planner *state, const graph_node *node, size_t outlet, int start, int y)
{
    const graph_link *link = NULL;
    int fork = way_out(state, node) + 1;
    for (size_t i = 0; (link = drawn_link(&node->outlets[outlet], i)); i++) {
        int line = y;
        if (i) {
            line =
                free_line(state, fork,
                          link->role == LINK_MAIN ? reach_of_outlet(state, link->to, 0) : reach_of_join(state, link));
            add_line(state, (picture_line){.link = link}, start, y, fork, y);
            add_line(state, (picture_line){.link = link}, fork, y, fork, line);
        }
        if (link->role == LINK_JOIN) {
            place_join(state, link, i ? fork : start, line);
        } else {
            add_arrow(state, link, i ? fork : start, place_of(state, link->to)->x - 1, line);
            place_node(state, link->to, line);
        }
    }
}

static void place_groups(planner *state, const graph_node *node, int y)
{
    const placement *place = place_of(state, node);
    int fork = place->x + place->block_width + 1, x = fork + FORK - 1, end = way_out(state, node);
    int count_width = state->rooms[node->index].group_count;
    for (size_t i = 0; i < node->outlet_count; i++) {
        int line = i ? free_line(state, fork, reach_of_outlet(state, node, i)) : y;
        picture_line owner = {.node = node, .outlet = i};
        add_line(state, owner, place->x + place->width, y, fork, y);
        add_line(state, owner, fork, y, fork, line);
        add_line(state, owner, fork, line, x - 1, line);
        add_item(state, (picture_item){.role = ITEM_GROUP,
                                       .x = x,
                                       .y = line,
                                       .width = place->group_width,
                                       .text = group_name(node, i),
                                       .node = node,
                                       .outlet = i});
        if (count_width)
            add_item(state, (picture_item){.role = ITEM_GROUP_COUNT,
                                           .x = x + place->group_width,
                                           .y = line,
                                           .width = count_width,
                                           .node = node,
                                           .outlet = i});
        fill_above(state, x, end - 1, line + 1);
        if (!drawn_link(&node->outlets[i], 0))
            add_item(state, (picture_item){.role = ITEM_NOTE, .x = end, .y = line, .text = no_target});
        place_links(state, node, i, end, line);
    }
}

/* The node with what stands under it. A footnote has its counts beside it instead. */
static void place_block(planner *state, const graph_node *node, int x, int y)
{
    placement *place = place_of(state, node);
    place->y = y;
    place->join_floor = y + 1;
    place->is_placed = true;
    add_item(state, (picture_item){.role = ITEM_NODE,
                                   .x = x,
                                   .y = y,
                                   .width = place->width,
                                   .text = place->label.first,
                                   .second = place->label.second,
                                   .node = node});
    int next = y + 1 + (place->label.second != NULL), caption = state->rooms[node->index].caption;
    if (caption)
        add_item(state, (picture_item){.role = ITEM_CAPTION,
                                       .x = x + place->width - (node->host ? 0 : caption + 1),
                                       .y = node->host ? y : next++,
                                       .width = caption,
                                       .node = node});
    MW_EACH (each, &node->inputs) {
        const graph_link *link = *each;
        if (link->role == LINK_JOIN)
            MW_PUSH(state->arena, &state->feeders, link->from->root);
        if (link->role != LINK_SIDE)
            continue;
        add_line(state, (picture_line){.link = link}, x + 1, y, x + 1, next);
        add_line(state, (picture_line){.link = link}, x + 1, next, x + INDENT, next);
        if (link->from->host == link) {
            place_block(state, link->from, x + INDENT, next);
            next += place_of(state, link->from)->block_height;
        } else {
            add_item(state, (picture_item){.role = ITEM_REFERENCE,
                                           .x = x + INDENT,
                                           .y = next++,
                                           .text = side_reference(state, link),
                                           .node = link->from,
                                           .link = link});
        }
    }
}

static void place_node(planner *state, const graph_node *node, int y)
{
    const placement *place = place_of(state, node);
    place_block(state, node, place->x, y);
    fill_above(state, place->x, place->x + place->block_width - 1, y + place->block_height);
    if (node->has_groups)
        place_groups(state, node, y);
    else
        place_links(state, node, 0, place->x + place->width, y);
}

/* The trees that join it follow at once, so that they stand near. */
static void place_tree(planner *state, const graph_node *root)
{
    if (place_of(state, root)->is_placed)
        return;
    size_t first = state->feeders.count;
    place_node(state, root, free_line(state, place_of(state, root)->x, reach_of_outlet(state, root, 0)));
    for (size_t i = first, end = state->feeders.count; i < end; i++)
        place_tree(state, state->feeders.items[i]);
}

picture flow_lay_out(mw_arena *arena, const graph *nodes, const node_room *rooms, bool is_narrow)
{
    planner state = {.arena = arena,
                     .rooms = rooms,
                     .is_narrow = is_narrow,
                     .arrow = is_narrow ? 2 : 3,
                     .join = is_narrow ? 1 : 2,
                     .places = MW_NEW_ARRAY(arena, placement, nodes->nodes.count)};
    const node_label *labels = labels_of_graph(arena, nodes, is_narrow);
    MW_EACH (node, &nodes->nodes) {
        place_of(&state, *node)->label = labels[(*node)->index];
        measure(&state, *node);
    }
    settle_columns(&state, &nodes->nodes);
    MW_EACH (root, &nodes->roots)
        place_tree(&state, *root);
    return state.result;
}
