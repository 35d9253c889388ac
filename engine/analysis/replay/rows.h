/* From a line of the reject file to a row on its route. */
#pragma once

#include "engine/analysis/replay/routes.h"
#include "engine/run/replay/pairs.h"

typedef enum mw_row_basis {
    MW_FROM_VALUES, /* the values cell, at the place of the rejection */
    MW_FROM_ROW,    /* the row cell, at the place that it shows */
} mw_row_basis;

typedef struct mw_row_way {
    const mw_route *route;
    mw_row_basis basis;
    const mw_node *source; /* whose record the row cell is, or NULL */
    mw_pairs values;
    bool is_as_it_was; /* neither it nor the mapping has changed */
} mw_row_way;

/* Fails where the line cannot be replayed. What `way` holds lives in `scratch`. */
mw_status mw_choose_way(mw_arena *scratch, mw_routes *routes, const mw_plan *plan, const mw_noted_line *line,
                        bool mapping_has_changed, mw_row_way *way, mw_error *error);
/* MW_ROW_ERROR where a value cannot be read. `op` is that of mw_way_node. */
mw_status mw_fill_row(mw_op *op, const mw_row_way *way, const mw_noted_line *line, mw_row *row);
/* The node that reads the row, and rejects it if it cannot. */
const mw_node *mw_way_node(const mw_row_way *way);
