/* Which flags rows can have, as far as that is known without any rows. */
#pragma once

#include "engine/model/plan/plan.h"

/* 1 << flag, for each mw_row_flag in the set. */
typedef unsigned mw_row_flags;

/* The flag that an Update Strategy gives for this result of its condition. */
mw_row_flag mw_row_flag_of(const mw_value *result);
/* Those that such a condition can give. It may be NULL. */
mw_row_flags mw_row_flags_of(const mw_expr *condition);
/* Those of the rows that can come to the node. */
mw_row_flags mw_row_flags_at(mw_arena *arena, const mw_node *node);
