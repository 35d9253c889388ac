/* Adding sources, and keeping their ports true to the data. */
#pragma once

#include "tui/workspace/designer.h"

/* It may be NULL. */
bool sources_is_file(const mw_node *node);
/* Of all in a source or a port that bears on how it is read. */
uint64_t sources_hash_settings(const mw_element *element);
/* The same with its file's name, size and time. */
uint64_t sources_state(const mw_node *source);

/* Adds a source to `document` with types from the file's first rows, to be widened if later ones do not fit. Returns
 * NULL, or sets `error` to something other than "", as mw_infer_source does. */
mw_element *sources_infer(designer *app, mw_document *document, const char *path, mw_error *error);

/* Remembers the node's ports that `before`, which may be NULL, did not have: their types may be guessed again. */
void sources_note_guesses(designer *app, const mw_element *node, const mw_document *before);
void sources_forget_guess(designer *app, const mw_element *port);
/* After a property of any element of the copy was set by hand: what it says is no longer a guess or a default. */
void sources_note_edit(designer *app, mw_document *copy, mw_element *element, const mw_prop *changed);

/* Selects a source whose ports could not be inferred, on the setting that `reason` names. */
void sources_ask_for_setting(designer *app, uint32_t id, const mw_error *reason);
/* Says so if inference has notes on the source, or left a port a string for want of a setting. */
void sources_mention_doubt(designer *app);
/* Says what that could not, since the doubts were not known yet, unless something else has been said. */
void sources_mention_doubt_if_due(designer *app);
/* Before a change to a source's setting is committed: infers again the ports that were not changed by hand. Takes over
 * the copy, and returns the one to commit. */
mw_document *sources_refit(designer *app, mw_document *copy, const mw_element *element, const mw_prop *changed);
/* After a change to the selected node: if it is a source with no ports, tries again to read them. */
void sources_follow(designer *app, const mw_prop *changed);

void sources_add_file(designer *app, const mw_kind *kind);
void sources_add_table(designer *app, const mw_kind *kind);
void sources_import_ports(designer *app);
