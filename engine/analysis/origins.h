/* Where a plan's rows come from. */
#pragma once

#include "engine/run/run.h"

typedef MW_VEC(const mw_node *) mw_nodes;

/* The sources that do more than fill tables. */
mw_nodes mw_main_sources(mw_arena *arena, const mw_plan *plan);
/* A lookup's name means the source of its table. NULL, with the reason, when there is none. */
const mw_node *mw_source_named(mw_arena *arena, const mw_plan *plan, const char *name, mw_error *error);
