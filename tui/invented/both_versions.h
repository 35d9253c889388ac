/* Invented rows for a comparison, in which the saved version may have other names and more ports. */
#pragma once

#include "tui/jobs/checked_plan.h"

/* The plan's bindings, with rows that both it and the saved version can read. What is added lives in `arena`. */
mw_bindings bindings_for_both_versions(mw_arena *arena, const checked_plan *edited);
