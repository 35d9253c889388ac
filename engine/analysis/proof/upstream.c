/* The way that rows have come, and the conditions that they have met on it. */
#include "engine/analysis/proof/node_proof.h"

#include "engine/model/plan/kind.h"
#include "engine/value/order/compare.h"

enum { MAX_NODES_BACK = 16 };

bool mw_has_priority(const mw_proof_branch *other, const mw_proof_branch *branch)
{
    if (other->output->is_default || branch->output->is_default)
        return !other->output->is_default;
    return branch->output->node->stops_at_first && other < branch;
}

mw_proof_branches mw_read_branches(mw_node_proof *proof, const mw_node *node)
{
    mw_proof_branches branches = {0};
    MW_EACH (each, &node->outputs) {
        const mw_expr *condition = (*each)->condition;
        mw_proof_branch branch = {.output = *each, .test = {.holds = MW_ALWAYS, .fails = MW_NEVER}};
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
    mw_proof_branches branches = mw_read_branches(proof, output->node);
    const mw_proof_branch *own = &branches.items[output->index];
    mw_upstream_filter filter = {.output = output};
    MW_PUSH(proof->arena, &filter.terms, {own->test, true});
    MW_EACH (other, &branches)
        if (!other->is_suspect && mw_has_priority(other, own))
            MW_PUSH(proof->arena, &filter.terms, {other->test, false});
    mw_formulas parts = {0};
    MW_EACH (term, &filter.terms)
        MW_PUSH(proof->arena, &parts, term->test.holds ^ !term->is_met);
    filter.passes = mw_all(&proof->logic, parts.items, parts.count);
    MW_PUSH(proof->arena, &proof->upstream_filters, filter);
}

/* The stream from which this one's rows come unchanged, as through a Filter or a Sorter; or NULL. */
static const mw_stream *stream_before(const mw_stream *stream)
{
    const mw_node *node = stream->origin->node;
    bool passes_rows = node->inputs.count == 1 && (node->kind->passes_row_for_row || !node->own_ports.count);
    return passes_rows ? node->inputs.items[0]->stream : NULL;
}

void mw_start_proof(mw_node_proof *proof, const mw_slot_origin *origins, const mw_stream *stream)
{
    const mw_plan *plan = proof->node->plan;
    bool *is_on_the_way = MW_NEW_ARRAY(proof->arena, bool, plan->streams.count);
    for (const mw_stream *at = stream; at && proof->way.count < MAX_NODES_BACK; at = stream_before(at)) {
        MW_PUSH(proof->arena, &proof->way, at);
        for (const mw_stream *stage = at; stage; stage = stage->leader)
            is_on_the_way[stage->id] = true;
    }
    proof->logic.arena = proof->arena;
    mw_logic_start(&proof->logic);
    proof->reader = (mw_reader){.logic = &proof->logic,
                                .settings = &plan->environment.settings,
                                .origins = origins,
                                .is_on_the_way = is_on_the_way};
}

void mw_finish_reading(mw_node_proof *proof)
{
    MW_EACH (stream, &proof->way)
        if (mw_picks_rows((*stream)->origin->node))
            add_upstream_filter(proof, (*stream)->origin);
    mw_close_reader(&proof->reader);
}
