/* Wishes that bind several values together: their order, their sameness, or the text that they make. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/base/utf8.h"
#include "engine/value/order/compare.h"

enum { DEEPEST_LIKENESS = 32, LONGEST_TRIED_PART = 16, MOST_PARTS = 64 };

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
    size_t first = mw_is_null(&sides[1].value) || mw_first_way(pursuit, 2);
    return MW_ATTEMPT(pursuit, move(pursuit, &sides[first], ranges[first])) ||
           MW_ATTEMPT(pursuit, move(pursuit, &sides[!first], ranges[!first]));
}

static bool pursue_same_sides(mw_pursuit *pursuit, const side sides[2], unsigned depth);

/* Through links and ports, to the expression that computes the value. */
static side defined(mw_pursuit *pursuit, side self)
{
    for (unsigned depth = 0; depth < DEEPEST_LIKENESS; depth++) {
        if (self.expr->kind == MW_EXPR_CONVERT) {
            self.expr = self.expr->operands[0];
            continue;
        }
        mw_lead lead = {.kind = MW_LEAD_NOWHERE};
        if (self.expr->kind == MW_EXPR_PORT)
            lead = mw_follow_slot(pursuit->viewer, self.frame, self.expr->slot);
        const mw_step *step = NULL;
        for (; lead.kind == MW_LEAD_STEP; lead = mw_follow_slot(pursuit->viewer, lead.frame, step->from))
            if ((step = &lead.frame.scene->stream->steps.items[lead.frame.step])->expr)
                break;
        if (lead.kind != MW_LEAD_STEP)
            break;
        self = (side){.frame = lead.frame, .expr = step->expr};
    }
    return self;
}

/* No guess gives an MD5, but two calls agree when their arguments do. */
static bool pursue_alike(mw_pursuit *pursuit, const side sides[2], unsigned depth)
{
    side a = defined(pursuit, sides[0]), b = defined(pursuit, sides[1]);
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

typedef struct sharing {
    mw_pursuit *pursuit;
    mw_frame frame;
    const mw_expr *concat;
    const mw_value *parts;
} sharing;

static bool share_from(const sharing *self, size_t place, mw_str text);

static bool give(const sharing *self, size_t place, mw_str text, size_t length)
{
    mw_str own = mw_utf8_prefix(text, length), rest = {text.data + own.size, text.size - own.size};
    const mw_expr *next = place + 1 < self->concat->child_count ? self->concat->operands[place + 1] : NULL;
    const mw_value *follows = next && next->constant && !mw_is_null(next->constant) ? next->constant : NULL;
    if (follows && (rest.size < follows->text.size || memcmp(rest.data, follows->text.data, follows->text.size) != 0))
        return false;
    mw_range range = mw_range_of(mw_string(own));
    range.parts |= own.size ? 0 : MW_RANGE_NULL;
    return MW_ATTEMPT(self->pursuit,
                      mw_pursue_range(self->pursuit, self->frame, self->concat->operands[place], range) &&
                          share_from(self, place + 1, rest));
}

/* Each part most likely keeps its length. */
static bool share_from(const sharing *self, size_t place, mw_str text)
{
    if (place == self->concat->child_count || place == MOST_PARTS || mw_is_spent(self->pursuit))
        return place == self->concat->child_count && !text.size;
    size_t left = mw_utf8_length(text),
           now = mw_is_null(&self->parts[place]) ? 0 : mw_utf8_length(self->parts[place].text);
    self->pursuit->viewer->work++;
    if (place + 1 == self->concat->child_count)
        return give(self, place, text, left);
    if (self->concat->operands[place]->constant)
        return now <= left && give(self, place, text, now);
    if (now && now <= left && give(self, place, text, now))
        return true;
    for (size_t length = MW_MIN(left, (size_t)LONGEST_TRIED_PART) + 1; length-- > 0;)
        if ((length != now || !now) && give(self, place, text, length))
            return true;
    return false;
}

bool mw_pursue_parts(mw_pursuit *pursuit, mw_frame frame, const mw_expr *concat, const mw_value *parts, mw_str text)
{
    return share_from(&(sharing){pursuit, frame, concat, parts}, 0, text);
}
