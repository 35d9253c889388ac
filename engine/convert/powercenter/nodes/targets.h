/* Targets: flat files as PowerCenter's writer lays them out, and tables. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_target(mw_pc_conversion *c, mw_pc_node *node);
