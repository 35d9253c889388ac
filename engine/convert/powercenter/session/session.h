/* Chooses the session, and applies those of its settings that hold for the whole mapping. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Reports the partitions after the first, whose settings are not applied. */
void mw_pc_check_partitions(mw_pc_conversion *c, const mw_pc_node *node);
void mw_pc_apply_session(mw_pc_conversion *c);
