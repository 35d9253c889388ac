/* Lays a mapping out from left to right. Each node hangs from its main input, as in a tree, with its footnotes under
 * it. A further input joins by a line where there is a clear way, and otherwise ends in the name of its node, so that
 * lines never cross. */
#pragma once

#include "tui/diagram/layout/picture.h"

/* What a node must have room for, beyond its name. */
typedef struct node_room {
    uint8_t caption, group_count; /* columns, or 0 */
    bool has_sign, has_group_sign;
} node_room;

/* `rooms` has one for each of the graph's nodes. A narrow flow has shorter names and arrows. The first item is the
 * node that the main flow starts with. */
picture flow_lay_out(mw_arena *arena, const graph *nodes, const node_room *rooms, bool is_narrow);
