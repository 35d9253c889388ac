/* The F key: answers the first question about how a file is read, or shows the notes on it. */
#pragma once

#include "tui/workspace/designer.h"

bool reading_can_settle(designer *app);
void reading_settle(designer *app);
