/* The second input of a node that matches two, as a Joiner's master or a Lookup's table: its source, its link and then
 * the condition. */
#pragma once

#include "tui/workspace/designer.h"

bool lacks_second_source(const mw_element *node);
/* For a node that `copy` adds. False, with the copy still the caller's, when the user leaves it for later; otherwise
 * the copy is committed or released. */
bool second_source_add(designer *app, mw_document *copy, uint32_t node);
/* Connects or disconnects the selected node, and starts with its second source while it lacks one. */
void connect_node(designer *app);
