/* The dialog that shows how a source's columns have changed and what that touches, and mends it. */
#pragma once

#include "tui/workspace/source_checks.h"

void changed_columns_mend(designer *app, const searched_source *source);
