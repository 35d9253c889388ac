#include "tui/jobs/source_ref.h"

#include "engine/model/plan/outermost.h"

source_ref source_ref_of(mw_arena *arena, const mw_node *source)
{
    return (source_ref){mw_outermost_node(source)->element->id, mw_strdup(arena, source->name)};
}

bool source_can_be_referred_to(const mw_node *node)
{
    return node->kind->role == MW_SOURCE && node->data && *node->name && mw_plan_node(node->plan, node->name) == node &&
           (node->owner || !strchr(node->name, '/'));
}

const char *source_ref_name(mw_arena *arena, source_ref ref, const mw_document *document)
{
    if (!ref.node)
        return ref.name;
    const mw_element *element = mw_document_find(document, ref.node);
    return element ? mw_printf(arena, "%s%s", mw_name(element), strchr(ref.name, '/') ?: "") : NULL;
}

const mw_node *source_ref_find(source_ref ref, const mw_plan *plan)
{
    mw_arena arena = {0};
    const char *name = source_ref_name(&arena, ref, plan->document);
    const mw_node *node = name ? mw_plan_node(plan, name) : NULL;
    mw_arena_free(&arena);
    return node && node->kind->role == MW_SOURCE ? node : NULL;
}
