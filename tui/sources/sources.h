/* Adding sources, and keeping their ports true to the data. */
#pragma once

#include "tui/workspace/designer.h"

void sources_start(designer *app);
void sources_free(designer *app);
/* Once the first plan is there: says what kept a data file that was opened from being read, or is in doubt about it. */
void sources_greet(designer *app);

/* Adds a source to `document` with types from the file's first rows, to be widened if later ones do not fit. Returns
 * NULL, or sets `error` to something other than "", as mw_infer_source does. */
mw_element *sources_infer(designer *app, mw_document *document, const char *path, mw_error *error);

/* Before a change to a source's setting is committed: infers again the ports that were not changed by hand. Takes over
 * the copy, and returns the one to commit. */
mw_document *sources_refit(designer *app, mw_document *copy, const mw_element *element, const mw_prop *changed);
/* After a change to the selected node: if it is a source with no ports, tries again to read them. */
void sources_follow(designer *app, const mw_prop *changed);

void sources_add_file(designer *app, const mw_kind *kind);
void sources_add_table(designer *app, const mw_kind *kind);
void sources_import_ports(designer *app);
