/* The bottom pane: the rows at the selected point of the mapping, as a table or one row down the page. */
#pragma once

#include "tui/preview/rows.h"
#include "tui/workspace/pane.h"

extern const pane_type preview_pane_type;

void preview_toggle_rejects(designer *app);
bool preview_shows_rejects(designer *app);
