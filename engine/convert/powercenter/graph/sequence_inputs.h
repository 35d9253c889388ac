/* In PowerCenter an Expression that only a Sequence feeds runs once for each row of the pipeline that it later joins.
 * Here an Expression needs input rows, so it gets one port from that pipeline, which it does not pass on. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_add_sequence_inputs(mw_pc_conversion *c);
