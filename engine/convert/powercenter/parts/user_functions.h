/* User-defined functions. Each is a macro, so a call is replaced by its body, with the arguments put in. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* With each :UDF. call written out. Where that cannot be done the text stays, for the checker to refuse. */
const char *mw_pc_expand_functions(mw_pc_conversion *c, const mw_pc_node *node, const char *text);
