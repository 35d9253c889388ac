/* Saving, and leaving. */
#pragma once

#include "tui/workspace/designer.h"

/* Remembers the file as it is now, to notice later if someone else changes it. */
void saving_note_file(designer *app, const char *path);
/* Whether the mapping has unsaved edits, or no file yet. */
bool saving_is_due(const designer *app);
void saving_save(designer *app);
void saving_save_as(designer *app);

typedef enum way_of_leaving { LEAVE_BY_QUITTING, LEAVE_BY_GOING_BACK } way_of_leaving;

/* Asks about a run that is going on and about unsaved edits. */
bool saving_allows_leaving(designer *app, way_of_leaving way);
