/* The goals inside an expression: the arms of its choosers, and the values beside its boundaries. */
#include "engine/analysis/coverage/goals.h"

#include "engine/expr/report.h"
#include "engine/value/numbers/arithmetic.h"

#include <math.h>

enum { MOST_ITEMS = 24 };

/* A product moves in steps that may be larger than 1. */
static const double share_beside_product = 0.05;

typedef struct finder {
    mw_goals *goals;
    const mw_site *site;
} finder;

static mw_goal goal_at(const finder *self, const mw_trail *trail, mw_goal_form form, mw_branch_kind kind)
{
    return (mw_goal){.form = form, .branch.kind = kind, .node = self->site->node, .site = self->site, .trail = trail};
}

static const char *describe_arm(mw_arena *arena, const mw_expr *chooser, size_t arm)
{
    const mw_expr *first = chooser->children[0];
    bool is_last = arm == mw_last_arm(chooser);
    if (mw_chooser_of(chooser) == MW_BY_IIF)
        return mw_printf(arena, "%s is %s", mw_cite_part(arena, first), is_last ? "not true" : "true");
    if (mw_chooser_of(chooser) == MW_BY_CHOOSE)
        return is_last ? mw_printf(arena, "%s is outside CHOOSE's list", mw_cite_part(arena, first))
                       : mw_printf(arena, "%s is %zu", mw_cite_part(arena, first), arm);
    if (first->kind == MW_EXPR_LITERAL)
        return is_last ? "DECODE finds no match"
                       : mw_printf(arena, "DECODE stops at %s", mw_cite_part(arena, chooser->children[arm - 1]));
    return is_last ? mw_printf(arena, "%s is nothing that DECODE lists", mw_cite_part(arena, first))
                   : mw_printf(arena, "%s is %s", mw_cite_part(arena, first),
                               mw_cite_part(arena, chooser->children[arm - 1]));
}

static void add_arms(const finder *self, const mw_trail *trail)
{
    const mw_expr *chooser = trail->expr;
    for (size_t arm = mw_first_arm(chooser); arm; arm = mw_next_arm(chooser, arm)) {
        mw_goal goal = goal_at(self, trail, MW_GOAL_ARM, MW_BRANCH_CHOICE);
        goal.place = arm;
        if (arm < chooser->child_count && mw_is_call_of(chooser->children[arm], "ABORT"))
            goal.branch.reach = MW_ABORTS;
        mw_add_goal(self->goals, goal, describe_arm(self->goals->arena, chooser, arm));
    }
}

static bool reads_time(const mw_expr *expr)
{
    for (size_t i = 0; expr->varies_by_run && i < expr->child_count; i++)
        if (reads_time(expr->children[i]))
            return true;
    return expr->kind == MW_EXPR_NOW;
}

static bool is_in_terms(const mw_trail *trail)
{
    while (trail->parent && mw_has_operator(trail->parent->expr, MW_OP_NOT))
        trail = trail->parent;
    return trail->parent && mw_is_junction(trail->parent->expr);
}

/* The listed goal is only that the value is seen. Invented rows also let the comparison decide, where they can. */
static void add_side(const finder *self, const mw_trail *trail, size_t place, mw_range range, const char *words)
{
    mw_arena *arena = self->goals->arena;
    mw_goal goal = goal_at(self, trail, MW_GOAL_OPERAND, MW_BRANCH_BOUNDARY);
    goal.place = place;
    goal.range = range;
    if (self->goals->extent != MW_LISTED_GOALS && is_in_terms(trail))
        mw_add_goal(self->goals, goal, NULL)->must_decide = true;
    mw_add_goal(self->goals, goal,
                mw_printf(arena, "%s is %s%s", mw_cite_part(arena, trail->expr->children[place]), words,
                          mw_cite_part(arena, trail->expr->children[!place])));
}

static double reach_of(const mw_expr *operand, const mw_value *bound)
{
    if (!mw_has_operator(operand, MW_OP_MULTIPLY))
        return 1;
    double reach = fmax(1, fabs(mw_to_double(bound)) * share_beside_product);
    for (size_t i = 0; i < operand->child_count; i++)
        if (operand->children[i]->constant && !mw_is_null(operand->children[i]->constant))
            reach = fmax(reach, fabs(mw_to_double(operand->children[i]->constant)));
    return reach;
}

static bool may_skip(const mw_expr *operand, const mw_value *bound)
{
    if (mw_type_is_date(bound->type))
        return operand->type == MW_DATE && bound->date.nanos;
    if (mw_has_operator(operand, MW_OP_MULTIPLY))
        return true;
    return operand->type == MW_INTEGER && floor(mw_to_double(bound)) != mw_to_double(bound);
}

