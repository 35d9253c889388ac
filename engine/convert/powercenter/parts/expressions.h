/* Expressions keep their text, apart from names that were mended and parameters that stand inside quotes. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* The expression, with the new name of each port or lookup that was renamed. NULL for a blank one. */
const char *mw_pc_expression(mw_pc_conversion *c, const mw_pc_node *node, const char *text);
/* Its own default, or NULL for none and for PowerCenter's standard one. */
const char *mw_pc_default(mw_pc_conversion *c, const mw_pc_port *port);
/* Adds the <variable> and <output> elements, and adds the outputs to the outlet. */
void mw_pc_add_computed_ports(mw_pc_conversion *c, mw_pc_node *node, mw_pc_outlet *outlet);
