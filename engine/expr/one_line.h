/* An expression as a report shows it: without its comments, and with one space for each gap. */
#pragma once

#include "engine/base/buffer.h"

/* Of a piece of an expression, so a gap at either end stays. */
void mw_add_on_one_line(mw_buf *out, mw_str expression);
const char *mw_on_one_line(mw_arena *arena, mw_str expression);
