/* Columns into which the mapping itself joins a delimiter, a quote or a line break, as when it builds whole lines. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Lets those be written, as every row would otherwise be rejected. */
void mw_pc_allow_joined_separators(mw_pc_conversion *c);
