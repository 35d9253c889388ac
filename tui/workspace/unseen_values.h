/* The notes that need data: strings in conditions that the sample spells otherwise. They are sought in the background.
 */
#pragma once

#include "tui/workspace/designer.h"

/* Starts the search for the plan on screen, once its counts are in. */
void unseen_update(designer *app);
/* Those of the plan on screen; none until the search is done. They last until the next update. */
mw_diags unseen_notes(const designer *app);
