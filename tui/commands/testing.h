/* Running the mapping's tests. */
#pragma once

#include "tui/workspace/designer.h"

void testing_run(designer *app);
