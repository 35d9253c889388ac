/* The actions that work in every pane, with the help and the list of actions by name. */
#pragma once

#include "tui/workspace/designer.h"

extern const wg_action global_actions[];
