/* The names that nodes go by in a diagram, and how they are made narrow. Whatever leaves out text shows an ellipsis. */
#pragma once

#include "tui/diagram/layout/graph.h"

typedef struct node_label {
    const char *first, *second; /* its lines; `second` may be NULL */
} node_label;

/* Its name or, for a node that has none yet, its kind. */
const char *name_of_node(const mw_node *node);
/* Cuts the middle, since like names differ at either end. */
const char *label_shorten(mw_arena *arena, const char *text, int width);
/* One for each node. Narrow ones break a long name over two lines. Nodes of one kind keep apart if their names do. */
const node_label *labels_of_graph(mw_arena *arena, const graph *nodes, bool is_narrow);
/* On one line, under `reader`. */
const char *label_under(mw_arena *arena, const mw_node *node, const mw_node *reader, bool is_narrow);
