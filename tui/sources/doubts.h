/* Why inference left ports strings. No mapping holds that, so it is worked out from the files, in the background. */
#pragma once

#include "engine/io/guess/inference.h"
#include "tui/workspace/designer.h"

/* For each new plan: starts a search for each source that has changed. */
void doubts_update(designer *app);
/* NULL when there is none, or it is not known yet. It lasts until the next doubts_update. */
const mw_doubt *doubts_of_port(const designer *app, const mw_element *port);
/* The first that is known, in the order of the sources; or NULL. */
const mw_doubt *doubts_first(const designer *app);
bool doubts_are_pending(const designer *app);
/* For a key that needs them. False when the user would rather not wait. */
bool doubts_await(designer *app);
void doubts_drop(designer *app);
