/* Which values a mapping needs, for a source that can leave the others unread. */
#pragma once

#include "engine/model/plan/plan.h"

/* By slot: false only where the value decides nothing: no expression or node reads it, and no target writes it. */
const bool *mw_find_used_slots(mw_arena *arena, const mw_plan *plan);
