/* What singles out nodes on the diagram: the user's marks, and the path that a port's lineage lights. Both go by the
 * ids of the nodes' elements, so they outlast a plan. */
#pragma once

#include "tui/workspace/designer.h"

typedef enum path_light { LIGHT_OFF, LIGHT_CONDITION, LIGHT_VALUE } path_light;

void node_marks_start(designer *app);
void node_marks_free(designer *app);

bool node_is_marked(const designer *app, uint32_t node);
void node_set_marked(designer *app, uint32_t node, bool is_marked);
/* The marked nodes that the plan on screen has, in its order. The list is in app->scratch. */
mw_elements marked_nodes(designer *app);
/* Says whether there were any. */
bool unmark_nodes(designer *app);

/* Puts out the last path. The title is the port's name. */
void path_start(designer *app, const char *title);
/* A value outshines a condition. `to` reads `from`, by a link or by calling it; a node alone is its own link. */
void path_light_link(designer *app, uint32_t from, uint32_t to, path_light light);
path_light path_at_link(const designer *app, uint32_t from, uint32_t to);
static inline path_light path_at_node(const designer *app, uint32_t node)
{
    return path_at_link(app, node, node);
}
/* NULL when no path is lit. */
const char *path_title(const designer *app);
/* Says whether one was lit. */
bool path_put_out(designer *app);
