/* Cleaning a column where it stands. `document` and `plan` are as in edit.h. */
#pragma once

#include "engine/model/plan/plan.h"

/* Finds or makes the element whose expression gives the port's cleaned value, under the same name and in the same place
 * for all that follows. An Expression does that itself. Any other node gets one before it, for an input port or a
 * target's column, or else after it; one that adjoins it is used where that changes nothing else. A new expression
 * trims a string, and copies any other value. NULL when the port cannot be cleaned. */
mw_element *mw_edit_clean_port(mw_document *document, const mw_plan *plan, const mw_port *port, mw_error *error);
