#include "engine/model/neighbours/state_claim.h"

#include "engine/base/file.h"
#include "engine/model/neighbours/neighbours.h"
#include "engine/model/state/search.h"

typedef struct wanted_state {
    mw_arena *arena;
    const char *path;
} wanted_state;

static bool would_take(const mw_plan *plan, void *context)
{
    const wanted_state *self = context;
    return plan->state_keys.count && mw_is_same_file(mw_state_find(self->arena, plan->document).found, self->path);
}

static const char *other_claimant(const mw_state_search *self, const char *path)
{
    return mw_find_neighbour(self->arena, self->document, would_take, &(wanted_state){self->arena, path});
}

static bool has_name_but_no_state(const mw_plan *plan, void *name)
{
    mw_arena arena = {0};
    bool has = plan->state_keys.count && strcmp(plan->name, name) == 0 && !mw_state_find(&arena, plan->document).found;
    mw_arena_free(&arena);
    return has;
}

static const mw_state_key *key_in_common(const mw_state *state, const mw_state_keys *keys)
{
    MW_EACH (key, keys)
        if (mw_state_get(state, key->kind, key->name))
            return key;
    return NULL;
}

/* A mapping with no name attribute loses track of its state when its file is renamed. But an orphaned state may also be
 * that of a deleted mapping, so the run asks the user and does not adopt it. */
static const char *suspect_renaming(const mw_state_search *self, const mw_state_keys *keys)
{
    MW_EACH (other, &self->others) {
        const mw_state_key *key = other->ownership == MW_FOREIGN ? NULL : key_in_common(other->state, keys);
        if (key && !other_claimant(self, other->path))
            return mw_printf(self->arena,
                             "the saved state %s has the %s %s, and its mapping is gone; if that is this one, rename "
                             "it to %s, or else " MW_START_AFRESH,
                             other->path, key->kind, key->name, self->by_name.path);
    }
    return NULL;
}

mw_state_home mw_state_claim(mw_arena *arena, const mw_document *document, const mw_state_keys *keys)
{
    if (!document->path)
        return mw_state_find(arena, document);
    mw_state_search self = mw_state_search_start(arena, document);
    mw_state_home home = mw_state_search_run(&self);
    if (!home.found) {
        home.refusal = home.refusal ? home.refusal : suspect_renaming(&self, keys);
        return home;
    }
    /* The state's mapping may have been moved, and another written under its file's name. */
    const char *named = home.state->mapping;
    const char *moved = named && strcmp(named, self.name) != 0
                            ? mw_find_neighbour(arena, document, has_name_but_no_state, (void *)named)
                            : NULL;
    if (moved)
        return mw_state_afresh(&self,
                               mw_printf(arena,
                                         "the saved state %s is that of the mapping named %s, which is now %s; set its "
                                         "\"owner\" line to the file that it belongs to, or " MW_START_AFRESH,
                                         home.found, named, moved));
    bool is_own = home.found == self.by_file.path ||
                  mw_ownership_of(arena, document, self.folder, home.state->owner, home.state->mapping) == MW_OWN;
    const char *claimant = is_own ? NULL : other_claimant(&self, home.found);
    if (!claimant)
        return home;
    return mw_state_afresh(&self,
                           mw_printf(arena,
                                     "the saved state %s could belong to %s as well, which has the same name; if it is "
                                     "this mapping's, %s, or else " MW_START_AFRESH,
                                     home.found, claimant, mw_how_to_own_state(&self)));
}
