/* The dialog that shows all the properties of a port, a group or any other element inside a node. */
#pragma once

#include "tui/workspace/designer.h"

/* Each change is a step of its own. Takes over `copy`, which has the element. */
void edit_in_form(designer *app, mw_document *copy, uint32_t id);
