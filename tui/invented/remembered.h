/* What stands for a mapping's sources, kept in the user's state folder from one opening to the next: the files that
 * stand in, the choice of invented rows, and those of them that were changed by hand. */
#pragma once

#include "tui/workspace/designer.h"

/* Once the first plan is there. It says what it has brought back. */
void remembered_restore(designer *app);
/* After a change to any of it, and after a save. If that fails, it adds why to the message. */
void remembered_update(designer *app);
