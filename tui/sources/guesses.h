/* Which types and settings are still the designer's guesses, and so may be guessed again. */
#pragma once

#include "tui/workspace/designer.h"

/* Remembers the node's ports that `before`, which may be NULL, did not have. */
void sources_note_guesses(designer *app, const mw_element *node, const mw_document *before);
void sources_forget_guess(designer *app, const mw_element *port);
/* For a document whose elements are numbered anew. */
void sources_forget_guesses(designer *app);
/* After a property of any element of the copy was set by hand: what it says is no longer a guess or a default. */
void sources_note_edit(designer *app, mw_document *copy, mw_element *element, const mw_prop *changed);
