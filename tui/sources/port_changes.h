/* Showing what inference would change in a node, before it does. */
#pragma once

#include "tui/workspace/designer.h"

/* `changed` is the node in an edited copy, and `kept` is as in mw_port_update. Returns whether the user accepts; says
 * so itself when there is nothing to accept. */
bool port_changes_confirm(designer *app, const mw_element *node, const mw_element *changed, const mw_strings *kept);
