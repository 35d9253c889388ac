/* The key for invented rows: it invents them where sources cannot be read, and otherwise lists what there is to do. */
#pragma once

#include "tui/workspace/designer.h"

void invented_ask(designer *app);
