/* Putting a goal to the prover. */
#include "engine/analysis/coverage/goals.h"

#include "engine/analysis/proof/refute.h"

typedef struct question {
    mw_arena *arena;
    MW_VEC(mw_premise) premises;
} question;

/* What must be so for the operand at this place to be worked out. Leaving something out only proves less. */
static void add_way_to(question *self, const mw_expr *parent, size_t place)
{
    const mw_expr **children = parent->children;
    mw_chooser chooser = mw_chooser_of(parent);
    if (chooser == MW_BY_IIF && place)
        MW_PUSH(self->arena, &self->premises, {.expr = children[0], .is_denied = place == 2});
    for (size_t search = 1; chooser == MW_BY_DECODE && search < place; search += 2) {
        bool is_found = search + 1 == place && place != mw_last_arm(parent);
        MW_PUSH(self->arena, &self->premises, {children[0], children[search], .is_denied = !is_found});
    }
    for (size_t i = 0; mw_has_operator(parent, MW_OP_OR) && i < place; i++)
        MW_PUSH(self->arena, &self->premises, {.expr = children[i], .is_denied = true});
}

const char *mw_why_dead(mw_arena *arena, mw_refuter *refuter, const mw_goal *goal)
{
    question self = {.arena = arena};
    if (goal->form == MW_GOAL_ROWS)
        return mw_refute(refuter, goal->output->stream, NULL, 0);
    const mw_stream *stream = goal->site ? goal->site->stream : NULL;
    for (size_t i = 0; !stream && i < goal->node->inputs.count; i++)
        if (!goal->node->inputs.items[i]->is_table && goal->form != MW_GOAL_MASTER_MISS)
            stream = goal->node->inputs.items[i]->stream;
    if (goal->form == MW_GOAL_DROP)
        MW_PUSH(arena, &self.premises, {.expr = goal->output->condition, .is_denied = true});
    for (const mw_trail *trail = goal->trail; trail && trail->parent; trail = trail->parent)
        add_way_to(&self, trail->parent->expr, trail->place);
    if (goal->form == MW_GOAL_ARM)
        add_way_to(&self, goal->trail->expr, goal->place);
    if (goal->form == MW_GOAL_OPERAND && goal->is_listed && goal->range.parts == MW_RANGE_AT)
        MW_PUSH(
            arena, &self.premises,
            {.expr = goal->trail->expr->children[goal->place], .equals = goal->trail->expr->children[!goal->place]});
    return stream ? mw_refute(refuter, stream, self.premises.items, self.premises.count) : NULL;
}
