/* Listing the mapping's problems, and going to them. */
#pragma once

#include "tui/workspace/designer.h"

void problems_show(designer *app);
void problems_next(designer *app);
void problems_previous(designer *app);
