/* Which of a line's cells count, and on which route its row goes back in. */
#pragma once

#include "engine/analysis/replay/cells.h"
#include "engine/analysis/replay/routes.h"

/* Fails where the line cannot be replayed; `way` has a route if only the line's cells are at fault. A change to the
 * quoted value is left in the cell where it counts. What `way` holds lives in `scratch`. */
mw_status mw_choose_way(mw_arena *scratch, mw_routes *routes, const mw_plan *plan, mw_noted_line *line,
                        bool mapping_has_changed, mw_row_way *way, mw_error *error);
/* The node that reads the row, and rejects it if it cannot. */
const mw_node *mw_way_node(const mw_row_way *way);
