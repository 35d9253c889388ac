/* The top line: the file, the verdict and the rows. */
#pragma once

#include "tui/workspace/designer.h"

void header_draw(designer *app, wg_rect line);
