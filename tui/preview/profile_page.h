/* All that a profile knows of one column. */
#pragma once

#include "engine/analysis/profile/profile.h"
#include "tui/workspace/designer.h"

/* For a page of this width. */
void profile_page_fill(designer *app, const mw_column_profile *column, int width, wg_page *page);
/* With ~ before an estimate. */
const char *profile_distinct_text(designer *app, const mw_column_profile *column);
