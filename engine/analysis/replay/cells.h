/* Reading a line's row cell or values cell into a row. Each returns MW_ROW_ERROR where a value cannot be read. */
#pragma once

#include "engine/run/replay/pairs.h"
#include "engine/run/replaying.h"

typedef enum mw_row_basis {
    MW_FROM_VALUES, /* the values cell, at the place of the rejection */
    MW_FROM_ROW,    /* the row cell, at the place that it shows */
} mw_row_basis;

typedef struct mw_row_way {
    const mw_route *route;
    mw_row_basis basis;
    const mw_reentry *shown; /* whose ports the row cell has; NULL if it cannot be read */
    const mw_node *source;   /* whose record the row cell is, or NULL */
    mw_pairs values;
    bool is_as_it_was; /* neither it nor the mapping has changed */
} mw_row_way;

/* `op` is that of mw_way_node. */
mw_status mw_fill_row(mw_op *op, const mw_row_way *way, const mw_noted_line *line, mw_row *row);
/* Whatever the way's basis. `op` is that of the node whose ports the cell shows. */
mw_status mw_read_row_cell(mw_op *op, const mw_row_way *way, const mw_replay_note *note, mw_str text, mw_row *row);
