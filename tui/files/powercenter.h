/* Opening a PowerCenter export. */
#pragma once

#include "tui/workspace/designer.h"

/* Converts the mapping named `wanted` or, when that is NULL, the one that the user chooses. NULL, with the reason in
 * `complaint`, when it cannot be opened; with no reason when the user leaves instead. */
mw_document *exports_open(designer *app, const char *path, const char *wanted, mw_buf *complaint);
