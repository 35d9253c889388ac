/* What leaves a written node by one link. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

mw_pc_outlet *mw_pc_new_outlet(mw_pc_conversion *c, const char *link);
void mw_pc_offer(mw_pc_conversion *c, mw_pc_outlet *outlet, mw_pc_port *port);
