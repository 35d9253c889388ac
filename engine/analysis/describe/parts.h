/* The parts of a description that have files of their own. */
#pragma once

#include "engine/analysis/lineage/lineage.h"
#include "engine/base/buffer.h"

/* A Mermaid flowchart, in its fence. A mapplet is one box. */
void mw_describe_flow(const mw_plan *plan, mw_buf *out);
/* A table with a line for each column of a target, or of a mapplet's Output. */
void mw_describe_columns(const mw_influences *graph, mw_lineage_walker *walker, const mw_node *node, mw_buf *out);

/* A source's or target's file or table, or a mapplet's file, as it was typed; or NULL. */
static inline const char *mw_typed_place(const mw_node *node)
{
    return mw_given(node->element, "file") ?: mw_given(node->element, "table");
}
