/* What happens around a session: commands, emails and assignments. That is a scheduler's work here, so it is kept in
 * comments and reported. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_keep_tasks(mw_pc_conversion *c);
