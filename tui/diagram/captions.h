/* What the diagram says about a node besides its name. Text lasts for the action or the frame. */
#pragma once

#include "tui/diagram/layout/graph.h"
#include "tui/workspace/designer.h"

/* Its rows, and those that it rejected; or "". */
const char *caption_text(designer *app, const graph_node *node, wg_style *style);
/* The widths of that and of a group's count, without making the text, since each frame asks them of every node. */
int caption_width(const designer *app, const graph_node *node);
int output_count_width(const designer *app, const mw_output *output);
/* NULL when it has none. */
const mw_diag *group_problem(const designer *app, const mw_output *output);

/* Its kind, then its condition and settings, on one line. */
const char *node_settings(designer *app, const mw_node *node);
/* Its condition, or "". */
const char *group_rule(const mw_output *output);
/* For the line under the panes. */
const char *node_hint(designer *app, const mw_node *node);
