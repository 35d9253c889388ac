/* A dialog for work that the user is waiting for. */
#pragma once

#include "tui/workspace/designer.h"

typedef enum wait_outcome { WAIT_DONE, WAIT_CANCELLED, WAIT_HIDDEN } wait_outcome;

/* Shows nothing for work that is quick. `progress` may be NULL. With `may_hide`, Esc closes the dialog and the job goes
 * on. After WAIT_CANCELLED the job has been told to stop, but may not have yet. */
wait_outcome wait_for(designer *app, job *awaited, const char *title, const mw_progress *progress, bool may_hide);
/* For a key that needs a check's answer. The screen is drawn first. False when the user would rather not wait. */
bool wait_for_check(designer *app, checker *awaited);

/* From 0 to 1, or -1 when the size of the input is not known. */
double progress_share(const mw_progress *progress);
