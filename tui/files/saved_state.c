#include "tui/files/saved_state.h"

#include "engine/base/file.h"
#include "engine/model/neighbours/state_claim.h"
#include "engine/model/state/owner.h"
#include "engine/model/state/renames.h"
#include "engine/model/xml/xml.h"
#include "engine/run/commit/commit.h"
#include "tui/files/state.h"
#include "tui/workspace/revisions.h"
#include "widgets/dialog.h"

#include <stdio.h>
#include <unistd.h>

/* Takes over the reference. Jobs may still be reading the document that it replaces, so that stays. */
static void set_saved(designer *app, mw_document *saved)
{
    designer_rebind(app)->saved = saved;
    MW_PUSH(&app->arena, &app->files->saved_revisions, saved);
}

void saved_state_note_saved(designer *app, const mw_document *document)
{
    set_saved(app, mw_document_retain(document));
}

void saved_state_note_run(designer *app)
{
    if (!app->current->plan->state_keys.count)
        return;
    const mw_document *now = app->current->plan->document;
    mw_document *saved = mw_document_copy(app->bindings->saved);
    saved->next_id = now->next_id;
    MW_EACH (each, &now->root->children) {
        const mw_element *element = *each;
        if (!element->tag || mw_document_find(saved, element->id))
            continue;
        mw_element *namesake = mw_child_named(saved->root, element->tag, mw_name(element));
        if (!namesake || !mw_document_find(now, namesake->id))
            (namesake ? namesake : mw_add_copy(saved, saved->root, element))->id = element->id;
    }
    set_saved(app, saved);
}

bool saved_state_path_is_taken(const designer *app)
{
    const mw_document *saved = app->bindings->saved;
    return !app->has_file && !saved->export_path && access(saved->path, F_OK) == 0;
}

typedef struct state_move {
    designer *app;
    mw_arena *arena;
    const mw_document *saved, *edited;
    bool is_elsewhere;     /* in another file than the saved one */
    bool brings_variables; /* in place of those that the other file had saved */
    mw_buf remarks;
    mw_error *error;
} state_move;

static mw_status write_state(const state_move *self, const char *path, const mw_document *owner, const mw_state *state)
{
    mw_buf text = {0};
    mw_state_write_for(owner, state, &text);
    mw_status status = mw_file_replace(path, mw_buf_str(&text), self->error);
    mw_buf_free(&text);
    return status;
}

/* Replaces the state in `home`, and puts it back for its `owner` if the mapping cannot be saved. */
static mw_status save_with_state(state_move *self, const mw_state_home *home, const mw_document *owner,
                                 const mw_state *state)
{
    MW_TRY(write_state(self, home->found, self->edited, state));
    if (mw_document_save(self->edited, self->edited->path, self->error) == MW_OK)
        return MW_OK;
    mw_error cause = *self->error;
    write_state(self, home->found, owner, home->state);
    return mw_fail(self->error, "%s", cause.text);
}

static mw_status save_with_renames(state_move *self, const mw_state_home *home, const mw_state *renamed)
{
    MW_TRY(save_with_state(self, home, self->saved, renamed));
    /* If the file cannot move, a run still finds it by its owner. */
    mw_state_home now = mw_state_find(self->arena, self->edited);
    bool has_moved = mw_is_same_file(now.found, home->found) && rename(home->found, now.path) == 0;
    mw_buf_printf(&self->remarks, " Its saved state, in %s, follows the new name.", has_moved ? now.path : home->found);
    return MW_OK;
}

/* What the file that is being replaced, or was once there, has saved. Its `found` is NULL when that is nothing. */
static mw_state_home state_in_the_way(const state_move *self)
{
    mw_state_home home = mw_state_find(self->arena, self->edited);
    bool is_ours = !saved_state_path_is_taken(self->app) &&
                   (!self->is_elsewhere || mw_is_same_file(home.found, mw_state_find(self->arena, self->saved).found));
    if (!home.found || is_ours || home.state->damage || !self->app->current->plan->state_keys.count)
        return (mw_state_home){0};
    mw_ownership ownership = mw_ownership_of(self->arena, self->edited, mw_document_folder(self->arena, self->edited),
                                             home.state->owner, home.state->mapping);
    return ownership == MW_OWN || (ownership == MW_NO_OWNER && access(self->edited->path, F_OK) == 0)
               ? home
               : (mw_state_home){0};
}

