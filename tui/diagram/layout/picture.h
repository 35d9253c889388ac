/* Where a diagram's words and lines go. It holds no counts, marks or selection, which are drawn over it. */
#pragma once

#include "tui/diagram/layout/graph.h"

enum {
    NAME_INDENT = 3, /* in a node of the flow: its bracket, its mark and a space */
    SIGN_WIDTH = 2,  /* of a problem */
};

typedef enum item_role {
    ITEM_NODE,
    ITEM_GROUP,
    ITEM_REFERENCE,   /* names the far end of a link that has no line */
    ITEM_CAPTION,     /* room for a node's counts */
    ITEM_GROUP_COUNT, /* and for a group's */
    ITEM_NOTE,        /* an input's name or an arrow head */
} item_role;

typedef struct picture_item {
    item_role role;
    int x, y, width;
    int mark_x;                /* in the overview: the lane that its mark stands in */
    const char *text, *second; /* `second` is a further line, or NULL */
    const graph_node *node;
    size_t outlet;
    const graph_link *link; /* that a reference or a note belongs to, or NULL */
} picture_item;

/* Level or upright, with both ends included. Links that share a stretch each have a line along it. */
typedef struct picture_line {
    int x1, y1, x2, y2;
    const graph_link *link; /* NULL on the way from a node to one of its groups */
    const graph_node *node; /* that node */
    size_t outlet;          /* and group */
} picture_line;

typedef struct picture {
    MW_VEC(picture_item) items;
    MW_VEC(picture_line) lines;
    int width, height;
} picture;

/* An item without a width gets that of its text. */
void picture_add_item(mw_arena *arena, picture *drawn, picture_item item);
/* `owner` says whose line it is. The ends may come in either order. */
void picture_add_line(mw_arena *arena, picture *drawn, picture_line owner, int x1, int y1, int x2, int y2);
/* The node's group if `group` is one of its own, else the node. NULL when `node` is. */
const picture_item *picture_find(const picture *drawn, const mw_node *node, const mw_output *group);

/* The cursor visits it. */
static inline bool item_is_stop(const picture_item *item)
{
    return item->role == ITEM_NODE || item->role == ITEM_GROUP;
}

static inline int item_height(const picture_item *item)
{
    return item->second ? 2 : 1;
}
