/* Saved state follows the mapping through renames and Save As. Until a save it keeps the names that the file has, and
 * plans reach it through bindings->saved, so undoing or discarding edits has nothing to take back. */
#pragma once

#include "tui/workspace/designer.h"

/* The document is what the mapping's file now holds, or would hold. */
void saved_state_note_saved(designer *app, const mw_document *document);
/* A run is about to save state for what was added since the last save, which may yet be renamed. */
void saved_state_note_run(designer *app);
/* A new mapping has the path that it would be saved under, and another mapping may be there already. */
bool saved_state_path_is_taken(const designer *app);

/* Saves `edited` at its path, together with its state. `remarks` gets sentences for the user, each after a space. */
mw_status saved_state_save_with(designer *app, mw_document *edited, const char **remarks, mw_error *error);