/* A bound that moves with the time is left out: rows beside it today would not be beside it tomorrow. */
static void add_boundary(const finder *self, const mw_trail *trail)
{
    const mw_expr *comparison = trail->expr;
    size_t place = comparison->operands[0]->constant != NULL;
    const mw_value *bound = comparison->operands[!place]->constant;
    if (comparison->op == MW_OP_EQUAL || comparison->op == MW_OP_NOT_EQUAL || !bound || mw_is_null(bound) ||
        reads_time(comparison))
        return;
    const mw_expr *operand = comparison->children[place];
    unsigned outcomes = place ? mw_turned_orders(comparison->outcomes) : comparison->outcomes;
    bool goes_with_below = !(outcomes & MW_RANGE_AT) == !(outcomes & MW_RANGE_BELOW);
    unsigned own_side = goes_with_below ? MW_RANGE_BELOW : MW_RANGE_ABOVE;
    double reach = reach_of(operand, bound);
    if (may_skip(operand, bound))
        add_side(self, trail, place, (mw_range){MW_RANGE_AT | own_side, *bound, reach},
                 goes_with_below ? "at or just below " : "at or just above ");
    else
        add_side(self, trail, place, mw_range_of(*bound), "exactly ");
    if (!mw_type_has_bytes(bound->type))
        add_side(self, trail, place, (mw_range){MW_RANGE_BESIDE & ~own_side, *bound, reach},
                 goes_with_below ? "just above " : "just below ");
}

static void add_deciding(const finder *self, const mw_trail *trail, size_t place, mw_range range)
{
    mw_goal goal = goal_at(self, trail, MW_GOAL_OPERAND, MW_BRANCH_KINDS);
    goal.place = place;
    goal.range = range;
    goal.must_decide = true;
    mw_add_goal(self->goals, goal, NULL);
}

/* What tells this part from one that is nearly like it. */
static void add_thorough_goals(const finder *self, const mw_trail *trail)
{
    const mw_expr *expr = trail->expr;
    bool is_list = mw_is_call_of(expr, "IN") || mw_is_call_of(expr, "INDEXOF");
    for (size_t i = 0; i < MW_MIN(expr->child_count, (size_t)MOST_ITEMS); i++) {
        const mw_value *constant = expr->operands[i]->constant;
        if (mw_is_junction(expr) && !constant)
            add_deciding(self, trail, i, expr->op == MW_OP_OR ? mw_true_range() : mw_range_of(mw_integer(0)));
        if (mw_is_comparison(expr) && !constant)
            add_deciding(self, trail, i, mw_range_of(mw_null()));
        if (is_list && i && constant && !expr->operands[0]->constant)
            add_deciding(self, trail, 0, mw_range_of(*constant));
    }
    /* With two values that both vary, each order is an outcome of the comparison under another operator. */
    if (!mw_is_comparison(expr) ||
        (expr->op > MW_OP_NOT_EQUAL && !expr->operands[0]->constant != !expr->operands[1]->constant))
        return;
    for (unsigned part = MW_RANGE_BELOW; part <= MW_RANGE_ABOVE; part <<= 1) {
        mw_goal goal = goal_at(self, trail, MW_GOAL_ORDER, MW_BRANCH_KINDS);
        goal.range.parts = part;
        goal.must_decide = true;
        mw_add_goal(self->goals, goal, NULL);
    }
}

static void add_natural_goal(const finder *self, const mw_trail *trail)
{
    mw_goal goal = goal_at(self, trail, MW_GOAL_VALUE, MW_BRANCH_MATCH);
    goal.range = mw_true_range();
    goal.is_natural = true;
    mw_add_goal(self->goals, goal, NULL);
}

static void add_part_goals(const finder *self, const mw_expr *expr, const mw_trail *parent, size_t place)
{
    if (expr->constant || expr->kind == MW_EXPR_PORT || expr->kind == MW_EXPR_AGGREGATE)
        return;
    mw_goals *goals = self->goals;
    mw_trail *trail = MW_NEW(goals->arena, mw_trail);
    *trail = (mw_trail){expr, parent, place};
    bool aborts = mw_is_call_of(expr, "ABORT");
    if (aborts || expr->kind == MW_EXPR_LOOKUP ||
        (expr->kind == MW_EXPR_CALL && (expr->function->flags & MW_FN_NEEDS_ORDER)))
        MW_PUSH(goals->arena, &goals->special_calls, {self->site, trail});
    if (mw_is_refusal(expr))
        return;
    if (mw_chooser_of(expr))
        add_arms(self, trail);
    else if (mw_is_comparison(expr))
        add_boundary(self, trail);
    else if (goals->extent != MW_LISTED_GOALS && (mw_is_call_of(expr, "IS_NUMBER") || mw_is_call_of(expr, "IS_DATE")))
        add_natural_goal(self, trail);
    if (goals->extent == MW_THOROUGH_GOALS)
        add_thorough_goals(self, trail);
    for (size_t i = 0; i < expr->child_count; i++)
        add_part_goals(self, expr->operands[i], trail, i);
}

void mw_add_site_goals(mw_goals *goals, const mw_site *site)
{
    add_part_goals(&(finder){goals, site}, site->expr, NULL, 0);
}
