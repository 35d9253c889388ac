#include "engine/model/influence/used_slots.h"

#include "engine/model/influence/influence.h"

static bool is_read(const mw_vertex *vertex)
{
    /* A history keeps each group's last row, for whatever a later run may want of it. */
    if (vertex->is_column || vertex->node->history || !vertex->node->is_sound)
        return true;
    /* Even a result that nobody wants may reject the row, as may a copy that must be widened. */
    MW_EACH (edge, &vertex->after)
        if (!edge->is_copy || edge->other->port->type != vertex->port->type)
            return true;
    return false;
}

const bool *mw_find_used_slots(mw_arena *arena, const mw_plan *plan)
{
    bool *is_used = MW_NEW_ARRAY(arena, bool, plan->slot_count);
    MW_EACH (stream, &plan->streams)
        MW_EACH (step, &(*stream)->steps)
            if (!step->expr && !step->run && !step->recalls)
                is_used[step->from] = true;
    mw_arena scratch = {0};
    const mw_influences *graph = mw_influences_of(&scratch, plan);
    MW_EACH (vertex, &graph->vertices)
        if ((*vertex)->port && is_read(*vertex))
            is_used[(*vertex)->port->slot] = true;
    /* Backwards, so that a port knows whether its copies are used. */
    for (size_t i = graph->vertices.count; i--;) {
        const mw_vertex *vertex = graph->vertices.items[i];
        MW_EACH (edge, &vertex->before)
            if (vertex->port && edge->is_copy && is_used[vertex->port->slot])
                is_used[edge->other->port->slot] = true;
    }
    mw_arena_free(&scratch);
    return is_used;
}
