/* How ports pass through a node, as far as the edits need to know it, whatever the node's kind. */
#pragma once

#include "engine/model/plan/kind.h"

bool mw_link_is_whole(const mw_element *link);
/* Its groups' ports of one name become one port, as a Union's do. */
bool mw_merges_inputs(const mw_node *node);
/* It gives out only ports of its own, as a mapplet does. */
bool mw_hides_inputs(const mw_node *node);
/* Whether the input ports that pass leave by this output. */
bool mw_passes_inputs(const mw_output *output);
/* Every port that passes decides which rows it keeps. */
bool mw_compares_whole_rows(const mw_node *node);
/* A target with no ports of its own, which writes those of its input. */
bool mw_writes_its_input(const mw_node *node);

/* Whether nothing feeds the input port. */
bool mw_is_always_null(const mw_port *port);
/* Whether the output port only names the input port, as a Map's may. */
bool mw_is_plain_copy(const mw_port *output, const mw_port *port);
/* The output's port that has the values of this input port, or NULL. `port` may be NULL. */
const mw_port *mw_leaving_port(const mw_output *output, const mw_port *port);
