/* The profile of the previewed rows, on a screen of its own: a sample's at once, and then that of all rows. */
#pragma once

#include "tui/workspace/designer.h"

void profile_show(designer *app);
