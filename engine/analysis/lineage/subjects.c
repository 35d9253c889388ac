/* Finds the ports that a lineage starts from. */
#include "engine/analysis/lineage/lineage.h"

/* Downstream it starts also from the node's inputs that the port only copies, which the node's conditions read. */
static const mw_lineage *lineage_from(mw_arena *arena, const mw_influences *graph, const mw_vertices *starts)
{
    mw_lineage *lineage = MW_NEW(arena, mw_lineage);
    mw_lineage_walker *walker = mw_lineage_walker_new(arena, graph);
    mw_lineage_walk(walker, arena, starts, MW_UPSTREAM, MW_CHOOSES_ROWS, lineage);
    mw_vertices copied = {0};
    MW_EACH (start, starts) {
        MW_PUSH(arena, &copied, *start);
        MW_EACH (edge, &(*start)->before)
            if (edge->is_copy && edge->other->node == (*start)->node)
                MW_PUSH(arena, &copied, edge->other);
    }
    mw_lineage_walk(walker, arena, &copied, MW_DOWNSTREAM, MW_CHOOSES_ROWS, lineage);
    return lineage;
}

const mw_lineage *mw_lineage_of_port(mw_arena *arena, const mw_plan *plan, const mw_port *port)
{
    const mw_influences *graph = mw_influences_of(arena, plan);
    const mw_vertex *start = mw_find_port_vertex(graph, port);
    return start ? lineage_from(arena, graph, &(mw_vertices){.items = &start, .count = 1}) : NULL;
}

typedef struct search {
    mw_arena *arena;
    const mw_influences *graph;
    mw_nearest nearest;
    mw_vertices found;
} search;

static void look_in(search *self, const mw_ports *ports)
{
    const mw_port *port = mw_ports_find(ports, self->nearest.wanted);
    const mw_vertex *vertex = port ? mw_find_port_vertex(self->graph, port) : NULL;
    /* Groups share the ports that they copy. */
    if (vertex && !(self->found.count && self->found.items[self->found.count - 1] == vertex))
        MW_PUSH(self->arena, &self->found, vertex);
    for (size_t i = 0; !port && i < ports->count; i++)
        mw_nearest_offer(&self->nearest, ports->items[i]->name);
}

/* A port that leaves the node hides another of its name. */
static void look_in_node(search *self, const mw_node *node)
{
    MW_EACH (output, &node->outputs)
        look_in(self, &(*output)->ports);
    if (!self->found.count)
        look_in(self, &node->own_ports);
    if (self->found.count)
        return;
    MW_EACH (input, &node->inputs)
        look_in(self, &(*input)->ports);
}

/* The port as one group has it: in that group's rows, and going only to those that read the group. */
static const mw_vertex *within_group(const search *self, const mw_vertex *port, const mw_output *group)
{
    const mw_plan *plan = self->graph->plan;
    bool *is_reader = MW_NEW_ARRAY(self->arena, bool, plan->nodes.count);
    MW_EACH (reader, &group->readers)
        is_reader[(*reader)->index] = true;
    mw_vertex *copy = MW_NEW(self->arena, mw_vertex);
    *copy = *port;
    copy->rows = group->stream ? mw_find_rows_vertex(self->graph, group->stream) : NULL;
    copy->after = (mw_edges){0};
    MW_EACH (edge, &port->after)
        if (!edge->is_copy || is_reader[edge->other->node->index])
            MW_PUSH(self->arena, &copy->after, *edge);
    return copy;
}

static mw_status look_in_group(search *self, const mw_node *node, const char *group, mw_error *error)
{
    const mw_input *input = mw_node_output(node, group) ? NULL : mw_node_input(node, group);
    const mw_output *output = input ? NULL : mw_node_need_output(node, group, error);
    if (!input && !output)
        return MW_FAILED;
    look_in(self, input ? &input->ports : &output->ports);
    if (output && self->found.count)
        self->found.items[0] = within_group(self, self->found.items[0], output);
    return MW_OK;
}

static mw_status look_for_parameter(search *self, const char *name, mw_error *error)
{
    const mw_environment *environment = &self->graph->plan->environment;
    self->nearest.wanted = name + strspn(name, "$");
    const mw_parameter *parameter = mw_environment_parameter(environment, mw_str_of(self->nearest.wanted));
    if (parameter) {
        MW_PUSH(self->arena, &self->found, mw_find_parameter_vertex(self->graph, parameter));
        return MW_OK;
    }
    MW_EACH (each, &environment->parameters)
        mw_nearest_offer(&self->nearest, (*each)->name);
    return mw_fail(error, "no parameter named \"%s\"%s", self->nearest.wanted,
                   mw_nearest_phrase(self->arena, &self->nearest));
}

static mw_status look_for_port(search *self, const char *name, mw_error *error)
{
    const mw_plan *plan = self->graph->plan;
    const char *first_dot = strchr(name, '.'), *last_dot = strrchr(name, '.');
    const char *node_name = mw_str_copy(self->arena, (mw_str){name, strcspn(name, ".")});
    const mw_node *node = mw_plan_node(plan, node_name);
    if (!node) {
        self->nearest.wanted = node_name;
        MW_EACH (each, &plan->nodes)
            mw_nearest_offer(&self->nearest, (*each)->name);
        return mw_fail(error, "no node named \"%s\"%s", node_name, mw_nearest_phrase(self->arena, &self->nearest));
    }
    if (!first_dot)
        return mw_fail(error, "name a port of \"%s\" too, as in %s.PORT", node->name, node->name);
    self->nearest.wanted = last_dot + 1;
    if (first_dot == last_dot)
        look_in_node(self, node);
    else
        MW_TRY(look_in_group(
            self, node, mw_str_copy(self->arena, (mw_str){first_dot + 1, (size_t)(last_dot - first_dot - 1)}), error));
    if (self->found.count)
        return MW_OK;
    return mw_fail(error, "%.*s has no port named \"%s\"%s", (int)(last_dot - name), name, last_dot + 1,
                   mw_nearest_phrase(self->arena, &self->nearest));
}

const mw_lineage *mw_lineage_of_name(mw_arena *arena, const mw_plan *plan, const char *name, mw_error *error)
{
    search self = {.arena = arena, .graph = mw_influences_of(arena, plan)};
    mw_status status = name[0] == '$' ? look_for_parameter(&self, name, error) : look_for_port(&self, name, error);
    return status == MW_OK ? lineage_from(arena, self.graph, &self.found) : NULL;
}
