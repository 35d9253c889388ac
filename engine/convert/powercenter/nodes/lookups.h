/* A Lookup becomes a source for its table, a Sorter where the order of matches counts, and the lookup itself. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_lookup(mw_pc_conversion *c, mw_pc_node *node);
