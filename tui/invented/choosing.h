/* Choosing which sources have invented rows. */
#pragma once

#include "engine/analysis/origins.h"
#include "tui/workspace/designer.h"

/* Takes over a changed copy of app->invented, remembers it, and has the mapping checked with it. */
void choosing_commit(designer *app, invented_rows *changed);
/* Each source must be of app->current. */
void choosing_invent(designer *app, const mw_nodes *sources);
/* Lists the sources, to switch one between invented rows and its own. */
void choosing_ask(designer *app);
/* Files that stand in stay. */
void choosing_stop_inventing(designer *app);

bool choosing_can_go_back(designer *app);
/* To the real sources, from invented rows and from the files that stand in. */
void choosing_go_back(designer *app);
