/* Where the arrow keys go in a picture. */
#pragma once

#include "tui/diagram/layout/picture.h"

typedef enum heading { GO_LEFT, GO_RIGHT, GO_UP, GO_DOWN, HEADINGS } heading;

typedef struct item_moves {
    const picture_item *to[HEADINGS]; /* NULL where no node or group lies that way */
} item_moves;

/* One for each item of a flow: the stops that the eye finds around it. From the first item they lead to every stop. */
const item_moves *flow_moves(mw_arena *arena, const graph *nodes, const picture *drawn);
/* The stop that is nearest to that many lines down, or up when it is negative. NULL when none lies that way. */
const picture_item *stop_lines_away(const picture *drawn, const picture_item *from, int lines);
