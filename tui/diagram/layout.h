/* Where the diagram's words and lines go. Each node hangs from its main input, as in a tree. A further input joins by
 * a line where there is a clear way, and otherwise ends in the name of its node, so that lines never cross. */
#pragma once

#include "tui/workspace/designer.h"

typedef enum item_role {
    ITEM_NODE,
    ITEM_GROUP,
    ITEM_REFERENCE, /* names a node that stands elsewhere */
    ITEM_NOTE,      /* a count, a label or an arrow head, which the cursor never visits */
} item_role;

typedef struct layout_item {
    item_role role;
    int x, y, width;
    const char *text;
    wg_style style;
    const mw_node *node;
    size_t output;
    const mw_diag *problem; /* or NULL */
} layout_item;

/* Level or upright, with both ends included. */
typedef struct layout_line {
    int x1, y1, x2, y2;
    const mw_node *into; /* for the upright that gathers a node's further inputs */
} layout_line;

typedef struct layout {
    MW_VEC(layout_item) items;
    MW_VEC(layout_line) lines;
    int width, height;
} layout;

/* It lasts for the action or the frame. */
layout layout_diagram(designer *app);
