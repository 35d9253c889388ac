/* Whether looking at a node's rows is harmless and quick. */
#pragma once

#include "engine/model/plan/plan.h"

/* Every source that a dry run up to the node would read is a plain file that is there, and those that it would read
 * whole are small. */
bool mw_can_sample(const mw_node *node);
