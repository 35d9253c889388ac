/* Which sources read a file that the bindings give them, as --source does. */
#pragma once

#include "engine/model/plan/plan.h"

/* The binding may name the source, or a lookup whose table it is. */
bool mw_has_given_file(const mw_node *source);
