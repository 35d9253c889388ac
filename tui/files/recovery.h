/* Unsaved edits, kept under $XDG_STATE_HOME after each one, so that a hang-up or a crash loses none. */
#pragma once

#include "tui/workspace/designer.h"

/* Names the file that was opened or saved; it need not exist. */
void recovery_set_origin(designer *app, const char *path);
bool recovery_has_same_origin(const designer *a, const designer *b);
/* Keeps the current revision, or removes what was kept when nothing is unsaved. */
void recovery_update(designer *app);
void recovery_discard(designer *app);
/* Offers what another designer left unsaved for the same file. Returns whether that is now the document. */
bool recovery_offer(designer *app);
/* Says so where such edits wait inside a mapplet, whose file the user may not think of opening. */
void recovery_mention_mapplets(designer *app);

/* For what else is kept of a mapping: the path of its file in that folder, and a way to replace the file. */
const char *recovery_sibling_path(designer *app, const char *extension);
mw_status recovery_write_privately(designer *app, const char *path, mw_str contents, mw_error *error);
/* The path by which they go, and the checksum of the mapping's file there; 0 when it has none. */
const char *recovery_origin(const designer *app);
uint64_t recovery_origin_fingerprint(const designer *app);
