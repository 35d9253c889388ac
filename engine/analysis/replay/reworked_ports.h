/* A mended mapping, and a row that cannot go down it again: the ports that follow from the row's own columns by plain
 * expressions are still worked out anew. */
#pragma once

#include "engine/analysis/replay/column_ways.h"

/* `columns` holds the ports of the start, by slot. Brings the goal's `values` up to date, and adds those that they
 * lack. It leaves them all as they are if one that would change also bears on something that cannot be worked out. */
void mw_rework_ports(mw_arena *arena, const mw_column_ways *ways, const mw_value *columns, mw_pairs *values);