/* Only the user knows whether the mapping is a new version of that file's, or another. False to cancel. */
static bool choose_variables(state_move *self, const mw_state_home *theirs)
{
    const mw_plan *plan = self->app->current->plan;
    wg_page page = {0};
    bool differ = false;
    wg_page_add(&page, WG_PLAIN, "%s has saved state of its own. Which values should the next run go on from?\n\n",
                mw_path_base(self->edited->path));
    MW_EACH (key, &plan->state_keys) {
        const char *there = mw_state_get(theirs->state, key->kind, key->name);
        const char *here =
            saved_state_path_is_taken(self->app) ? NULL : mw_state_get(plan->state, key->kind, key->name);
        if (strcmp(key->kind, "variable") != 0 || (here && there ? strcmp(here, there) == 0 : here == there))
            continue;
        differ = true;
        wg_page_add(&page, WG_PLAIN, "$$%s is %s there, and %s here.\n", key->name, there ?: "not set",
                    here ?: "not set");
    }
    wg_key answer = !differ ? 't'
                            : wg_ask("Two saved states", &page,
                                     (wg_button[]){{"Cancel", 'c'}, {"Those there", 't'}, {"These here", 'h'}, {0}});
    wg_page_free(&page);
    self->brings_variables = answer == 'h';
    return answer == 't' || answer == 'h';
}

static const char *further_number(const state_move *self, const char *sequence, const char *a, const char *b)
{
    const mw_node *node = mw_plan_node(self->app->current->plan, sequence);
    int64_t first, second;
    if (!a || !b)
        return a ?: b;
    if (!mw_parse_int(a, &first) || !mw_parse_int(b, &second)) /* it is exhausted */
        return mw_parse_int(a, &first) ? b : a;
    return (first > second) != (node && mw_get_int(node->element, "increment") < 0) ? a : b;
}

/* A Sequence goes on from the further of its two numbers, as either may have been loaded. */
static mw_status save_over_state(state_move *self, const mw_state *ours, const mw_state_home *theirs)
{
    mw_state *merged = mw_state_copy(self->arena, self->brings_variables ? ours : theirs->state);
    MW_EACH (key, &self->app->current->plan->state_keys) {
        const char *next = further_number(self, key->name, mw_state_get(ours, key->kind, key->name),
                                          mw_state_get(theirs->state, key->kind, key->name));
        if (next && strcmp(key->kind, "sequence") == 0)
            mw_state_set(merged, key->kind, key->name, next);
    }
    MW_TRY(save_with_state(self, theirs, self->edited, merged));
    mw_buf_printf(&self->remarks, " Its saved state was merged into %s.", theirs->found);
    return MW_OK;
}

static mw_status save_with_copy(state_move *self, const mw_state_home *home, const mw_state *renamed)
{
    const char *path = mw_state_free_path(self->arena, self->edited);
    if (!path)
        return mw_fail(self->error, "other mappings have both the files that its saved state could go in");
    MW_TRY(write_state(self, path, self->edited, renamed));
    if (mw_document_save(self->edited, self->edited->path, self->error) != MW_OK) {
        unlink(path);
        return MW_FAILED;
    }
    bool has_moved = access(mw_owner_file(self->saved), F_OK) != 0 && unlink(home->found) == 0;
    mw_buf_printf(&self->remarks, " Its saved state was %s to %s.", has_moved ? "moved" : "copied", path);
    return MW_OK;
}

