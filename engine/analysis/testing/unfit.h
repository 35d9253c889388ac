/* What a kept test must not hold: secrets, and values that differ from one run to the next. */
#pragma once

#include "engine/model/plan/plan.h"

bool mw_is_part_of_connection(mw_arena *arena, const mw_plan *plan, const char *parameter);
/* By its name or its value, or because it goes into a function that takes a key. */
bool mw_may_be_secret(mw_arena *arena, const mw_plan *plan, const mw_parameter *parameter, const char *value);
/* By slot: whether the value comes from the clock, which a test's `now` does not stop. */
const bool *mw_find_clock_slots(mw_arena *arena, const mw_plan *plan);
