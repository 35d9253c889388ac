/* Changing a property of any element, with all that follows from it for a source or a target. */
#pragma once

#include "tui/workspace/designer.h"

/* Asks, and commits the answer as one step. Takes over `copy`, an edit in progress that has the element. */
bool edit_property(designer *app, mw_document *copy, mw_element *element, const mw_prop *prop);
/* Leaves the property out, so that it has its initial value. */
void reset_property(designer *app, const mw_element *element, const mw_prop *prop);
