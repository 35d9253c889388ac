/* Turns a mapping's instances and connectors into nodes and ports, copies mapplets in, and gives everything a name. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* False after reporting a limit. */
bool mw_pc_build_graph(mw_pc_conversion *c);
