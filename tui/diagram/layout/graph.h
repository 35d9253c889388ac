/* What a diagram shows of a plan: its nodes, their links, and which of them make the main flow. */
#pragma once

#include "engine/model/plan/kind.h"

typedef struct graph_node graph_node;

typedef enum link_role {
    LINK_MAIN, /* the one that its reader hangs from, as in a tree */
    LINK_JOIN, /* a further input */
    LINK_SIDE, /* told under its reader: it comes from a footnote, is a call, or skips along the main line */
} link_role;

typedef struct graph_link {
    graph_node *from, *to;
    size_t outlet;
    const char *group; /* of the input, or NULL */
    link_role role;
    bool is_call, is_consulted, is_table;
} graph_link;

typedef MW_VEC(graph_link *) graph_links;
typedef MW_VEC(graph_node *) graph_nodes;

struct graph_node {
    const mw_node *node;
    size_t index; /* in the graph's nodes */
    graph_links inputs;
    graph_links *outlets; /* for each group, or else one: the main links first, and of those the longest way on */
    size_t outlet_count;
    bool has_groups;
    const graph_link *main; /* or NULL */
    const graph_link *host; /* for a footnote, which only serves others: to the node that it stands under; or NULL */
    const graph_node *root; /* of its tree of main links */
    size_t depth;           /* the main links before it */
    size_t length;          /* the most that follow it */
    size_t size, place;     /* of its own tree; its place in a walk of all the trees */
    bool reaches_target;
};

typedef struct graph {
    graph_nodes nodes; /* in the plan's order, without those inside mapplets */
    graph_nodes roots; /* the main flow's first */
} graph;

/* Takes any plan, even one with cycles or loose ends, and points into it. */
graph graph_of_plan(mw_arena *arena, const mw_plan *plan);

/* Only a cycle has links that are not. */
static inline bool link_is_forward(const graph_link *link)
{
    return link->from->index < link->to->index;
}

static inline const char *group_name(const graph_node *node, size_t outlet)
{
    return node->node->outputs.items[outlet]->name ?: "";
}
