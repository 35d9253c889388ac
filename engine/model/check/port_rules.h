/* What the check makes of a port's element, for edits that come before the next check. */
#pragma once

#include "engine/model/document/document.h"
#include "engine/value/value.h"

/* MW_NULL when it gives none. */
mw_type mw_declared_type(const mw_element *element);
/* Whether an input port of this name and type would be a member of the <dynamic> port. */
bool mw_dynamic_port_takes(const mw_element *dynamic, const char *name, mw_type type);
