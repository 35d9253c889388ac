/* Finds the shapes of mapping that run here, but can give other rows or bytes than in PowerCenter, and says so. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_report_differences(mw_pc_conversion *c);
