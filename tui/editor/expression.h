/* The expression editor. */
#pragma once

#include "tui/workspace/designer.h"

/* Edits a property of an element of `copy`, an edit in progress, while counts and preview follow. False when it was
 * cancelled. A hang-up accepts the text, so that it can be recovered. */
bool ask_expression(designer *app, mw_document *copy, mw_element *element, const mw_prop *prop, const char *title);
