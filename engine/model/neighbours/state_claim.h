/* Makes sure that a saved state is no other mapping's before a run or a save changes it. */
#pragma once

#include "engine/model/state/location.h"

/* Before state is written. As mw_state_find, but state with no living owner counts only if no other mapping in the
 * folder could own it. `keys` are what the mapping keeps. */
mw_state_home mw_state_claim(mw_arena *arena, const mw_document *document, const mw_state_keys *keys);
