/* How many rows of the selected Lookup or Joiner found a match. */
#pragma once

#include "tui/workspace/designer.h"

/* NULL for another node, and until it has been counted. */
const char *matches_text(designer *app);
