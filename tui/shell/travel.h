/* Going to another mapping or into a mapplet, and coming back. */
#pragma once

#include "tui/workspace/designer.h"

void travel_to_another(designer *app);
bool is_on_mapplet(designer *app);
void travel_into_mapplet(designer *app);
/* For when there is none to step into. */
const char *travel_hint_on_mapplets(designer *app);
bool travel_can_go_back(designer *app);
void travel_back(designer *app);
/* Asks about each open mapping in turn, from this one back to the first. */
void travel_quit(designer *app);
