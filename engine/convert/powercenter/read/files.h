/* PowerCenter files that were read together, and the mappings that they hold. */
#pragma once

#include "engine/convert/powercenter/read/entry.h"
#include "engine/model/document/document.h"

/* By the start of a plain file. A pipe is not opened. */
bool mw_is_powercenter_file(const char *path);

/* Reads files that belong together, as a mapping's and its workflow's do. NULL after reporting why one cannot be read,
 * or that none holds a mapping. What is noted lives in the arena of `diags`. */
mw_import_files *mw_import_read(const mw_strings *paths, mw_diags *diags);
void mw_import_free(mw_import_files *files);

/* Mapplets, and then mappings; NULL past the last. */
const mw_import_entry *mw_import_entry_at(const mw_import_files *files, size_t index);
/* With no name, the only mapping. NULL, with what there is instead in `error`. */
const mw_import_entry *mw_import_find(const mw_import_files *files, const char *name, mw_error *error);
bool mw_import_has_session(const mw_import_files *files, const char *name);
