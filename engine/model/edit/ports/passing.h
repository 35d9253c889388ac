/* Which input ports are outputs too. A port says so itself, unless its node passes only its keys. */
#pragma once

#include "engine/model/plan/plan.h"

/* For a port of one of the plan's inputs. `document` is an unshared copy of the plan's. */
void mw_edit_pass_port(mw_document *document, const mw_plan *plan, const mw_port *port, bool passes);
/* Adds an input port to those that pass beside the keys, or takes it out. False, with no change, where it is a key or
 * the node passes all its ports. */
bool mw_edit_pass_beside_keys(mw_document *document, mw_element *node, const char *name, bool passes);
