/* Editing long text, such as SQL, on the whole screen. */
#pragma once

#include "widgets/dialog.h"

/* Enter starts a line and Ctrl-S accepts. Esc asks before it drops a change, and a hang-up accepts the text, so that it
 * can be recovered. The caller frees `answer`. */
bool wg_ask_long_text(const wg_prompt *prompt, wg_string *answer);
