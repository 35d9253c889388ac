/* Showing what each column of a dimension is, for the user to change or accept. Each returns false when cancelled. */
#pragma once

#include "engine/model/edit/dimension/dimension.h"
#include "tui/workspace/designer.h"

/* Accepts only roles that pass mw_dimension_check. */
bool dimension_ask_roles(designer *app, mw_dimension *dimension);
/* Sets the flag's two values, and asks only where the table does not tell them. */
bool dimension_ask_flag(designer *app, mw_dimension *dimension);
