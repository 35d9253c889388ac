/* Reads the graph from a plan: each node's ports and groups, and then each stream's steps. */
#include "engine/expr/tree.h"
#include "engine/model/influence/index.h"
#include "engine/model/parameters/syntax.h"

static void add_ports(mw_influences *graph, const mw_ports *ports, const mw_stream *stream)
{
    MW_EACH (port, ports) {
        mw_vertex *vertex = mw_port_vertex(graph, *port);
        if (stream && vertex->node == graph->node)
            vertex->rows = mw_rows_vertex(graph, stream);
    }
}

/* A port that leaves by several groups keeps the rows of its input. */
static void add_output_ports(mw_influences *graph, const mw_output *output)
{
    const mw_node *node = graph->node;
    bool leaves_mapping = node->kind->role == MW_TARGET || (node->kind->is_exit && !node->owner);
    mw_vertex *rows = mw_rows_vertex(graph, output->stream);
    MW_EACH (port, &output->ports) {
        mw_vertex *vertex = mw_port_vertex(graph, *port);
        if (node->outputs.count == 1 || !(*port)->input)
            vertex->rows = rows;
        vertex->is_column = leaves_mapping;
        if (leaves_mapping)
            mw_add_edge(graph, rows, vertex, MW_CHOOSES_ROWS);
    }
}

static void add_computed_ports(mw_influences *graph)
{
    MW_EACH (port, &graph->node->own_ports) {
        const char *text = (*port)->element ? mw_given((*port)->element, "expression") : NULL;
        mw_vertex *vertex = mw_port_vertex(graph, *port);
        if (text)
            vertex->rule = mw_rule_with(graph, "=", text);
        mw_add_expr_edges(graph, (*port)->expr, vertex, MW_GIVES_VALUE);
    }
}

/* Also one that does not compile, which a reader still wants to see. */
static bool has_condition(const mw_output *output)
{
    return output->condition || (output->element && output->lacks_rows);
}

static mw_vertex *add_group_condition(mw_influences *graph, const mw_output *output)
{
    const mw_element *element = output->element ?: graph->node->element;
    mw_vertex *condition =
        mw_condition_vertex(graph, element, "condition", mw_rule_from(graph, "where", element, "condition"));
    condition->group = output->name;
    mw_add_expr_edges(graph, output->condition, condition, MW_CHOOSES_ROWS);
    mw_add_edge(graph, condition, mw_rows_vertex(graph, output->stream), MW_CHOOSES_ROWS);
    return condition;
}

static void add_default_group(mw_influences *graph, const mw_output *output, mw_vertex *others)
{
    mw_vertex *rest = mw_condition_vertex(graph, output->element ?: graph->node->element, NULL,
                                          "takes the rows that the other groups leave");
    rest->group = output->name;
    mw_add_edge(graph, others, rest, MW_CHOOSES_ROWS);
    mw_add_edge(graph, rest, mw_rows_vertex(graph, output->stream), MW_CHOOSES_ROWS);
}

/* A junction after each group stands for its condition and all before it, so the edges grow no faster than the groups.
 */
static void add_active_outputs(mw_influences *graph)
{
    const mw_node *node = graph->node;
    mw_vertex *arrived = mw_junction_vertex(graph), *earlier = NULL;
    MW_EACH (input, &node->inputs)
        mw_add_edge(graph, mw_rows_vertex(graph, (*input)->stream), arrived, MW_CHOOSES_ROWS);
    MW_EACH (each, &node->outputs) {
        const mw_output *output = *each;
        if (!output->stream || output->stream->origin != output)
            continue;
        mw_vertex *rows = mw_rows_vertex(graph, output->stream);
        mw_vertex *condition = has_condition(output) ? add_group_condition(graph, output) : NULL;
        mw_add_edge(graph, node->stops_at_first ? earlier : NULL, rows, MW_CHOOSES_ROWS);
        mw_add_edge(graph, arrived, rows, MW_CHOOSES_ROWS);
        if (!condition || output->is_default)
            continue;
        mw_vertex *so_far = mw_junction_vertex(graph);
        mw_add_edge(graph, earlier, so_far, MW_CHOOSES_ROWS);
        mw_add_edge(graph, condition, so_far, MW_CHOOSES_ROWS);
        earlier = so_far;
    }
    MW_EACH (output, &node->outputs)
        if ((*output)->is_default)
            add_default_group(graph, *output, earlier);
}

