/* PowerCenter's validator lets some expressions mix strings, numbers and dates, and converts as it runs. The checker
 * here refuses those and names the function that converts, so that function is written in. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Spells out the conversions that PowerCenter makes by itself, and reports the errors that remain. */
void mw_pc_add_explicit_conversions(mw_pc_conversion *c);
