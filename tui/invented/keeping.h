/* Keeping the invented rows and their results as a test. */
#pragma once

#include "tui/workspace/designer.h"

bool keeping_applies(designer *app);
void keeping_invented_rows(designer *app);
