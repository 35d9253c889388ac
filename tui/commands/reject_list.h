/* The rows that the last run rejected: by reason, and then one by one, where they can be mended and replayed. */
#pragma once

#include "tui/workspace/designer.h"

/* Returns false when the preview should show what the mapping rejects now: no run has left a reject file, or the user
 * asked for that. */
bool reject_list_show(designer *app);
