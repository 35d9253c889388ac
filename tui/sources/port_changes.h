/* Showing what inference would change in a node, before it does. */
#pragma once

#include "tui/workspace/designer.h"

/* `copy` has the changed node, and `kept` is as in mw_port_update. Returns whether the user accepts, which may change
 * the copy further; says so itself when there is nothing to accept. */
bool port_changes_confirm(designer *app, const mw_element *node, mw_document *copy, const mw_strings *kept);
