/* Connecting nodes, and linking their ports. */
#pragma once

#include "engine/model/edit/ports/port_links.h"
#include "tui/workspace/designer.h"

typedef MW_VEC(const mw_output *) output_list;

/* links.c */

/* Offers every link that the selected node can gain or lose. */
void links_connect(designer *app);
/* By node index: whether rows get there from `start`, or with `upstream`, from there to `start`. */
bool *links_reach(designer *app, const mw_node *start, bool upstream);
/* Those that could feed the node without making a cycle. */
output_list links_possible_sources(designer *app, const mw_node *to);

/* port_links.c: all for the selected node. */

/* The outputs whose ports could join those of this input: its present links, and then the nearest first. */
output_list links_sources(designer *app, const mw_input *input);

typedef enum link_choice { LINK_UNCHANGED, LINK_CHOSEN, LINK_SETTINGS } link_choice;
/* Asks what is to feed `link->name`, and fills in the rest. `present` is the input port of that name, or NULL. */
link_choice links_choose_feed(designer *app, const mw_input *input, const mw_port *present, bool offers_settings,
                              mw_port_link *link);
void links_connect_input_port(designer *app, const mw_input *input, const mw_port *port);
/* Offers the ports and columns that it could feed. */
void links_connect_output_port(designer *app, const mw_port *port);
/* To that input or, when it is NULL, to the node's first. */
void links_add_port(designer *app, const mw_input *beside);
