/* Linking one column of a target by hand, and many columns or input ports by name or by position. */
#pragma once

#include "tui/workspace/designer.h"

/* The column under the cursor. */
void column_link_by_hand(designer *app);
/* The marked ones, or else all of the input that the cursor is on. Shows the links before it makes them. */
void columns_link_many(designer *app);
/* After an edit of a target that wrote its input until then. */
void columns_mention_listing(designer *app);
