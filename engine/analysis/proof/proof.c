/* Runs the proofs for each node that picks rows, and shares the budget among them. */
#include "engine/analysis/proof/proof.h"

#include "engine/analysis/proof/node_proof.h"
#include "engine/value/order/compare.h"

/* In steps of the search. Warnings and notes have a budget each, so that leaving out notes changes no warning. */
enum { NODE_BUDGET = 4000000, PLAN_BUDGET = 16000000 };
enum { MAX_NODES_BACK = 16 };

typedef struct prover {
    mw_plan *plan;
    mw_level least;
    uint32_t edited; /* an element, or 0 */
    mw_arena arena;
    const mw_slot_origin *origins;
    int64_t warning_budget, note_budget;
} prover;

bool mw_has_priority(const mw_branch *other, const mw_branch *branch)
{
    if (other->output->is_default || branch->output->is_default)
        return !other->output->is_default;
    return branch->output->node->stops_at_first && other < branch;
}

static mw_branches read_branches(mw_node_proof *proof, const mw_node *node)
{
    mw_branches branches = {0};
    MW_EACH (each, &node->outputs) {
        const mw_expr *condition = (*each)->condition;
        mw_branch branch = {.output = *each, .test = {.holds = MW_ALWAYS, .fails = MW_NEVER}};
        proof->reader.compared = (mw_compared_list){0};
        if (condition)
            branch.test = mw_read_test(&proof->reader, condition);
        branch.compared = proof->reader.compared;
        branch.is_suspect = !condition && (*each)->lacks_rows;
        branch.takes_all =
            !condition || (condition->kind == MW_EXPR_LITERAL &&
                           mw_value_same(condition->constant, &(mw_value){.type = MW_INTEGER, .integer = 1}));
        MW_PUSH(proof->arena, &branches, branch);
    }
    proof->reader.compared = (mw_compared_list){0};
    return branches;
}

static void add_upstream_filter(mw_node_proof *proof, const mw_output *output)
{
    mw_branches branches = read_branches(proof, output->node);
    mw_formulas terms = {0};
    MW_EACH (branch, &branches) {
        if (branch->output != output)
            continue;
        MW_PUSH(proof->arena, &terms, branch->test.holds);
        MW_EACH (other, &branches)
            if (!other->is_suspect && mw_has_priority(other, branch))
                MW_PUSH(proof->arena, &terms, mw_not(other->test.holds));
    }
    MW_PUSH(proof->arena, &proof->upstream_filters, {output, mw_all(&proof->logic, terms.items, terms.count)});
}

/* The stream from which this one's rows come unchanged, as through a Filter or a Sorter; or NULL. */
static const mw_stream *stream_before(const mw_stream *stream)
{
    const mw_node *node = stream->origin->node;
    bool passes_rows = mw_picks_rows(node) || (node->inputs.count == 1 && !node->own_ports.count);
    return passes_rows ? node->inputs.items[0]->stream : NULL;
}

static void read_conditions(mw_node_proof *proof)
{
    const mw_stream *way[MAX_NODES_BACK];
    size_t length = 0;
    bool *is_on_the_way = MW_NEW_ARRAY(proof->arena, bool, proof->node->plan->streams.count);
    for (const mw_stream *at = proof->node->inputs.items[0]->stream; at && length < MAX_NODES_BACK;
         at = stream_before(at)) {
        way[length++] = at;
        for (const mw_stream *stage = at; stage; stage = stage->leader)
            is_on_the_way[stage->id] = true;
    }
    proof->reader.is_on_the_way = is_on_the_way;
    proof->branches = read_branches(proof, proof->node);
    for (size_t i = 0; i < length; i++)
        if (mw_picks_rows(way[i]->origin->node))
            add_upstream_filter(proof, way[i]->origin);
    mw_logic_close(&proof->logic);

    MW_EACH (filter, &proof->upstream_filters)
        proof->arrives = MW_AND(&proof->logic, proof->arrives, filter->passes);
    proof->is_unreached = MW_SOLVE(&proof->logic, proof->arrives) != MW_POSSIBLE;
    if (proof->is_unreached)
        proof->arrives = MW_ALWAYS;
}

static void add_warnings(mw_node_proof *proof)
{
    read_conditions(proof);
    MW_EACH (branch, &proof->branches) {
        if (branch->output->condition)
            mw_lint_condition(proof, branch);
        if (!branch->is_suspect && !branch->takes_all)
            mw_check_never_or_always(proof, branch);
    }
    MW_EACH (branch, &proof->branches)
        if (!branch->is_suspect && branch->output->element)
            mw_check_shadow(proof, branch);
}

/* Returns whether it finished within its share. */
static bool spend(mw_node_proof *proof, int64_t *budget, void (*work)(mw_node_proof *proof))
{
    int64_t share = MW_MIN(*budget, NODE_BUDGET);
    proof->logic.budget = share;
    work(proof);
    *budget -= share - proof->logic.budget;
    return proof->logic.budget > 0;
}

static void prove_node(prover *state, const mw_node *node)
{
    mw_arena *arena = &state->arena;
    if (!state->origins)
        state->origins = mw_slot_origins(arena, state->plan);
    mw_arena_mark mark = mw_arena_here(arena);
    mw_node_proof proof = {.node = node, .diags = &state->plan->diags, .arena = arena, .logic.arena = arena};
    proof.reader =
        (mw_reader){.logic = &proof.logic, .settings = &state->plan->environment.settings, .origins = state->origins};
    mw_logic_start(&proof.logic);
    bool is_done = spend(&proof, &state->warning_budget, add_warnings);
    MW_EACH (branch, &proof.branches)
        if (branch->output->element && branch->output->element->id == state->edited && !node->owner)
            proof.edited = branch;
    if (is_done && !proof.is_unreached && (proof.edited || state->least == MW_NOTE)) {
        spend(&proof, &state->note_budget, mw_note_overlaps);
        spend(&proof, &state->note_budget, mw_note_gap);
    }
    mw_arena_rewind(arena, mark);
}

static void prove(prover *state)
{
    state->warning_budget = state->note_budget = PLAN_BUDGET;
    MW_EACH (node, &state->plan->nodes)
        if (mw_picks_rows(*node))
            prove_node(state, *node);
    mw_arena_free(&state->arena);
    mw_diags_sort(&state->plan->diags);
}

void mw_prove(mw_plan *plan, mw_level least)
{
    prove(&(prover){.plan = plan, .least = least});
}

void mw_prove_draft(mw_plan *plan, uint32_t element)
{
    prove(&(prover){.plan = plan, .least = MW_WARNING, .edited = element});
}
