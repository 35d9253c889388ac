/* Making and finding the graph's vertices and edges. */
#include "engine/base/password.h"
#include "engine/expr/one_line.h"
#include "engine/model/influence/index.h"
#include "engine/model/masking/masking.h"

enum { FIRST_CAPACITY = 256 };

mw_influences *mw_influences_new(mw_arena *arena, const mw_plan *plan)
{
    mw_influences *graph = MW_NEW(arena, mw_influences);
    *graph = (mw_influences){.arena = arena, .plan = plan, .index = MW_NEW(arena, mw_influence_index)};
    *graph->index = (mw_influence_index){.by_address = MW_NEW_ARRAY(arena, mw_vertex *, FIRST_CAPACITY),
                                         .capacity = FIRST_CAPACITY,
                                         .by_stream = MW_NEW_ARRAY(arena, mw_vertex *, plan->streams.count),
                                         .calls = MW_NEW_ARRAY(arena, mw_call_influences, plan->nodes.count)};
    return graph;
}

static const void *address_of(const mw_vertex *vertex)
{
    return vertex->port ? (const void *)vertex->port : vertex->parameter;
}

static mw_vertex **place_of(const mw_influence_index *index, const void *address)
{
    size_t at = (size_t)(((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
    for (;; at++) {
        mw_vertex **place = &index->by_address[at & (index->capacity - 1)];
        if (!*place || address_of(*place) == address)
            return place;
    }
}

static mw_vertex *add_vertex(mw_influences *graph, mw_vertex like)
{
    mw_vertex *vertex = MW_NEW(graph->arena, mw_vertex);
    *vertex = like;
    vertex->index = graph->vertices.count;
    MW_PUSH(graph->arena, &graph->vertices, vertex);
    return vertex;
}

static mw_vertex *add_indexed_vertex(mw_influences *graph, mw_vertex like)
{
    mw_influence_index *index = graph->index;
    if (++index->count * 2 > index->capacity) {
        index->capacity *= 2;
        index->by_address = MW_NEW_ARRAY(graph->arena, mw_vertex *, index->capacity);
        MW_EACH (vertex, &graph->vertices)
            if (address_of(*vertex))
                *place_of(index, address_of(*vertex)) = *vertex;
    }
    return *place_of(index, address_of(&like)) = add_vertex(graph, like);
}

/* Each link from a Sequence has copies of its ports. */
static const mw_port *declared_port(const mw_port *port)
{
    return port->node->kind->attach ? mw_ports_find(&port->node->own_ports, port->name) : port;
}

const mw_vertex *mw_find_port_vertex(const mw_influences *graph, const mw_port *port)
{
    return *place_of(graph->index, declared_port(port));
}

const mw_vertex *mw_find_rows_vertex(const mw_influences *graph, const mw_stream *stream)
{
    return graph->index->by_stream[stream->id];
}

const mw_vertex *mw_find_parameter_vertex(const mw_influences *graph, const mw_parameter *parameter)
{
    return *place_of(graph->index, parameter);
}

/* Nodes are added in the plan's order, so the port that this one copies is at most a step or two from a known one. */
mw_vertex *mw_port_vertex(mw_influences *graph, const mw_port *port)
{
    if (!port)
        return NULL;
    port = declared_port(port);
    mw_vertex *vertex = *place_of(graph->index, port);
    if (vertex)
        return vertex;
    mw_vertex *from = mw_port_vertex(graph, port->from);
    vertex = add_indexed_vertex(graph, (mw_vertex){.node = port->node, .port = port});
    mw_link_vertices(graph, from, vertex, (mw_edge){.is_copy = true});
    return vertex;
}

mw_vertex *mw_parameter_vertex(mw_influences *graph, const mw_parameter *parameter)
{
    mw_vertex *vertex = *place_of(graph->index, parameter);
    if (vertex)
        return vertex;
    const char *shown = mw_is_password_name(mw_str_of(parameter->name)) ? MW_HIDDEN_PASSWORD : parameter->expression;
    const char *rule = parameter->expression ? mw_rule_with(graph, "=", shown) : NULL;
    return add_indexed_vertex(graph, (mw_vertex){.parameter = parameter, .rule = rule});
}

mw_vertex *mw_junction_vertex(mw_influences *graph)
{
    return add_vertex(graph, (mw_vertex){.node = graph->node});
}

mw_vertex *mw_rows_vertex(mw_influences *graph, const mw_stream *stream)
{
    if (!stream)
        return NULL;
    mw_vertex **vertex = &graph->index->by_stream[stream->id];
    return *vertex ?: (*vertex = add_vertex(graph, (mw_vertex){.node = stream->origin->node}));
}

mw_vertex *mw_condition_vertex(mw_influences *graph, const mw_element *element, const char *key, const char *rule)
{
    return add_vertex(graph, (mw_vertex){.node = graph->node, .element = element, .key = key, .rule = rule});
}

mw_vertex *mw_row_condition_vertex(mw_influences *graph, const char *key, const char *rule)
{
    mw_vertex *condition = mw_condition_vertex(graph, graph->node->element, key, rule);
    MW_EACH (output, &graph->node->outputs)
        mw_add_edge(graph, condition, mw_rows_vertex(graph, (*output)->stream), MW_CHOOSES_ROWS);
    return condition;
}

const char *mw_rule_with(const mw_influences *graph, const char *words, const char *expression)
{
    const char *masked = mw_masked_code(graph->arena, expression);
    return mw_printf(graph->arena, "%s %s", words, mw_on_one_line(graph->arena, mw_str_of(masked)));
}

const char *mw_rule_from(const mw_influences *graph, const char *words, const mw_element *element, const char *key)
{
    return mw_rule_with(graph, words, mw_get(element, key) ?: "");
}

void mw_link_vertices(mw_influences *graph, mw_vertex *from, mw_vertex *to, mw_edge edge)
{
    if (!from || !to)
        return;
    /* An expression often reads one port several times running. */
    const mw_edge *last = from->after.count ? &from->after.items[from->after.count - 1] : NULL;
    if (last && last->other == to && last->influence == edge.influence && last->is_copy == edge.is_copy)
        return;
    edge.other = to;
    MW_PUSH(graph->arena, &from->after, edge);
    edge.other = from;
    MW_PUSH(graph->arena, &to->before, edge);
}

void mw_add_edge(mw_influences *graph, mw_vertex *from, mw_vertex *to, mw_influence influence)
{
    mw_link_vertices(graph, from, to, (mw_edge){.influence = influence});
}

void mw_add_copy_edge(mw_influences *graph, const mw_port *from, const mw_port *to)
{
    mw_link_vertices(graph, mw_port_vertex(graph, from), mw_port_vertex(graph, to), (mw_edge){.is_copy = true});
}

void mw_add_named_edges(mw_influences *graph, const mw_element *element, const char *key, mw_vertex *to,
                        mw_influence influence)
{
    const mw_node *node = graph->node;
    mw_strings names = mw_get_names(graph->arena, element, key);
    MW_EACH (name, &names) {
        const mw_port *port = node->inputs.count ? mw_ports_find(&node->inputs.items[0]->ports, *name) : NULL;
        mw_add_edge(graph, mw_port_vertex(graph, port ?: mw_ports_find(&node->own_ports, *name)), to, influence);
    }
}

void mw_add_row_condition(mw_influences *graph, const char *words, const mw_expr *condition)
{
    const char *rule = mw_rule_from(graph, words, graph->node->element, "condition");
    mw_add_expr_edges(graph, condition, mw_row_condition_vertex(graph, "condition", rule), MW_CHOOSES_ROWS);
}

void mw_add_row_keys(mw_influences *graph, const char *words, const char *key)
{
    const mw_element *element = graph->node->element;
    if (!mw_given(element, key))
        return;
    mw_vertex *condition = mw_row_condition_vertex(graph, key, mw_rule_from(graph, words, element, key));
    mw_add_named_edges(graph, element, key, condition, MW_CHOOSES_ROWS);
}
