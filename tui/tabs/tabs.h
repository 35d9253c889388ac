/* The middle pane: the selected node's Ports, Groups and Properties. */
#pragma once

#include "tui/workspace/pane.h"

extern const pane_type tabs_pane_type;

port_cursor tabs_port_under_cursor(designer *app);
