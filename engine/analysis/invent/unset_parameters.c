#include "engine/analysis/invent/unset_parameters.h"

#include "engine/kinds/matching/match.h"
#include "engine/model/influence/influence.h"
#include "engine/value/numbers/arithmetic.h"

enum { YEAR_OF_UNSET_DATE = 1753 };

struct mw_parameter_finder {
    mw_arena *arena;
    const mw_inventor *inventor;
    const mw_influences *graph;
    MW_VEC(const mw_parameter *) unset;
    bool **reaches; /* by place in `unset`, and slot: the parameter bears on the value */
    bool *is_found; /* by place in `unset`, for the present goal */
};

/* A variable may have moved on from there, by an earlier run. */
static bool is_start_of_type(const mw_value *value)
{
    if (mw_type_is_date(value->type))
        return value->date.day == mw_day_number(YEAR_OF_UNSET_DATE, 1, 1);
    return mw_type_is_numeric(value->type) ? mw_to_double(value) == 0 : mw_is_null(value) || !value->text.size;
}

static bool is_unset(const mw_plan *plan, const mw_element *element, const mw_parameter *parameter)
{
    return !parameter->is_broken && !*(mw_given(element, "value") ?: "") && is_start_of_type(&parameter->value) &&
           !mw_binding_find(&plan->bindings.parameters, parameter->name) &&
           !mw_binding_find(&plan->bindings.file_parameters, parameter->name);
}

static bool *slots_reached_by(const mw_parameter_finder *self, const mw_parameter *parameter)
{
    bool *reaches = MW_NEW_ARRAY(self->arena, bool, self->graph->plan->slot_count);
    bool *is_seen = MW_NEW_ARRAY(self->arena, bool, self->graph->vertices.count);
    MW_VEC(const mw_vertex *) waiting = {0};
    MW_PUSH(self->arena, &waiting, mw_find_parameter_vertex(self->graph, parameter));
    while (waiting.count) {
        const mw_vertex *vertex = waiting.items[--waiting.count];
        if (!vertex || is_seen[vertex->index])
            continue;
        is_seen[vertex->index] = true;
        if (vertex->port && vertex->port->slot < self->graph->plan->slot_count)
            reaches[vertex->port->slot] = true;
        MW_EACH (edge, &vertex->after)
            if (edge->influence != MW_CHOOSES_ROWS)
                MW_PUSH(self->arena, &waiting, edge->other);
    }
    return reaches;
}

mw_parameter_finder *mw_parameter_finder_new(mw_arena *arena, const mw_inventor *inventor)
{
    const mw_plan *plan = inventor->goals->plan;
    mw_parameter_finder *self = MW_NEW(arena, mw_parameter_finder);
    *self = (mw_parameter_finder){.arena = arena, .inventor = inventor};
    MW_EACH_CHILD (element, plan->document->root, "parameter") {
        const mw_parameter *parameter = mw_environment_parameter(&plan->environment, mw_str_of(mw_name(element)));
        if (parameter && is_unset(plan, element, parameter))
            MW_PUSH(arena, &self->unset, parameter);
    }
    if (!self->unset.count)
        return NULL;
    self->graph = mw_influences_of(arena, plan);
    self->is_found = MW_NEW_ARRAY(arena, bool, self->unset.count);
    self->reaches = MW_NEW_ARRAY(arena, bool *, self->unset.count);
    for (size_t i = 0; i < self->unset.count; i++)
        self->reaches[i] = slots_reached_by(self, self->unset.items[i]);
    return self;
}

static void find_behind_slot(mw_parameter_finder *self, uint32_t slot)
{
    for (size_t i = 0; slot < self->graph->plan->slot_count && i < self->unset.count; i++)
        self->is_found[i] |= self->reaches[i][slot];
}

/* Accepts NULL. */
static void find_in_expr(mw_parameter_finder *self, const mw_expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == MW_EXPR_PORT)
        find_behind_slot(self, expr->slot);
    for (size_t i = 0; expr->kind == MW_EXPR_PARAMETER && i < self->unset.count; i++)
        self->is_found[i] |= self->unset.items[i] == expr->parameter;
    for (size_t i = 0; i < expr->child_count; i++)
        find_in_expr(self, expr->children[i]);
}

static void find_at_output(mw_parameter_finder *self, const mw_node *node, const mw_output *output)
{
    find_in_expr(self, output ? output->condition : NULL);
    find_in_expr(self, node->match ? node->match->condition : NULL);
}

/* The results of an IIF do not decide which of them is taken. */
static void find_in_goal(mw_parameter_finder *self, const mw_goal *goal)
{
    const mw_expr *part = goal->trail ? goal->trail->expr : goal->site ? goal->site->expr : NULL;
    if (!part)
        find_at_output(self, goal->node, goal->output);
    else if (goal->form != MW_GOAL_ARM)
        find_in_expr(self, part);
    for (size_t i = 0; part && goal->form == MW_GOAL_ARM && i < part->child_count; i++)
        if (!mw_is_arm(part, i))
            find_in_expr(self, part->children[i]);
}

mw_strings mw_parameters_in_the_way(mw_parameter_finder *finder, size_t goal_index)
{
    const mw_inventor *inventor = finder->inventor;
    const mw_goal *goal = inventor->goals->list.items[goal_index];
    const mw_failed_value *failed = &inventor->failed_values[goal_index];
    memset(finder->is_found, false, finder->unset.count * sizeof *finder->is_found);
    find_in_goal(finder, goal);
    find_in_expr(finder, failed->expr);
    if (failed->has_slot)
        find_behind_slot(finder, failed->slot);
    for (const mw_stream *stream = mw_goal_stream(inventor->goals, goal, 0);
         stream && !inventor->recording->by_stream[stream->id].count; stream = mw_stream_before(stream))
        if (!stream->leader)
            find_at_output(finder, stream->origin->node, stream->origin);
    mw_strings names = {0};
    for (size_t i = 0; i < finder->unset.count; i++)
        if (finder->is_found[i])
            MW_PUSH(finder->arena, &names, finder->unset.items[i]->name);
    return names;
}
