#include "engine/io/files/overwrites.h"

#include "engine/base/file.h"
#include "engine/io/endpoint/endpoint.h"
#include "engine/model/check/reference.h"

typedef struct read_pattern {
    const char *real, *shown, *role;
} read_pattern;

typedef struct read_files {
    mw_arena arena;
    mw_name_index by_key;
    mw_strings roles;
    MW_VEC(read_pattern) patterns;
} read_files;

/* The same for every name of a file, hard links too, and for every spelling of one that is not there yet. */
static const char *key_of(mw_arena *arena, const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0)
        return mw_printf(arena, "%ju on %ju", (uintmax_t)file.st_ino, (uintmax_t)file.st_dev);
    return mw_exact_key(arena, mw_str_of(mw_real_path(arena, path)));
}

static void add_file(read_files *self, const char *path, const char *role)
{
    if (!mw_path_is_stream(path) &&
        mw_name_index_add(&self->arena, &self->by_key, key_of(&self->arena, path), self->roles.count))
        MW_PUSH(&self->arena, &self->roles, role);
}

/* NULL for a table or a stream, and while a parameter in it has yet to get its value. */
static const char *known_path(const mw_node *node, const mw_binding_list *overrides)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    bool is_pending = !mw_binding_find(overrides, node->name) &&
                      mw_unset_parameter(node->plan, mw_given(node->element, "file") ?: "");
    return endpoint && !is_pending && !mw_path_is_stream(endpoint->path) ? endpoint->path : NULL;
}

static void add_source(read_files *self, const mw_node *source)
{
    mw_arena *arena = &self->arena;
    const char *path = known_path(source, &source->plan->bindings.sources);
    if (!path)
        return;
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    const char *role = mw_printf(arena, "which the source %s reads", source->name);
    const mw_pattern *pattern = endpoint->is_list ? NULL : mw_pattern_of(arena, path, endpoint->glob);
    if (pattern)
        MW_PUSH(arena, &self->patterns, {mw_real_pattern(arena, pattern), pattern->shown, role});
    else
        add_file(self, path, role);
}

static void check_target(read_files *self, mw_plan *plan, const mw_node *target)
{
    const char *path = known_path(target, &plan->bindings.targets);
    if (!path || mw_names_descriptor(path) || mw_given(target->element, "file-name-port"))
        return;
    size_t found;
    if (mw_name_index_find(&self->by_key, mw_str_of(key_of(&self->arena, path)), &found)) {
        mw_diags_error(&plan->diags, "overwrites-input", mw_place_of(&plan->arena, target->element, "file"),
                       "it would overwrite %s, %s; write to another file", path, self->roles.items[found]);
        return;
    }
    const char *real = self->patterns.count ? mw_real_path(&self->arena, path) : NULL;
    MW_EACH (pattern, &self->patterns)
        if (mw_pattern_takes(pattern->real, real)) {
            mw_diags_error(&plan->diags, "overwrites-input", mw_place_of(&plan->arena, target->element, "file"),
                           "the next run would take %s as input: it matches %s, %s; write to another folder", path,
                           pattern->shown, pattern->role);
            return;
        }
}

void mw_report_overwrites(mw_plan *plan)
{
    read_files self = {0};
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_SOURCE)
            add_source(&self, *node);
    mw_reads others = mw_plan_named_reads(&self.arena, plan);
    MW_EACH (read, &others)
        add_file(&self, read->path, read->role);
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_TARGET && !(*node)->owner)
            check_target(&self, plan, *node);
    mw_diags_sort(&plan->diags);
    mw_arena_free(&self.arena);
}
