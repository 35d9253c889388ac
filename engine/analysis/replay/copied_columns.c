#include "engine/analysis/replay/copied_columns.h"

#include "engine/analysis/lineage/lineage.h"

typedef struct change {
    const mw_port *column;
    mw_value old, new;
} change;

typedef struct copier {
    mw_arena *arena;
    const mw_column_ways *ways;
    const change **changes; /* by vertex */
    mw_copied_columns result;
} copier;

static void note_obstacle(copier *self, const change *cause, const mw_vertex *at)
{
    if (!self->result.obstacle)
        self->result.obstacle =
            mw_printf(self->arena, "%s also bears on %s", cause->column->name, mw_vertex_name(self->arena, at));
}

static void copy_to(copier *self, const mw_vertex *vertex)
{
    const mw_vertex *from = NULL;
    bool is_unsure = false;
    MW_EACH (edge, &vertex->before)
        from = edge->is_copy && self->changes[edge->other->index] ? edge->other : from;
    if (!from)
        return;
    const change *given = self->changes[from->index];
    MW_EACH (edge, &vertex->before) {
        const change *other = self->changes[edge->other->index];
        if (mw_may_copy_from(self->ways, edge))
            is_unsure |= !other || other->column != given->column;
    }
    change *own = MW_NEW(self->arena, change);
    *own = *given;
    if (from->port->slot != vertex->port->slot)
        is_unsure |= (vertex->rule && mw_is_null(&own->new)) || !mw_enter_port(self->arena, vertex->port, &own->old) ||
                     !mw_enter_port(self->arena, vertex->port, &own->new);
    if (is_unsure || mw_holds_many_rows(vertex->port))
        note_obstacle(self, given, vertex);
    self->changes[vertex->index] = own;
}

static void find_changes(copier *self, const mw_value *old, const mw_value *new)
{
    MW_EACH (each, mw_row_ports(self->ways->start->stream)) {
        const mw_port *port = *each;
        mw_pair was = mw_spell_pair(self->arena, NULL, &old[port->slot]);
        const mw_vertex *vertex = mw_find_port_vertex(self->ways->graph, port);
        if (!vertex || mw_is_spelt_as(&new[port->slot], &was))
            continue;
        change *own = MW_NEW(self->arena, change);
        *own = (change){port, old[port->slot], new[port->slot]};
        self->changes[vertex->index] = own;
    }
}

mw_copied_columns mw_copy_columns(mw_arena *arena, const mw_column_ways *ways, const mw_value *old, const mw_value *new,
                                  const mw_pairs *saved)
{
    copier self = {arena, ways, .changes = MW_NEW_ARRAY(arena, const change *, ways->graph->vertices.count)};
    find_changes(&self, old, new);
    MW_EACH (vertex, &ways->vertices)
        copy_to(&self, *vertex);
    MW_EACH (vertex, &ways->vertices)
        MW_EACH (edge, &(*vertex)->before)
            if (!edge->is_copy && self.changes[edge->other->index])
                note_obstacle(&self, self.changes[edge->other->index], *vertex);
    MW_EACH (pair, saved)
        MW_PUSH(arena, &self.result.values, *pair);
    MW_EACH (needed, &ways->goal->values) {
        const mw_vertex *vertex = ways->of_slots[needed->slot];
        const change *own = vertex ? self.changes[vertex->index] : NULL;
        mw_pair *pair = mw_find_saved_value(&self.result.values, ways->goal, needed);
        if (!own || !pair)
            continue;
        if (mw_is_spelt_as(&own->old, pair))
            *pair = mw_spell_pair(arena, pair->name, &own->new);
        else
            note_obstacle(&self, own, vertex);
    }
    return self.result;
}
