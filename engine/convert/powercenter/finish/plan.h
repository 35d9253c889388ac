/* Checks the document so far, for the passes that need its types or its errors. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"
#include "engine/model/plan/plan.h"

/* The plan of the document so far, which the caller frees. */
mw_plan *mw_pc_check(const mw_pc_conversion *c);
