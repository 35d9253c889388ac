/* The rules by which a <dynamic> port picks its members. */
#pragma once

#include "engine/model/document/document.h"
#include "engine/value/value.h"

/* Whether an input port of this name and type would be one. */
bool mw_dynamic_port_takes(const mw_element *dynamic, const char *name, mw_type type);
