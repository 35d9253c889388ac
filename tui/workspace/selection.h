/* The selected node, output and tab, in the plan on screen. */
#pragma once

#include "tui/workspace/designer.h"

/* NULL when the mapping itself is selected. */
const mw_node *selected_node(const designer *app);
bool has_node(designer *app);
const mw_element *selected_element(const designer *app);
/* NULL when the node has none. */
const mw_output *selected_output(const designer *app);

/* After an edit that reshaped the document, it waits for the plan that has the node. */
void select_node(designer *app, uint32_t id);
void select_output(designer *app, size_t output);
void select_tab(designer *app, mw_tab tab);
/* Selects an element's node, tab and row, in the newest plan. `key` names one of its properties, or is NULL. */
void select_element(designer *app, uint32_t id, const char *key);
