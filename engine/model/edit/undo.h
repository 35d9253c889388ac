/* Undo and redo. A revision comes back as a whole document, so undoing is exact and a snapshot is only a reference. */
#pragma once

#include "engine/model/document/document.h"

typedef struct mw_history mw_history;

/* Takes over the reference. */
mw_history *mw_history_new(mw_document *first, bool is_saved);
void mw_history_free(mw_history *history);

const mw_document *mw_history_current(const mw_history *history);
/* Makes `edited`, a changed mw_document_copy of the current revision, the next one, and takes over the reference.
 * `label` names the gesture, as in "add group France". Returns false, and adds no revision, when nothing differs. */
bool mw_history_commit(mw_history *history, mw_document *edited, const char *label);
/* Each returns the gesture's label, or NULL when there is nothing to undo or redo. */
const char *mw_history_undo(mw_history *history);
const char *mw_history_redo(mw_history *history);

/* The current revision is now in this file. Every revision is relocated there, so earlier results of mw_history_current
 * are void unless retained. */
void mw_history_mark_saved(mw_history *history, const char *path);
bool mw_history_is_modified(const mw_history *history);
/* The bytes that its revisions take, beside the current document. */
size_t mw_history_size(const mw_history *history);
