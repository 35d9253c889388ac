/* Putting a goal to the prover. */
#include "engine/analysis/coverage/probes.h"

#include "engine/analysis/proof/meaning/parts.h"
#include "engine/analysis/proof/refute.h"
#include "engine/expr/node.h"

/* Each premise is read anew for each goal, so long lists would take the square of their length. */
enum { MOST_PREMISES = 100 };

typedef struct question {
    mw_arena *arena;
    MW_VEC(mw_premise) premises;
} question;

static void add_premise(question *self, mw_premise premise)
{
    MW_PUSH(self->arena, &self->premises, premise);
}

/* The comparison with another operator, which stands between the operand at `place` and the other one. */
static const mw_expr *compared_by(mw_arena *arena, const mw_expr *comparison, size_t place, unsigned orders)
{
    static const struct {
        mw_operator op;
        const char *sign;
    } operators[] = {[MW_RANGE_BELOW] = {MW_OP_LESS, "<"},
                     [MW_RANGE_AT] = {MW_OP_EQUAL, "="},
                     [MW_RANGE_ABOVE] = {MW_OP_GREATER, ">"},
                     [MW_RANGE_BELOW | MW_RANGE_AT] = {MW_OP_LESS_EQUAL, "<="},
                     [MW_RANGE_ABOVE | MW_RANGE_AT] = {MW_OP_GREATER_EQUAL, ">="}};
    orders = place ? mw_turned_orders(orders) : orders;
    mw_expr *other = MW_NEW(arena, mw_expr);
    *other = *mw_unwatched(comparison);
    other->op = operators[orders].op;
    other->text = mw_printf(arena, "%s %s %s", mw_cite_operand(arena, other->children[0]), operators[orders].sign,
                            mw_cite_operand(arena, other->children[1]));
    other->span = (mw_span){0, (uint32_t)strlen(other->text)};
    mw_choose_comparison(other);
    return other;
}

/* What must be so for the operand at this place to be worked out. Leaving something out only proves less. The
 * prover's reason is about the last premise that it needs. */
static void add_way_to(question *self, const mw_expr *parent, size_t place)
{
    const mw_expr **children = parent->children;
    mw_chooser chooser = mw_chooser_of(parent);
    size_t first = place > MOST_PREMISES ? (place - MOST_PREMISES) | 1 : 1;
    if (chooser == MW_BY_IIF && place)
        add_premise(self, (mw_premise){.expr = children[0], .is_denied = place == 2});
    for (size_t search = first; chooser == MW_BY_DECODE && search < place; search += 2) {
        bool is_found = search + 1 == place && place != mw_last_arm(parent);
        add_premise(self, (mw_premise){children[0], children[search], .is_denied = !is_found});
    }
    for (size_t i = 0; mw_has_operator(parent, MW_OP_OR) && i < MW_MIN(place, (size_t)MOST_PREMISES / 2); i++)
        add_premise(self, (mw_premise){.expr = children[i], .is_denied = true});
}

static void add_part_premises(question *self, const mw_goal *goal)
{
    for (const mw_trail *at = goal->trail; at->parent && self->premises.count < MOST_PREMISES; at = at->parent)
        add_way_to(self, at->parent->expr, at->place);
    const mw_expr *part = goal->trail->expr;
    if (goal->form == MW_GOAL_ARM)
        add_way_to(self, part, goal->place);
    if (goal->form == MW_GOAL_OPERAND && goal->is_listed)
        add_premise(self, (mw_premise){.expr = compared_by(self->arena, part, goal->place, goal->range.parts)});
}

static const char *why_never_chosen(mw_arena *arena, const mw_expr *chooser, size_t arm)
{
    const mw_value *index = mw_chooser_of(chooser) == MW_BY_CHOOSE ? mw_fixed_value(chooser->operands[0]) : NULL;
    bool is_listed = index && !mw_is_null(index) && index->integer > 0 && (size_t)index->integer < chooser->child_count;
    return !index || arm == (is_listed ? (size_t)index->integer : chooser->child_count)
               ? NULL
               : mw_printf(arena, "the index %s is a constant", mw_cite_part(arena, chooser->children[0]));
}

const char *mw_why_dead(mw_arena *arena, mw_refuter *refuter, const mw_goal *goal)
{
    question self = {.arena = arena};
    if (goal->form == MW_GOAL_ROWS)
        return mw_refute(refuter, goal->output->stream, NULL, 0);
    const char *reason = goal->form == MW_GOAL_ARM ? why_never_chosen(arena, goal->trail->expr, goal->place) : NULL;
    if (reason)
        return reason;
    const mw_stream *stream = goal->site ? goal->site->stream : NULL;
    for (size_t i = 0; !stream && i < goal->node->inputs.count; i++)
        if (!goal->node->inputs.items[i]->is_table && goal->form != MW_GOAL_MASTER_MISS)
            stream = goal->node->inputs.items[i]->stream;
    if (goal->form == MW_GOAL_DROP)
        add_premise(&self, (mw_premise){.expr = goal->output->condition, .is_denied = true});
    if (goal->trail)
        add_part_premises(&self, goal);
    return stream ? mw_refute(refuter, stream, self.premises.items, self.premises.count) : NULL;
}
