/* Opening a PowerCenter export. The mapping is converted in memory, so saving asks for a file of its own. */
#pragma once

#include "tui/workspace/designer.h"

/* Converts the mapping named `wanted` or, when that is NULL, the one that the user chooses. NULL, with the reason in
 * `complaint`, when it cannot be opened; with no reason when the user leaves instead. Unless `wants_file` is NULL, the
 * user may ask for another file instead, which sets it. */
mw_document *powercenter_open(designer *app, const char *path, const char *wanted, bool *wants_file, mw_buf *complaint);
/* What to check in the mapping that was opened, a line each; or "". */
const char *powercenter_notes(const designer *app);
