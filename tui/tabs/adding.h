/* Adding a port, group, key or parameter on the tabs. */
#pragma once

#include "tui/workspace/designer.h"

/* Whether the selected node is a target with no ports of its own, which writes those of its input. */
bool target_writes_input(const designer *app);
/* Gives it a port for each of those, so that one can be set or added while the others are still written. */
void target_fix_columns(const designer *app, mw_document *copy);

bool adding_is_possible(designer *app);
void adding_ask(designer *app);
