/* Lays a mapping out from top to bottom, with a line for each node and group. Rows run down lanes left of the names: a
 * node reads the one straight above it, and each lane that a level line takes to it. */
#pragma once

#include "tui/diagram/layout/picture.h"

/* A link that finds no lane, or runs back in a cycle, is a reference after its reader's name. */
enum { OVERVIEW_LANES = 8 };

picture overview_lay_out(mw_arena *arena, const graph *nodes);
