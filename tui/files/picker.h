/* Choosing a file. */
#pragma once

#include "tui/workspace/designer.h"

/* Browses from `folder`. Returns the path as seen from the current folder, "" when `extra` was given and chosen, or
 * NULL when it was cancelled. */
const char *picker_choose(designer *app, const char *title, const char *folder, const char *extra);
/* `text`, a path from `folder`, extended as far as the files there agree; NULL when none starts with it. */
const char *picker_complete(designer *app, const char *folder, const char *text);
/* Fails unless it is a plain file, which can be read again and again. */
mw_status picker_check(const char *path, mw_error *error);
bool is_folder(const char *path);
