/* Finds all the sources that cannot be read. A count stops at the first. */
#pragma once

#include "engine/analysis/origins.h"
#include "tui/workspace/designer.h"

/* Those of app->current that could have invented rows and have none, in a list that lasts for the action. False when
 * the user would rather not wait. */
bool unreadable_sources_find(designer *app, mw_nodes *found);
