/* Why the row under the preview's cursor is there. */
#pragma once

#include "tui/workspace/designer.h"

void why_show(designer *app);
/* A sentence about a condition that the row nearly met, or NULL. */
const char *why_near_miss(designer *app);
