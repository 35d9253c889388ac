/* The panes, as the shell holds them. No other room knows which there are. */
#pragma once

#include "tui/workspace/pane.h"

const pane_type *pane_of(pane_id id);
void panes_start(designer *app);
void panes_free(designer *app);
/* The first Router on its Groups tab, or failing that the first node. */
void select_start(designer *app);

extern const shell_calls panes_shell_calls;
