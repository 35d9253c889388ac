/* Adding a node: its kind, where it goes, and what to do next. */
#pragma once

#include "tui/workspace/designer.h"

/* Asks what to add, and adds it after the selection. */
void add_node(designer *app);
