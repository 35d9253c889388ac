/* Adding a port, group, key or parameter on the tabs. */
#pragma once

#include "tui/workspace/designer.h"

bool adding_is_possible(designer *app);
void adding_ask(designer *app);