static mw_status save_locked(state_move *self)
{
    mw_state_home home = mw_state_claim(self->arena, self->saved, &self->app->current->plan->state_keys);
    if (home.state->damage || home.refusal)
        mw_buf_add_text(&self->remarks, home.refusal ? " It has no saved state of its own to carry along."
                                                     : " Its saved state is damaged, and was not carried along.");
    mw_state *renamed = mw_state_copy(self->arena, home.state);
    mw_state_follow_renames(renamed, self->saved, self->edited);
    mw_state_home theirs = state_in_the_way(self);
    if (theirs.found)
        return save_over_state(self, renamed, &theirs);
    if (home.state->damage || !home.found)
        return mw_document_save(self->edited, self->edited->path, self->error);
    return self->is_elsewhere ? save_with_copy(self, &home, renamed) : save_with_renames(self, &home, renamed);
}

/* A run would save its state under the old names. Taking its lock also settles one that was killed. */
static mw_status save_between_runs(state_move *self)
{
    static const atomic_bool does_not_wait = true;
    mw_commit *lock = NULL;
    mw_commit_options options = {.mapping = mw_owner_file(self->saved), .cancel = &does_not_wait};
    mw_status status = self->app->run ? MW_CANCELLED : mw_commit_begin(&options, &lock, self->error);
    if (status == MW_CANCELLED)
        mw_fail(self->error, "a run is using the saved state, which must come along; save when it has ended");
    MW_TRY(status);
    status = save_locked(self);
    if (mw_commit_recovery(lock))
        mw_buf_printf(&self->remarks, " Note that %s.", mw_commit_recovery(lock));
    mw_commit_end(lock);
    return status;
}

/* A run in progress may be about to save the first value of something that is renamed. */
static bool renames_what_is_kept(const state_move *self)
{
    mw_state *kept = mw_state_new(self->arena);
    MW_EACH (key, &self->app->current->plan->state_keys)
        mw_state_set(kept, key->kind, key->name, "");
    return mw_state_follow_renames(kept, self->edited, self->saved) > 0;
}

static bool needs_moving(const state_move *self)
{
    if (saved_state_path_is_taken(self->app))
        return false;
    mw_state_home home = mw_state_find(self->arena, self->saved);
    if (!self->app->current->plan->state_keys.count && !home.state->owner)
        return false;
    return self->is_elsewhere || renames_what_is_kept(self) ||
           mw_state_follow_renames(home.state, self->saved, self->edited) ||
           strcmp(mw_document_name(self->arena, self->saved), mw_document_name(self->arena, self->edited)) != 0;
}

static void mention_what_stays(state_move *self)
{
    const char *file = mw_owner_file(self->saved);
    MW_EACH (node, &self->app->current->plan->nodes)
        if (self->is_elsewhere && (*node)->history && access((*node)->history, F_OK) == 0 && access(file, F_OK) == 0)
            mw_buf_printf(&self->remarks, " The history %s stays with %s, so choose another for this file.",
                          (*node)->history, mw_path_base(file));
    if (mw_child(self->edited->root, "mapplet-output") && renames_what_is_kept(self))
        mw_buf_add_text(&self->remarks, " Mappings that use it have saved state under the old name; edit that too.");
}

mw_status saved_state_save_with(designer *app, mw_document *edited, const char **remarks, mw_error *error)
{
    edited->export_path = NULL;
    state_move self = {
        .app = app, .arena = &app->scratch, .saved = app->bindings->saved, .edited = edited, .error = error};
    const char *folder = mw_document_folder(self.arena, self.saved);
    self.is_elsewhere =
        strcmp(mw_owner_name(self.arena, self.saved, folder), mw_owner_name(self.arena, edited, folder)) != 0;
    mw_state_home theirs = state_in_the_way(&self);
    if (theirs.found && !choose_variables(&self, &theirs)) {
        mw_fail(error, "you chose neither saved state");
        return MW_CANCELLED;
    }
    mw_status status = needs_moving(&self) ? save_between_runs(&self)
                       : theirs.found      ? save_over_state(&self, mw_state_new(self.arena), &theirs)
                                           : mw_document_save(edited, edited->path, error);
    mention_what_stays(&self);
    *remarks = mw_buf_finish(&self.remarks, self.arena);
    if (status == MW_OK)
        set_saved(app, mw_document_copy(edited));
    return status;
}
