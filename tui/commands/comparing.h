/* What the unsaved edits change, beside the mapping in its file. */
#pragma once

#include "tui/workspace/designer.h"

void comparing_start(designer *app);
