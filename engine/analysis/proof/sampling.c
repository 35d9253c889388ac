#include "engine/analysis/proof/sampling.h"

#include "engine/base/file.h"
#include "engine/io/files/file_list.h"
#include "engine/model/plan/kind.h"

#include <sys/stat.h>

enum { MAX_TABLE_SIZE = 16 << 20 };

/* It follows what mw_select needs. Each node and stream is seen at most twice: sampled, and read whole. */
typedef struct walk {
    mw_arena arena;
    bool *has_seen_node[2], *has_seen_stream[2];
} walk;

static bool is_plain_file(const char *path, off_t *size)
{
    struct stat status;
    if (!path || mw_path_is_stream(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *size += status.st_size;
    return true;
}

static bool is_at_hand(walk *state, const mw_endpoint *endpoint, bool is_read_whole)
{
    mw_strings paths = {0};
    mw_error error;
    off_t size = 0;
    if (!endpoint->path || endpoint->is_open || (endpoint->is_list && !is_plain_file(endpoint->path, &size)) ||
        mw_source_files(&state->arena, endpoint, &paths, &error) != MW_OK)
        return false;
    MW_EACH (path, &paths)
        if (!is_plain_file(*path, &size))
            return false;
    return !is_read_whole || size <= MAX_TABLE_SIZE;
}

static bool allows_node(walk *state, const mw_node *node, bool is_read_whole);

static bool allows_stream(walk *state, const mw_stream *stream, bool is_read_whole)
{
    if (!stream || state->has_seen_stream[is_read_whole][stream->id])
        return true;
    state->has_seen_stream[is_read_whole][stream->id] = true;
    MW_EACH (step, &stream->steps)
        if (!allows_node(state, step->node, is_read_whole))
            return false;
    MW_EACH (input, &stream->waits_for)
        if (!allows_node(state, (*input)->node, is_read_whole))
            return false;
    return allows_stream(state, stream->leader, is_read_whole) &&
           allows_node(state, stream->origin->node, is_read_whole);
}

static bool allows_node(walk *state, const mw_node *node, bool is_read_whole)
{
    if (!node->is_sound || state->has_seen_node[is_read_whole][node->index])
        return true;
    state->has_seen_node[is_read_whole][node->index] = true;
    MW_EACH (input, &node->inputs)
        if (!allows_stream(state, (*input)->stream, is_read_whole || (*input)->is_table))
            return false;
    MW_EACH (callee, &node->callees)
        if (!allows_node(state, *callee, is_read_whole))
            return false;
    return node->kind->role != MW_SOURCE || is_at_hand(state, mw_endpoint_of(node), is_read_whole);
}

bool mw_can_sample(const mw_node *node)
{
    walk state = {0};
    for (size_t i = 0; i < MW_COUNT(state.has_seen_node); i++) {
        state.has_seen_node[i] = MW_NEW_ARRAY(&state.arena, bool, node->plan->nodes.count);
        state.has_seen_stream[i] = MW_NEW_ARRAY(&state.arena, bool, node->plan->streams.count);
    }
    bool can = allows_node(&state, node, false);
    mw_arena_free(&state.arena);
    return can;
}
