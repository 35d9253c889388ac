/* Cleaning a column in place, in the expression editor. */
#pragma once

#include "tui/workspace/designer.h"

/* For a port of the selected node, which stays selected. */
void cleaning_ask(designer *app, const mw_port *port);
