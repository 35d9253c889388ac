/* A mapping as Markdown, for a review. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/model/plan/plan.h"

/* Of any plan, valid or not. It shows what the mapping's file says, and no value that a command line gave. */
void mw_describe(const mw_plan *plan, mw_buf *out);
