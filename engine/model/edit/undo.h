/* Undo and redo. A revision comes back as a whole document, so undoing is exact and a snapshot is only a reference. */
#pragma once

#include "engine/model/document/document.h"

typedef struct mw_undo_stack mw_undo_stack;

/* Takes over the reference. */
mw_undo_stack *mw_undo_new(mw_document *first, bool is_saved);
void mw_undo_free(mw_undo_stack *stack);

const mw_document *mw_undo_current(const mw_undo_stack *stack);
/* Makes `edited`, a changed mw_document_copy of the current revision, the next one, and takes over the reference.
 * `label` names the gesture, as in "add group France". Returns false, and adds no revision, when nothing differs. */
bool mw_undo_commit(mw_undo_stack *stack, mw_document *edited, const char *label);
/* Each returns the gesture's label, or NULL when there is nothing to undo or redo. */
const char *mw_undo(mw_undo_stack *stack);
const char *mw_redo(mw_undo_stack *stack);

/* The current revision is now in this file. Every revision is relocated there, so earlier results of mw_undo_current
 * are void unless retained. */
void mw_undo_mark_saved(mw_undo_stack *stack, const char *path);
bool mw_undo_is_modified(const mw_undo_stack *stack);
