/* Connecting nodes and linking ports. */
#pragma once

#include "tui/workspace/designer.h"

bool node_takes_input(const mw_node *node);

/* Offers every link that the selected node can gain or lose. */
void links_connect(designer *app);

/* On the Ports tab. */
void links_connect_port(designer *app);
void links_add_port(designer *app);
void links_by_name(designer *app);
void lineage_show(designer *app);
