/* Changing invented rows by hand. */
#pragma once

#include "tui/workspace/designer.h"

/* Opens on this source of app->current, whose rows are invented. */
void sheet_open(designer *app, const mw_node *source);
