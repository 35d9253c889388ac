/* Saved state is keyed by name. This renames its entries to match what was renamed between two revisions of a document.
 */
#pragma once

#include "engine/model/document/document.h"
#include "engine/model/state/state.h"

/* Gives the entries the names that their elements have in `to`, and returns how many changed. Nothing is lost: an entry
 * that stands in the way takes the name that was given up, so following back to `from` restores the state. */
size_t mw_state_follow_renames(mw_state *state, const mw_document *from, const mw_document *to);
/* For a revision that was read from text, and so has ids of its own: gives its nodes and parameters the ids of
 * `earlier`. Where as many of one kind have gone as have come, the new names count as renames. */
void mw_document_inherit_ids(mw_document *document, const mw_document *earlier);
