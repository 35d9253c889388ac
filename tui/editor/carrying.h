/* Carrying ports downstream: asking where to, and saying what came of it. */
#pragma once

#include "tui/workspace/designer.h"

/* The ports are of one node, in the current plan. Returns whether the mapping changed. */
bool carrying_ask(designer *app, mw_ports ports);
