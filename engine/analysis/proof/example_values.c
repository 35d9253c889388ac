#include "engine/analysis/proof/example_values.h"

enum { MAX_DEPTH = 200, STEP_COST = 20 };

/* Kept from one use to the next, since a mapping may have very many slots and a row needs few. */
struct mw_example_slots {
    mw_value *values;
    uint64_t *stamps; /* by slot: when it was last filled or claimed */
    uint64_t clock;
};

static struct mw_example_slots *slots_of(mw_node_proof *proof)
{
    size_t count = proof->node->plan->slot_count;
    if (!proof->example_slots) {
        proof->example_slots = MW_NEW(proof->arena, struct mw_example_slots);
        proof->example_slots->values = MW_NEW_ARRAY(proof->arena, mw_value, count);
        proof->example_slots->stamps = MW_NEW_ARRAY(proof->arena, uint64_t, count);
    }
    return proof->example_slots;
}

typedef struct origin_search {
    struct mw_example_slots *slots;
    uint64_t start; /* each port has a stamp of its own after this */
    mw_slots pending;
    mw_arena *arena;
    bool is_shared;
} origin_search;

static void claim_slot(void *context, uint32_t slot)
{
    origin_search *search = context;
    uint64_t *stamp = &search->slots->stamps[slot];
    if (*stamp > search->start) {
        search->is_shared |= *stamp != search->slots->clock;
        return;
    }
    *stamp = search->slots->clock;
    MW_PUSH(search->arena, &search->pending, slot);
}

bool mw_are_related(mw_node_proof *proof, const mw_port_values *values)
{
    origin_search search = {.slots = slots_of(proof), .start = slots_of(proof)->clock, .arena = proof->arena};
    MW_EACH (each, values) {
        search.slots->clock++;
        claim_slot(&search, each->slot);
        for (; search.pending.count; proof->logic.budget--) {
            const mw_step *step = proof->reader.origins[search.pending.items[--search.pending.count]].step;
            if (step && step->expr)
                mw_expr_each_slot(step->expr, claim_slot, &search);
            else if (step && !step->recalls)
                claim_slot(&search, step->from);
        }
    }
    return search.is_shared;
}

typedef struct evaluation {
    mw_node_proof *proof;
    const mw_port_values *given;
    struct mw_example_slots *slots;
    mw_eval eval;
    unsigned depth;
    bool is_open;     /* something that the example does not give has had a say */
    bool is_rejected; /* for certain */
} evaluation;

static void fill_slot(void *context, uint32_t slot);

static bool evaluate(evaluation *row, const mw_expr *expr, mw_value *result)
{
    row->proof->logic.budget -= STEP_COST + (int64_t)mw_expr_source(expr).size / 2;
    row->is_open |= expr->varies_by_run || !mw_is_repeatable(expr);
    mw_expr_each_slot(expr, fill_slot, row);
    return mw_is_repeatable(expr) && mw_expr_eval(expr, &row->eval, result) == MW_OK;
}

static mw_value compute(evaluation *row, const mw_step *step)
{
    mw_value value = mw_null();
    mw_loss loss;
    if (!step->expr) {
        fill_slot(row, step->from);
        value = row->slots->values[step->from];
    }
    if ((!step->expr || evaluate(row, step->expr, &value)) &&
        (!step->convert_to || mw_convert(&value, &step->convert_to->datatype, row->eval.settings, row->eval.scratch,
                                         &loss, &row->eval.error) == MW_OK))
        return value;
    row->is_rejected |= !row->is_open;
    return mw_null();
}

/* What stands in a port that is left out: NULL, unless it cannot be. */
static mw_value any_value(mw_node_proof *proof, uint32_t slot)
{
    proof->logic.budget -= (int64_t)proof->logic.unknowns.count / 4;
    MW_EACH (unknown, &proof->logic.unknowns)
        if ((*unknown)->port && (*unknown)->slot == slot && (*unknown)->is_present == MW_ALWAYS)
            return *mw_chosen_value(*unknown);
    return mw_null();
}

static void fill_slot(void *context, uint32_t slot)
{
    evaluation *row = context;
    mw_value *value = &row->slots->values[slot];
    if (row->slots->stamps[slot] == row->slots->clock)
        return;
    row->slots->stamps[slot] = row->slots->clock;
    MW_EACH (each, row->given)
        if (each->slot == slot) {
            *value = each->value;
            return;
        }
    const mw_step *step = row->depth < MAX_DEPTH ? mw_defining_step(&row->proof->reader, slot) : NULL;
    row->is_open |= !step;
    row->depth++;
    *value = step ? compute(row, step) : mw_null();
    row->depth--;
    if (mw_is_null(value) && row->is_open)
        *value = any_value(row->proof, slot);
}

static evaluation start_evaluation(mw_node_proof *proof, const mw_port_values *given)
{
    struct mw_example_slots *slots = slots_of(proof);
    slots->clock++;
    return (evaluation){.proof = proof,
                        .given = given,
                        .slots = slots,
                        .eval = {.slots = slots->values, .scratch = proof->arena, .settings = proof->reader.settings}};
}

mw_filter_verdict mw_judge_filter(mw_node_proof *proof, const mw_port_values *values, const mw_upstream_filter *filter)
{
    evaluation row = start_evaluation(proof, values);
    bool passes = true;
    for (size_t i = 0; passes && i < filter->terms.count; i++) {
        const mw_term *term = &filter->terms.items[i];
        mw_value result = mw_integer(true);
        passes = (!term->test.expr || evaluate(&row, term->test.expr, &result)) && mw_is_true(&result) == term->is_met;
    }
    mw_eval_free(&row.eval);
    return row.is_rejected ? MW_FAILS : passes ? MW_PASSES : row.is_open ? MW_CANNOT_TELL : MW_FAILS;
}

bool *mw_judge_branches(mw_node_proof *proof, const mw_port_values *values)
{
    evaluation row = start_evaluation(proof, values);
    bool *meets = MW_NEW_ARRAY(proof->arena, bool, proof->branches.count), is_sound = true;
    for (size_t i = 0; is_sound && i < proof->branches.count; i++) {
        const mw_expr *condition = proof->branches.items[i].output->condition;
        mw_value result = mw_integer(true);
        is_sound = !condition || (evaluate(&row, condition, &result) && !row.is_rejected);
        meets[i] = mw_is_true(&result);
    }
    mw_eval_free(&row.eval);
    return is_sound ? meets : NULL;
}
