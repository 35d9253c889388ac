/* Which input ports are outputs too. A port says so itself, unless its node passes only its keys. */
#pragma once

#include "engine/model/plan/plan.h"

/* For a port of one of the plan's inputs. `document` is an unshared copy of the plan's. */
void mw_edit_pass_port(mw_document *document, const mw_plan *plan, const mw_port *port, bool passes);
