/* Turning the marked nodes into a mapplet. */
#pragma once

#include "tui/workspace/designer.h"

bool has_marked_nodes(designer *app);
void new_mapplet_ask(designer *app);
