/* Connections by name: offering them, and saying what one stands for. */
#pragma once

#include "tui/workspace/designer.h"
#include "widgets/page.h"

/* Whether the property is a connection, or the value of a parameter that is one. */
bool connections_fit(const mw_element *element, const mw_prop *prop);

typedef enum connection_choice { CONNECTION_CANCELLED, CONNECTION_CHOSEN, CONNECTION_TO_TYPE } connection_choice;
/* Offers the names that are defined, if there are any. `text` is the present value, or NULL; it becomes the name that
 * was chosen, or what was typed in its place. */
connection_choice connections_choose(designer *app, const mw_document *document, const char *title, const char **text);

/* Adds a line for each name that the plan uses: what it stands for, and where that is written. */
void connections_explain(designer *app, const mw_plan *plan, wg_page *page);
