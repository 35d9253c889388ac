/* A file that stands in for a source which is a stream or out of reach, as --source does. */
#pragma once

#include "tui/workspace/designer.h"

/* Asks for a file like it, or copies the pipe into one. The mapping stays as it is. */
void stand_in_choose(designer *app, const mw_node *source);
