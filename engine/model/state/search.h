/* The search for a mapping's saved state, in steps, for those who need more than its result. */
#pragma once

#include "engine/model/state/location.h"
#include "engine/model/state/owner.h"

#define MW_START_AFRESH "run --reset starts its own afresh"

typedef struct mw_state_file {
    const char *path;
    mw_state *state; /* NULL when there is no such file */
    mw_ownership ownership;
} mw_state_file;

typedef struct mw_state_search {
    mw_arena *arena;
    const mw_document *document;
    const char *folder, *name;
    const char *file; /* the mapping's, without its folder */
    mw_state_file by_name, by_file;
    MW_VEC(mw_state_file) others; /* read only when neither of those is its own */
} mw_state_search;

mw_state_search mw_state_search_start(mw_arena *arena, const mw_document *document);
mw_state_home mw_state_search_run(mw_state_search *self);
/* An empty state, with the reason why a run must not start from it unasked; or NULL. */
mw_state_home mw_state_afresh(const mw_state_search *self, const char *refusal);
/* For a message: what to write in a state file so that the mapping owns it. */
const char *mw_how_to_own_state(const mw_state_search *self);
