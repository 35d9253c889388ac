/* Connectors join port to port. Here they become as few lines as give the same rows: a whole link where one does, and
 * a type only where the value could change. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Adds the <input> elements that feed these ports, and offers those that are outputs too. The last two may be NULL. */
void mw_pc_add_inputs(mw_pc_conversion *c, mw_element *element, const mw_pc_ports *ports, const char *group,
                      mw_pc_outlet *outlet);
/* Whether entering a port of datatype `to` can change a value. */
bool mw_pc_converts(const mw_pc_conversion *c, mw_datatype from, mw_datatype to);