/* Of a kind that does not say, every input may bear on every port that it makes, and on its rows. */
static void assume_all_influences(mw_influences *graph)
{
    const mw_node *node = graph->node;
    mw_vertex *all = mw_junction_vertex(graph);
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            mw_add_edge(graph, mw_port_vertex(graph, *port), all, MW_GIVES_VALUE);
    MW_EACH (port, &node->own_ports)
        mw_add_edge(graph, all, mw_port_vertex(graph, *port), MW_GIVES_VALUE);
    MW_EACH (output, &node->outputs)
        if ((*output)->stream && (*output)->stream->origin == *output)
            mw_add_edge(graph, all, mw_rows_vertex(graph, (*output)->stream), MW_CHOOSES_ROWS);
}

/* In a source's SQL a parameter chooses rows. Elsewhere it says where they lie, which would only crowd a port's
 * lineage. */
static void add_parameters_in(mw_influences *graph, const mw_element *element, const mw_prop *prop)
{
    const mw_node *node = graph->node;
    mw_vertex *use = NULL;
    for (const char *at = mw_given(element, prop->key); at && (at = strchr(at, '$')); at++) {
        mw_reference reference = mw_reference_in(&graph->plan->environment, at);
        if (!reference.parameter)
            continue;
        if (!use) {
            const char *what = element == node->element ? prop->key : element->tag;
            use = mw_row_condition_vertex(graph, prop->key, mw_printf(graph->arena, "has a parameter in its %s", what));
            use->element = element;
            use->is_setting = node->kind->role != MW_SOURCE || strcmp(prop->key, "sql") != 0;
        }
        mw_add_edge(graph, mw_parameter_vertex(graph, reference.parameter), use, MW_CHOOSES_ROWS);
        at += reference.size - 1;
    }
}

static void add_parameters_in_settings(mw_influences *graph, const mw_element *element)
{
    if (!element->schema)
        return;
    MW_EACH_PROP (prop, element)
        if ((prop->type == MW_PROP_TEXT || prop->type == MW_PROP_PATH || prop->type == MW_PROP_LONG_TEXT) &&
            strcmp(prop->key, "description") != 0)
            add_parameters_in(graph, element, prop);
}

static void add_node(mw_influences *graph, const mw_node *node)
{
    graph->node = node;
    MW_EACH (input, &node->inputs)
        add_ports(graph, &(*input)->ports, (*input)->stream);
    add_ports(graph, &node->own_ports, node->inputs.count ? node->inputs.items[0]->stream : NULL);
    MW_EACH (output, &node->outputs)
        add_output_ports(graph, *output);
    add_computed_ports(graph);
    add_active_outputs(graph);
    if (node->kind->add_influences)
        node->kind->add_influences(graph, node);
    else if (!node->kind->reads_only_in_steps)
        assume_all_influences(graph);
    add_parameters_in_settings(graph, node->element);
    MW_EACH (part, &node->element->children)
        if (node->kind->role != MW_TRANSFORMATION && !mw_element_is(*part, "port"))
            add_parameters_in_settings(graph, *part);
}

static void add_default(mw_influences *graph, const mw_step *step, const mw_expr *fallback, const char *occasion)
{
    const mw_port *port = step->convert_to;
    /* A node may have put a converted copy in the port's place. */
    if (!mw_find_port_vertex(graph, port))
        port = mw_ports_find(&step->node->inputs.items[0]->ports, port->name);
    mw_vertex *vertex = mw_port_vertex(graph, port);
    if (!vertex)
        return;
    const char *start = vertex->rule ? mw_printf(graph->arena, "%s, or", vertex->rule) : "is";
    vertex->rule = mw_printf(graph->arena, "%s %s", mw_rule_with(graph, start, fallback->text), occasion);
    mw_add_expr_edges(graph, fallback, vertex, MW_GIVES_VALUE);
}

static void add_stream(mw_influences *graph, const mw_stream *stream)
{
    mw_add_edge(graph, mw_rows_vertex(graph, stream->leader), mw_rows_vertex(graph, stream), MW_CHOOSES_ROWS);
    MW_EACH (step, &stream->steps) {
        graph->node = step->node;
        if (step->if_null)
            add_default(graph, step, step->if_null, "where it is NULL");
        if (step->if_error)
            add_default(graph, step, step->if_error, "on an error");
        mw_add_side_effects(graph, step->expr, step, stream,
                            step->if_error && !mw_asks_to_reject(graph, step->if_error));
        mw_add_side_effects(graph, step->if_null, step, stream, false);
    }
}

const mw_influences *mw_influences_of(mw_arena *arena, const mw_plan *plan)
{
    mw_influences *graph = mw_influences_new(arena, plan);
    MW_EACH (parameter, &plan->environment.parameters)
        mw_parameter_vertex(graph, *parameter);
    MW_EACH (node, &plan->nodes)
        add_node(graph, *node);
    MW_EACH (stream, &plan->streams)
        add_stream(graph, *stream);
    return graph;
}
