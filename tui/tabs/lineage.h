/* Where a port comes from and what uses it. */
#pragma once

#include "tui/workspace/designer.h"

/* For the port under the cursor. */
void lineage_show(designer *app);
