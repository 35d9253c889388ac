/* What the designer needs to know of elements, their schemas and their links, whatever their kind. */
#pragma once

#include "tui/workspace/designer.h"

bool schema_lists_on(const mw_schema *schema, mw_tab tab);
/* The expression that an element exists for, such as a group's condition, or NULL. */
const mw_prop *schema_main_expression(const mw_schema *schema);
/* It has no row to edit, since choosing the type is what clears it. */
bool is_guess_mark(const mw_prop *prop);
/* Its name, or else the first thing that it says. */
const char *element_title(const mw_element *element);
/* The settings that no column shows, as "key: value, …". */
const char *element_summary(designer *app, const mw_element *element, bool with_type);
/* Empty when it has no value. */
const char *property_text(const mw_element *element, const mw_prop *prop);

/* The kind that splits rows into groups and the rest. */
const mw_kind *router_kind(void);
bool node_takes_input(const mw_node *node);
/* The output that an <input> names, or NULL. `from` is set whenever the node exists. */
const mw_output *link_source(designer *app, const mw_element *input, const mw_node **from);
/* The first link that is not a table, else any, else NULL. */
const mw_element *main_link(const mw_node *node);
