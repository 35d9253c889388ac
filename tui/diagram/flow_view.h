/* Draws the flow, scrolled to the cursor. */
#pragma once

#include "tui/workspace/designer.h"

/* Returns an arrow and a space for each side beyond which there is more. */
const char *flow_draw(designer *app, wg_rect area, bool focused);
