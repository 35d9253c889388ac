/* The name of a target's file where no session gives one, chosen so that it replaces no other mapping's output. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* The name for a file that no session names: `default_name`, unless another mapping writes that. */
const char *mw_pc_unclaimed_output_name(mw_pc_conversion *c, const mw_pc_node *target, const char *default_name);
