/* Values that look like data, going by a port's name and type. */
#pragma once

#include "engine/model/plan/plan.h"

/* For the row of this number, from 0. It is not NULL, fits the port's datatype and has its run-time type. It depends
 * on nothing but its arguments, and ports of one name and type get the same. Rows get different values as far as the
 * type has room, except in a port that looks like a category. Text is ASCII, and lives in `arena`. */
mw_value mw_plausible_value(mw_arena *arena, const mw_port *port, size_t row);
