#include "engine/analysis/replay/copied_columns.h"

#include "engine/analysis/lineage/lineage.h"
#include "engine/value/fields/convert.h"

static bool runs_again(const mw_reentry *goal, const mw_vertex *vertex)
{
    MW_EACH (step, &goal->stream->steps) {
        bool is_its_own = vertex->port ? vertex->port->slot == step->slot
                                       : vertex->node == step->node && step->node != goal->stream->origin->node;
        if (is_its_own && mw_reentry_runs(goal, step))
            return true;
    }
    return false;
}

/* The first port on the row's way that has the slot; later ones only hand its value on. */
static const mw_vertex *first_in_slot(const mw_influences *graph, const mw_reentry *start, uint32_t slot)
{
    const mw_port *column = mw_port_in_slot(mw_row_ports(start->stream), slot);
    if (column)
        return mw_find_port_vertex(graph, column);
    MW_EACH (vertex, &graph->vertices)
        if ((*vertex)->port && (*vertex)->port->slot == slot)
            return *vertex;
    return NULL;
}

/* For a value that no port has: the result of one of a node's conditions. */
static void add_conditions(mw_arena *arena, const mw_influences *graph, uint32_t slot, mw_vertices *list)
{
    const mw_node *node = NULL;
    MW_EACH (stream, &graph->plan->streams)
        MW_EACH (step, &(*stream)->steps)
            node = step->slot == slot ? step->node : node;
    MW_EACH (vertex, &graph->vertices)
        if (node && (*vertex)->node == node && !(*vertex)->port)
            MW_PUSH(arena, list, *vertex);
}

const mw_column_ways *mw_find_column_ways(mw_arena *arena, const mw_influences *graph, const mw_reentry *start,
                                          const mw_reentry *goal)
{
    mw_column_ways *ways = MW_NEW(arena, mw_column_ways);
    *ways = (mw_column_ways){.start = start,
                             .goal = goal,
                             .graph = graph,
                             .of_values = MW_NEW_ARRAY(arena, const mw_vertex *, goal->values.count),
                             .is_below_start = MW_NEW_ARRAY(arena, bool, graph->vertices.count)};
    MW_EACH (stream, &graph->plan->streams) {
        const mw_vertex *rows = mw_find_rows_vertex(graph, *stream);
        if (rows)
            ways->is_below_start[rows->index] = start->streams[(*stream)->id];
    }
    mw_vertices due = {0};
    MW_PUSH(arena, &due, mw_find_rows_vertex(graph, goal->stream));
    for (size_t i = 0; i < goal->values.count; i++) {
        ways->of_values[i] = first_in_slot(graph, start, goal->values.items[i].slot);
        MW_PUSH(arena, &due, ways->of_values[i]);
        if (!ways->of_values[i])
            add_conditions(arena, graph, goal->values.items[i].slot, &due);
    }
    bool *is_on_way = MW_NEW_ARRAY(arena, bool, graph->vertices.count);
    while (due.count) {
        const mw_vertex *vertex = due.items[--due.count];
        if (!vertex || is_on_way[vertex->index])
            continue;
        is_on_way[vertex->index] = true;
        MW_EACH (edge, &vertex->before)
            if (!runs_again(goal, edge->other))
                MW_PUSH(arena, &due, edge->other);
    }
    MW_EACH (vertex, &graph->vertices)
        if (is_on_way[(*vertex)->index])
            MW_PUSH(arena, &ways->vertices, *vertex);
    return ways;
}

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

static bool is_spelt_as(const mw_value *value, const mw_pair *pair)
{
    mw_buf spelling = {0};
    mw_pair own = mw_pair_of_value(NULL, value, &spelling);
    bool is_same = own.kind == pair->kind && (own.kind == MW_PAIR_NULL || mw_str_equal(own.text, pair->text));
    mw_buf_free(&spelling);
    return is_same;
}

static mw_pair spell(mw_arena *arena, const char *name, const mw_value *value)
{
    mw_buf spelling = {0};
    mw_pair pair = mw_pair_of_value(name, value, &spelling);
    pair.text.data = mw_str_copy(arena, pair.text);
    mw_buf_free(&spelling);
    return pair;
}

static bool holds_many_rows(const mw_port *port)
{
    MW_EACH (input, &port->node->inputs)
        if ((*input)->is_table && mw_ports_find(&(*input)->ports, port->name) == port)
            return true;
    return port->node->merges_rows;
}

static bool convert(const copier *self, const mw_port *port, mw_value *value)
{
    mw_loss loss;
    return mw_enters_as_it_is(value, &port->datatype) ||
           mw_convert(value, &port->datatype, &self->ways->graph->plan->environment.settings, self->arena, &loss,
                      &(mw_error){0}) == MW_OK;
}

/* A Union's port copies several, and the row may have come by any that is below its start. */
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
        const mw_vertex *rows = edge->other->rows;
        if (edge->is_copy && rows && self->ways->is_below_start[rows->index])
            is_unsure |= !other || other->column != given->column;
    }
    change *own = MW_NEW(self->arena, change);
    *own = *given;
    if (from->port->slot != vertex->port->slot)
        is_unsure |= (vertex->rule && mw_is_null(&own->new)) || !convert(self, vertex->port, &own->old) ||
                     !convert(self, vertex->port, &own->new);
    if (is_unsure || holds_many_rows(vertex->port))
        note_obstacle(self, given, vertex);
    self->changes[vertex->index] = own;
}

static void find_changes(copier *self, const mw_value *old, const mw_value *new)
{
    MW_EACH (each, mw_row_ports(self->ways->start->stream)) {
        const mw_port *port = *each;
        mw_pair was = spell(self->arena, NULL, &old[port->slot]);
        const mw_vertex *vertex = mw_find_port_vertex(self->ways->graph, port);
        if (!vertex || is_spelt_as(&new[port->slot], &was))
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
    for (size_t i = 0; i < ways->goal->values.count; i++) {
        const change *own = ways->of_values[i] ? self.changes[ways->of_values[i]->index] : NULL;
        mw_pair *pair = mw_find_saved_value(&self.result.values, ways->goal, &ways->goal->values.items[i]);
        if (!own || !pair)
            continue;
        if (is_spelt_as(&own->old, pair))
            *pair = spell(arena, pair->name, &own->new);
        else
            note_obstacle(&self, own, ways->of_values[i]);
    }
    return self.result;
}
