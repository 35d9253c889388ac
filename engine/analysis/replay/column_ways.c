#include "engine/analysis/replay/column_ways.h"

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

static void index_slots(mw_column_ways *ways)
{
    const mw_influences *graph = ways->graph;
    MW_EACH (port, mw_row_ports(ways->start->stream))
        ways->of_slots[(*port)->slot] = ways->of_slots[(*port)->slot] ?: mw_find_port_vertex(graph, *port);
    MW_EACH (vertex, &graph->vertices)
        if ((*vertex)->port && !ways->of_slots[(*vertex)->port->slot])
            ways->of_slots[(*vertex)->port->slot] = *vertex;
    MW_EACH (stream, &graph->plan->streams)
        MW_EACH (step, &(*stream)->steps)
            ways->steps[step->slot] = step;
}

/* For a value that no port has: the result of one of a node's conditions. */
static void add_conditions(mw_arena *arena, const mw_influences *graph, const mw_step *step, mw_vertices *list)
{
    MW_EACH (vertex, &graph->vertices)
        if (step && (*vertex)->node == step->node && !(*vertex)->port)
            MW_PUSH(arena, list, *vertex);
}

const mw_column_ways *mw_find_column_ways(mw_arena *arena, const mw_influences *graph, const mw_reentry *start,
                                          const mw_reentry *goal)
{
    mw_column_ways *ways = MW_NEW(arena, mw_column_ways);
    *ways = (mw_column_ways){.start = start,
                             .goal = goal,
                             .graph = graph,
                             .steps = MW_NEW_ARRAY(arena, const mw_step *, graph->plan->slot_count),
                             .of_slots = MW_NEW_ARRAY(arena, const mw_vertex *, graph->plan->slot_count),
                             .is_below_start = MW_NEW_ARRAY(arena, bool, graph->vertices.count)};
    MW_EACH (stream, &graph->plan->streams) {
        const mw_vertex *rows = mw_find_rows_vertex(graph, *stream);
        if (rows)
            ways->is_below_start[rows->index] = start->streams[(*stream)->id];
    }
    index_slots(ways);
    mw_vertices due = {0};
    MW_PUSH(arena, &due, mw_find_rows_vertex(graph, goal->stream));
    MW_EACH (needed, &goal->values) {
        MW_PUSH(arena, &due, ways->of_slots[needed->slot]);
        if (!ways->of_slots[needed->slot])
            add_conditions(arena, graph, ways->steps[needed->slot], &due);
    }
    bool *is_on_way = ways->is_on_way = MW_NEW_ARRAY(arena, bool, graph->vertices.count);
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

bool mw_may_copy_from(const mw_column_ways *ways, const mw_edge *edge)
{
    return edge->is_copy && edge->other->rows && ways->is_below_start[edge->other->rows->index];
}

bool mw_holds_many_rows(const mw_port *port)
{
    MW_EACH (input, &port->node->inputs)
        if ((*input)->is_table && mw_ports_find(&(*input)->ports, port->name) == port)
            return true;
    return port->node->merges_rows;
}

bool mw_enter_port(mw_arena *arena, const mw_port *port, mw_value *value)
{
    mw_loss loss;
    return mw_enters_as_it_is(value, &port->datatype) ||
           mw_convert(value, &port->datatype, &port->node->plan->environment.settings, arena, &loss, &(mw_error){0}) ==
               MW_OK;
}
