/* The Normalizer. Its ports point to the fields of a record, and a field with several input ports repeats. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_normalizer(mw_pc_conversion *c, mw_pc_node *node);
