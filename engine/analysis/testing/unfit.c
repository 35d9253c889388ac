#include "engine/analysis/testing/unfit.h"

#include "engine/analysis/proof/meaning/parts.h"
#include "engine/base/password.h"
#include "engine/expr/function.h"
#include "engine/expr/tree.h"
#include "engine/model/edit/parts.h"
#include "engine/model/influence/influence.h"
#include "engine/model/masking/masking.h"

typedef MW_VEC(const mw_vertex *) vertices;

bool mw_is_part_of_connection(mw_arena *arena, const mw_plan *plan, const char *parameter)
{
    mw_setting_list settings = mw_settings_below(arena, plan->document->root);
    MW_EACH (setting, &settings)
        if (strcmp(setting->prop->key, "connection") == 0 && mw_mentions_parameter(arena, setting, parameter))
            return true;
    return false;
}

/* Adds all that takes its value from those in the list, as far as `weakest` reaches. */
static void add_dependants(const mw_influences *graph, vertices *list, mw_influence weakest)
{
    bool *is_listed = MW_NEW_ARRAY(graph->arena, bool, graph->vertices.count);
    for (size_t i = 0; i < list->count; i++)
        MW_EACH (edge, &list->items[i]->after)
            if (edge->influence <= weakest && !is_listed[edge->other->index]) {
                is_listed[edge->other->index] = true;
                MW_PUSH(graph->arena, list, edge->other);
            }
}

static bool takes_key(const mw_vertex *vertex)
{
    const char *text = vertex->port && vertex->port->expr ? vertex->port->expr->text : vertex->rule;
    for (size_t i = 0; text && mw_function_at(i); i++)
        if ((mw_function_at(i)->flags & MW_FN_SECRET) && strcasestr(text, mw_function_at(i)->name))
            return true;
    return false;
}

bool mw_may_be_secret(mw_arena *arena, const mw_plan *plan, const mw_parameter *parameter, const char *value)
{
    if (mw_holds_password(plan, parameter) || mw_looks_like_connection(value) ||
        strcmp((parameter->is_sql || parameter->expression ? mw_masked_code : mw_masked_prose)(arena, value), value) !=
            0)
        return true;
    mw_arena scratch = {0};
    const mw_influences *graph = mw_influences_of(&scratch, plan);
    const mw_vertex *start = mw_find_parameter_vertex(graph, parameter);
    vertices reached = {0};
    bool is_key = false;
    if (start)
        MW_PUSH(&scratch, &reached, start);
    add_dependants(graph, &reached, MW_CHOOSES_VALUE);
    MW_EACH (vertex, &reached)
        is_key = is_key || takes_key(*vertex);
    mw_arena_free(&scratch);
    return is_key;
}

/* SYSTIMESTAMP does, unless its part is a constant. */
static bool reads_clock(const mw_expr *expr)
{
    bool reads = mw_is_call_of(expr, "SYSTIMESTAMP") && !expr->prepared;
    for (size_t i = 0; i < expr->child_count && !reads; i++)
        reads = reads_clock(expr->children[i]);
    return reads;
}

const bool *mw_find_clock_slots(mw_arena *arena, const mw_plan *plan)
{
    bool *is_clock = MW_NEW_ARRAY(arena, bool, plan->slot_count);
    mw_arena scratch = {0};
    const mw_influences *graph = mw_influences_of(&scratch, plan);
    vertices reached = {0};
    MW_EACH (vertex, &graph->vertices)
        if ((*vertex)->port && (*vertex)->port->expr && reads_clock((*vertex)->port->expr))
            MW_PUSH(&scratch, &reached, *vertex);
    add_dependants(graph, &reached, MW_CHOOSES_VALUE);
    MW_EACH (vertex, &reached)
        if ((*vertex)->port)
            is_clock[(*vertex)->port->slot] = true;
    mw_arena_free(&scratch);
    return is_clock;
}
