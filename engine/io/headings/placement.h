/* The reverse of finding ports' columns by their headings: a table in which each port finds its own. */
#pragma once

#include "engine/io/headings/headings.h"

#define MW_NO_PORT SIZE_MAX

typedef struct mw_placed_column {
    const char *heading;
    size_t port; /* the first that reads it, or MW_NO_PORT */
} mw_placed_column;

typedef struct mw_placement {
    MW_VEC(mw_placed_column) columns;
    size_t *of_port; /* from 0 */
} mw_placement;

mw_placement mw_place_columns(mw_arena *arena, const mw_csv_wants *wants, size_t least_width);
/* By port, the first that reads the same column. Ports of one heading do so where no two columns can have it. */
const size_t *mw_leading_ports(mw_arena *arena, const mw_csv_wants *wants, bool names_are_unique);
/* Adds a last column that no port reads. */
void mw_add_spare_column(mw_arena *arena, mw_placement *placement);
