/* Copying and pasting, through a clipboard that all of a user's designers share. */
#pragma once

#include "tui/workspace/designer.h"

/* The marked rows or nodes of the focused pane, or else what its cursor is on. */
void copying_copy(designer *app);
void copying_paste(designer *app);
