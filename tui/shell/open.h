/* Opening a mapping, a data file or a folder. */
#pragma once

#include "tui/workspace/designer.h"

/* A folder offers the picker, and a data file starts a new mapping. `mapping` names one in a PowerCenter export, or is
 * NULL. Returns NULL when the user leaves, or with the reason in `complaint`. */
mw_document *open_path(designer *app, const char *path, const char *mapping, mw_buf *complaint);
/* Offers the mappings of the export or, when that is NULL or the user wants one, the files of the folder. NULL when the
 * user chooses none. */
mw_document *open_another(designer *app, const char *folder, const char *export);
