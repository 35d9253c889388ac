/* Whether moving nodes into a mapplet has left a mapping's results as they were. It goes by the two plans, so it holds
 * for any data; where it cannot tell, it finds a difference. */
#pragma once

#include "engine/model/plan/plan.h"

/* `after` has the nodes of `before`, some of them inside `call`. The error says what would differ. */
mw_status mw_check_same_flow(const mw_plan *before, const mw_plan *after, const char *call, mw_error *error);
