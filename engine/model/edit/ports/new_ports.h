/* A whole link brings every port that its output gains. This follows such ports downstream, and holds each back where
 * it would change something: a target's columns, a node's rows, or what a name means. */
#pragma once

#include "engine/model/edit/parts.h"
#include "engine/model/edit/ports/passing.h"
#include "engine/model/edit/ports/port_flow.h"

typedef struct mw_new_ports {
    mw_document *document;
    const mw_plan *plan; /* from before the edit */
    mw_arena *arena;
    struct mw_gained_ports **gained; /* by node, then by output */
    mw_name_index *claimed;          /* by input: the names that the edit has given out */
    mw_name_index admitted;          /* links and their upstream ports */
} mw_new_ports;

mw_new_ports mw_new_ports_start(mw_arena *arena, mw_document *document, const mw_plan *plan);
/* Notes that the output now has this port too. */
void mw_gain_port(mw_new_ports *self, const mw_output *output, const char *name, mw_type type);
/* The same for each output that passes on the node's input ports. */
void mw_gain_passing_port(mw_new_ports *self, const mw_node *node, const char *name, mw_type type);
/* Notes that the link is to bring this upstream port as it is. */
void mw_admit_port(mw_new_ports *self, const mw_element *link, const char *from);
/* Lets in, or holds back, what else the node's links bring anew and do not list. Call it for each node in the plan's
 * order, and then mw_forget_gained_ports. */
void mw_settle_gained_ports(mw_new_ports *self, const mw_node *node);
void mw_forget_gained_ports(mw_new_ports *self);

/* Whether a new port of this input can have the name. An unfed column's counts as taken. */
bool mw_input_name_is_free(const mw_new_ports *self, const mw_input *input, const char *name);
/* `wanted`, with a number if need be. In a Union it is free in every group. */
const char *mw_free_input_name(const mw_new_ports *self, const mw_input *input, const char *wanted);
/* Takes the name, and keeps the port out of the node's dynamic ports. */
void mw_claim_input_name(mw_new_ports *self, const mw_input *input, const char *name, mw_type type);
/* Adds a <port> to a link of the document, which goes on bringing all that it did. */
mw_element *mw_add_to_link(mw_document *document, mw_element *link, const char *name, const char *from);
/* With its <input>, if that has nothing else. */
void mw_remove_unlinked_port(mw_document *document, const mw_port *port);
