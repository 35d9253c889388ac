#include "engine/analysis/proof/refute.h"

#include "engine/analysis/display.h"
#include "engine/analysis/proof/node_proof.h"

/* In steps of the search. */
enum { QUESTION_BUDGET = 1000000 };
enum { MAX_DEPTH = 64 };

struct mw_refuter {
    mw_arena *arena;
    const mw_slot_origin *origins;
    bool *is_judged;        /* by stream */
    const char **why_empty; /* by stream, or NULL */
};

/* The DECODE in `expr` whose first argument this is, or NULL. */
static const mw_expr *find_decode(const mw_expr *expr, const mw_expr *sought)
{
    if (expr->child_count && expr->children[0] == sought)
        return mw_is_call_of(expr, "DECODE") ? expr : NULL;
    const mw_expr *found = NULL;
    for (size_t i = 0; i < expr->child_count && !found; i++)
        found = find_decode(expr->children[i], sought);
    return found;
}

/* How the two are compared depends on DECODE's other searches too, so it takes the operands of the call itself. */
static mw_formula read_equality(mw_node_proof *proof, const mw_stream *stream, const mw_premise *premise)
{
    const mw_expr *decode = NULL;
    for (const mw_stream *stage = stream; stage && !decode; stage = stage->leader)
        for (size_t i = 0; i < stage->steps.count && !decode; i++)
            decode = stage->steps.items[i].expr ? find_decode(stage->steps.items[i].expr, premise->expr) : NULL;
    for (size_t i = 1; decode && i < decode->child_count; i += 2)
        if (decode->children[i] == premise->equals) {
            mw_cases sought = mw_read_cases(&proof->reader, decode->operands[0], false);
            return mw_read_match(&proof->reader, &sought, decode->operands[i]) ^ premise->is_denied;
        }
    return MW_ALWAYS;
}

static const char *cite_premise(mw_arena *arena, const mw_premise *premise)
{
    const mw_value *sought = mw_fixed_value(premise->expr);
    if (!premise->equals)
        return mw_cite_part(arena, premise->expr);
    if (sought && mw_is_true(sought) && mw_is_test(premise->equals))
        return mw_cite_part(arena, premise->equals);
    return mw_printf(arena, "%s = %s", mw_cite_operand(arena, premise->expr), mw_cite_operand(arena, premise->equals));
}

static const char *explain_filter(mw_node_proof *proof, const mw_upstream_filter *filter)
{
    const char *link = mw_output_link(proof->arena, filter->output);
    mw_formula holds = filter->terms.items[0].test.holds;
    if (MW_SOLVE(&proof->logic, holds) != MW_IMPOSSIBLE)
        return mw_printf(proof->arena, "other groups leave no row for %s", link);
    return mw_printf(proof->arena, "%s is never true", mw_cite_part(proof->arena, filter->output->condition));
}

/* `goals` has those of the premises and then of the upstream filters that are needed. */
static const char *explain(mw_node_proof *proof, const mw_premise *premises, size_t count, const mw_formulas *goals)
{
    mw_arena *arena = proof->arena;
    const mw_premise *claim = NULL;
    const mw_upstream_filter *nearest = NULL;
    mw_strings givens = {0}, links = {0};
    for (size_t i = 0; i < count; i++) {
        if (goals->items[i] == MW_ALWAYS)
            continue;
        if (claim)
            MW_PUSH(arena, &givens,
                    mw_printf(arena, "%s%s", cite_premise(arena, claim), claim->is_denied ? " is not true" : ""));
        claim = &premises[i];
    }
    for (size_t i = proof->upstream_filters.count; i-- > 0;)
        if (goals->items[count + i] != MW_ALWAYS) {
            nearest = &proof->upstream_filters.items[i];
            MW_PUSH(arena, &links, mw_output_link(arena, nearest->output));
        }
    if (!claim)
        return links.count == 1 ? explain_filter(proof, nearest)
                                : mw_printf(arena, "no row passes %s %s", links.count == 2 ? "both" : "all of",
                                            mw_list_phrase(arena, &links));
    return mw_printf(arena, "%s is %s true%s%s%s%s", cite_premise(arena, claim), claim->is_denied ? "always" : "never",
                     links.count ? " of the rows from " : "", links.count ? mw_list_phrase(arena, &links) : "",
                     givens.count ? " when " : "", givens.count ? mw_list_phrase(arena, &givens) : "");
}

