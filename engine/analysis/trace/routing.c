#include "engine/analysis/trace/routing.h"

#include "engine/expr/tree.h"

static bool takes_row(const mw_output *output, const mw_value *values)
{
    return !output->condition || mw_is_true(&values[output->condition_slot]);
}

size_t mw_first_taker(const mw_node *node, const mw_value *values)
{
    MW_EACH (output, &node->outputs)
        if (!(*output)->is_default && takes_row(*output, values))
            return (*output)->index;
    return node->outputs.count;
}

bool mw_is_offered_row(const mw_output *output, size_t first_taker)
{
    if (output->is_default)
        return first_taker == output->node->outputs.count;
    return !output->node->stops_at_first || output->index <= first_taker;
}

typedef struct attempt {
    const mw_expr *condition;
    mw_eval *eval;
} attempt;

static bool condition_holds(void *context)
{
    const attempt *tried = context;
    mw_value result;
    mw_arena_mark mark = mw_arena_here(tried->eval->scratch);
    bool holds = mw_expr_eval(tried->condition, tried->eval, &result) == MW_OK && mw_is_true(&result);
    mw_arena_rewind(tried->eval->scratch, mark);
    return holds;
}

const mw_near_miss *mw_near_miss_at(mw_arena *arena, const mw_output *output, mw_value *slots, mw_eval *eval,
                                    const char *subject)
{
    if (takes_row(output, slots))
        return NULL;
    return mw_find_near_miss(
        &(mw_near_miss_request){.arena = arena,
                                .condition = output->condition,
                                .settings = eval->settings,
                                .slots = slots,
                                .is_null = mw_is_null(&slots[output->condition_slot]),
                                .subject = subject,
                                .goal = mw_printf(arena, output->name ? "match %s" : "pass %s",
                                                  output->name ? output->name : output->node->name),
                                .holds = condition_holds,
                                .context = &(attempt){output->condition, eval}});
}

static bool reads_only(const mw_expr *expr, const bool *is_known)
{
    for (size_t i = 0; i < expr->child_count; i++)
        if (!reads_only(expr->children[i], is_known))
            return false;
    return expr->kind == MW_EXPR_PORT ? is_known[expr->slot]
                                      : !expr->needs_order && !expr->calls_lookup && expr->kind != MW_EXPR_UNKNOWN;
}

static const mw_near_miss *near_miss_in(mw_arena *arena, const mw_node *node, mw_value *slots, const bool *is_known,
                                        mw_eval *eval, const char *subject)
{
    MW_VEC(const mw_output *) tried = {0};
    MW_EACH (output, &node->outputs) {
        const mw_expr *condition = (*output)->condition;
        mw_value result;
        if (!condition || !reads_only(condition, is_known) || mw_expr_eval(condition, eval, &result) != MW_OK)
            continue;
        slots[(*output)->condition_slot] = result;
        MW_PUSH(arena, &tried, *output);
    }
    const mw_near_miss *miss = NULL;
    size_t first_taker = mw_first_taker(node, slots);
    MW_EACH (output, &tried)
        if (!miss && mw_is_offered_row(*output, first_taker))
            miss = mw_near_miss_at(arena, *output, slots, eval, subject);
    return miss;
}

const mw_near_miss *mw_near_miss_before(mw_arena *arena, const mw_output *output, const mw_value *values,
                                        const char *subject)
{
    const mw_plan *plan = output->node->plan;
    mw_value *slots = MW_NEW_ARRAY(arena, mw_value, plan->slot_count);
    bool *is_known = MW_NEW_ARRAY(arena, bool, plan->slot_count);
    for (size_t i = 0; i < output->ports.count; i++) {
        slots[output->ports.items[i]->slot] = values[i];
        is_known[output->ports.items[i]->slot] = true;
    }
    mw_arena scratch = {0};
    mw_eval eval = {.slots = slots, .scratch = &scratch, .settings = &plan->environment.settings};
    const mw_near_miss *miss = NULL;
    for (const mw_node *node = output->node; node && !miss && !node->merges_rows;) {
        const mw_input *input = mw_node_input(node, NULL);
        miss = near_miss_in(arena, node, slots, is_known, &eval, subject);
        node = input && input->links.count ? input->links.items[0]->node : NULL;
    }
    mw_eval_free(&eval);
    mw_arena_free(&scratch);
    return miss;
}
