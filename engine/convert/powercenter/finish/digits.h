/* Exports call Oracle's plain number a double, and many a long key has that type. So a double that only carries a
 * number becomes a decimal, which keeps every digit. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_keep_digits(mw_pc_conversion *c);
