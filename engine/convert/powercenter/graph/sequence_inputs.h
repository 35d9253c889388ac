/* In PowerCenter an Expression that only a Sequence feeds works once for each row that its ports later join. Here it
 * needs those rows as an input, so it gets one port of them, which goes no further. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_add_sequence_inputs(mw_pc_conversion *c);
