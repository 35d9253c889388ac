/* Load order. PowerCenter runs each group of targets to its end before the next starts, so a later group reads what an
 * earlier one wrote. Here every source is read as it stood before the run. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Warns if a source that feeds the target reads what an earlier target writes. */
void mw_pc_check_load_order(mw_pc_conversion *c, const mw_pc_node *target, const mw_element *source);
