/* Parameters: the mapping's own, and those that a session, a path or SQL uses without declaring them. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* The document's, or NULL. */
mw_element *mw_pc_find_parameter(const mw_pc_conversion *c, const char *name);
/* After the others, and before the nodes. */
mw_element *mw_pc_add_parameter(mw_pc_conversion *c, const char *name);
void mw_pc_write_variables(mw_pc_conversion *c);
/* Declares the parameter unless it is built in or there already, and gives it in that last case too. */
mw_element *mw_pc_need_parameter(mw_pc_conversion *c, mw_str name, const char *value, const char *description);
