/* The pictures of the plan on screen. Each is laid out once, and the flow again only if a count or the sign of a
 * problem outgrows its room. They last until the next call. */
#pragma once

#include "tui/diagram/layout/moves.h"
#include "tui/workspace/designer.h"

/* Narrow if it would otherwise be wider than the screen. */
const picture *flow_picture(designer *app);
/* Where an arrow goes in that picture, or NULL. */
const picture_item *flow_neighbour(designer *app, const picture *flow, const picture_item *from, heading way);
const picture *overview_picture(designer *app);
void pictures_free(designer *app);

/* The inside of a pane that has the whole screen, over a message of one line. */
wg_rect whole_pane(void);
/* While the diagram has the focus. */
bool shows_overview(designer *app);
/* The selected node or group, or NULL. */
const picture_item *cursor_item(const designer *app, const picture *drawn);
