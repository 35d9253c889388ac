/* Keeping the previewed rows as a test in the mapping. */
#pragma once

#include "tui/workspace/designer.h"

void keep_test(designer *app);
