/* An outlet lists the ports that a whole link from a node's element brings, so that later nodes can link to them. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

mw_pc_outlet *mw_pc_new_outlet(mw_pc_conversion *c, const char *link);
void mw_pc_add_to_outlet(mw_pc_conversion *c, mw_pc_outlet *outlet, mw_pc_port *port);
