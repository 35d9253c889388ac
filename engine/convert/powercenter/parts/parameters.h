/* Parameters: the mapping's own, and those that a session, a path or SQL uses without declaring them. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_write_variables(mw_pc_conversion *c);
/* Declares the parameter unless it is built in or there already, and gives it in that last case too. */
mw_element *mw_pc_need_parameter(mw_pc_conversion *c, mw_str name, const char *value, const char *description);
