#include "engine/run/schedule/feeders.h"

#include "engine/model/plan/kind.h"

typedef MW_VEC(const mw_node *) nodes;

static void add_suppliers(mw_arena *arena, const mw_node *node, nodes *list)
{
    MW_EACH (input, &node->inputs)
        MW_EACH (link, &(*input)->links)
            MW_PUSH(arena, list, (*link)->node);
    MW_EACH (callee, &node->callees)
        MW_PUSH(arena, list, *callee);
}

static void add_steps_before(mw_arena *arena, const mw_node *node, bool *seen_streams, nodes *list)
{
    MW_EACH (input, &node->inputs) {
        const mw_stream *stream = (*input)->is_consumed ? (*input)->stream : NULL;
        for (; stream && !seen_streams[stream->id]; stream = stream->leader) {
            seen_streams[stream->id] = true;
            MW_EACH (step, &stream->steps)
                if (step->node->is_sound)
                    MW_PUSH(arena, list, step->node);
        }
    }
}

/* `seen_streams` is NULL to follow only links and calls. */
static bool *walk_upstream(mw_arena *arena, const mw_plan *plan, const mw_output *const *outputs, size_t count,
                           bool *seen_streams)
{
    bool *found = MW_NEW_ARRAY(arena, bool, plan->nodes.count);
    nodes pending = {0};
    for (size_t i = 0; i < count; i++)
        MW_PUSH(arena, &pending, outputs[i]->node);
    while (pending.count) {
        const mw_node *node = pending.items[--pending.count];
        if (found[node->index])
            continue;
        found[node->index] = true;
        add_suppliers(arena, node, &pending);
        if (seen_streams)
            add_steps_before(arena, node, seen_streams, &pending);
    }
    return found;
}

bool *mw_find_feeders(mw_arena *arena, const mw_plan *plan, const mw_output *const *outputs, size_t count)
{
    return walk_upstream(arena, plan, outputs, count, NULL);
}

bool *mw_find_deciders(mw_arena *arena, const mw_plan *plan, const mw_output *const *outputs, size_t count)
{
    return walk_upstream(arena, plan, outputs, count, MW_NEW_ARRAY(arena, bool, plan->streams.count));
}

bool *mw_find_starved(mw_arena *arena, const mw_plan *plan, const bool *opened)
{
    bool *starved = MW_NEW_ARRAY(arena, bool, plan->nodes.count);
    nodes *customers = MW_NEW_ARRAY(arena, nodes, plan->nodes.count), suppliers = {0}, pending = {0};
    MW_EACH (node, &plan->nodes) {
        suppliers.count = 0;
        add_suppliers(arena, *node, &suppliers);
        MW_EACH (supplier, &suppliers)
            MW_PUSH(arena, &customers[(*supplier)->index], *node);
        if ((*node)->kind->role == MW_SOURCE && !opened[(*node)->index])
            MW_PUSH(arena, &pending, *node);
    }
    while (pending.count) {
        size_t index = pending.items[--pending.count]->index;
        if (!starved[index])
            MW_EACH (customer, &customers[index])
                MW_PUSH(arena, &pending, *customer);
        starved[index] = true;
    }
    return starved;
}
