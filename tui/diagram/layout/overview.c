#include "tui/diagram/layout/overview.h"

#include "tui/diagram/layout/labels.h"
#include "widgets/text.h"

enum { GUTTER = 2, LANE_WIDTH = 2, PADDING = 2, NO_LANE = -1 };

/* A node or a group. It holds a lane until its last reader has a line. */
typedef struct entry {
    bool is_started, is_placed;
    int lane, y;
    size_t unread;
    struct entry *groups;
} entry;

typedef struct feed {
    entry *from;
    picture_line owner;
} feed;

typedef struct planner {
    mw_arena *arena;
    entry *entries;
    entry *lanes[OVERVIEW_LANES];
    int last_lane;      /* of the line above */
    MW_VEC(feed) feeds; /* of the entry that is being placed */
    picture result;
} planner;

static int lane_x(int lane)
{
    return GUTTER + LANE_WIDTH * lane;
}

static bool has_lane(const entry *from)
{
    return from->is_placed && from->lane != NO_LANE;
}

/* One that ends here; else a free one, though not straight under a stranger; else one of the last, from its holder. */
static int choose_lane(const planner *state)
{
    int lane = OVERVIEW_LANES;
    MW_EACH (input, &state->feeds)
        if (has_lane(input->from) && !input->from->unread)
            lane = MW_MIN(lane, input->from->lane);
    if (lane < OVERVIEW_LANES)
        return lane;
    for (lane = 0; lane < OVERVIEW_LANES; lane++)
        if (!state->lanes[lane] && lane != state->last_lane)
            return lane;
    return state->last_lane == OVERVIEW_LANES - 1 ? OVERVIEW_LANES - 2 : OVERVIEW_LANES - 1;
}

static void place_entry(planner *state, entry *own, picture_item item)
{
    MW_EACH (input, &state->feeds)
        input->from->unread--;
    int lane = choose_lane(state), y = state->result.height, outermost = lane;
    for (int other = lane; other < OVERVIEW_LANES; other++)
        outermost = state->lanes[other] ? other : outermost;
    item.mark_x = lane_x(lane);
    item.x = lane_x(outermost) + 1;
    item.y = y;
    item.width = wg_width(item.text) + PADDING;
    picture_add_item(state->arena, &state->result, item);

    int end = item.x + item.width;
    MW_EACH (input, &state->feeds) {
        if (has_lane(input->from)) {
            int x = lane_x(input->from->lane);
            picture_add_line(state->arena, &state->result, input->owner, x, input->from->y, x, y);
            picture_add_line(state->arena, &state->result, input->owner, x, y, item.mark_x, y);
            continue;
        }
        const graph_link *link = input->owner.link;
        const graph_node *from = link ? link->from : item.node;
        bool names_group = link && from->has_groups;
        const char *text = mw_printf(state->arena, "← %s%s%s ", name_of_node(from->node), names_group ? "." : "",
                                     names_group ? group_name(from, link->outlet) : "");
        MW_PUSH(state->arena, &state->result.items,
                {.role = ITEM_REFERENCE,
                 .x = end,
                 .y = y,
                 .width = wg_width(text),
                 .text = text,
                 .node = from,
                 .link = link});
        end += wg_width(text);
    }
    for (int other = 0; other < OVERVIEW_LANES; other++)
        if (state->lanes[other] && (other == lane || !state->lanes[other]->unread)) {
            state->lanes[other]->lane = NO_LANE;
            state->lanes[other] = NULL;
        }
    own->is_placed = true;
    own->y = y;
    own->lane = state->last_lane = lane;
    state->lanes[lane] = own->unread ? own : NULL;
    state->feeds.count = 0;
}

static entry *source_of(const planner *state, const graph_link *link)
{
    entry *node = &state->entries[link->from->index];
    return node->groups ? &node->groups[link->outlet] : node;
}

static void place_group(planner *state, const graph_node *node, size_t outlet)
{
    entry *owner = &state->entries[node->index];
    if (!owner->groups || owner->groups[outlet].is_placed)
        return;
    MW_PUSH(state->arena, &state->feeds, {owner, {.node = node, .outlet = outlet}});
    place_entry(state, &owner->groups[outlet],
                (picture_item){.role = ITEM_GROUP, .text = group_name(node, outlet), .node = node, .outlet = outlet});
}

/* After whatever it reads. Its footnotes come last of those, and so stand just above it. */
static void place_node(planner *state, const graph_node *node)
{
    entry *own = &state->entries[node->index];
    if (own->is_started)
        return;
    own->is_started = true;
    for (link_role role = LINK_MAIN; role <= LINK_SIDE; role++)
        MW_EACH (link, &node->inputs)
            if ((*link)->role == role && link_is_forward(*link)) {
                place_node(state, (*link)->from);
                place_group(state, (*link)->from, (*link)->outlet);
            }
    MW_EACH (link, &node->inputs)
        MW_PUSH(state->arena, &state->feeds, {source_of(state, *link), {.link = *link}});
    place_entry(state, own, (picture_item){.role = ITEM_NODE, .text = name_of_node(node->node), .node = node});
}

static void place_tree(planner *state, const graph_node *node)
{
    place_node(state, node);
    for (size_t i = 0; i < node->outlet_count; i++) {
        const graph_links *outlet = &node->outlets[i];
        place_group(state, node, i);
        /* The last reader takes over the lane, so the longest way waits for the others. */
        bool waits = outlet->count > 1 && outlet->items[0]->to->length;
        for (size_t turn = 0; turn < outlet->count; turn++) {
            const graph_link *link = outlet->items[(turn + waits) % outlet->count];
            if (link->role == LINK_MAIN)
                place_tree(state, link->to);
        }
    }
}

picture overview_lay_out(mw_arena *arena, const graph *nodes)
{
    planner state = {.arena = arena, .entries = MW_NEW_ARRAY(arena, entry, nodes->nodes.count), .last_lane = NO_LANE};
    MW_EACH (each, &nodes->nodes) {
        const graph_node *node = *each;
        entry *own = &state.entries[node->index];
        own->unread = node->has_groups ? node->outlet_count : node->outlets->count;
        own->groups = node->has_groups ? MW_NEW_ARRAY(arena, entry, node->outlet_count) : NULL;
        for (size_t i = 0; own->groups && i < node->outlet_count; i++)
            own->groups[i].unread = node->outlets[i].count;
    }
    MW_EACH (root, &nodes->roots)
        place_tree(&state, *root);
    return state.result;
}
