/* Looking things up in a plan. */
#include "engine/model/plan/plan.h"

#include "engine/base/name.h"
#include "engine/model/plan/kind.h"

#include <stdlib.h>

void mw_plan_free(mw_plan *plan)
{
    if (!plan)
        return;
    for (size_t i = plan->cleanups.count; i-- > 0;)
        plan->cleanups.items[i].release(plan->cleanups.items[i].resource);
    mw_document_release(plan->document);
    mw_arena_free(&plan->arena);
    free(plan);
}

const mw_node *mw_plan_node(const mw_plan *plan, const char *name)
{
    size_t at;
    return mw_name_index_find(&plan->node_names, mw_str_of(name), &at) ? plan->nodes.items[at] : NULL;
}

const mw_node *mw_plan_node_of(const mw_plan *plan, uint32_t element_id)
{
    return element_id <= plan->document->next_id ? plan->nodes_by_id[element_id] : NULL;
}

const mw_input *mw_node_input(const mw_node *node, const char *group)
{
    size_t at;
    return mw_name_index_find(&node->input_names, mw_str_of(mw_key_of_group_name(group)), &at) ? node->inputs.items[at]
                                                                                               : NULL;
}

const mw_output *mw_node_output(const mw_node *node, const char *group)
{
    size_t at;
    return mw_name_index_find(&node->output_names, mw_str_of(mw_key_of_group_name(group)), &at)
               ? node->outputs.items[at]
               : NULL;
}

const mw_output *mw_node_need_output(const mw_node *node, const char *group, mw_error *error)
{
    const mw_output *output = mw_node_output(node, group);
    if (output)
        return output;
    const mw_output *first = node->outputs.count ? node->outputs.items[0] : NULL;
    if (!group && node->outputs.count == 1)
        return first;
    mw_nearest nearest = {.wanted = group};
    MW_EACH (other, &node->outputs)
        if (group && (*other)->name)
            mw_nearest_offer(&nearest, (*other)->name);
    if (!first)
        mw_fail(error, "\"%s\" has no output%s", node->name,
                node->kind->has_default_group  ? " until it has a group"
                : mw_node_input(node, "table") ? ", as it is unconnected; call it with :LKP from an expression"
                                               : "");
    else if (!first->name)
        mw_fail(error, "\"%s\" has no groups; write just \"%s\"", node->name, node->name);
    else if (!group)
        mw_fail(error, "\"%s\" has groups; name one, as in \"%s.%s\"", node->name, node->name, first->name);
    else if (nearest.best)
        mw_fail(error, "\"%s\" has no group named \"%s\"; did you mean \"%s\"?", node->name, group, nearest.best);
    else
        mw_fail(error, "\"%s\" has no group named \"%s\"", node->name, group);
    return NULL;
}

const mw_output *mw_plan_output(const mw_plan *plan, const char *link, mw_error *error)
{
    mw_arena arena = {0};
    const char *dot = strchr(link, '.');
    mw_nearest nearest = {.wanted = dot ? mw_str_copy(&arena, (mw_str){link, (size_t)(dot - link)}) : link};
    const mw_node *node = mw_plan_node(plan, nearest.wanted);
    if (!node) {
        MW_EACH (other, &plan->nodes)
            mw_nearest_offer(&nearest, (*other)->name);
        mw_fail(error, "no node named \"%s\"%s", nearest.wanted, mw_nearest_phrase(&arena, &nearest));
    }
    mw_arena_free(&arena);
    return node ? mw_node_need_output(node, dot ? dot + 1 : NULL, error) : NULL;
}

bool mw_output_is_sound(const mw_output *output)
{
    return output->node->is_sound && !output->lacks_rows;
}

const char *mw_plan_file_name(mw_arena *arena, const mw_plan *plan, const char *suffix)
{
    char *name = mw_printf(arena, "%s%s", plan->name, suffix);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    return name;
}

const char *mw_output_link(mw_arena *arena, const mw_output *output)
{
    return output->name ? mw_printf(arena, "%s.%s", output->node->name, output->name) : output->node->name;
}