static const char *prove(const mw_refuter *refuter, const mw_stream *stream, const mw_premise *premises, size_t count)
{
    mw_arena arena = {0};
    mw_node_proof proof = {.node = stream->origin->node, .arena = &arena};
    mw_start_proof(&proof, refuter->origins, stream);
    proof.logic.budget = QUESTION_BUDGET;
    proof.logic.reserve = QUESTION_BUDGET / 2;
    mw_formulas goals = {0};
    for (size_t i = 0; i < count; i++)
        MW_PUSH(&arena, &goals,
                premises[i].equals ? read_equality(&proof, stream, &premises[i])
                                   : mw_read_test(&proof.reader, premises[i].expr).holds ^ premises[i].is_denied);
    mw_finish_reading(&proof);
    MW_EACH (filter, &proof.upstream_filters)
        MW_PUSH(&arena, &goals, filter->passes);
    const char *reason = NULL;
    if (mw_solve(&proof.logic, goals.items, goals.count) == MW_IMPOSSIBLE) {
        mw_keep_needed(&proof.logic, &goals, goals.count);
        const char *limit = mw_find_limit(&proof, mw_all(&proof.logic, goals.items, goals.count));
        reason = mw_printf(refuter->arena, "%s%s%s", explain(&proof, premises, count, &goals), limit ? ", as " : "",
                           limit ?: "");
    }
    mw_arena_free(&arena);
    return reason;
}

static const char *why_empty(mw_refuter *refuter, const mw_stream *stream, unsigned depth);

/* Totals over all rows, and those of earlier runs, come out even when no row goes in. */
static const char *why_starved(mw_refuter *refuter, const mw_node *node, unsigned depth)
{
    const char *reason = NULL;
    if (node->history || (node->merges_rows && !(node->group_keys && node->group_keys->count)))
        return NULL;
    MW_EACH (input, &node->inputs)
        if (!(*input)->stream || !(reason = why_empty(refuter, (*input)->stream, depth + 1)))
            return NULL;
    return reason;
}

static const char *why_empty(mw_refuter *refuter, const mw_stream *stream, unsigned depth)
{
    while (stream->leader)
        stream = stream->leader;
    if (!refuter->is_judged[stream->id] && depth < MAX_DEPTH) {
        const mw_node *node = stream->origin->node;
        const char *reason = why_starved(refuter, node, depth);
        refuter->why_empty[stream->id] = reason || !mw_picks_rows(node) ? reason : prove(refuter, stream, NULL, 0);
        refuter->is_judged[stream->id] = true;
    }
    return refuter->why_empty[stream->id];
}

mw_refuter *mw_refuter_new(mw_arena *arena, const mw_plan *plan)
{
    mw_refuter *refuter = MW_NEW(arena, mw_refuter);
    *refuter = (mw_refuter){.arena = arena,
                            .origins = mw_slot_origins(arena, plan),
                            .is_judged = MW_NEW_ARRAY(arena, bool, plan->streams.count),
                            .why_empty = MW_NEW_ARRAY(arena, const char *, plan->streams.count)};
    return refuter;
}

const char *mw_refute(mw_refuter *refuter, const mw_stream *stream, const mw_premise *premises, size_t count)
{
    const char *reason = why_empty(refuter, stream, 0);
    return reason || !count ? reason : prove(refuter, stream, premises, count);
}
