/* What a dialog offers for a property that has no value yet. */
#pragma once

#include "tui/workspace/designer.h"

/* NULL when there is nothing to offer. `element` may be one that the plan does not have yet. */
const char *proposal_for(designer *app, const mw_element *element, const mw_prop *prop);
