/* Targets that write one file are marked as sharing it. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Lets targets that write one file do so. */
void mw_pc_settle_shared_files(mw_pc_conversion *c);
