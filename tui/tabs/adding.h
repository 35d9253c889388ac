/* Adding a port, group, key or parameter on the tabs. */
#pragma once

#include "tui/workspace/designer.h"

/* Gives a target that writes its input a port for each column, so that one can be set while the others are still
 * written. */
void target_fix_columns(const designer *app, mw_document *copy);

bool adding_is_possible(designer *app);
void adding_ask(designer *app);
