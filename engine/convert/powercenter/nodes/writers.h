/* Writes each node by its type's writer, after the nodes that feed it. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_nodes(mw_pc_conversion *c);
