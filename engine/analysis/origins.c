#include "engine/analysis/origins.h"

#include "engine/base/name.h"
#include "engine/model/plan/kind.h"

/* The node whose output the input's rows last left, or NULL. */
static const mw_node *origin_of_input(const mw_input *input)
{
    return input && input->stream ? input->stream->origin->node : NULL;
}

mw_nodes mw_main_sources(mw_arena *arena, const mw_plan *plan)
{
    bool *fills_table = MW_NEW_ARRAY(arena, bool, plan->nodes.count);
    bool *is_main = MW_NEW_ARRAY(arena, bool, plan->nodes.count);
    for (size_t i = plan->nodes.count; i-- > 0;)
        MW_EACH (input, &plan->nodes.items[i]->inputs)
            MW_EACH (link, &(*input)->links)
                ((*input)->is_table || (fills_table[i] && !is_main[i]) ? fills_table : is_main)[(*link)->node->index] =
                    true;
    mw_nodes sources = {0};
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_SOURCE && (is_main[(*node)->index] || !fills_table[(*node)->index]))
            MW_PUSH(arena, &sources, *node);
    return sources;
}

const mw_node *mw_source_named(mw_arena *arena, const mw_plan *plan, const char *name, mw_error *error)
{
    const mw_node *node = mw_plan_node(plan, name);
    if (node && node->kind->role != MW_SOURCE)
        node = origin_of_input(mw_node_input(node, "table"));
    while (node && node->kind->role != MW_SOURCE)
        node = node->inputs.count ? origin_of_input(node->inputs.items[0]) : NULL;
    if (node)
        return node;
    mw_nearest nearest = {.wanted = name};
    MW_EACH (each, &plan->nodes)
        if ((*each)->kind->role == MW_SOURCE)
            mw_nearest_offer(&nearest, (*each)->name);
    mw_fail(error, "no source named \"%s\"%s", name, mw_nearest_phrase(arena, &nearest));
    return NULL;
}
