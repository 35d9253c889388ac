/* The node that stands for another in the mapping's own file. */
#pragma once

#include "engine/model/plan/plan.h"

/* The node itself, unless it is inside a mapplet. NULL for NULL. */
static inline const mw_node *mw_outermost_node(const mw_node *node)
{
    while (node && node->owner)
        node = node->owner;
    return node;
}
