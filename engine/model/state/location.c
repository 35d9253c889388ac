#include "engine/model/state/location.h"

#include "engine/base/file.h"
#include "engine/model/state/owner.h"

#include <unistd.h>

#define START_AFRESH "run --reset starts its own afresh"

typedef struct state_file {
    const char *path;
    mw_state *state; /* NULL when there is no such file */
    mw_ownership ownership;
} state_file;

typedef struct search {
    mw_arena *arena;
    const mw_document *document;
    const char *folder, *name;
    const char *file; /* the mapping's, without its folder */
    state_file by_name, by_file;
    MW_VEC(state_file) others; /* read only when neither of those is its own */
} search;

static state_file read_state(const search *self, const char *path)
{
    state_file file = {.path = path, .state = mw_state_load(self->arena, path), .ownership = MW_NO_OWNER};
    if (file.state)
        file.ownership =
            mw_ownership_of(self->arena, self->document, self->folder, file.state->owner, file.state->mapping);
    return file;
}

static const char *state_path(const search *self, const char *stem)
{
    char *name = mw_printf(self->arena, "%s.state", stem);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    return mw_path_join(self->arena, self->folder, name);
}

static search start_search(mw_arena *arena, const mw_document *document)
{
    search self = {.arena = arena,
                   .document = document,
                   .folder = mw_document_folder(arena, document),
                   .name = mw_document_name(arena, document)};
    self.file = mw_owner_name(arena, document, self.folder);
    self.by_name = read_state(&self, state_path(&self, self.name));
    self.by_file = read_state(
        &self, state_path(&self, document->export_path ? mw_printf(arena, "%s.%s", self.file, self.name) : self.file));
    return self;
}

static void read_others(search *self)
{
    mw_strings paths = mw_files_ending(self->arena, self->folder, ".state");
    MW_EACH (path, &paths) {
        bool is_read = strcmp(*path, self->by_name.path) == 0 || strcmp(*path, self->by_file.path) == 0;
        state_file file = is_read ? (state_file){0} : read_state(self, *path);
        if (file.state && (file.state->owner || !file.state->damage))
            MW_PUSH(self->arena, &self->others, file);
    }
}

static mw_state_home staying_in(const state_file *file)
{
    return (mw_state_home){.state = file->state, .found = file->path, .path = file->path};
}

static const char *free_path(const search *self)
{
    return !self->by_name.state ? self->by_name.path : !self->by_file.state ? self->by_file.path : NULL;
}

static mw_state_home afresh(const search *self, const char *refusal)
{
    return (mw_state_home){.state = mw_state_new(self->arena), .path = free_path(self), .refusal = refusal};
}

static const char *how_to_own(const search *self)
{
    return mw_printf(self->arena, "its second line must be \"owner %s\"", self->file);
}

static mw_state_home refuse_foreign(const search *self, const state_file *file)
{
    return afresh(self,
                  mw_printf(self->arena,
                            "the saved state %s belongs to %s, and starting afresh could repeat keys or rows; "
                            "if this mapping takes its place, %s; if not, give this one another name, or " START_AFRESH,
                            file->path, file->state->owner, how_to_own(self)));
}

static mw_state_home take_renamed(const search *self, const state_file *file)
{
    mw_state_home home = staying_in(file);
    /* A link gives a mapping with no name attribute a second name, and the first still holds. */
    bool is_through_link = strcmp(self->file, mw_path_base(mw_owner_file(self->document))) != 0;
    if (!free_path(self) || (is_through_link && !*mw_name(self->document->root)))
        return home;
    home.path = free_path(self);
    home.news = mw_printf(self->arena, "the mapping has a new name, so its saved state moved from %s to %s", home.found,
                          home.path);
    return home;
}

static mw_state_home adopt(const search *self, const state_file *file)
{
    mw_state_home home = staying_in(file);
    if (file != &self->by_name && free_path(self))
        home.path = free_path(self);
    if (file->state->owner)
        home.news = mw_printf(self->arena, "%s is gone, so %s took over its saved state, in %s", file->state->owner,
                              self->file, home.path);
    return home;
}

static bool has_same_name(const search *self, const state_file *file)
{
    return file->state->mapping && strcmp(file->state->mapping, self->name) == 0;
}

