/* PowerCenter changes values where a mapping made here rejects their rows. The settings that allow this are kept only
 * where they can matter, and are listed for the user. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_settle_leniency(mw_pc_conversion *c);
