/* A node's settings, which the session may override, and the session's own. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Where a node's settings may stand, the strongest first. */
mw_pc_items mw_pc_setting_layers(const mw_pc_conversion *c, const mw_pc_node *node);
/* As the session, the instance or the definition has it, in that order. NULL when there is none, or it is blank. */
const char *mw_pc_setting(const mw_pc_conversion *c, const mw_pc_node *node, const char *name);
bool mw_pc_setting_is(const mw_pc_conversion *c, const mw_pc_node *node, const char *name, const char *value);
const char *mw_pc_session_setting(const mw_pc_conversion *c, const char *name);
/* Whether the session gives the node a reader or writer whose name holds this word. */
bool mw_pc_session_uses(const mw_pc_conversion *c, const mw_pc_node *node, const char *word);
/* Its FLATFILE, or NULL. */
const mw_pc_item *mw_pc_flat_file(const mw_pc_conversion *c, const mw_pc_node *node);
