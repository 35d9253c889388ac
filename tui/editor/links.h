/* Connecting nodes and linking ports. */
#pragma once

#include "tui/workspace/designer.h"

/* Offers every link that the selected node can gain or lose. */
void links_connect(designer *app);

/* For a port of the selected node. `entry` is the input that it comes by, or NULL. */
void links_connect_port(designer *app, const mw_port *linked, const mw_input *entry);
/* To that input or, when it is NULL, to the node's first. */
void links_add_port(designer *app, const mw_input *beside);
void links_by_name(designer *app);
