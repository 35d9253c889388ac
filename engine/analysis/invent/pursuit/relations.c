/* Wishes that bind several values together: their order, or their sameness. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/value/order/compare.h"

enum { DEEPEST_LIKENESS = 32 };

typedef struct side {
    mw_frame frame;
    const mw_expr *expr;
    mw_value value;
    bool fails;
} side;

static side side_of(mw_pursuit *pursuit, mw_frame frame, const mw_expr *expr)
{
    side self = {.frame = frame, .expr = expr};
    self.fails = !mw_evaluate_at(pursuit->viewer, frame, expr, &self.value);
    return self;
}

static bool move(mw_pursuit *pursuit, const side *self, mw_range range)
{
    return range.parts && mw_pursue_range(pursuit, self->frame, self->expr, range);
}

static bool move_one(mw_pursuit *pursuit, const side sides[2], const mw_range ranges[2], size_t place)
{
    return MW_ATTEMPT(pursuit, ranges[place].parts && mw_hold_total(pursuit, sides[!place].frame, sides[!place].expr) &&
                                   move(pursuit, &sides[place], ranges[place]));
}

/* A count is better made to fit the rows than rows added to fit the count. */
static bool move_cheaper(mw_pursuit *pursuit, const side sides[2], const mw_range ranges[2], size_t first)
{
    mw_pursuit_mark before = mw_mark(pursuit);
    if (!move_one(pursuit, sides, ranges, first))
        return move_one(pursuit, sides, ranges, !first);
    if (pursuit->additions.count <= before.additions + 1)
        return true;
    mw_go_back(pursuit, before);
    return move_one(pursuit, sides, ranges, !first) || move_one(pursuit, sides, ranges, first);
}

/* Either side may give way. Where they are as wanted, each stays so beside the other's present value. */
static bool move_either(mw_pursuit *pursuit, const side sides[2], const mw_range ranges[2])
{
    if (sides[0].expr->constant || sides[1].expr->constant) {
        size_t place = sides[0].expr->constant != NULL;
        return move(pursuit, &sides[place], ranges[place]);
    }
    for (size_t i = 0; i < 2; i++)
        if (sides[i].fails)
            return move(pursuit, &sides[i], (mw_range){.parts = MW_RANGE_ANY});
    if (mw_range_has(&ranges[0], &sides[0].value))
        return MW_IF_KEPT(pursuit, move(pursuit, &sides[0], ranges[0]) && move(pursuit, &sides[1], ranges[1]));
    /* A NULL is given a value before a value is made NULL. */
    return move_cheaper(pursuit, sides, ranges, mw_is_null(&sides[1].value) || mw_first_way(pursuit, 2));
}

static bool pursue_same_sides(mw_pursuit *pursuit, const side sides[2], unsigned depth);

/* No guess gives an MD5, but two calls agree when their arguments do. */
static bool pursue_alike(mw_pursuit *pursuit, const side sides[2], unsigned depth)
{
    side a = sides[0], b = sides[1];
    a.expr = mw_definition(pursuit->viewer, &a.frame, a.expr);
    b.expr = mw_definition(pursuit->viewer, &b.frame, b.expr);
    if (depth == DEEPEST_LIKENESS || !a.expr->child_count || a.expr->kind != b.expr->kind || a.expr->op != b.expr->op ||
        a.expr->function != b.expr->function || a.expr->callee != b.expr->callee ||
        a.expr->child_count != b.expr->child_count || a.expr->kind == MW_EXPR_AGGREGATE)
        return false;
    for (size_t i = 0; i < a.expr->child_count; i++) {
        side operands[] = {side_of(pursuit, a.frame, a.expr->operands[i]),
                           side_of(pursuit, b.frame, b.expr->operands[i])};
        if (!pursue_same_sides(pursuit, operands, depth + 1))
            return false;
    }
    return true;
}

static bool pursue_same_sides(mw_pursuit *pursuit, const side sides[2], unsigned depth)
{
    const mw_range ranges[] = {mw_range_of(sides[1].value), mw_range_of(sides[0].value)};
    bool is_granted = !sides[0].fails && !sides[1].fails && mw_range_has(&ranges[0], &sides[0].value);
    if (mw_is_spent(pursuit))
        return is_granted;
    return (!is_granted && MW_ATTEMPT(pursuit, pursue_alike(pursuit, sides, depth))) ||
           move_either(pursuit, sides, ranges);
}

bool mw_pursue_sameness(mw_pursuit *pursuit, mw_frame frame, const mw_expr *a, const mw_expr *b, bool is_same)
{
    const side sides[] = {side_of(pursuit, frame, a), side_of(pursuit, frame, b)};
    if (is_same)
        return pursue_same_sides(pursuit, sides, 0);
    return move_either(pursuit, sides,
                       (mw_range[]){mw_range_without(sides[1].value), mw_range_without(sides[0].value)});
}

static mw_range range_beside(const side *other, unsigned parts)
{
    if (mw_is_null(&other->value))
        return (mw_range){.parts = parts & MW_RANGE_NULL ? MW_RANGE_ANY : 0};
    return (mw_range){.parts = parts, .value = other->value};
}

bool mw_pursue_order(mw_pursuit *pursuit, mw_frame frame, const mw_expr *a, const mw_expr *b, unsigned parts)
{
    const side sides[] = {side_of(pursuit, frame, a), side_of(pursuit, frame, b)};
    const mw_range ranges[] = {range_beside(&sides[1], parts), range_beside(&sides[0], mw_turned_orders(parts))};
    const mw_range present = {.parts = MW_RANGE_PRESENT};
    if (!ranges[0].parts && !ranges[1].parts)
        return move(pursuit, &sides[0], present) && move(pursuit, &sides[1], present);
    bool wants_same = (parts & MW_RANGE_PRESENT) == MW_RANGE_AT && !mw_range_has(&ranges[0], &sides[0].value);
    return (wants_same && !a->constant && !b->constant && ranges[0].parts && ranges[1].parts &&
            MW_ATTEMPT(pursuit, pursue_alike(pursuit, sides, 0))) ||
           move_either(pursuit, sides, ranges);
}
