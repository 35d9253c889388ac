/* PowerCenter's connectors join port to port. They become <input> elements that are as short as can be: a port is
 * listed only where a whole link would not do, and has a type only where its value could change. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Adds the <input> elements that feed these ports, and adds those that are outputs too to the outlet. The last two may
 * be NULL. */
void mw_pc_add_inputs(mw_pc_conversion *c, mw_element *element, const mw_pc_ports *ports, const char *group,
                      mw_pc_outlet *outlet);
/* Whether entering a port of datatype `to` can change a value. */
bool mw_pc_converts(const mw_pc_conversion *c, mw_datatype from, mw_datatype to);
