/* Giving a node a further input, beside the rows that it has. Each changes an unshared copy of the plan's document. */
#pragma once

#include "engine/model/plan/kind.h"

/* The first of its kind's input groups that needs a link and has none, or NULL. */
const mw_input_group *mw_unfed_input_group(const mw_element *node);

/* As mw_edit_connect. Two inputs often share a name, as a join's keys do. The new link's port is left out when it is
 * the very same value, and otherwise takes its source's name as a prefix. `renamed` gets those names, between commas.
 */
mw_status mw_edit_connect_beside(mw_document *document, const mw_output *from, const mw_node *to, const char *group,
                                 const char **renamed, mw_error *error);

/* Puts the ports of `added`, a node with no rows of its own such as a Sequence, beside the rows of `branch` and no
 * others. Returns the node that it then feeds, which is a new Expression where no single one would do. */
mw_element *mw_edit_feed_branch(mw_document *document, const mw_element *added, const mw_output *branch);
