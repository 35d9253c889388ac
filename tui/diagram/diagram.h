/* The top pane: the mapping as a diagram. */
#pragma once

#include "tui/workspace/pane.h"

extern const pane_type diagram_pane_type;

/* The node at the top left, or NULL. */
const mw_node *diagram_first_node(designer *app);
