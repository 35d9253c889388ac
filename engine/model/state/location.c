#include "engine/model/state/location.h"

#include "engine/base/file.h"
#include "engine/model/state/search.h"

#include <unistd.h>

static mw_state_file read_state(const mw_state_search *self, const char *path)
{
    mw_state_file file = {.path = path, .state = mw_state_load(self->arena, path), .ownership = MW_NO_OWNER};
    if (file.state)
        file.ownership =
            mw_ownership_of(self->arena, self->document, self->folder, file.state->owner, file.state->mapping);
    return file;
}

static const char *state_path(const mw_state_search *self, const char *stem)
{
    char *name = mw_printf(self->arena, "%s.state", stem);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    return mw_path_join(self->arena, self->folder, name);
}

mw_state_search mw_state_search_start(mw_arena *arena, const mw_document *document)
{
    mw_state_search self = {.arena = arena,
                            .document = document,
                            .folder = mw_document_folder(arena, document),
                            .name = mw_document_name(arena, document)};
    self.file = mw_owner_name(arena, document, self.folder);
    self.by_name = read_state(&self, state_path(&self, self.name));
    self.by_file = read_state(
        &self, state_path(&self, document->export_path ? mw_printf(arena, "%s.%s", self.file, self.name) : self.file));
    return self;
}

static void read_others(mw_state_search *self)
{
    mw_strings paths = mw_files_ending(self->arena, self->folder, ".state");
    MW_EACH (path, &paths) {
        bool is_read = strcmp(*path, self->by_name.path) == 0 || strcmp(*path, self->by_file.path) == 0;
        mw_state_file file = is_read ? (mw_state_file){0} : read_state(self, *path);
        if (file.state && (file.state->owner || !file.state->damage))
            MW_PUSH(self->arena, &self->others, file);
    }
}

static mw_state_home staying_in(const mw_state_file *file)
{
    return (mw_state_home){.state = file->state, .found = file->path, .path = file->path};
}

static const char *free_path(const mw_state_search *self)
{
    return !self->by_name.state ? self->by_name.path : !self->by_file.state ? self->by_file.path : NULL;
}

mw_state_home mw_state_afresh(const mw_state_search *self, const char *refusal)
{
    return (mw_state_home){.state = mw_state_new(self->arena), .path = free_path(self), .refusal = refusal};
}

const char *mw_how_to_own_state(const mw_state_search *self)
{
    return mw_printf(self->arena, "its second line must be \"owner %s\"", self->file);
}

static mw_state_home refuse_foreign(const mw_state_search *self, const mw_state_file *file)
{
    return mw_state_afresh(
        self, mw_printf(self->arena,
                        "the saved state %s belongs to %s, and starting afresh could repeat keys or rows; "
                        "if this mapping takes its place, %s; if not, give this one another name, or " MW_START_AFRESH,
                        file->path, file->state->owner, mw_how_to_own_state(self)));
}

static mw_state_home take_renamed(const mw_state_search *self, const mw_state_file *file)
{
    mw_state_home home = staying_in(file);
    /* A mapping with no name attribute is named after its file, so a link gives it a second name. Its state stays under
     * the first. */
    bool is_through_link = strcmp(self->file, mw_path_base(mw_owner_file(self->document))) != 0;
    if (!free_path(self) || (is_through_link && !*mw_name(self->document->root)))
        return home;
    home.path = free_path(self);
    home.news = mw_printf(self->arena, "the mapping has a new name, so its saved state moved from %s to %s", home.found,
                          home.path);
    return home;
}

static mw_state_home adopt(const mw_state_search *self, const mw_state_file *file)
{
    mw_state_home home = staying_in(file);
    if (file != &self->by_name && free_path(self))
        home.path = free_path(self);
    if (file->state->owner)
        home.news = mw_printf(self->arena, "%s is gone, so %s took over its saved state, in %s", file->state->owner,
                              self->file, home.path);
    return home;
}

static bool has_same_name(const mw_state_search *self, const mw_state_file *file)
{
    return file->state->mapping && strcmp(file->state->mapping, self->name) == 0;
}

/* For a mapping that owns no state. */
static mw_state_home find_namesake(const mw_state_search *self)
{
    const mw_state_file *named = self->by_name.state ? &self->by_name : NULL;
    const mw_state_file *ownerless = named && named->ownership != MW_FOREIGN ? named : NULL;
    const mw_state_file *foreign = named && !ownerless ? named : NULL;
    MW_EACH (other, &self->others) {
        if (!has_same_name(self, other))
            continue;
        if (other->ownership == MW_FOREIGN)
            foreign = foreign ? foreign : other;
        else if (!ownerless)
            ownerless = other;
        else
            return mw_state_afresh(
                self, mw_printf(self->arena,
                                "either of the saved states %s and %s could be this mapping's; to go on from "
                                "one, %s, or " MW_START_AFRESH,
                                ownerless->path, other->path, mw_how_to_own_state(self)));
    }
    return ownerless ? adopt(self, ownerless) : foreign ? refuse_foreign(self, foreign) : mw_state_afresh(self, NULL);
}

mw_state_home mw_state_search_run(mw_state_search *self)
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
    mw_state_search self = mw_state_search_start(arena, document);
    return mw_state_search_run(&self);
}

const char *mw_state_free_path(mw_arena *arena, const mw_document *document)
{
    mw_state_search self = mw_state_search_start(arena, document);
    return free_path(&self);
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
