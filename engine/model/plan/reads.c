#include "engine/model/plan/reads.h"

#include "engine/base/file.h"
#include "engine/model/parameters/connections.h"
#include "engine/model/plan/kind.h"

/* Also those that this run does not consult, as when a file stands in for the table: the next one will. */
static void add_connection_files(mw_arena *arena, const mw_plan *plan, mw_reads *reads)
{
    bool has_connection = false;
    MW_EACH (node, &plan->nodes)
        has_connection |= mw_given((*node)->element, "connection") != NULL;
    mw_strings paths = has_connection ? mw_usual_connection_paths(arena, plan->document) : (mw_strings){0};
    MW_EACH (file, &(plan->bindings.connections ?: &mw_no_connections)->files)
        MW_PUSH(arena, &paths, file->path);
    MW_EACH (path, &paths)
        MW_PUSH(arena, reads, {.path = *path, .role = "the file of named connections"});
}

mw_reads mw_plan_named_reads(mw_arena *arena, const mw_plan *plan)
{
    mw_reads reads = {0};
    if (plan->document->path)
        MW_PUSH(arena, &reads, {.path = plan->document->path, .role = "the mapping itself"});
    if (plan->document->export_path)
        MW_PUSH(arena, &reads, {.path = plan->document->export_path, .role = "the export itself"});
    if (plan->state_path)
        MW_PUSH(arena, &reads, {.kind = MW_READS_STATE, .path = plan->state_path, .role = "the saved state"});
    MW_EACH (path, &plan->bindings.parameter_files)
        MW_PUSH(arena, &reads, {.path = *path, .role = "the parameter file"});
    add_connection_files(arena, plan, &reads);
    MW_EACH (read, &plan->named_files)
        MW_PUSH(arena, &reads, *read);
    return reads;
}

mw_reads mw_plan_reads(mw_arena *arena, const mw_plan *plan)
{
    mw_reads reads = mw_plan_named_reads(arena, plan);
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->add_reads)
            (*node)->kind->add_reads(arena, *node, &reads);
    return reads;
}

const mw_read *mw_reads_find(const mw_reads *reads, const char *path)
{
    mw_arena arena = {0};
    const char *real = mw_real_path(&arena, path);
    const mw_read *found = NULL;
    MW_EACH (read, reads) {
        const char *file = read->path && strcmp(read->path, "-") == 0 ? "/dev/stdin" : read->path;
        if (!found && (file ? mw_is_same_file(file, path) || strcmp(mw_real_path(&arena, file), real) == 0
                            : mw_pattern_takes(mw_real_pattern(&arena, read->pattern), real)))
            found = read;
    }
    mw_arena_free(&arena);
    return found;
}
