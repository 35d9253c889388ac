/* Keeping the mapping's default outputs apart from other mappings' files: when one is added, run or saved. */
#pragma once

#include "tui/workspace/designer.h"

/* After targets were added to the copy. Returns how many outputs it moved. */
size_t outputs_settle(designer *app, mw_document *copy);
/* The user has typed this target's file, so it stays whatever else writes it. */
void outputs_note_typed(designer *app, const mw_element *target);

/* Another mapping may have taken a name since it was chosen. */
void outputs_settle_for_run(designer *app);
void outputs_note_run(designer *app);

/* `copy` has the path that it is about to be saved under. Returns sentences for the user, each after a space; or "". */
const char *outputs_settle_for_saving(designer *app, mw_document *copy);
