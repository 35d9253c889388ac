#include "engine/io/files/overwrites.h"

#include "engine/base/file.h"
#include "engine/io/endpoint/endpoint.h"
#include "engine/io/endpoint/given_file.h"
#include "engine/model/check/reference.h"

typedef struct file_use {
    const char *role;
    bool may_move; /* see may_move() */
} file_use;

typedef struct read_pattern {
    const char *real, *shown;
    file_use use;
} read_pattern;

typedef struct read_files {
    mw_arena arena;
    mw_name_index by_key;
    MW_VEC(file_use) uses;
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

static void add_file(read_files *self, const char *path, file_use use)
{
    if (!mw_path_is_stream(path) &&
        mw_name_index_add(&self->arena, &self->by_key, key_of(&self->arena, path), self->uses.count))
        MW_PUSH(&self->arena, &self->uses, use);
}

/* The command line has given it another file than its own. */
static bool is_redirected(const mw_node *node)
{
    return node->kind->role == MW_SOURCE ? mw_has_given_file(node)
                                         : mw_binding_find(&node->plan->bindings.targets, node->name) != NULL;
}

/* NULL for a table or a stream, and while a parameter in it has yet to get its value. */
static const char *known_path(const mw_node *node)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    bool is_pending = !is_redirected(node) && mw_unset_parameter(node->plan, mw_given(node->element, "file") ?: "");
    return endpoint && !is_pending && !mw_path_is_stream(endpoint->path) ? endpoint->path : NULL;
}

/* Its path has a parameter that is at its default, and that a run may yet be given. */
static bool may_move(const mw_node *node)
{
    const mw_bindings *bindings = &node->plan->bindings;
    if (is_redirected(node) || bindings->parameter_files.count)
        return false;
    for (const char *at = mw_given(node->element, "file") ?: ""; (at = strchr(at, '$')); at++) {
        const mw_parameter *parameter = mw_reference_at(node->plan, at).parameter;
        if (parameter && !mw_binding_find(&bindings->parameters, parameter->name))
            return true;
    }
    return false;
}

static void add_source(read_files *self, const mw_node *source)
{
    mw_arena *arena = &self->arena;
    const char *path = known_path(source);
    if (!path)
        return;
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    file_use use = {mw_printf(arena, "which the source %s reads", source->name), may_move(source)};
    const mw_pattern *pattern = endpoint->is_list ? NULL : mw_pattern_of(arena, path, endpoint->glob);
    if (pattern)
        MW_PUSH(arena, &self->patterns, {mw_real_pattern(arena, pattern), pattern->shown, use});
    else
        add_file(self, path, use);
}

static void report(mw_plan *plan, const mw_node *target, file_use use, const char *message)
{
    bool is_open = use.may_move || may_move(target);
    mw_diags_add(&plan->diags, is_open ? MW_WARNING : MW_ERROR, "overwrites-input",
                 mw_place_of(&plan->arena, target->element, "file"), "%s%s",
                 is_open ? "with the parameters' defaults, " : "", message);
}

static void check_target(read_files *self, mw_plan *plan, const mw_node *target)
{
    const char *path = known_path(target);
    if (!path || mw_names_descriptor(path) || mw_given(target->element, "file-name-port"))
        return;
    size_t found;
    if (mw_name_index_find(&self->by_key, mw_str_of(key_of(&self->arena, path)), &found)) {
        file_use use = self->uses.items[found];
        report(plan, target, use,
               mw_printf(&self->arena, "it would overwrite %s, %s; write to another file", path, use.role));
        return;
    }
    const char *real = self->patterns.count ? mw_real_path(&self->arena, path) : NULL;
    MW_EACH (pattern, &self->patterns)
        if (mw_pattern_takes(pattern->real, real)) {
            report(plan, target, pattern->use,
                   mw_printf(&self->arena,
                             "the next run would take %s as input: it matches %s, %s; write to another folder", path,
                             pattern->shown, pattern->use.role));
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
        add_file(&self, read->path, (file_use){.role = read->role});
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_TARGET && !(*node)->owner)
            check_target(&self, plan, *node);
    mw_diags_sort(&plan->diags);
    mw_arena_free(&self.arena);
}
