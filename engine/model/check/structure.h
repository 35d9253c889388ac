/* Holds a document to its schemas. */
#pragma once

#include "engine/model/document/document.h"

/* Reports, in `element` and all below it, unknown elements and attributes with the nearest name, stray text, repeated
 * property children, missing required properties and values of the wrong form. Returns false if there are any. */
bool mw_check_structure(const mw_element *element, mw_diags *diags);
/* The same for the root, leaving out its nodes. */
bool mw_check_mapping_structure(const mw_element *root, mw_diags *diags);