/* For a mapping that owns no state. */
static mw_state_home find_namesake(const search *self)
{
    const state_file *named = self->by_name.state ? &self->by_name : NULL;
    const state_file *ownerless = named && named->ownership != MW_FOREIGN ? named : NULL;
    const state_file *foreign = named && !ownerless ? named : NULL;
    MW_EACH (other, &self->others) {
        if (!has_same_name(self, other))
            continue;
        if (other->ownership == MW_FOREIGN)
            foreign = foreign ? foreign : other;
        else if (!ownerless)
            ownerless = other;
        else
            return afresh(self, mw_printf(self->arena,
                                          "either of the saved states %s and %s could be this mapping's; to go on from "
                                          "one, %s, or " START_AFRESH,
                                          ownerless->path, other->path, how_to_own(self)));
    }
    return ownerless ? adopt(self, ownerless) : foreign ? refuse_foreign(self, foreign) : afresh(self, NULL);
}

static mw_state_home find(search *self)
{
    if (self->by_file.state && (self->by_file.ownership == MW_OWN || self->by_file.ownership == MW_NO_OWNER))
        return staying_in(&self->by_file);
    if (self->by_name.ownership == MW_OWN)
        return staying_in(&self->by_name);
    read_others(self);
    /* A file of format 1 under the mapping's name is what earlier runs went on from. */
    bool has_format_1 = self->by_name.state && !self->by_name.state->owner && !*mw_name(self->document->root);
    MW_EACH (other, &self->others)
        if (other->ownership == MW_OWN && !has_format_1)
            return take_renamed(self, other);
    return find_namesake(self);
}

mw_state_home mw_state_find(mw_arena *arena, const mw_document *document)
{
    if (!document->path)
        return (mw_state_home){.state = mw_state_new(arena)};
    search self = start_search(arena, document);
    return find(&self);
}

const char *mw_state_free_path(mw_arena *arena, const mw_document *document)
{
    search self = start_search(arena, document);
    return free_path(&self);
}

typedef struct contest {
    mw_arena *arena;
    const char *path;
} contest;

static bool would_take(const mw_plan *plan, void *context)
{
    const contest *self = context;
    return plan->state_keys.count && mw_is_same_file(mw_state_find(self->arena, plan->document).found, self->path);
}

static const char *rival_for(const search *self, const char *path)
{
    return mw_find_neighbour(self->arena, self->document, would_take, &(contest){self->arena, path});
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

/* Renaming the file of a mapping that has no name attribute changes both of the things that lead to its state. What is
 * left may as well be that of a mapping which was removed, so it is not adopted. */
static const char *suspect_renaming(const search *self, const mw_state_keys *keys)
{
    MW_EACH (other, &self->others) {
        const mw_state_key *key = other->ownership == MW_FOREIGN ? NULL : key_in_common(other->state, keys);
        if (key && !rival_for(self, other->path))
            return mw_printf(self->arena,
                             "the saved state %s has the %s %s, and its mapping is gone; if that is this one, rename "
                             "it to %s, or else " START_AFRESH,
                             other->path, key->kind, key->name, self->by_name.path);
    }
    return NULL;
}

mw_state_home mw_state_claim(mw_arena *arena, const mw_document *document, const mw_state_keys *keys)
{
    if (!document->path)
        return mw_state_find(arena, document);
    search self = start_search(arena, document);
    mw_state_home home = find(&self);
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
        return afresh(&self, mw_printf(arena,
                                       "the saved state %s is that of the mapping named %s, which is now %s; set its "
                                       "\"owner\" line to the file that it belongs to, or " START_AFRESH,
                                       home.found, named, moved));
    bool is_own = home.found == self.by_file.path ||
                  mw_ownership_of(arena, document, self.folder, home.state->owner, home.state->mapping) == MW_OWN;
    const char *rival = is_own ? NULL : rival_for(&self, home.found);
    if (!rival)
        return home;
    return afresh(&self, mw_printf(arena,
                                   "the saved state %s could belong to %s as well, which has the same name; if it is "
                                   "this mapping's, %s, or else " START_AFRESH,
                                   home.found, rival, how_to_own(&self)));
}

void mw_state_write_for(const mw_document *document, const mw_state *state, mw_buf *out)
{
    mw_arena arena = {0};
    mw_state owned = *state;
    owned.owner = mw_owner_name(&arena, document, mw_document_folder(&arena, document));
    owned.mapping = mw_document_name(&arena, document);
    mw_state_write(&owned, out);
    mw_arena_free(&arena);
}
