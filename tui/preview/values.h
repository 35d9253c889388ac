/* A column's values and counts, and the groups that can be made of them. */
#pragma once

#include "tui/workspace/designer.h"

void values_show(designer *app);
