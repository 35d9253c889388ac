/* The keys and column IDs that a Normalizer generates. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Gives the node's element the keys and column IDs that are read, and adds them to the outlet. */
void mw_pc_add_generated_ports(mw_pc_conversion *c, mw_pc_node *node, mw_pc_outlet *outlet);
