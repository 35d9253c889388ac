/* Where the kinds of node plug into the model. engine/kinds/registry.c defines this, so that no model file lists them.
 */
#pragma once

#include "engine/model/document/schema.h"

/* The schema of each kind, in the order that the designer offers them; NULL past the last. */
const mw_schema *mw_node_schema_at(size_t index);
